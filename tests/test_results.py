"""Every command's result can be looked at in the same ways."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results
from matplotlib.figure import Figure

from soccer_ha import api
from soccer_ha.cli.printing import print_result
from soccer_ha.store.manifest import read_manifest

pytestmark = pytest.mark.slow

LAYOUTS = Path(__file__).parent / "studies" / "layouts"
MARKUP = "<b>Rovers</b>"
FIXTURES = pd.DataFrame({"home": [MARKUP, "Club 3"], "away": ["Club 2", "Club 4"]})
KINDS = ("import", "estimate", "power", "backtest", "fixture", "list", "season", "study")


@pytest.fixture(scope="module")
def frame():
    return results(np.random.default_rng(0), n_teams=10).replace("Club 1", MARKUP)


@pytest.fixture(scope="module")
def every(frame, tmp_path_factory):
    estimate = api.estimate(frame, splits=SPLIT, quick=True)
    goals = (LAYOUTS / f"leader-slows-{name}.csv" for name in ("results", "goals"))
    return {
        "import": api.import_matches(frame.drop(columns="season")),
        "estimate": estimate,
        "power": api.power(frame, change=-0.5, splits=SPLIT, simulations=10, workers=1),
        "backtest": api.backtest(frame, "2019-08-01", workers=1),
        "fixture": api.predict(estimate, MARKUP, "Club 2"),
        "list": api.predict(estimate, fixtures=FIXTURES),
        "season": api.predict(estimate),
        "study": api.goal_timing_study(*goals, out=tmp_path_factory.mktemp("study")),
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_has_findings_tables_json_and_views(every, kind, capsys):
    result = every[kind]
    assert isinstance(result, api.Result) and result.findings and not result.failures
    name = next(iter(result.tables()))
    assert len(result.table()) and result.table().equals(result.table(name))
    with pytest.raises(api.SoccerhaError, match=f"no table 'other'. Choose from: .*{name}"):
        result.table("other")
    print_result(result, as_json=True)
    assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(result.as_json()))
    assert result.findings[0][:30] in repr(result)
    html = result._repr_html_()
    assert "<table" in html and MARKUP not in html and "--" not in html
    assert pickle.loads(pickle.dumps(result)).table().equals(result.table())


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_is_saved_as_its_commands(every, kind, tmp_path):
    result = every[kind]
    folder = result.save(tmp_path / "saved")
    assert read_manifest(folder).details["kind"] == result.command and (folder / "report.html").exists()
    for name in result.tables():
        pd.testing.assert_frame_equal(
            pd.read_parquet(folder / f"{name}.parquet"), result.table(name).reset_index(drop=True)
        )
    other = every["power" if kind == "import" else "import"]
    with pytest.raises(api.SoccerhaError, match="Give `folder` a new or empty folder"):
        other.save(folder)


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_has_a_figure_or_says_that_it_has_none(every, kind):
    if kind in ("estimate", "backtest", "season", "study"):
        assert isinstance(every[kind].plot(), Figure)
    else:
        with pytest.raises(api.SoccerhaError, match="has no figure"):
            every[kind].plot()


def test_tables_hold_the_unrounded_numbers(every):
    (league,) = every["power"].leagues
    row = every["power"].table().iloc[0]
    assert (row["power"], row["observed_sd"]) == (league.power, league.observed_sd)
    assert every["fixture"].table("chances").loc[0, "home_more_mean"] == every["fixture"].today.home_more.mean


def test_a_predictions_table_is_a_dataframe_too(every):
    for kind in ("list", "season"):
        assert isinstance(every[kind].table, pd.DataFrame) and every[kind].table.equals(every[kind].table())
    assert list(every["list"].table["home"]) == list(FIXTURES["home"])


def test_an_estimate_predicts_the_same_with_no_folder(every, tmp_path):
    folder = every["estimate"].save(tmp_path)
    assert api.predict(folder).as_json() == every["season"].as_json()
    assert api.predict(folder, MARKUP, "Club 2").as_json() == every["fixture"].as_json()


def test_one_of_an_estimates_leagues_is_chosen(frame):
    other = results(np.random.default_rng(1), n_teams=6, league="Other").replace("Club", "Side", regex=True)
    both = api.estimate([frame, other], quick=True)
    with pytest.raises(api.SoccerhaError, match=r"with `league`\. The estimate has: Other, Toy"):
        api.predict(both)
    assert api.predict(both, league="other").league == "Other"
    with pytest.raises(api.SoccerhaError, match="not a DataFrame"):
        api.predict(frame)
