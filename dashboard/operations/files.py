import os
from pathlib import Path


def put_in_place(draft: Path, file: Path) -> None:
    """After a power cut, `file` is what it was or the whole of `draft`."""
    _sync(draft)
    draft.replace(file)
    _sync(file.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
