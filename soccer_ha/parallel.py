"""Run independent tasks on every core, or on a cluster."""

import logging
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import loky

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import say

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def available_cores() -> int:
    """The cores that this process may use, container limits included."""
    return int(loky.cpu_count())


@contextmanager
def local_executor(workers: int) -> Iterator[Executor]:
    """Worker processes that start with the first task. They, their samplers and their files end with the block."""
    with tempfile.TemporaryDirectory(prefix="soccerha-", ignore_cleanup_errors=True) as scratch:
        executor = loky.ProcessPoolExecutor(
            workers,
            env={**ONE_THREAD, "TMPDIR": scratch},
            initializer=_follow_parent,
            initargs=(os.getpid(), Path(scratch)),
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
            for group in Path(scratch).glob("*.group"):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(int(group.stem), signal.SIGKILL)


@contextmanager
def task_executor(workers: int | None = None, scheduler: str | None = None) -> Iterator[Executor]:
    """Local processes, or the workers of the Dask scheduler at this address."""
    with _cluster_executor(scheduler) if scheduler else local_executor(workers or available_cores()) as executor:
        yield executor


@contextmanager
def _cluster_executor(address: str) -> Iterator[Executor]:
    """Dask runs a lost worker's tasks again elsewhere, and a task's result depends on the task alone."""
    try:
        import distributed
    except ImportError:
        raise SoccerhaError("--scheduler needs Dask. In a clone, run: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SoccerhaError(f"No Dask scheduler answers at {address}. Check it, as in tcp://host:8786.") from error
    logging.getLogger("distributed.client").addFilter(_has_no_traceback)
    with client:
        if not client.nthreads():
            say(f"The scheduler at {address} has no workers yet; waiting for one.")
            client.wait_for_workers(1)
        _check_versions(client.run(metadata.version, "soccerha", on_error="return"))
        try:
            yield client.get_executor(pure=False)
        except (distributed.KilledWorker, CancelledError) as error:
            raise SoccerhaError(
                "The cluster lost a task repeatedly, or its scheduler stopped. Run the command again to resume."
            ) from error


def _check_versions(workers: Mapping[str, object]) -> None:
    """Results are stored as this version's."""
    ours = metadata.version("soccerha")
    if others := [address for address, theirs in workers.items() if theirs != ours]:
        raise SoccerhaError(f"The Dask worker at {others[0]} does not have soccerha {ours}. Install it there.")


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs a lost scheduler at length, besides cancelling its tasks."""
    return not record.exc_info


@dataclass(frozen=True, eq=False)
class Crew:
    """This process and workers for the other cores. They start once, when first needed, and serve every stage."""

    helpers: int = 0
    executor: Callable[[], Executor] | None = None

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task], is_large: bool) -> Iterator[Result]:
        """In order. This process works from the start, and the workers from the end, so none waits for another."""
        sent: dict[int, Future[Result]] = {}
        for index, task in enumerate(tasks):
            while is_large and self.executor and len(tasks) - len(sent) > index + 1:
                if sum(not future.done() for future in sent.values()) >= 2 * self.helpers:
                    break
                last = len(tasks) - len(sent) - 1
                sent[last] = self.executor().submit(work, tasks[last])
            yield sent[index].result() if index in sent else work(task)


ALONE = Crew()


@contextmanager
def crew_of(workers: int | None) -> Iterator[Crew]:
    helpers = (workers or available_cores()) - 1
    with ExitStack() as stack:
        yield Crew(helpers, cache(lambda: stack.enter_context(local_executor(helpers))))


def as_they_finish(
    executor: Executor, work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[tuple[Task, Result]]:
    pending = {executor.submit(work, task): task for task in tasks}
    for future in as_completed(pending):
        yield pending.pop(future), future.result()


def _follow_parent(parent: int, scratch: Path) -> None:
    """Lead a process group, so that one signal stops this worker with its samplers. Send it if the parent dies."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    os.setpgid(0, 0)
    (scratch / f"{os.getpid()}.group").touch()
    threading.Thread(target=watch, daemon=True).start()
