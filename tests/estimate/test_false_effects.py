"""Columns and dates that have no effect get none: not from earlier results, and not from the long-run trend."""

import numpy as np
import pandas as pd
import pytest
from made_up import results

from benchmarks.calibration import unassumed_worlds as worlds
from soccer_ha import api


def rng():
    return np.random.default_rng(0)


def only(result, quantity, **labels):
    (row,) = result.answer.estimates.select(quantity, **labels)
    return row.summary


def z(summary):
    return abs(summary.mean / summary.sd)


def earlier_by(years, table):
    """For a history too long to start in 2000."""
    return table.assign(date=table["date"] - pd.DateOffset(years=years), season=table["season"].astype(int) - years)


@pytest.fixture(scope="module")
def league():
    return worlds.moving_form(rng(), n_teams=16, seasons=20, form_sd=0.05)


@pytest.fixture(scope="module")
def play_offs():
    return earlier_by(130, worlds.play_offs(rng(), seasons=150))


@pytest.mark.parametrize(
    ("asked", "quantity", "labels"),
    [
        ({"covariates": "host_above"}, "covariate", {}),
        ({"period_column": "host_above"}, "change", {}),
        ({"by": "host_above"}, "group", {"level": "with host_above"}),
    ],
)
def test_being_higher_in_the_table_has_no_effect(league, asked, quantity, labels):
    result = api.estimate(league, **asked)
    assert z(only(result, quantity, **labels)) < 2.5
    assert any("host_above follows the teams' earlier results" in note for note in result.notes)


def test_a_real_effect_of_crowds_that_follow_form_is_found(league):
    extra = rng().poisson(0.02 * (league["crowd"] - league["crowd"].min()))
    planted = league.assign(home_goals=league["home_goals"] + extra)
    slope = only(api.estimate(planted, covariates="crowd"), "covariate")
    assert abs(slope.mean - 10 * 0.02 / planted["home_goals"].mean()) < 2.5 * slope.sd < slope.mean


def test_the_gap_in_form_itself_has_no_estimate():
    table = worlds.moving_form(rng(), seasons=2)
    margins, gaps = {}, []
    for match in table.itertuples():
        home, away = (margins.get((match.season, team), 0) for team in (match.home, match.away))
        gaps.append(home - away)
        margin = match.home_goals - match.away_goals
        margins |= {(match.season, match.home): home + margin, (match.season, match.away): away - margin}
    with pytest.raises(api.SoccerhaError, match="lead is little more than the gap between the two teams' earlier"):
        api.estimate(table.assign(lead=gaps), covariates="lead")


def test_records_do_not_depend_on_the_order_of_the_rows():
    table = worlds.moving_form(rng(), seasons=2).assign(date=lambda t: t["date"].dt.to_period("M").dt.start_time)
    table = table.drop_duplicates(["date", "home"])
    first, second = (only(api.estimate(own, covariates="crowd"), "covariate") for own in (table, table[::-1]))
    assert first.mean == pytest.approx(second.mean, abs=0.05 * first.sd)


@pytest.mark.parametrize(
    ("asked", "quantity", "labels"),
    [({"period_column": "stage"}, "change", {}), ({"by": "stage"}, "group", {"level": "play-off"})],
)
def test_seeding_by_record_does_not_lower_home_advantage(play_offs, asked, quantity, labels):
    result = api.estimate(play_offs, **asked)
    assert z(only(result, quantity, **labels)) < 2.5
    assert any("1,050 matches look like play-offs" in note for note in result.notes)


def test_seeding_by_strength_leaves_the_strengths_unshrunk():
    table = earlier_by(40, worlds.play_offs(rng(), by_record=False, seasons=60))
    teams = pd.get_dummies(pd.concat([table[side] + table["season"].astype("str") for side in ("home", "away")]))
    schedule = np.subtract(*np.split(teams.to_numpy(float), 2))
    columns = np.column_stack([table["stage"] == "play-off", np.ones(len(table)), schedule])
    margins = table["home_points"] - table["away_points"]
    unshrunk = np.linalg.solve(columns.T @ columns + 1e-6 * np.eye(columns.shape[1]), columns.T @ margins)[0]
    result = api.estimate(table, period_column="stage")
    change = only(result, "change", period="play-off")
    assert abs(change.mean - unshrunk) < 0.5 * change.sd and not any("play-offs" in note for note in result.notes)


def test_a_drifting_flag_does_not_take_the_trend(league):
    result = api.estimate(league, covariates="flag")
    assert z(only(result, "covariate")) < 2.5 and not result.notes
    assert not result.answer.estimates.select("season")
    # The stored T is still the league's home effect, and not one part of a sum.
    stored, reported = result.fits["Made up"].draws["home_advantage"], only(result, "home_advantage")
    assert stored.mean() == pytest.approx(reported.mean, abs=0.1 * reported.sd)
    assert stored.std() == pytest.approx(reported.sd, rel=0.1)


def test_a_covariate_that_goes_with_the_seasons_is_named():
    table = results(rng(), n_teams=8, seasons=4)
    mostly = table["season"] + rng().normal(0, 0.5, len(table))
    (note,) = api.estimate(table.assign(price=mostly), covariates="price").notes
    assert "% of the variation in price is between seasons" in note
    with pytest.raises(api.SoccerhaError, match="hardly varies within a season"):
        api.estimate(table.assign(price=table["season"]), covariates="price")


@pytest.mark.parametrize("step", [0, -0.2])
def test_only_what_is_abrupt_is_a_step(step):
    """Scores are their expected values, rounded, so the estimate's distance from the step is its bias."""
    table = results(rng(), n_teams=8, seasons=40)
    from_middle = table["season"] - 1999.5
    advantage = 0.3 + 0.3 / (1 + np.exp(from_middle / 3)) + step * (from_middle > 0)
    dither = table.groupby("season").cumcount() / 56
    table = table.assign(home_goals=np.floor(6 * np.exp(advantage) + dither).astype(int), away_goals=6)
    found = only(api.estimate(table, splits="2000-07-01", likelihood="poisson", quick=True), "change_beyond_trend")
    assert abs(found.mean - step) < 0.3 * found.sd and found.sd < 0.1


def test_scoreless_ties_stay_where_sides_were_often_shut_out():
    table = results(rng(), likelihood="normal", n_teams=10, seasons=4)
    early = table.index[table["season"] == 2016]
    table.loc[early, ["home_points", "away_points"]] = 7 * rng().poisson(1.2, (len(early), 2))
    ties = (table[["home_points", "away_points"]] == 0).all(axis=1).sum()
    assert ties > 3 and not api.estimate(table).answer.set_aside
    table.loc[300, ["home_points", "away_points"]] = 0
    answer = api.estimate(table).answer
    assert sum(answer.set_aside.values()) == 1 and "1 result of 0–0" in answer.notes[0]
