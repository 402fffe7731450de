"""Where pretrained models come from, and where their converted forms are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from detector.errors import SetupError


def models_folder() -> Path:
    return Path(os.environ.get("EARMARK_MODELS") or user_cache_path("earmark"))


@dataclass(frozen=True, slots=True)
class HubModel:
    repository: str
    revision: str
    files: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")

    @property
    def name(self) -> str:
        return f"{self.repository.split('/')[1]}-{self.revision[:8]}"

    def folder(self) -> Path:
        """The model's files, downloaded if this is their first use."""
        paths = [self.file(name) for name in self.files]
        return paths[0].parent

    def has(self, name: str) -> bool:
        """Whether the file is on this machine, so that `file` needs no network."""
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
        return isinstance(cached, str) or (models_folder() / self.repository / name).exists()

    def file(self, name: str) -> Path:
        copied_in = models_folder() / self.repository / name
        if copied_in.exists():
            return copied_in
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        try:
            # With a full revision, a cached file is returned without any request.
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # the hub client passes on its transport's own errors
            raise SetupError(
                f"cannot download {self.repository} from huggingface.co ({type(error).__name__}); "
                f"connect and try again, or copy its files into {copied_in.parent}"
            ) from error


PARAKEET = HubModel("nvidia/parakeet-ctc-0.6b", "ad09ba1cc62743fbc9814de5d2016fca9096485a")
# Names what a Hearing came from. Change it when the same audio would be heard differently.
ENCODER = f"{PARAKEET.name}-v1"


def is_adapted(encoder: str) -> bool:
    """An adapted encoder's name is the shipped one's, with a hash of what was changed."""
    return encoder.startswith(f"{ENCODER}+")
