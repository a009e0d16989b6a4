"""Writes that survive a power cut. These do not ask whose file they replace: results go through `writing`."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def staged(path: Path, content: bytes) -> Iterator[Path]:
    """A hidden file beside `path` and with its mode, on the disk and ready to take its place."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with scratch.open("xb") as file:
            with suppress(FileNotFoundError, PermissionError):  # some network drives have no modes
                scratch.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield scratch
    finally:
        with suppress(OSError):
            scratch.unlink()


def sync_folder(folder: Path) -> None:
    """Put a rename on the disk, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_to_cache(path: Path, content: bytes) -> None:
    """Replace a file of soccerha's private cache, all at once."""
    with staged(path, content) as scratch:
        scratch.replace(path)
    sync_folder(path.parent)
