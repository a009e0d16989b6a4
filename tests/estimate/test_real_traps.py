"""Real and realistic inputs that invite a confident wrong answer. Run with `make check`."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.real_data import long_run
from soccer_ha import api
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.inference.outliers import impossible, unrecorded
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.model.families.poisson import POISSON

pytestmark = pytest.mark.reproduction


@pytest.fixture
def ask(shared, tmp_path):
    return lambda name, **asked: api.estimate(shared / "samples" / name, out=tmp_path / "out", **asked).answer


@pytest.mark.parametrize(
    ("name", "asked", "cause"),
    [
        *((cup, {}, "from team strength") for cup in ("pokal", "cup1.csv", "cup10.csv", "cup10fair.csv")),
        ("zeros_post.csv", {"splits": "2020-05-16"}, "run of 0–0"),
        ("cov.csv", {"splits": "2020-05-16", "covariates": "closed"}, "cannot be told from theirs"),
        ("cov.csv", {"splits": "2020-05-16", "covariates": "temp_post"}, "with temp_post unknown"),
    ],
)
def test_refusals(ask, name, asked, cause):
    with pytest.raises(api.SoccerhaError, match=cause):
        ask(f"traps/{name}", **asked)


@pytest.mark.parametrize(("name", "asked", "truth"), [("cup10fair", {"random_hosts": True}, 0.25), ("college", {}, 3)])
def test_known_effects(ask, name, asked, truth):
    effect = ask(f"traps/{name}.csv", **asked).leagues[0].periods[0].home_advantage
    assert abs(effect.mean - truth) < effect.sd


@pytest.mark.parametrize("name", ["baseball_like.csv", "rugby_like.csv"])
def test_intervals_are_as_wide_as_a_bootstrap_of_the_matches(ask, shared, name):
    change = ask(f"traps/{name}", splits="2023-07-01").leagues[0].changes[0].estimate
    table, rng = api.import_matches(shared / "samples" / "traps" / name).matches, np.random.default_rng(0)
    variance = 0
    for _, period in table.groupby(table["date"] >= "2023-07-01"):
        goals = period[["home_goals", "away_goals"]].to_numpy(float)
        totals = goals[rng.integers(len(goals), size=(4000, len(goals)))].sum(axis=1)
        variance += np.log(totals[:, 0] / totals[:, 1]).var()
    assert change.sd == pytest.approx(np.sqrt(variance), rel=0.1)


@pytest.mark.parametrize("name", ["typo31.csv", "typo310.csv"])
def test_a_typo_is_named_and_changes_nothing(ask, name):
    answer = ask(f"traps/{name}", splits="2020-05-16")
    assert "line 557" in answer.notes[0]
    assert answer.leagues[0].changes[0].per_match.mean == pytest.approx(-0.52, abs=0.03)


@pytest.mark.parametrize(
    ("name", "asked", "quantity"),
    [
        ("host_above.csv", {"covariates": "host_above"}, "covariate"),
        ("host_above.csv", {"period_column": "host_above"}, "change"),
        ("crowds_follow_form.csv", {"covariates": "percent_full"}, "covariate"),
        ("playoffs_by_record.csv", {"period_column": "stage"}, "change"),
        ("england_columns.parquet", {"covariates": "junk"}, "covariate"),
    ],
)
def test_a_column_without_an_effect_gets_none(ask, name, asked, quantity):
    assert not ask(f"traps/{name}", **asked).estimates.find(quantity).is_clear


def test_none_is_a_period(ask):
    assert len(ask("traps/period_none.csv", period_column="Fans").leagues[0].periods) == 3


def test_internationals_keep_their_routs_and_neutral_matches_do_not_move_the_effect(ask):
    whole, hosted = (ask("other_formats/martj42_results_from2018.csv", where=rows) for rows in ({}, {"neutral": False}))
    assert whole.set_aside.keys() <= {"not played"}
    effects = [answer.leagues[0].periods[0].home_advantage.mean for answer in (whole, hosted)]
    print({"internationals": np.round(effects, 3)})
    assert abs(effects[0] - effects[1]) < 0.03


def test_no_real_score_is_an_outlier_and_misfits_are_rare(shared):
    warned = []
    for _, league in long_run().query("status == 'played'").groupby("league"):
        rows = league.assign(
            home_value=league["home_goals"].astype(float), away_value=league["away_goals"].astype(float)
        )
        assert not impossible(rows, GOALS, POISSON).any() and not unrecorded(rows).any()
        seasons = sorted(league["season"].unique())
        for first in range(0, len(seasons) - 4, 5):
            five = league.loc[league["season"].isin(seasons[first : first + 5]), :"away_goals"]
            answer = api.estimate(five).answer
            assert not [reason for reason in answer.set_aside if "mistyped" in reason or "0–0" in reason]
            warned.append(bool(misfits(answer)))
    print({"misfit warnings": f"{sum(warned)} of {len(warned)}"})
    assert pd.Series(warned).mean() <= 0.2
