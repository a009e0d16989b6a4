"""One run at a time in a folder of results."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import say
from soccer_ha.store.ledger import real_path

LOCK = ".soccerha-lock"
READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Hold this from the first look at what is stored until the last read of it, so that the results are this run's.

    Another run waits for its turn. The holder may take it again, and a killed run's lock is free at once.
    """
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(real_path(folder) / LOCK, is_singleton=True)
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"Waiting for another run to finish with {folder}.")
                held.enter_context(lock.acquire())
        except OSError as error:
            # Finished results can still be read from a folder that is not ours to write.
            if error.errno not in READ_ONLY or not folder.is_dir():
                raise SoccerhaError(
                    f"Cannot write into {folder}: {error.strerror}. Check the name, free space and permissions."
                ) from error
        yield
