"""Finds the Whisper model that is asked for, and converts it once for CTranslate2."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from detector.errors import SetupError
from detector.hearing.conversion import converted
from detector.hearing.hub import HubModel

DEFAULT_MODEL = "openai/whisper-small.en"

_REVISIONS = {
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
}
_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
)
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>[\w.-]+))?")


def chosen_model(model: str | None = None) -> str:
    return model or os.environ.get("EARMARK_WHISPER_MODEL") or DEFAULT_MODEL


def runnable_model(model: str) -> Path:
    """`model` is a folder, or a hub name with an optional `@revision`."""
    folder = Path(model).expanduser().resolve()
    if (folder / "model.bin").exists():  # already converted
        _require_files(folder, ("config.json", "tokenizer.json"))
        return folder
    if folder.is_dir():
        _require_files(folder, _FILES)
        source: HubModel = _Folder(str(folder), str((folder / _FILES[-1]).stat().st_mtime_ns))
    else:
        source = on_the_hub(model)
    return converted(source, "detector.drafting.export_whisper", version=1).parent


def on_the_hub(model: str) -> HubModel:
    if not (name := _HUB_NAME.fullmatch(model)):
        raise SetupError(
            f"the Whisper model {model} is neither a folder nor a name like {DEFAULT_MODEL}"
        )
    revision = name["revision"] or _REVISIONS.get(name["repository"], "main")
    return _Whisper(name["repository"], revision, _FILES)


@dataclass(frozen=True, slots=True)
class _Whisper(HubModel):
    @property
    def name(self) -> str:
        """Two publishers, or two folders, may give their models one name."""
        digest = hashlib.sha256(f"{self.repository}@{self.revision}".encode()).hexdigest()
        return f"{Path(self.repository).name}-{digest[:8]}"


@dataclass(frozen=True, slots=True)
class _Folder(_Whisper):
    def folder(self) -> Path:
        return Path(self.repository)


def _require_files(folder: Path, names: tuple[str, ...]) -> None:
    if missing := [name for name in names if not (folder / name).exists()]:
        raise SetupError(f"the Whisper model in {folder} lacks {', '.join(missing)}")
