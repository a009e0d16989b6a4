"""Forecasts of who wins, and of leagues that never end level."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import results, with_shots

from soccer_ha import api
from soccer_ha.matches.winners import never_ends_level

SINCE = "2020-01-01"
FIXTURE = pd.DataFrame({"home": ["Club 9"], "away": ["Club 4"]})


def football(seasons=2):
    return results(np.random.default_rng(0), n_teams=12, seasons=seasons).drop(columns="attendance")


def hockey():
    """Level matches go to a shoot-out, which the host always wins. Shots are blended into the forecaster's goals."""
    table = with_shots(football(seasons=3), np.random.default_rng(1))
    is_level = table["home_goals"] == table["away_goals"]
    return table.assign(home_shootout=np.where(is_level, 2, np.nan), away_shootout=np.where(is_level, 1, np.nan))


def hosts_won(table):
    return table["home_goals"] >= table["away_goals"]


def winners_only():
    table = football()
    return table.assign(home_goals=hosts_won(table).astype(int), away_goals=1 - hosts_won(table))


def volleyball():
    table = football()
    losers = np.minimum(table[["home_goals", "away_goals"]].min(axis=1), 2)
    return table.assign(home_goals=losers.mask(hosts_won(table), 3), away_goals=losers.where(hosts_won(table), 3))


WITHOUT_DRAWS = pytest.mark.parametrize("made_up", [hockey, winners_only, volleyball])


@WITHOUT_DRAWS
def test_a_backtest_gives_a_draw_no_chance_and_scores_the_winner(made_up):
    table = made_up().assign(home_odds=2.0, draw_odds=4.0, away_odds=4.0)
    result = api.backtest(table, SINCE, workers=1)
    matches = result.forecasts.merge(table.astype({"date": "datetime64[ms]"}))
    assert (matches["p_draw"] == 0).all() and np.allclose(matches["p_home"] + matches["p_away"], 1)
    log_loss = result.table().set_index("forecaster")["log_loss"]
    for name, chance in (("soccerha", matches["p_home"]), ("the odds", 2 / 3)):
        assert log_loss[name] == pytest.approx(-np.log(np.where(hosts_won(matches), chance, 1 - chance)).mean())
    assert log_loss["soccerha"] < log_loss["base rates"] and (result.scored.matches["base_draw"] == 0).all()


def test_nor_in_its_first_weeks():
    forecasts = api.backtest(volleyball(), "2018-08-01", until="2018-12-01", workers=1).forecasts
    assert len(forecasts) and (forecasts["p_draw"] == 0).all()


@pytest.mark.parametrize("outcome", ["goals", "wins"])
def test_whether_there_are_draws_is_judged_from_earlier_weeks(outcome):
    table = volleyball()
    first = (table["date"] >= "2020-03-17").idxmax()
    table.loc[first, ["home_goals", "away_goals"]] = 2
    forecasts = api.backtest(table, "2020-03-01", until="2020-04-10", outcome=outcome, workers=1).forecasts
    assert list(forecasts["p_draw"] > 0) == list(forecasts["date"] >= "2020-03-24")


def test_one_abandoned_match_in_thousands_is_no_draw():
    rows = pd.DataFrame({"home_value": np.ones(2400), "away_value": np.arange(2400) == 0})
    assert never_ends_level(rows) and not never_ends_level(rows.head(1800))


def test_where_there_are_draws_a_shoot_out_follows_one():
    table = hockey()
    table.loc[table["season"] < 2019, ["home_shootout", "away_shootout"]] = np.nan
    plain = table.drop(columns=["home_shootout", "away_shootout"])
    first, second = (api.backtest(own, "2020-04-01", workers=1).table() for own in (table, plain))
    pd.testing.assert_frame_equal(first, second)


@WITHOUT_DRAWS
def test_a_fixture_has_no_draw(made_up):
    estimate = api.estimate(made_up(), quick=True)
    one, listed = api.predict(estimate, "Club 9", "Club 4"), api.predict(estimate, fixtures=FIXTURE)
    assert one.today.level.upper == 0 == listed.table["p_draw"][0] and "Draw" not in f"{one}{listed}"
    assert listed.table["p_home"][0] == pytest.approx(one.today.home_more.mean)
    if made_up is hockey:
        scores = [*one.today.scores, *listed.table.loc[0, ["score_1", "score_2", "score_3"]]]
        assert all(len(set(score.split("-"))) == 2 for score in scores)
        assert sum(one.today.scores.values()) == pytest.approx(1, abs=0.02)
    else:
        assert not one.today.scores and "score_1" not in listed.table


@WITHOUT_DRAWS
def test_the_table_counts_whole_wins(made_up, tmp_path):
    table = made_up()
    season = table[table["season"] == 2019].iloc[:-1]
    table.loc[table.index[-1], table.filter(regex="goals|shootout").columns] = np.nan
    found = api.predict(api.estimate(table, quick=True, out=tmp_path / "out").folder)
    won = season["home"].where(hosts_won(season), season["away"]).value_counts()
    today = found.today.set_index("team")
    assert found.unit == "wins" and today["mean"].sum() == pytest.approx(len(season) + 1)
    assert today["lower"].to_dict() == won.to_dict()
    assert (today["upper"] - today["lower"]).sum() == 2


def test_wins_keep_a_leagues_draws(soccerha, tmp_path):
    football().to_csv(tmp_path / "results.csv", index=False)
    estimate = api.estimate(football(), outcome="wins", quick=True)
    one, listed = api.predict(estimate, "Club 9", "Club 4"), api.predict(estimate, fixtures=FIXTURE)
    assert 0.1 < one.today.level.mean < 0.35 and "Draw" in str(one) and "Expected" not in str(one)
    assert listed.table["p_draw"][0] == pytest.approx(one.today.level.mean)
    assert "half a win" in api.predict(estimate).notes[0]
    printed = soccerha("backtest", "results.csv", "--since", "2020-04-01", "--outcome", "wins", "--json", "--out", "o")
    assert json.loads(printed.stdout)["outcome"] == "wins"
    assert pd.read_csv(tmp_path / "o" / "forecasts.csv")["p_draw"].between(0.05, 0.4).all()


def test_a_backtest_chooses_its_outcome_and_unit_as_an_estimate_does():
    result = api.backtest(winners_only(), "2020-05-01", workers=1)
    assert result.scored.outcome.name == "wins" and "only the winner" in result.notes[0]
    assert api.backtest(volleyball(), "2020-05-01", unit="sets", workers=1).scored.outcome.label == "sets"
    with pytest.raises(api.SoccerhaError, match="likelihood of its own"):
        api.backtest(volleyball(), SINCE, outcome="wins", likelihood="poisson")


@pytest.mark.reproduction
@pytest.mark.parametrize(
    ("file", "league", "since", "shared_out"),
    [
        ("four_sports.parquet", "NHL", "2015-07-01", 0.6843),
        ("four_sports.parquet", "MLB", "2016-01-01", 0.6858),
        ("win_or_loss.csv", None, "2019-07-01", 0.5157),
        ("volleyball.csv", None, "2019-07-01", 0.5112),
    ],
)
def test_other_sports_are_forecast_as_well_as_by_sharing_out_the_draw(
    shared, tmp_path, file, league, since, shared_out
):
    """`shared_out` is the log loss of release 0.2's forecasts of the same matches, given that someone wins."""
    path = shared / "samples" / "traps" / file
    result = api.backtest(path, since, leagues=league or (), out=tmp_path / "out", workers=1)
    ours, base = result.table()["log_loss"]
    assert (result.forecasts["p_draw"] == 0).all() and ours < min(base, shared_out + 0.005)
