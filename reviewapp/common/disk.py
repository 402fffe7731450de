"""Files in the data folder."""

import errno
import os
import shutil
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

# Files leave this much free, so that a database on the same disk can go on taking edits.
RESERVE_BYTES = 32 * 1024**2


def require_room(folder: str | Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + RESERVE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class DiskStorage(FileSystemStorage):
    """What it has saved outlasts a power cut, as the row that then names it does."""

    def _save(self, name: str, content: "File[Any]") -> str:
        root, size = Path(self.location), content.size
        is_moved = hasattr(content, "temporary_file_path")
        require_room(root if root.exists() else root.parent, 0 if is_moved else size)
        saved: str = super()._save(name, content)  # type: ignore[misc]
        for part in (Path(saved), *Path(saved).parents) if size else ():
            sync(root / part)
        return saved
