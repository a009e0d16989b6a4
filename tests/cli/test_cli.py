import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
import typer
from conftest import COMMAND
from typer.testing import CliRunner

from soccer_ha.cli import app
from soccer_ha.cli.help import EXAMPLES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clean"], "Run `soccerha scrape` first"),
        (["fit"], "Run `soccerha scrape` first"),
        (["report"], "Run `soccerha scrape` first"),
        (["report", "--source", "demo"], "Run `soccerha demo` first"),
        (["fit", "--league", "bundeslig"], "Did you mean german-bundesliga"),
        (["run", "--league", "bundeslig"], "Did you mean german-bundesliga"),
        (["fit", "--outcome", "tries"], "Choose from: goals, yellow-cards"),
        (["scrape", "--source", "elsewhere"], "Unknown source"),
        (["simulate", "--seasons", "0"], "--seasons must be from 1"),
    ],
)
@pytest.mark.slow
def test_a_mistake_gets_its_cause_and_the_next_step(soccerha, tmp_path, arguments, message):
    result = soccerha(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_leagues_lists_the_slugs(soccerha):
    assert "german-2-bundesliga" in soccerha("leagues").stdout


@pytest.mark.stan
def test_doctor_gets_past_a_broken_cmdstan(soccerha, tmp_path):
    result = soccerha("doctor", CMDSTAN=str(tmp_path))
    assert "not a built CmdStan" in result.stderr
    assert result.returncode == 0 and "Stan compiles and samples" in result.stdout


def test_help_imports_nothing_heavy():
    code = "import sys, soccer_ha.cli; print({'numpy', 'pandas', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("stop", "whole_group"), [(signal.SIGINT, True), (signal.SIGINT, False), (signal.SIGKILL, False)]
)
def test_stopping_leaves_no_sampler_behind(demo_workspace, stop, whole_group):
    arguments = ["fit", "--source", "demo", "--draws", "40000"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=demo_workspace.root,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        family = []
        while not any(child.name().startswith("poisson_totals") for child in family):
            assert process.poll() is None
            time.sleep(0.3)
            family = list(filter(psutil.Process.is_running, psutil.Process(process.pid).children(recursive=True)))
        (os.killpg if whole_group else os.kill)(process.pid, stop)
        errors = process.communicate(timeout=60)[1]
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    if stop == signal.SIGINT:
        assert process.returncode == 130 and "resume" in errors and "Traceback" not in errors


def test_help_groups_the_options_and_ends_with_an_example_that_parses():
    commands = typer.main.get_command(app).commands
    for name, example in EXAMPLES.items():
        commands[name].make_context(name, example.split())
    shown = CliRunner().invoke(app, ["estimate", "--help"], prog_name="soccerha").stdout
    assert (
        shown.index("The question:") < shown.index("--trend ") < shown.index("Reading files:") < shown.index("--host")
    )
    assert shown.endswith("soccerha estimate results/ --trend --event covid\n") and "Options:" not in shown


def test_output_is_utf8_and_free_of_control_characters_whatever_the_pipe(soccerha, tmp_path):
    (tmp_path / "a.csv").write_text("Date,Home,Away,Score\n2023-01-14,Łódź,Birch,2-1\n", "utf-8")
    assert "Łódź hosted" in soccerha("import", "a.csv", "--out", "b.csv", PYTHONIOENCODING="cp1252").stdout
    assert "\x1b" not in soccerha("import", "\x1b[2J.csv", "--out", "b.csv").stderr
