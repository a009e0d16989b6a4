import json
import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import PROJECT
from made_up import results, with_odds, with_shots

from soccer_ha import api
from soccer_ha.forecast.scores import log_losses, ranked_probability_scores

CHANCES = ["p_home", "p_draw", "p_away"]
SINCE, UNTIL = "2020-03-01", "2020-04-06"


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    table = with_shots(results(rng, n_teams=12, seasons=3), rng)
    table = with_odds(table).rename(columns={"home_odds": "PSCH", "draw_odds": "PSCD", "away_odds": "PSCA"})
    return table.assign(B365H=2.0, B365D=3.5, B365A=np.where(table.index % 2, 4.0, np.nan))


@pytest.fixture(scope="module")
def spring(table):
    return api.backtest(table, SINCE, until=UNTIL)


@pytest.mark.parametrize(
    ("columns", "change"),
    [
        ("goals|shots", lambda values: values[::-1] + 1),
        ("goals|shots", lambda values: 40 * values),
        ("goals|shots", np.zeros_like),
        ("PSC|B365", lambda values: values[::-1]),
        ("PSC|B365", lambda values: np.nan * values),
    ],
)
def test_no_forecast_uses_its_own_week_or_a_later_one(table, spring, columns, change):
    tuesday, changed = pd.Timestamp("2020-03-17"), table.copy()
    for name in table.filter(regex=columns):
        changed.loc[table["date"] >= tuesday, name] = change(table.loc[table["date"] >= tuesday, name].to_numpy())
    forecasts = api.backtest(changed, SINCE, until=UNTIL).forecasts
    is_unseen = forecasts["date"] < tuesday + pd.Timedelta(days=7)
    assert (forecasts["date"][is_unseen] >= tuesday).any()
    pd.testing.assert_frame_equal(forecasts[is_unseen], spring.forecasts[is_unseen], check_exact=True)
    assert (forecasts["p_home"] != spring.forecasts["p_home"])[~is_unseen].all()


def test_nor_does_the_tuning_at_a_seasons_start(table):
    changed = table.copy()
    changed.loc[table["season"] == 2019, ["home_goals", "home_shots"]] += 3
    first, second = (api.backtest(own, "2019-08-01", until="2019-08-19").forecasts for own in (table, changed))
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_forecast_does_not_depend_on_since_or_on_other_leagues(table, spring):
    both = pd.concat([table, table.assign(league="Other").replace("Club", "Side", regex=True)])
    later = api.backtest(both, "2020-03-24", until=UNTIL, workers=1).forecasts.query("league == 'Toy'")
    assert np.array_equal(later[CHANCES], spring.forecasts.query("date >= '2020-03-24'")[CHANCES])


def test_the_scores_of_known_forecasts():
    chances, outcomes = np.array([[0.5, 0.3, 0.2]] * 3), np.arange(3)
    assert ranked_probability_scores(chances, outcomes) == pytest.approx([0.145, 0.145, 0.445])
    assert log_losses(chances, outcomes) == pytest.approx(-np.log([0.5, 0.3, 0.2]))


def test_the_odds_are_compared_on_the_matches_that_have_them(table):
    table = table.drop(columns=["PSCH", "PSCD", "PSCA"])
    spring = api.backtest(table, SINCE, until=UNTIL)
    matches = spring.forecasts.merge(table.dropna().astype({"date": "datetime64[ms]"}))
    won, lost = matches["home_goals"] > matches["away_goals"], matches["home_goals"] < matches["away_goals"]
    book = 1 / 2 + 1 / 3.5 + 1 / 4
    ours = ((matches["p_home"] - won) ** 2 + (matches["p_away"] - lost) ** 2) / 2
    theirs = ((1 / 2 / book - won) ** 2 + (1 / 4 / book - lost) ** 2) / 2
    row = spring.table().set_index("forecaster").loc["the odds"]
    assert row["matches"] == len(matches) < len(spring.forecasts)
    gaps = theirs - ours
    assert list(row[["rps", "rps_gap", "rps_gap_se"]]) == pytest.approx([theirs.mean(), gaps.mean(), gaps.sem()])
    assert "too few matches" in spring.findings[1] and spring.folder is None


def test_the_evidence_and_the_odds_are_named(spring):
    evidence, odds = spring.findings[-2:]
    assert evidence == "Learned from goals, shots and past odds."
    assert spring.as_json()["evidence"] == {"Toy": ["goals", "shots", "past odds"]}
    assert "b365h, b365d, b365a (collected before the close)" in odds and "psch, pscd, psca (closing odds)" in odds


def test_a_mistyped_score_is_not_learned_from(table, spring):
    mistyped = table.copy()
    mistyped.loc[(table["date"] >= "2020-02-01").idxmax(), "home_goals"] = 310
    forecasts = api.backtest(mistyped, "2020-03-31", until=UNTIL).forecasts
    assert np.allclose(forecasts[CHANCES], spring.forecasts.tail(len(forecasts))[CHANCES], atol=0.04)


@pytest.mark.slow
def test_the_command_forecasts_margins(soccerha, tmp_path):
    table = results(np.random.default_rng(0), likelihood="normal")
    table.to_csv(tmp_path / "results.csv", index=False)
    printed = soccerha("backtest", "results.csv", "--since", "2020-02-01", "--out", "out", "--json")
    ours, base = json.loads(printed.stdout)["scores"]
    assert base["rps_gap"] > 2 * base["rps_gap_se"] and ours["rps_gap"] is None
    written = pd.read_csv(tmp_path / "out" / "forecasts.csv")
    assert list(written) == ["league", "date", "home", "away", *CHANCES]
    assert len(written) == (table["date"] >= "2020-02-01").sum() and np.allclose(written[CHANCES].sum(axis=1), 1)
    assert written["p_draw"].between(0.005, 0.06).all()
    assert "It beat base rates" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"since": "2031-01-01"}, "The last is on 2020-05"),
        ({"since": "March"}, "`since` takes a date"),
        ({"since": "2017-01-01", "until": "2017-09-01"}, "20 earlier results"),
        ({"since": SINCE, "likelihood": "gamma"}, "gamma is for positive|counts or margins"),
        ({"since": SINCE, "where": {"league": "Other"}}, "No match has league = Other"),
    ],
)
def test_mistakes(table, arguments, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.backtest(table, **arguments)


def test_an_estimates_folder_is_not_taken(spring, tmp_path):
    folder = shutil.copytree(PROJECT / "tests" / "format1" / "estimate", tmp_path / "estimate")
    with pytest.raises(api.SoccerhaError, match="holds other results"):
        spring.save(folder)
