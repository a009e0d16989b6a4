"""What holds for every function of `soccer_ha.api`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.store.manifest import MANIFEST, read_manifest

TESTS = Path(__file__).parent
LAYOUTS = TESTS / "studies" / "layouts"
SINCE = "2020-04-20"


@pytest.fixture(scope="module")
def frame():
    return results(np.random.default_rng(0), n_teams=6)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


WRITERS = {
    "estimate": lambda frame, out: api.estimate(frame, quick=True, out=out),
    "backtest": lambda frame, out: api.backtest(frame, SINCE, out=out),
    "study goal-timing": lambda _, out: api.goal_timing_study(
        LAYOUTS / "leader-slows-results.csv", LAYOUTS / "leader-slows-goals.csv", out
    ),
}


@pytest.mark.parametrize("first", WRITERS)
@pytest.mark.slow
def test_no_command_replaces_the_results_of_another(frame, tmp_path, first):
    WRITERS[first](frame, tmp_path)
    before = contents(tmp_path)
    others = [write for name, write in WRITERS.items() if name != first]
    for write in (*others, lambda _, out: api.xg_study(LAYOUTS / "autumn_shots_21-22.csv", out=out)):
        with pytest.raises(api.SoccerhaError, match=f"holds other results, those of `soccerha {first}`"):
            write(frame, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("stored", "second"),
    [("format1/estimate", "backtest"), ("format2/estimate", "study goal-timing"), ("format2/backtest", "estimate")],
)
def test_nor_those_that_an_earlier_release_stored(frame, tmp_path, stored, second):
    folder = shutil.copytree(TESTS / stored, tmp_path / "out")
    before = contents(folder)
    with pytest.raises(api.SoccerhaError, match=f"those of `soccerha {Path(stored).name}`"):
        WRITERS[second](frame, folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("details", "settings", "kind"),
    [
        ({"missing": []}, {}, "report"),
        ({"missing": [], "kind": "paper"}, {}, "report"),
        ({"findings": [], "figure": "ranking.png"}, {}, "study xg"),
        ({"findings": [], "figure": "luck.png", "kind": "other"}, {"focus": ""}, "study xg"),
        ({"findings": [], "figure": "effects.png"}, {}, "study fans"),
        ({"findings": [], "figure": "effects.png", "kind": "other"}, {"skip_faulty": ""}, "study goal-timing"),
        ({"findings": [], "figure": "crowds.png", "kind": "other"}, {"pinned": ""}, "study factors"),
    ],
)
def test_an_old_manifest_shows_its_command(tmp_path, details, settings, kind):
    record = json.loads((TESTS / "format1" / "estimate" / MANIFEST).read_text())
    (tmp_path / MANIFEST).write_text(json.dumps(record | {"details": {"files": {}, **details}, "settings": settings}))
    assert read_manifest(tmp_path).details["kind"] == kind


def test_the_papers_report_does_not_replace_an_estimate(tmp_path):
    workspace = api.Workspace(shutil.copytree(TESTS / "format2", tmp_path / "copy"), "demo")
    api.simulate(workspace, seasons=1, workers=1)
    shutil.copytree(workspace.root / "estimate", workspace.outputs, dirs_exist_ok=True)
    with pytest.raises(api.SoccerhaError, match=r"those of `soccerha estimate`\. Move them"):
        api.report(workspace, workers=1)
    assert (workspace.outputs / "estimate.json").exists()


@pytest.mark.parametrize("several", [lambda frame: {"a": frame}.values(), lambda frame: iter([frame])])
def test_dataframes_in_any_iterable_write_nothing(frame, tmp_path, monkeypatch, several):
    monkeypatch.chdir(tmp_path)
    assert api.estimate(several(frame), quick=True).folder is None
    assert api.backtest(several(frame), SINCE).folder is None
    assert not list(tmp_path.iterdir())


def test_a_lone_string_stands_for_a_list_of_one(frame, tmp_path):
    imported = api.import_matches(frame, options=api.ReadOptions(ignore_columns="attendance"))
    assert imported.matches.get("attendance", frame["attendance"] * np.nan).isna().all()
    workspace = api.Workspace(shutil.copytree(TESTS / "format2", tmp_path / "copy"), "demo")
    assert [league.slug for league in api.clean(workspace, "simulated-north").tables] == ["simulated-north"]
    with pytest.raises(api.SoccerhaError, match="'paper'"):
        api.fit(workspace, "simulated-north", outcomes="goals", specs="paper")
    with pytest.raises(api.SoccerhaError, match="season '1999-00'"):
        api.xg_study(LAYOUTS / "autumn_shots_21-22.csv", seasons="1999-00", out=tmp_path / "xg")
