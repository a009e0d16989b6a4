"""A real Dask scheduler on loopback, with two worker processes that have no project folder."""

import logging
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from functools import partialmethod

import distributed
import numpy as np
import pandas as pd
import psutil
import pytest
from made_up import SPLIT, results

from soccer_ha import api, parallel
from soccer_ha.inference.netcdf import load_fit

DASK = [sys.executable, "-m", "dask"]


@pytest.fixture
def cluster(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    commands = [["scheduler", "--port", str(port)], *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2]
    with ExitStack() as stack:
        processes = []
        for command in commands:
            quiet = {"cwd": tmp_path_factory.mktemp("elsewhere"), "stderr": subprocess.DEVNULL}
            processes.append(stack.enter_context(subprocess.Popen([*DASK, *command, *local], **quiet)))
            stack.callback(processes[-1].kill)
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, psutil.Process(processes[1].pid), processes[0]


def run_then_upgrade(client, monkeypatch, *arguments, run=distributed.Client.run, **options):
    """The workers give their real version, and this process then has another."""
    answers = run(client, *arguments, **options)
    monkeypatch.setattr(parallel.metadata, "version", lambda _: "99")
    return answers


def test_results_equal_the_local_ones_though_a_worker_is_killed(
    cluster, finished_demo, demo_workspace, caplog, monkeypatch
):
    address, worker, scheduler = cluster
    paths = sorted(demo_workspace.outputs.glob("fits/revised/*/goals.nc"))
    local = [load_fit(path).draws["home_advantage"] for path in paths]
    for path in (*paths, demo_workspace.simulation):
        path.unlink()
    killed = []

    def kill_while_sampling():
        while worker.is_running() and not worker.children():
            time.sleep(0.01)
        killed.append(worker.kill())

    threading.Thread(target=kill_while_sampling, daemon=True).start()
    assert not api.fit(demo_workspace, outcomes=["goals"], specs=["revised"], scheduler=address).failures
    assert killed
    for path, expected in zip(paths, local, strict=True):
        assert np.array_equal(load_fit(path).draws["home_advantage"], expected)

    expected = finished_demo[1].simulated.estimates.query("season == 1").reset_index(drop=True)
    pd.testing.assert_frame_equal(api.simulate(demo_workspace, seasons=1, scheduler=address).estimates, expected)

    results(np.random.default_rng(0), n_teams=6).to_csv(path := demo_workspace.root / "results.csv", index=False)
    here, there = (
        api.power(path, api.Question(splits=[SPLIT]), -0.3, simulations=20, scheduler=s) for s in (None, address)
    )
    assert here.leagues == there.leagues
    here, there = (api.backtest(pd.read_csv(path), "2020-04-01", scheduler=s) for s in (None, address))
    pd.testing.assert_frame_equal(here.forecasts, there.forecasts, check_exact=True)

    with monkeypatch.context() as newer, pytest.raises(api.SoccerhaError, match="does not have soccerha 99"):
        newer.setattr(distributed.Client, "run", partialmethod(run_then_upgrade, newer))
        api.power(path, api.Question(splits=[SPLIT]), -0.3, scheduler=address)

    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    with (
        pytest.raises(api.SoccerhaError, match="scheduler stopped"),
        parallel.Pool(scheduler=address) as pool,
    ):
        assert pool.map(abs, [-1], "Connecting", on_cluster=True) == [1]
        threading.Timer(0.3, scheduler.terminate).start()
        pool.map(time.sleep, [60], "Sleeping", on_cluster=True)
    assert "Traceback" not in caplog.text


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(api.SoccerhaError, match="No Dask scheduler answers"):
            api.simulate(api.Workspace(tmp_path), seasons=1, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
