"""Under default options the answer is right, or there is none and the cause is named."""

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from benchmarks.calibration import schedules
from soccer_ha import api


def rng():
    return np.random.default_rng(0)


def home_effect(table, **asked):
    return api.estimate(table, **asked).answer.leagues[0].periods[0].home_advantage


@pytest.mark.slow
def test_a_knock_out_has_no_estimate_without_the_users_word():
    tiered, fair = (schedules.as_match_table(schedules.cups(rng(), 0.25, lower, seasons=20)) for lower in (True, False))
    for table in (tiered, fair):
        with pytest.raises(
            api.SoccerhaError, match=r"cannot tell home advantage from team strength.*random_hosts=True"
        ):
            api.estimate(table)
    for effect in (home_effect(tiered, strength="tier"), home_effect(fair, random_hosts=True)):
        assert effect.lower < 0.25 < effect.upper and effect.sd < 0.1
    assert home_effect(tiered, random_hosts=True).upper < 0.25


def test_a_margin_is_that_of_unshrunk_teams_however_the_hosting_leans():
    table = schedules.college_season(rng(), sd=8)
    points = np.round(70 + rng().normal(np.array([[0.5], [-0.5]]) * (3 + table["edge"].to_numpy()), 8))
    columns = np.column_stack([np.ones(len(table)), np.eye(48)[table["home"]] - np.eye(48)[table["away"]]])
    answer = api.estimate(schedules.as_match_table(schedules.with_scores(table, points))).answer
    assert (answer.outcome.name, answer.scale) == ("points", "margin")
    unshrunk = np.linalg.lstsq(columns, points[0] - points[1])[0][0]
    assert answer.leagues[0].periods[0].home_advantage.mean == pytest.approx(unshrunk, abs=0.03)


def test_neutral_matches_have_a_level_of_their_own():
    table = results(rng(), 0.4, 0.4)
    neutral = results(rng(), 0, 0, n_teams=14).assign(neutral=True, date=lambda t: t["date"] + pd.Timedelta(days=1))
    neutral[["home_goals", "away_goals"]] = rng().poisson(2.5, (len(neutral), 2))
    result = api.estimate(pd.concat([table.assign(neutral=False), neutral]))
    period = result.answer.leagues[0].periods[0]
    assert period.home_advantage.mean == pytest.approx(home_effect(table).mean, abs=0.01)
    assert period.worth.neutral_count.mean == pytest.approx(2.5, rel=0.1)


@pytest.mark.parametrize(
    ("made_by", "likelihood", "least", "most"),
    [
        ("poisson", "poisson", 0.95, 1.1),
        ("negative-binomial", "negative-binomial", 0.9, 1.15),
        ("bivariate-poisson", "poisson", 0.5, 0.75),
    ],
)
def test_the_likelihood_and_the_width_come_from_the_data(made_by, likelihood, least, most):
    table = results(rng(), likelihood=made_by, n_teams=20, seasons=3)
    league = api.estimate(table.rename(columns=lambda name: name.replace("goals", "corners")), outcome="corners")
    assert league.answer.likelihood == likelihood and least < league.answer.leagues[0].dispersion < most


@pytest.mark.parametrize(
    ("likelihood", "column", "typo"), [("poisson", "home_goals", 31), ("normal", "home_points", 880)]
)
@pytest.mark.slow
def test_a_mistyped_score_is_set_aside_with_its_line(tmp_path, likelihood, column, typo):
    table = results(rng(), likelihood=likelihood, n_teams=10)
    clean = home_effect(table.drop(index=98))
    table.loc[98, column] = typo
    table.to_csv(tmp_path / "typed.csv", index=False)
    answer = api.estimate(tmp_path / "typed.csv", out=tmp_path / "out").answer
    assert "typed.csv, line 100" in answer.notes[0] and sum(answer.set_aside.values()) == 1
    assert answer.leagues[0].periods[0].home_advantage.mean == pytest.approx(clean.mean, abs=0.01 * clean.sd)
    assert not api.estimate(table, keep_outliers=True, quick=True).answer.set_aside


def test_routs_stay():
    table = results(rng(), n_teams=12)
    table.loc[0, ["home_goals", "away_goals"]] = 9, 0
    for side, other in (("home", "away"), ("away", "home")):
        rows = table[side] == "Club 1"
        table.loc[rows, f"{other}_goals"] = rng().poisson(12, rows.sum())
    table.loc[(table["home"] == "Club 12") & (table["away"] == "Club 1"), "home_goals"] = 24
    assert not api.estimate(table).answer.set_aside


def test_a_run_of_unrecorded_results_is_named():
    table = results(rng(), n_teams=10)
    table.loc[150:, ["home_goals", "away_goals"]] = 0
    answer = api.estimate(table, splits=[SPLIT]).answer
    assert "30 results of 0–0" in answer.notes[0] and answer.leagues[0].periods[1].matches == 15
    with pytest.raises(api.SoccerhaError, match="not recorded"):
        api.estimate(table, splits=[table["date"][150]])


def test_rare_counts_are_no_run_of_unrecorded_results():
    table = results(rng()).assign(
        home_red_cards=rng().poisson(0.04, 480), away_red_cards=rng().poisson(0.06, 480)[::-1]
    )
    assert not api.estimate(table, outcome="red-cards", quick=True).answer.set_aside


def test_a_covariate_that_is_the_periods_is_named():
    table = results(rng(), n_teams=6).assign(closed=lambda t: t["date"] >= SPLIT)
    with pytest.raises(api.SoccerhaError, match="cannot be told from theirs"):
        api.estimate(table, splits=[SPLIT], covariates=["closed"])


def test_grounds_shared_by_many_home_teams_give_no_estimate():
    table = results(rng(), n_teams=8)
    assert home_effect(table.assign(venue=table["home"].replace("Club 2", "Club 1") + " Park")).sd < 0.2
    with pytest.raises(api.SoccerhaError, match=r"ReadOptions\(hosts="):
        api.estimate(table.assign(venue=rng().choice(["North Park", "South Park", "East Park"], len(table))))


def test_a_play_off_visitor_is_left_out_as_in_fit():
    table = results(rng(), n_teams=12)
    visitor = table.tail(1).assign(away="Visitor", date=lambda t: t["date"] + pd.Timedelta(days=7))
    assert api.estimate(pd.concat([table, visitor])).answer.set_aside == {"with a team of 3 matches or fewer": 1}


def test_results_without_dates_answer_what_needs_none():
    table = results(rng(), n_teams=8)
    assert home_effect(table.drop(columns="date")).mean == pytest.approx(home_effect(table).mean, abs=0.005)
    assert len(api.estimate(table.drop(columns="date"), by="season").answer.leagues[0].seasons) == 2
    with pytest.raises(api.SoccerhaError, match="no dates"):
        api.estimate(table.drop(columns="date"), splits=[SPLIT])


@pytest.mark.stan
def test_stan_takes_over_where_the_approximation_would_differ():
    table = results(rng(), n_teams=6, seasons=1)[["date", "home", "away"]]
    table = table.assign(home_red_cards=0, away_red_cards=[1, 0, 0] * 10)
    default, stan, quick = (
        api.estimate(table, outcome="red-cards", **engine).answer for engine in ({}, {"stan": True}, {"quick": True})
    )
    assert default.leagues == stan.leagues and "Stan took over" in default.notes[0]
    assert "may be inaccurate" in quick.notes[0]
    exact, rough = (answer.leagues[0].periods[0].home_advantage for answer in (stan, quick))
    assert max(abs(rough.lower - exact.lower), abs(rough.upper - exact.upper)) > 0.1 * exact.sd


@pytest.mark.stan
def test_paper_settings_never_publish_an_unchecked_estimate():
    result = api.estimate(results(rng(), n_teams=4), sampling=api.Sampling(draws=10, paper_settings=True))
    assert result.fits["Toy"].run.draws > 10 and not result.fits["Toy"].diagnostics.missed
