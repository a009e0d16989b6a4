"""The one way to run independent tasks: in this process, on every core, or on a Dask cluster."""

import gc
import logging
import os
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future, as_completed
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib import import_module, metadata
from itertools import product
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self, TypeVar, overload

import loky
import psutil

from soccer_ha.defaults import GC_THRESHOLD
from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import QUIET_SECONDS, progress, say

Task = TypeVar("Task")
Result = TypeVar("Result")
Kept = TypeVar("Kept")

SECONDS_ALONE = 2.0
"""Work that is on course to end sooner starts no worker, because a worker takes half as long to start."""
GLANCE_SECONDS = 0.1
CONNECT_SECONDS = 10
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
NO_LEAK_CHECK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
"""Loky would restart a worker that grows by 300 MB, with a warning. One large fit does that."""


def available_cores() -> int:
    """The cores that this process may use, container limits included."""
    return int(loky.cpu_count())


class Pool:
    """The cores of one command. Workers start when work first calls for them, and serve until the `with` block ends.

    Args:
        workers: Cores to use; all by default.
        scheduler: The address of a Dask scheduler, for the tasks that may run on a cluster.
        preload: Modules that later tasks need. A worker imports them when it would otherwise first be idle.
    """

    def __init__(self, workers: int | None = None, scheduler: str | None = None, preload: Sequence[str] = ()) -> None:
        self.cores = workers or available_cores()
        self.scheduler = scheduler
        self._preload = preload
        self._workers: dict[int, Executor] = {}
        self._client: Any = None
        self._cleanup = ExitStack()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._cleanup.close()

    @overload
    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        label: str,
        *,
        runs_stan: bool = False,
        on_cluster: bool = False,
    ) -> list[Result]: ...

    @overload
    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        label: str,
        *,
        then: Callable[[Task, Result], Kept],
        runs_stan: bool = False,
        on_cluster: bool = False,
    ) -> list[Kept]: ...

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        label: str,
        *,
        then: Callable[[Task, Result], object] | None = None,
        runs_stan: bool = False,
        on_cluster: bool = False,
    ) -> list[Any]:
        """The result of `work` on each task, in the order of the tasks.

        An error in one task stops them all. To carry on instead, pass `attempted(work)`.

        Args:
            work: A function that can be pickled, and whose result does not depend on where it runs.
            tasks: Its arguments.
            label: Names the progress bar, which appears only if the work is slow.
            then: Called in this process as soon as each task is finished, to store its result, say. What it returns
                takes the result's place.
            runs_stan: Leave every task to the workers, whose samplers stop even if this process is killed.
            on_cluster: Send the tasks to the pool's scheduler, if it has one. They must then read no file.
        """
        if not tasks:
            return []
        if on_cluster and self.scheduler:
            finished = _on_cluster(self._connected(self.scheduler), work, tasks)
        else:
            finished = self._on_this_machine(work, tasks, runs_stan)
        results = {}
        with closing(finished), progress(label, len(tasks), after=QUIET_SECONDS) as advance:
            for index, result in finished:
                results[index] = then(tasks[index], result) if then else result
                advance()
        with self._lock, suppress(loky.BrokenProcessPool):  # a killed worker is reported if it is needed again
            for worker, module in product(self._workers.values(), self._preload):
                worker.submit(_load, module)
        return [results[index] for index in range(len(tasks))]

    def _connected(self, address: str) -> Any:
        if self._client is None:
            self._client = self._cleanup.enter_context(_dask_client(address))
        return self._client

    def _on_this_machine(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], runs_stan: bool
    ) -> Generator[tuple[int, Result], None, None]:
        """Each task's index and result, as it finishes. This process and each worker take the next one that waits."""
        waiting = deque(enumerate(tasks))
        delivered: SimpleQueue[tuple[int, Result] | BaseException] = SimpleQueue()
        is_over, started = threading.Event(), time.monotonic()

        def looks_long() -> bool:
            """At the pace so far, and even if the tasks in hand were to end now."""
            taken = max(1, len(tasks) - len(waiting))
            return (time.monotonic() - started) * len(tasks) / taken >= SECONDS_ALONE

        def next_task() -> tuple[int, Task] | None:
            with suppress(IndexError):
                return waiting.popleft()
            return None

        def keep_busy(number: int) -> None:
            """Feed one worker. It gets no task until it has imported `work`, so that nobody waits for its start."""
            if not runs_stan and number not in self._workers:
                while not (is_over.wait(GLANCE_SECONDS) or looks_long()):
                    pass
            try:
                with self._lock:
                    if not waiting:
                        return
                    if number not in self._workers:
                        self._workers[number] = self._cleanup.enter_context(worker_processes(1))
                    worker = self._workers[number]
                    imported = worker.submit(callable, work)
                imported.result()
                sent: deque[tuple[int, Future[Result]]] = deque()
                while True:
                    # A second task in hand saves the worker's wait between short ones, but would unbalance the end.
                    in_hand = 2 if len(waiting) > 4 * self.cores else 1
                    while len(sent) < in_hand and (taken := next_task()):
                        sent.append((taken[0], worker.submit(work, taken[1])))
                    if not sent:
                        return
                    index, future = sent.popleft()
                    delivered.put((index, future.result()))
            except BaseException as error:
                delivered.put(error)

        n_workers = min(self.cores, len(tasks))
        if not runs_stan:
            n_workers -= 1  # this process takes one core
        try:
            for number in range(n_workers):
                threading.Thread(target=keep_busy, args=(number,), daemon=True).start()
            for _ in tasks:
                if not runs_stan and delivered.empty() and (taken := next_task()):
                    yield taken[0], work(taken[1])
                else:
                    yield _unless_failed(delivered.get())
        finally:
            waiting.clear()
            is_over.set()


ALONE = Pool(workers=1)
"""For callers that have no pool: it runs everything but Stan in this process, so it needs no `with` block."""


def attempted(work: Callable[[Task], Result]) -> Callable[[Task], Result | SoccerhaError]:
    """`work`, made to return its error in place of raising it, so that one task's failure does not stop the others."""
    return partial(_attempt, work)


def _attempt(work: Callable[[Task], Result], task: Task) -> Result | SoccerhaError:
    try:
        return work(task)
    except SoccerhaError as error:
        return error


def _load(module: str) -> None:
    import_module(module)


def _unless_failed(delivery: Result | BaseException) -> Result:
    if isinstance(delivery, loky.BrokenProcessPool):
        raise SoccerhaError(
            "A worker process was killed, perhaps for lack of memory. Run the command again to resume, "
            "with fewer --workers if it recurs."
        ) from delivery
    if isinstance(delivery, BaseException):
        raise delivery
    return delivery


@contextmanager
def worker_processes(count: int) -> Iterator[Executor]:
    """Processes that start with the first task. They, their samplers and their files end with the block."""
    with tempfile.TemporaryDirectory(prefix="soccerha-", ignore_cleanup_errors=True) as scratch:
        executor = loky.ProcessPoolExecutor(
            count,
            env={**ONE_THREAD, **NO_LEAK_CHECK, "TMPDIR": scratch},
            initializer=_follow_parent,
            initargs=(os.getpid(), Path(scratch)),
        )
        try:
            yield executor
        finally:
            executor.shutdown(kill_workers=True)
            for group in Path(scratch).glob("*.group"):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(int(group.stem), signal.SIGKILL)


def _follow_parent(parent: int, scratch: Path) -> None:
    """Lead a process group, so that one signal stops this worker with its samplers. Send it if the parent dies.

    Windows has no such groups, and there an orphan keeps its parent's id.
    """
    has_groups = hasattr(os, "setpgid")
    gc.set_threshold(GC_THRESHOLD)

    def watch() -> None:
        while os.getppid() == parent if has_groups else psutil.pid_exists(parent):
            time.sleep(0.2)
        shutil.rmtree(scratch, ignore_errors=True)
        if has_groups:
            os.killpg(0, signal.SIGKILL)
        for process in (*psutil.Process().children(recursive=True), psutil.Process()):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    if has_groups:
        os.setpgid(0, 0)
        (scratch / f"{os.getpid()}.group").touch()
    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(
    client: Any, work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Generator[tuple[int, Result], None, None]:
    """Each task's index and result, as it finishes. Dask runs a lost worker's tasks again elsewhere."""
    import distributed

    executor = client.get_executor(pure=False)
    try:
        pending = {executor.submit(work, task): index for index, task in enumerate(tasks)}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()
    except (distributed.KilledWorker, CancelledError) as error:
        raise SoccerhaError(
            "The cluster lost a task repeatedly, or its scheduler stopped. Run the command again to resume."
        ) from error


@contextmanager
def _dask_client(address: str) -> Iterator[Any]:
    """A connection to a scheduler that has at least one worker, and only workers with this version of soccerha."""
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
        yield client


def _check_versions(workers: Mapping[str, object]) -> None:
    """Results are stored as this version's."""
    ours = metadata.version("soccerha")
    if others := [address for address, theirs in workers.items() if theirs != ours]:
        raise SoccerhaError(f"The Dask worker at {others[0]} does not have soccerha {ours}. Install it there.")


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs a lost scheduler at length, besides cancelling its tasks."""
    return not record.exc_info
