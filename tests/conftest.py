import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from soccer_ha import api

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared"
COMMAND = [sys.executable, "-m", "soccer_ha"]


@pytest.fixture(scope="session", autouse=True)
def stan_is_out_of_reach_when_left_out(request, tmp_path_factory):
    """With `-m "not stan"`, a test that lacks the marker fails at once, and does not install or run Stan."""
    with pytest.MonkeyPatch.context() as patch:
        if "not stan" in request.config.option.markexpr:
            cache = tmp_path_factory.mktemp("mark-this-test-as-stan")
            (cache / "install.lock").mkdir()
            patch.setenv("SOCCERHA_CACHE_DIR", str(cache))
            patch.setenv("CMDSTAN", str(cache))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The demo samples with Stan. The real data and the studies take most of the remaining time."""
    for item in items:
        if "finished_demo" in item.fixturenames:
            item.add_marker("stan")
        if "shared" in item.fixturenames or item.path.parent.name == "studies":
            item.add_marker("slow")


def skip_or_fail(reason):
    """A test that cannot run must not pass unnoticed in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        stop = pytest.skip if os.environ.get("SOCCERHA_WITHOUT_SHARED") else skip_or_fail
        stop("needs the real data and reference numbers in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def no_real_downloads(monkeypatch, tmp_path):
    monkeypatch.setenv("SOCCERHA_MIRROR", str(tmp_path / "no-mirror"))


@pytest.fixture
def soccerha(tmp_path):
    """Run the command in a folder, as a user would. No outcome may be a traceback."""

    def run(*arguments, cwd=tmp_path, **environment):
        result = subprocess.run(
            [*COMMAND, *map(str, arguments)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def finished_demo(tmp_path_factory, worker_id):
    """Made by the first test process that needs it; the others find it up to date."""
    base = tmp_path_factory.getbasetemp()
    root = (base if worker_id == "master" else base.parent) / "demo"
    with FileLock(root.with_suffix(".lock")):
        return root, api.demo(root)


@pytest.fixture
def demo_workspace(finished_demo, tmp_path):
    """A private copy of the finished demo."""
    shutil.copytree(finished_demo[0], tmp_path, dirs_exist_ok=True)
    return api.Workspace(tmp_path, "demo")


@contextmanager
def serving(handler):
    """An HTTP server on loopback; yields its base URL."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
