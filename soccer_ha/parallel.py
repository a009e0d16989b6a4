"""Run independent tasks on every core."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager, suppress
from typing import TypeVar

import loky
import psutil

from soccer_ha.errors import SoccerhaError

Task = TypeVar("Task")
Result = TypeVar("Result")

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def available_cores() -> int:
    """The cores that this process may use, container limits included."""
    return int(loky.cpu_count())


@contextmanager
def local_executor(workers: int) -> Iterator[Executor]:
    """Worker processes that start with the first task. They, their samplers and their files end with the block."""
    with tempfile.TemporaryDirectory(prefix="soccerha-", ignore_cleanup_errors=True) as scratch:
        executor = loky.ProcessPoolExecutor(
            workers, env={**ONE_THREAD, "TMPDIR": scratch}, initializer=_follow_parent, initargs=(os.getpid(),)
        )
        try:
            yield executor
        except loky.BrokenProcessPool as error:
            raise SoccerhaError(
                "A worker process was killed, perhaps for lack of memory. Run the command again to resume, "
                "with fewer --workers if it recurs."
            ) from error
        finally:
            executor.shutdown(kill_workers=True)


def as_they_finish(
    executor: Executor, work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[tuple[Task, Result]]:
    pending = {executor.submit(work, task): task for task in tasks}
    for future in as_completed(pending):
        yield pending.pop(future), future.result()


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and stop with it even if it is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
