"""The answer is printed before the figures are drawn, and the files follow whatever the reader does next."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.render.announcing import listening
from soccer_ha.store.manifest import read_manifest

pytestmark = pytest.mark.slow

COMMANDS = {
    "estimate": ["estimate", "../results.csv"],
    "side by side": ["estimate", "../results.csv", "--outcome", "goals", "--outcome", "wins"],
    "predict": ["predict", "../fit", "--whole"],
    "backtest": ["backtest", "../results.csv", "--since", "2020-04-20"],
}
PAUSED_BEFORE_WRITING = """
import sys
from soccer_ha.cli import main
from soccer_ha.render import publishing

def after_a_pause(*arguments, render=publishing.render_page):
    print("paused", file=sys.stderr, flush=True)
    sys.stdin.read()
    return render(*arguments)

publishing.render_page = after_a_pause
main()
"""
WITHOUT_MATPLOTLIB = "import sys; sys.modules['matplotlib'] = None\n"
MAIN = "from soccer_ha.cli import main; main()"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    results(np.random.default_rng(0), n_teams=6).to_csv(folder / "results.csv", index=False)
    api.estimate(folder / "results.csv", out=folder / "fit")
    return folder


@pytest.fixture
def here(data, tmp_path):
    """An empty folder beside the data."""
    (folder := data / tmp_path.name).mkdir()
    return folder


def start(program, arguments, folder, **streams):
    """With output buffered, as a pipe's usually is."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.Popen(
        [sys.executable, "-c", program, *arguments, "--out", "out"],
        cwd=folder,
        env=environment,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
    )


def printed_at_the_pause(process):
    assert "paused\n" in iter(process.stderr.readline, "")
    os.set_blocking(process.stdout.fileno(), False)
    printed = (process.stdout.buffer.read() or b"").decode()
    os.set_blocking(process.stdout.fileno(), True)
    return printed


def is_whole(folder):
    files = read_manifest(folder).details["files"]
    return "report.html" in files and all((folder / name).is_file() for name in files)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_answer_comes_first_and_ctrl_c_then_waits_for_the_files(here, command):
    with start(PAUSED_BEFORE_WRITING, COMMANDS[command], here) as process:
        answer = printed_at_the_pause(process)
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate()
    assert len(answer.splitlines()) > 3 and "report.html" not in answer
    assert rest.endswith(" in out\n") and len(rest.splitlines()) <= 2
    assert process.returncode == 130 and "Traceback" not in errors and is_whole(here / "out")


def test_a_lone_fit_is_stored_after_the_answer_and_several_as_they_finish(data, tmp_path):
    stored = []
    for outcome in ("goals", ["goals", "wins"]):
        out = tmp_path / str(len(stored))
        with listening(lambda _, out=out: stored.append(len(list(out.rglob("*.nc"))))):
            api.estimate(data / "results.csv", outcome=outcome, out=out)
    assert stored == [0, 2] and api.predict(tmp_path / "0", whole=True).findings


def test_json_waits_for_the_folder_that_it_names(here):
    with start(PAUSED_BEFORE_WRITING, [*COMMANDS["estimate"], "--json"], here) as process:
        assert printed_at_the_pause(process) == ""
        assert json.loads(process.communicate()[0])["folder"] == "out"


@pytest.mark.parametrize("errors", [subprocess.PIPE, subprocess.STDOUT])
def test_the_files_are_written_though_the_pipe_is_closed(here, errors):
    with start(MAIN, COMMANDS["estimate"], here, stderr=errors) as process:
        process.stdout.close()
        assert "Error" not in (process.stderr.read() if process.stderr else "")
    assert is_whole(here / "out")


@pytest.mark.parametrize("command", ["estimate", "predict", "backtest"])
def test_a_folder_that_cannot_be_written_is_refused_before_the_answer(here, soccerha, command):
    (here / "file").touch()
    done = soccerha(*COMMANDS[command], "--out", "file/out", cwd=here)
    assert done.returncode == 1 and done.stdout == "" and "Cannot write into file/out" in done.stderr


def test_so_is_a_read_only_one(data, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path)  # the tests may run as root
    with pytest.raises(api.SoccerhaError, match="is read-only"):
        api.estimate(data / "results.csv", out=tmp_path / "new" / "out")


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", "../fit", "--whole", "--json"],
        ["predict", "../fit", "--fixtures", "fixtures.csv", "--csv"],
        ["power", "../results.csv", "--split", "2020-03-12", "--change", "-0.2", "--simulations", "10", "--json"],
    ],
)
def test_a_command_that_writes_no_figure_needs_no_matplotlib(data, here, arguments):
    home, away = api.import_matches(data / "results.csv").matches[["home", "away"]].iloc[-1]
    (here / "fixtures.csv").write_text(f"home,away\n{home},{away}\n")
    subprocess.run([sys.executable, "-c", WITHOUT_MATPLOTLIB + MAIN, *arguments], cwd=here, check=True)


def test_nor_does_a_data_frame(data):
    program = """
import pandas as pd
from soccer_ha import api
frame = pd.read_csv("results.csv")
for result in (api.estimate(frame, splits="2020-03-12"), api.backtest(frame, "2020-04-20")):
    repr(result), result.table(), result.as_json(), result._repr_html_()
"""
    subprocess.run([sys.executable, "-c", WITHOUT_MATPLOTLIB + program], cwd=data, check=True)
