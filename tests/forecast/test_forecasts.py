import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results, with_shots

from soccer_ha import api
from soccer_ha.forecast.columns import PLAY_OFF, forecast_columns
from soccer_ha.forecast.fixture import forecast_fixture
from soccer_ha.forecast.fixture_lists import forecast_list, forecast_next_round
from soccer_ha.forecast.season import forecast_season, has_matches_to_come, season_by_period
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.sources.fixtures import read_fixtures

CHANCES = ["p_home", "p_draw", "p_away"]


def fit_of(table, **asked):
    return api.estimate(table, quick=True, **asked).fits["Toy"]


def unplayed(table, rows):
    return table.assign(**{name: table[name].mask(rows) for name in table.filter(like="goals")})


@pytest.fixture(scope="module")
def table():
    """Three seasons of ten clubs, of which Club 10 is the best. In the last, Rovers replace Club 1."""
    table = results(np.random.default_rng(0), n_teams=10, seasons=3).drop(columns="attendance")
    table[table["season"] == 2019] = table[table["season"] == 2019].replace("Club 1", "Rovers")
    return table


@pytest.fixture(scope="module")
def summer(table, tmp_path_factory):
    """An estimate from before the last season, whose fixtures are listed."""
    return api.estimate(unplayed(table, table["season"] == 2019), out=tmp_path_factory.mktemp("summer"))


def test_a_season_is_forecast_before_its_first_match(summer):
    season = api.predict(summer.folder)
    assert (season.season, season.simulated_matches, season.counted_matches) == ("2019-2020", 90, 0)
    today = season.today.set_index("team")
    assert today.loc["Club 10", "mean"] > today.loc["Club 2", "mean"] + 8 and "Club 1" not in today.index
    assert today["p_first"].sum() == pytest.approx(1) and "Rovers" in season.notes[0]
    assert api.predict(summer.folder, whole=True).season == "2018-2019"


def test_a_list_a_fixture_and_a_notebook_agree(summer, soccerha, tmp_path):
    (tmp_path / "list.csv").write_text("Home Team;Away Team;Neutral\nclub 10;Rovers;no\nClub 10;Rovers;yes\n")
    printed = soccerha("predict", summer.folder, "--fixtures", "list.csv", "--csv")
    listed, one = pd.read_csv(io.StringIO(printed.stdout)), api.predict(summer.folder, "Club 10", "Rovers")
    assert "newcomer" in printed.stderr
    for row, forecast in zip(listed.itertuples(), one.forecasts, strict=True):
        assert (row.p_home, row.expected_away) == pytest.approx((forecast.home_more.mean, forecast.away_mean.mean))
        assert row.p_score_1 == pytest.approx(max(forecast.scores.values()), abs=0.01)
    assert one.today.home_more == one.forecasts[0].home_more
    in_notebook = summer.predict(pd.DataFrame({"home": ["Club 10"], "away": ["Rovers"]}))
    assert in_notebook["p_home"][0] == pytest.approx(listed["p_home"][0])


def test_the_next_round_has_each_teams_next_match(table):
    days = pd.to_datetime(["2020-06-03", "2020-06-06", "2020-06-07", "2020-06-09", "2020-06-13", "2020-01-01"])
    home, away = ([f"Club {n}" for n in side] for side in ([2, 2, 5, 6, 7, 8], [3, 4, 6, 2, 8, 9]))
    listed = pd.DataFrame({"league": "Toy", "season": 2019, "date": days, "home": home, "away": away})
    played = table[
        ~table.set_index(["season", "home", "away"]).index.isin(list(zip([2019] * 6, home, away, strict=True)))
    ]
    found = forecast_next_round({"Toy": fit_of(pd.concat([played, listed]))}).table
    assert list(found["date"]) == list(days[:3])


def test_fixtures_without_dates_have_no_next_round(summer):
    fit = summer.fits["Toy"]
    with pytest.raises(api.SoccerhaError, match="have no dates"):
        forecast_next_round({"Toy": replace(fit, matches=fit.matches.assign(date=pd.NaT))})


def test_a_misspelt_name_is_not_a_newcomer(summer):
    fit = summer.fits["Toy"]
    with pytest.raises(api.SoccerhaError, match=r'Did you mean Rovers.*--new-team "Rovers FC"'):
        forecast_fixture(fit, "Rovers FC", "Club 5")
    told, plain = (
        forecast_fixture(fit, "Rovers FC", "Club 5", ["Rovers FC"]),
        forecast_fixture(fit, "Club 21", "Club 5"),
    )
    assert told.today.home_more.mean == pytest.approx(plain.today.home_more.mean, abs=0.01)
    assert "Club 21" in plain.notes[0]


def test_fixtures_of_other_leagues_and_of_the_past_are_named(summer):
    fixtures = pd.DataFrame({"league": ["Cup", "toy"], "date": "2019-01-01", "home": "Club 2", "away": "Club 3"})
    listed = forecast_list(summer.fits, read_fixtures(fixtures))
    assert list(listed.table.index) == [1] and "Cup" in listed.notes[0] and "backtest" in listed.notes[1]


def test_todays_home_advantage_is_used():
    table = results(np.random.default_rng(0), 0, 0, seasons=9, home_bonus=lambda own: 0.6 * (own["season"] < 2017))
    today, neutral = forecast_fixture(fit_of(table), "Club 8", "Club 9").forecasts
    advantage = np.log(today.home_mean.mean / today.away_mean.mean * neutral.away_mean.mean / neutral.home_mean.mean)
    assert abs(advantage) < 0.12


def test_shots_sharpen_forecasts_and_leave_the_estimate_alone():
    rng = np.random.default_rng(0)
    table = results(rng, n_teams=20, seasons=1)
    plain, informed = fit_of(table), fit_of(with_shots(table, rng))
    assert np.array_equal(plain.draws["home_advantage"], informed.draws["home_advantage"])
    strength = np.linspace(-0.35, 0.35, 20)
    home, away = (table[side].str[5:].astype(int) - 1 for side in ("home", "away"))
    edge, fixtures = strength[home] - strength[away], read_fixtures(table[["home", "away"]].assign(date="2020-05-20"))
    errors = [
        np.std(forecast_list({"Toy": fit}, fixtures).table["expected_margin"] - np.exp(0.5 + edge) + np.exp(0.2 - edge))
        for fit in (plain, informed)
    ]
    assert errors[1] < 0.7 * errors[0]


def test_a_few_rounds_are_completed_or_called_a_part(table):
    fit = fit_of(table.head(200), splits=["2019-01-01"])
    season = forecast_season(fit, "2019-2020", seed=1)
    assert (season.counted_matches, season.simulated_matches, season.is_partial) == (20, 70, False)
    assert "double round-robin" in season.notes[0] and season.table["scenario"].nunique() == 3
    assert season_by_period(fit, None, whole=True, seed=1).is_partial
    alone = fit_of(table.head(30))
    assert not has_matches_to_come(alone, "2017-2018") and season_by_period(alone, None, False, seed=1).is_partial


def test_a_league_that_met_more_often_is_not_taken_for_a_double_round_robin(table):
    twice = table.assign(season=table["season"].clip(lower=2018)).head(250)
    fit = fit_of(twice)
    assert not has_matches_to_come(fit, fit.design.teams.seasons[-1])
    assert season_by_period(fit, None, False, seed=1).is_partial


def test_play_offs_are_left_out_of_a_table(table):
    final = table.tail(1).assign(date=pd.Timestamp("2020-06-01"), Round="Semi-finals")
    season = season_by_period(fit_of(pd.concat([table.assign(Round="Regular season"), final])), None, False, seed=1)
    assert season.simulated_matches == 90 and season.notes == ["Left out as play-offs: 1 match."]


@pytest.mark.parametrize(
    ("header", "regular", "marked"),
    [
        ("round", ["Matchday 3", "Championship round", None], ["Relegation Play-offs", "Final", "Quarterfinal"]),
        ("game_type", ["REG"], ["WC", "SB", "Postseason"]),
        ("playoff", [None, "0", "False"], ["q", "1", "True"]),
    ],
)
def test_how_play_offs_are_marked(header, regular, marked):
    found = forecast_columns(pd.DataFrame({header: regular + marked}), GOALS)[PLAY_OFF]
    assert list(found) == [0] * len(regular) + [1] * len(marked)


def test_an_estimates_covariates_and_ratings_are_used():
    crowd = np.random.default_rng(1).integers(1000, 9000, 180)
    table = results(np.random.default_rng(0), n_teams=10, home_bonus=lambda own: pd.Series(crowd - 5000) / 5000)
    ratings = {f"{side}_elo": table[side].str[5:].astype(int) for side in ("home", "away")}
    asked = {"covariates": "attendance", "strength": "elo", "by": "team", "splits": SPLIT}
    estimated = api.estimate(table.assign(attendance=crowd, **ratings), quick=True, **asked)
    chances = estimated.predict(pd.DataFrame({"home": "Club 5", "away": "Club 6", "Attendance": [1000, 9000]}))
    assert chances["p_home"][1] > chances["p_home"][0] + 0.2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"next_round": True, "home": "Club 2", "away": "Club 3"}, "Choose one of"),
        ({"next_round": True, "whole": True}, "Leave out `season` and `whole=True`"),
        ({"fixtures": "nowhere.csv"}, "There is no file nowhere.csv"),
        ({"fixtures": pd.DataFrame({"a": ["Club 2"], "b": ["Club 3"]})}, "needs the columns home and away"),
        ({"fixtures": pd.DataFrame({"home": ["Club 2"], "away": [None]})}, "row 0: a fixture needs"),
        ({"fixtures": pd.DataFrame({"home": ["Club 2"], "away": ["club 2"]})}, "as both its home team"),
    ],
)
def test_mistakes(summer, arguments, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.predict(summer.folder, **arguments)
