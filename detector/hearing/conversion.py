"""Converts a pretrained model once for this machine, and opens the converted form."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from detector.errors import SetupError
from detector.hearing.hub import HubModel, models_folder

MODEL_FILE = "model.onnx"


def converted(source: HubModel, converter: str, version: int) -> Path:
    """The ONNX file that the module `converter` makes of `source`. Raise `version` to remake it."""
    folder = models_folder() / f"{source.name}-int8-v{version}"
    if not folder.exists():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    _convert(source, converter, folder)
        except OSError as error:
            raise SetupError(f"cannot write to {folder.parent}: {error.strerror}") from error
    return folder / MODEL_FILE


def open_session(model: Path, part: bytes | None = None) -> Any:
    """A session that uses only the calling thread: a task for each core beats sharing one out.

    `part` is a graph to run in place of the model's own, with weights from the model's files.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library loads
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if part:
        weights = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(weights, str(model.parent))
    return onnxruntime.InferenceSession(
        part or model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused step is several times slower
    )


def _convert(source: HubModel, converter: str, folder: Path) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    weights = source.folder()
    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    with (
        TemporaryDirectory(dir=folder.parent) as scratch,
        Progress(*columns, console=Console(stderr=True)) as progress,
    ):
        task = progress.add_task(f"Converting {source.repository} (once)", total=None)
        made = Path(scratch) / "made"
        made.mkdir()
        # A process of its own gives back the gigabytes that torch and the full weights take.
        run = subprocess.run(
            [sys.executable, "-m", converter, weights, made / MODEL_FILE],
            env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"},
            capture_output=True,
            text=True,
        )
        if run.returncode:
            cause = "it was killed; it needs 5 GB of memory" if run.returncode < 0 else run.stderr
            last_line = cause.strip().rpartition("\n")[2]
            raise SetupError(f"cannot convert {source.repository}: {last_line}")
        made.rename(folder)
        progress.update(task, total=1, completed=1)
