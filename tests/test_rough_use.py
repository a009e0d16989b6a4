"""Kills, races and unfriendly surroundings, for real. Run with `make rough`; the full disk and other user need root."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import COMMAND, PROJECT, skip_or_fail
from made_up import SPLIT, results
from planting import assert_nothing_is_lost

from soccer_ha import api
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.store.artefacts import write_bytes
from soccer_ha.store.locking import folder_lock

pytestmark = pytest.mark.rough

LEAGUES = ["--league", "austrian-bundesliga", "--league", "swiss-super-league"]
STAGES = {
    "scrape": ["scrape"],
    "clean": ["clean"],
    "fit": ["fit", *LEAGUES, "--spec", "revised"],
    "simulate": ["simulate", "--seasons", "4"],
    "report": ["report"],
}
KILLS, KILLS_PER_FINISH = 20, 5
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def start(arguments, folder, **environment):
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *arguments], cwd=folder, env=os.environ | environment, **quiet)


def finish(process):
    errors = process.communicate(timeout=900)[1]
    assert process.returncode == 0, errors
    return errors


def contents(folder):
    """Every table and posterior, without the times in their provenance."""
    tables = {path: pd.read_parquet(path).to_csv() for path in folder.rglob("*.parquet")}
    tables |= {path: path.read_text() for path in folder.glob("outputs/*/*.csv")}
    tables |= {path: load_fit(path).draws["home_advantage"].tobytes() for path in folder.rglob("*.nc")}
    return {path.relative_to(folder): content for path, content in tables.items()}


@pytest.fixture(scope="module")
def uninterrupted(shared, tmp_path_factory):
    """For each stage: a copy of the folder before it, how long it took, and the contents after it."""
    folder, history = tmp_path_factory.mktemp("whole"), {}
    for stage, arguments in STAGES.items():
        before = shutil.copytree(folder, tmp_path_factory.mktemp(stage), dirs_exist_ok=True)
        began = time.monotonic()
        finish(start(arguments, folder, SOCCERHA_MIRROR=str(shared / "mirror")))
        history[stage] = before, time.monotonic() - began, contents(folder)
    return history


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_stage_resumes_to_the_same_result(uninterrupted, shared, tmp_path, stage):
    before, duration, expected = uninterrupted[stage]
    moments, mirror = random.Random(stage), {"SOCCERHA_MIRROR": str(shared / "mirror")}
    for trial in range(KILLS // KILLS_PER_FINISH):
        folder = shutil.copytree(before, tmp_path / str(trial))
        for moment in sorted(moments.uniform(0.3, 0.95) * duration for _ in range(KILLS_PER_FINISH)):
            process = start(STAGES[stage], folder, **mirror)
            try:
                process.communicate(timeout=moment)
            except subprocess.TimeoutExpired:
                process.kill()
                process.communicate()
        finish(start(STAGES[stage], folder, **mirror))
        assert contents(folder) == expected and not list(folder.rglob("*.kept"))


def test_two_runs_in_one_folder(uninterrupted, shared, tmp_path):
    for arguments in STAGES.values():
        for process in [start(arguments, tmp_path, SOCCERHA_MIRROR=str(shared / "mirror")) for _ in range(2)]:
            finish(process)
    assert contents(tmp_path) == uninterrupted["report"][2] and not list(tmp_path.rglob("*.kept"))


def test_two_estimates_on_one_out_each_print_their_own(tmp_path):
    """The two files name the same league, so the runs write the same paths."""
    truths = {"rose.csv": (0, 0.9), "fell.csv": (0.9, 0)}
    for name, (before, after) in truths.items():
        results(np.random.default_rng(0), before, after).to_csv(tmp_path / name, index=False)
    options = ["--split", SPLIT, "--quick", "--json", "--out", "out"]
    with folder_lock(tmp_path / "out"):  # released when both are ready, so that they truly race
        runs = {name: start(["estimate", name, *options], tmp_path) for name in truths}
        for process in runs.values():
            assert any("Waiting for another run" in line for line in process.stderr)
    printed = {name: json.loads(process.communicate()[0]) for name, process in runs.items()}
    changes = {name: answer["leagues"][0]["changes"][0]["mean"] for name, answer in printed.items()}
    assert changes["fell.csv"] < 0 < changes["rose.csv"]
    stored = json.loads((tmp_path / "out" / "estimate.json").read_text())
    assert stored["leagues"] in [answer["leagues"] for answer in printed.values()]
    assert not list(tmp_path.rglob("*.kept"))


def test_a_users_file_at_every_path_of_the_five_stages(shared, tmp_path):
    def run(root, seed):
        workspace, leagues = api.Workspace(root), LEAGUES[1:2]
        api.scrape(workspace, leagues, str(shared / "mirror"))
        api.clean(workspace)
        api.fit(workspace, leagues, ["goals"], ["revised"], sampling=api.Sampling(seed), workers=1)
        api.simulate(workspace, 1, seed, workers=1)
        api.report(workspace, workers=1)

    run(tmp_path / "first", seed=1)
    write_bytes(tmp_path / "first/outputs/simulation/spare.parquet", b"what an unfinished simulation leaves")
    assert_nothing_is_lost(tmp_path / "first", tmp_path, lambda root: run(root, seed=2))


def test_import_refuses_to_write_over_an_input(soccerha, tmp_path):
    (tmp_path / "master").mkdir()
    results(np.random.default_rng(0), n_teams=4).to_csv(tmp_path / "master" / "new.csv", index=False)
    mine = api.import_matches(tmp_path / "master").matches.assign(league="Mine").to_csv(index=False)
    (tmp_path / "master" / "master.csv").write_text(mine)
    result = soccerha("import", "master", "--out", "master/master.csv")
    assert result.returncode == 1 and "is one of the inputs" in result.stderr
    assert (tmp_path / "master" / "master.csv").read_text() == mine


def test_a_rerun_with_an_odd_name_a_link_a_private_file_and_a_foreign_manifest(soccerha, tmp_path):
    name, out = os.fsdecode(b"r\xe9sultats.csv"), tmp_path / "out"
    (tmp_path / name).write_text(results(np.random.default_rng(0), n_teams=6).to_csv(index=False))
    arguments = ["estimate", name, "--quick", "--json", "--out", "out"]
    first = json.loads(soccerha(*arguments).stdout)
    (out / "periods.parquet").chmod(0o600)
    (out / "periods.parquet").rename(tmp_path / "shared.parquet")
    (out / "periods.parquet").symlink_to(tmp_path / "shared.parquet")
    (out / "manifest.json").write_text('{"format_version": 1, "name": "My app"}')
    assert json.loads(soccerha(*arguments).stdout) == first
    assert {path.name for path in tmp_path.rglob("*.kept")} == {"manifest.json.kept"}
    assert (out / "periods.parquet").is_symlink() and (out / "periods.parquet").stat().st_mode & 0o777 == 0o600


def test_truncated_files_are_made_again(uninterrupted, shared, tmp_path):
    shutil.copytree(uninterrupted["report"][0], tmp_path, dirs_exist_ok=True)
    for pattern in (
        "data/raw/*/swiss*.parquet",
        "data/clean/aus*",
        "outputs/fits/*/swiss*/goals.nc",
        "outputs/sim*/e*",
    ):
        (path,) = tmp_path.glob(pattern)
        os.truncate(path, path.stat().st_size // 2)
    assert "damaged" in start(["report"], tmp_path).communicate()[1]
    for arguments in STAGES.values():
        finish(start(arguments, tmp_path, SOCCERHA_MIRROR=str(shared / "mirror")))
    assert contents(tmp_path) == uninterrupted["report"][2]


@needs_root
def test_a_full_disk_leaves_earlier_results(uninterrupted, tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=60m", "tmpfs", tmp_path]).returncode:
        skip_or_fail("cannot mount a small disk")
    try:
        shutil.copytree(uninterrupted["report"][0], tmp_path, dirs_exist_ok=True)
        (tmp_path / "filler").write_bytes(bytes(shutil.disk_usage(tmp_path).free - 50_000))
        for arguments in (["report"], [*STAGES["fit"], "--seed", "1"]):
            errors = start(arguments, tmp_path).communicate()[1]
            assert "No space left on device" in errors and "Traceback" not in errors
        assert contents(tmp_path) == uninterrupted["simulate"][2]
    finally:
        subprocess.run(["umount", tmp_path], check=True)


def test_an_interrupted_install_then_two_runs_on_a_cold_cache_with_spaces(tmp_path):
    cache = tmp_path / "my càche"
    arguments, environment = (
        ["simulate", "--stan", "--seasons", "1"],
        {"SOCCERHA_CACHE_DIR": str(cache), "CMDSTAN": str(tmp_path)},
    )
    first = start(arguments, tmp_path, **environment)
    while not list(cache.glob("cmdstan-*/*/*")):
        assert first.poll() is None
        time.sleep(0.02)
    first.kill()
    first.communicate()
    errors = "".join(map(finish, [start(arguments, tmp_path, **environment) for _ in range(2)]))
    assert errors.count("Installing CmdStan") == errors.count("Compiling") == 1
    shutil.rmtree(cache)


@needs_root
def test_another_user_with_a_read_only_install_an_odd_home_and_an_ascii_locale(uninterrupted):
    with tempfile.TemporaryDirectory() as scratch:
        base = Path(scratch)
        base.chmod(0o755)
        shutil.copytree(PROJECT / "soccer_ha", base / "install" / "soccer_ha")
        shutil.copytree(PROJECT / "stan", base / "install" / "soccer_ha" / "stan")
        home = shutil.copytree(uninterrupted["fit"][0], base / "Zoë Ó's home")
        subprocess.run(["chown", "-R", "nobody", home], check=True)
        # The interpreter may live in root's home, so this user may read anything, but write only its own files.
        drop = ["setpriv", "--reuid=nobody", "--clear-groups", "--regid=65534", "--inh-caps=+dac_read_search"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG", "SOCCERHA"))}
        environment |= {"HOME": str(home), "PYTHONPATH": str(base / "install"), "LC_ALL": "C", "PYTHONUTF8": "0"}
        for arguments in (STAGES["fit"], ["report"], ["estimate", "data/clean", *LEAGUES, "--quick", "--by", "team"]):
            command = [*drop, "--ambient-caps=+dac_read_search", sys.executable, "-m", "soccer_ha", *arguments]
            result = subprocess.run(command, cwd=home, env=environment, capture_output=True)
            assert result.returncode == 0, result.stderr
        assert b"Austrian Bundesliga" in result.stdout and (home / ".cache" / "soccerha").exists()


def test_a_closed_pipe_is_not_an_error_message(uninterrupted):
    process = start(["clean"], uninterrupted["fit"][0])
    process.stdout.close()
    assert process.stderr.read() == ""
    process.stderr.close()
    process.wait()
