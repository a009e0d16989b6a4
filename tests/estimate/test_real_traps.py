"""Real and realistic inputs that invite a confident wrong answer. Run with `make check`."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.real_data import long_run
from soccer_ha import api
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.inference.outliers import impossible, unrecorded
from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.defaults import PLAIN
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
    correct = ask("traps/base.csv", splits="2020-05-16").leagues[0].changes[0].per_match
    assert answer.leagues[0].changes[0].per_match.mean == pytest.approx(correct.mean, abs=0.03)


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


def test_spains_ratio_rose_and_its_margin_fell(shared, tmp_path):
    result = api.estimate(shared / "samples/traps/spain_1939_77.csv", trend=True, out=tmp_path)
    (sentence,) = [one for one in result.findings if "per decade" in one]
    assert "as a ratio, rose" in sentence and "plain margin in the home side's favour fell by 0.14" in sentence


def test_the_long_run_trend_holds_the_margins_own(ask):
    trend = ask("long_run", trend=True).estimates.find("trend")
    played = long_run().query("status == 'played'")
    decades = played["date"].dt.year / 10
    decades -= decades.groupby(played["league"]).transform("mean")
    slope = decades @ (played["home_goals"] - played["away_goals"]).astype(float) / (decades @ decades)
    print({"trend": trend.gain, "plain": slope})
    assert trend.gain.lower < slope < trend.gain.upper


def test_englands_curve_follows_the_leagues_that_existed(ask):
    answer = ask("traps/england.parquet", trend=True)
    early = [one for one in answer.trend.seasons if one.season < "1915"]
    assert abs(np.mean([one.smooth.mean - one.raw.mean for one in early])) < 0.02
    assert answer.trend.eras


def test_each_figure_has_its_own_title(shared, tmp_path):
    asked = {"where": {"league": "ENG-tier1"}, "splits": "1981-08-01", "out": tmp_path}
    charts = api.estimate(shared / "samples/traps/england.parquet", **asked).charts()
    assert "fell" in charts["home-advantage"].title and "beyond" in charts["trend"].title


@pytest.mark.parametrize(
    ("name", "asked", "cause"),
    [
        ("england_columns.parquet", {"by": "decade"}, "period_column"),
        ("empty_stands.csv", {"by": "stands", "outcome": "fouls"}, "period_column"),
        ("two_legs.csv", {"by": "leg"}, "from team strength"),
    ],
)
def test_lost_information_is_no_finding(shared, tmp_path, name, asked, cause):
    assert cause in " ".join(api.estimate(shared / "samples/traps" / name, out=tmp_path, **asked).findings[:2])


def test_bolivia_stands_out(ask):
    levels = ask("traps/conmebol.csv", by="team").leagues[0].groups["team"].levels
    assert "Bolivia" in [level.level for level in levels if level.singled_out]


def test_womens_home_advantage_is_lower(ask):
    answer = ask("traps/men_and_women.csv", by="sex")
    difference = answer.as_json()["across_leagues"]["sex"]["difference"]
    men, women = (league.periods[0].record for league in answer.leagues)
    plain = np.log(women.home_mean / women.away_mean) - np.log(men.home_mean / men.away_mean)
    print({"plain log ratio": plain})
    assert difference["mean"] == pytest.approx(plain, abs=difference["sd"] / 2)
    assert difference["per_match"]["mean"] == pytest.approx(-0.26, abs=difference["per_match"]["sd"] / 2)


@pytest.mark.parametrize("name", ["NBA", "Not a known league"])
def test_the_nbas_empty_arenas_are_set_against_the_first_period(shared, tmp_path, name):
    (path,) = (shared / "mirror/timurkulenovic").glob("basketball-dataset/*/data/nba/games/parquet/main_info.parquet")
    asked = api.Question(since="2015-10-01", splits=["2020-07-30", "2020-12-22", "2021-10-01"])
    result = api.estimate(path, asked, api.ReadOptions(league_name=name), out=tmp_path)
    assert any("neutral ground" in note for note in result.notes) == (name == "NBA")
    empty = result.answer.leagues[0].against_baseline[-2]
    print(result.findings[0])
    assert empty.later.startswith("2020-12-22") and "fell" in result.findings[0]
    assert empty.estimate.mean == pytest.approx(-1.6, abs=empty.estimate.sd / 2)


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
        assert not impossible(rows.assign(period=WHOLE), POISSON, PLAIN)[0].any()
        assert not unrecorded(rows).any()
        seasons = sorted(league["season"].unique())
        for first in range(0, len(seasons) - 4, 5):
            five = league.loc[league["season"].isin(seasons[first : first + 5]), :"away_goals"]
            answer = api.estimate(five).answer
            assert not [reason for reason in answer.set_aside if "mistyped" in reason or "0–0" in reason]
            warned.append(bool(misfits(answer)))
    print({"misfit warnings": f"{sum(warned)} of {len(warned)}"})
    assert pd.Series(warned).mean() <= 0.2
