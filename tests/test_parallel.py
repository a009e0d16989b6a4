"""The pool gives the same results in the same order, wherever the tasks run."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from soccer_ha import parallel
from soccer_ha.errors import SoccerhaError
from soccer_ha.parallel import Pool, attempted


def process_id(_):
    return os.getpid()


def wait_for(path, task):
    """The first task ends only once the second has, so the two need a process each."""
    if task == "second":
        path.touch()
    while not path.exists():
        time.sleep(0.01)
    return task, os.getpid()


def halve(number):
    if number % 2:
        raise SoccerhaError(f"{number} is odd.")
    return number // 2


def test_short_work_starts_no_worker(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_ALONE", 3600)
    with Pool(2) as pool:
        assert set(pool.map(process_id, range(20), "Working")) == {os.getpid()}


def test_a_worker_joins_long_work_and_serves_the_next(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "SECONDS_ALONE", 0)
    with Pool(2) as pool:
        first, second = (
            dict(pool.map(partial(wait_for, tmp_path / name), ["first", "second"], "Working")) for name in "ab"
        )
    assert list(first) == ["first", "second"]
    (worker,) = {*first.values(), *second.values()} - {os.getpid()}
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def is_loaded(module):
    return module in sys.modules


def test_a_worker_preloads_after_its_first_tasks():
    with Pool(1, preload=["graphlib"]) as pool:
        assert [pool.map(is_loaded, ["graphlib"], "Working", runs_stan=True) for _ in range(2)] == [[False], [True]]


def test_stan_never_runs_in_this_process():
    with Pool(1) as pool:
        assert os.getpid() not in pool.map(process_id, range(3), "Working", runs_stan=True)


@pytest.mark.parametrize("in_workers", [False, True])
def test_a_failure_stops_the_work_unless_it_is_attempted(in_workers):
    with Pool(2) as pool:
        with pytest.raises(SoccerhaError, match="3 is odd"):
            pool.map(halve, [2, 3, 4], "Halving", runs_stan=in_workers)
        results = pool.map(attempted(halve), [2, 3, 4], "Halving", then=lambda *pair: pair, runs_stan=in_workers)
    assert [(task, str(result)) for task, result in results] == [(2, "1"), (3, "3 is odd."), (4, "2")]


def test_a_killed_worker_is_named():
    with Pool(1) as pool, pytest.raises(SoccerhaError, match="A worker process was killed"):
        pool.map(signal.raise_signal, [signal.SIGKILL], "Working", runs_stan=True)


def test_workers_run_where_there_are_no_process_groups(tmp_path, monkeypatch):
    """As on Windows. Every Python that starts reads `sitecustomize`, the workers too."""
    (tmp_path / "sitecustomize.py").write_text("import os\ndel os.setpgid, os.killpg\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    program = (
        "import os; from soccer_ha.parallel import Pool\n"
        "with Pool(1) as pool: print(hasattr(os, 'killpg'), pool.map(abs, [-1, -2], '', runs_stan=True))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "False [1, 2]\n", done.stderr


HELD = []


def hold(megabytes):
    """Loky looks at a worker's memory at most once a second."""
    HELD.append(b"x" * megabytes * 10**6)
    time.sleep(1.1 if megabytes else 0)
    return os.getpid()


def test_a_worker_that_grows_is_not_taken_for_a_leak():
    with parallel.worker_processes(1) as executor:
        assert len({executor.submit(hold, megabytes).result() for megabytes in (0, 400, 0)}) == 1
