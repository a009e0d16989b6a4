"""A forecast comes from the fit that the user means, and says what it could not use."""

import shutil
import signal
import subprocess

import numpy as np
import pandas as pd
import pytest
from conftest import COMMAND
from made_up import results

from soccer_ha import api, cli

ENGLAND = "English Premier League"
GERMAN = pd.DataFrame({"home": ["Mainz", "Freiburg"], "away": ["Augsburg", "Bochum"]})
FIXTURE = pd.DataFrame({"home": ["Club 5"], "away": ["Club 6"]})


@pytest.fixture(scope="module")
def table():
    return results(np.random.default_rng(0), n_teams=10, seasons=3, league=ENGLAND)


@pytest.fixture(scope="module")
def estimate(table, tmp_path_factory):
    return api.estimate(table, quick=True, out=tmp_path_factory.mktemp("estimate"))


def test_only_the_manifest_says_what_belongs_to_a_folder(table, estimate, tmp_path):
    corners = table.rename(columns=lambda name: name.replace("goals", "corners"))
    (other,) = api.estimate(corners, outcome="corners", quick=True, out=tmp_path / "corners").posteriors.values()
    folder = shutil.copytree(estimate.folder, tmp_path / "copy")
    shutil.copy(other, folder / "z_backup.nc")
    assert api.predict(folder, fixtures=FIXTURE).as_json() == api.predict(estimate, fixtures=FIXTURE).as_json()
    shutil.copy(other, folder)  # as a later estimate that was stopped would
    with pytest.raises(api.SoccerhaError, match="has changed since the estimate"):
        api.predict(folder, fixtures=FIXTURE)
    (folder / "manifest.json").unlink()
    with pytest.raises(api.SoccerhaError, match="from a finished estimate"):
        api.predict(folder, fixtures=FIXTURE)


@pytest.mark.parametrize(
    ("fixtures", "message"),
    [
        (GERMAN, "4 of their 4 teams, such as Augsburg"),
        (GERMAN.head(1).assign(league="Kreisliga"), "do not look like fixtures of English"),
        (FIXTURE.assign(Div="E1"), "The fixtures are of E1, and the estimate is of English"),
    ],
)
def test_another_leagues_fixtures_are_refused(estimate, fixtures, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.predict(estimate, fixtures=fixtures)


@pytest.mark.parametrize("fixtures", [GERMAN.assign(league=ENGLAND), GERMAN.head(1), FIXTURE.assign(league="Ours")])
def test_but_newcomers_and_another_name_for_the_league_are_not(estimate, fixtures):
    assert len(api.predict(estimate, fixtures=fixtures).table) == len(fixtures)


def test_newcomers_score_as_the_league_does(table, estimate):
    today = api.predict(estimate, "Mainz", "Bochum").today
    usual = (table["home_goals"] + table["away_goals"]).mean()
    assert today.home_mean.mean + today.away_mean.mean == pytest.approx(usual, rel=0.1)


def test_a_python_caller_is_warned_of_a_newcomer(estimate, capsys):
    api.predict(estimate, "Spurs", "Club 2")
    assert "typical newcomer to English Premier League" in capsys.readouterr().err


def test_a_covariate_is_kept_to_the_range_of_the_data(table):
    estimate = api.estimate(table, covariates="attendance", quick=True)
    absurd, highest = (
        api.predict(estimate, fixtures=FIXTURE.assign(attendance=crowd))
        for crowd in (2_500_000, table["attendance"].max())
    )
    pd.testing.assert_frame_equal(absurd.table(), highest.table())
    assert "attendance is outside the range" in absurd.notes[0] and not highest.notes


def test_a_fixtures_rating_is_used_or_said_not_to_be(table):
    rated = table.assign(**{f"{side}_elo": table[side].str[5:].astype(float) for side in ("home", "away")})
    rated.loc[rated.index[-1], ["home_goals", "away_goals"]] = np.nan
    chances = []
    for rating in (1, 10):
        rated.loc[rated.index[-1], "home_elo"] = rating
        estimate = api.estimate(rated, strength="elo", quick=True)
        chances.append(api.predict(estimate, next_round=True).table["p_home"][0])
    assert chances[1] > chances[0] + 0.1
    listed = api.predict(estimate, fixtures=FIXTURE.assign(home_elo=9, away_elo=2))
    assert "own ratings are not used" in listed.notes[0]


def test_a_prior_that_is_not_used_is_named(table, estimate, tmp_path):
    api.estimate(table.iloc[:-20], priors={"home_advantage": (0.25, 0.1)}, quick=True, out=tmp_path)
    for asked in ({}, {"fixtures": FIXTURE}, {"home": "Club 2", "away": "Club 3"}):
        assert "does not use the estimate's `priors` for home_advantage" in api.predict(tmp_path, **asked).notes[-1]
    assert not api.predict(estimate, fixtures=FIXTURE).notes


def test_fixtures_may_be_indexed_by_their_teams(estimate):
    indexed = estimate.predict(FIXTURE.set_index(["home", "away"]))
    assert indexed.loc[("Club 5", "Club 6"), "p_home"] == estimate.predict(FIXTURE)["p_home"][0]


def test_csv_to_a_closed_output(estimate, tmp_path):
    FIXTURE.to_csv(tmp_path / "list.csv", index=False)
    command = [*COMMAND, "predict", estimate.folder, "--fixtures", tmp_path / "list.csv", "--csv"]
    assert (
        "Traceback"
        not in subprocess.run(["bash", "-c", '"$@" >&-', "-", *command], capture_output=True).stderr.decode()
    )


@pytest.mark.parametrize(("command", "is_kept"), [("backtest", False), ("power", False), ("estimate", True)])
def test_ctrl_c_says_that_work_is_kept_only_where_it_is(command, is_kept, monkeypatch, capsys):
    def interrupted(prog_name):
        raise SystemExit(128 + signal.SIGINT)

    for name in ("gc.set_threshold", "gc.freeze", "signal.signal"):
        monkeypatch.setattr(name, lambda *_: None)
    monkeypatch.setattr("os.environ", {})
    monkeypatch.setattr("sys.argv", ["soccerha", command])
    monkeypatch.setattr(cli, "app", interrupted)
    with pytest.raises(SystemExit):
        cli.main()
    assert ("work is kept" in capsys.readouterr().err) == is_kept
