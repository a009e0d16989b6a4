"""Past odds as evidence of strength."""

import numpy as np
import pandas as pd
import pytest
from made_up import results, with_odds

from soccer_ha import api

ODDS = ["home_odds", "draw_odds", "away_odds"]


@pytest.fixture(scope="module")
def table():
    """Two seasons, of which the last ten matches are still to come."""
    return results(np.random.default_rng(0), n_teams=12).iloc[:-10]


def forecast(table, **asked):
    pairs = table[["home", "away"]].drop_duplicates()
    return api.predict(api.estimate(table, quick=True, **asked), fixtures=pairs)


@pytest.mark.parametrize("asked", [{}, {"outcome": "wins"}, {"likelihood": "normal"}])
def test_odds_sharpen_forecasts(table, asked):
    plain, informed = forecast(table, **asked), forecast(with_odds(table), **asked)
    truth = 1 / (1.05 * with_odds(plain.table)["home_odds"])
    errors = [np.std(found.table["p_home"] - truth) for found in (plain, informed)]
    assert errors[1] < 0.5 * errors[0]
    assert informed.evidence["Toy"][1:] == ["past odds"] and "alone." in plain.findings[0]


def test_they_leave_the_estimate_alone_and_are_stored_with_it(table, tmp_path):
    plain, informed = api.estimate(table, quick=True), api.estimate(with_odds(table), quick=True, out=tmp_path)
    pd.testing.assert_frame_equal(plain.tidy(), informed.tidy(), check_exact=True)
    assert "Learned from goals and past odds." in str(api.predict(tmp_path))
    assert "Learned from goals and past odds." in str(api.predict(tmp_path, "Club 3", "Club 4"))


def test_the_latest_odds_count_most_in_any_order_of_rows(table):
    """The market rates a club 0.4 lower for six matches: its last six, or its first six of the season."""
    against = (table["away"] == "Club 6").astype(int) - (table["home"] == "Club 6")
    own = against[(against != 0) & (table["season"] == 2019)]

    def log_goals(matches):
        backwards = with_odds(table, 0.4 * matches.reindex(table.index, fill_value=0)).iloc[::-1]
        return np.log(api.predict(api.estimate(backwards, quick=True), "Club 6", "Club 7").today.home_mean.mean)

    usual = log_goals(own.head(0))
    assert 0.2 < usual - log_goals(own.tail(6)) < 0.45
    assert abs(usual - log_goals(own.head(6))) < 0.02


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table.assign(home_odds=2.0, draw_odds=3.5, away_odds=4.0),
        lambda table: table.assign(home_odds=table["away_odds"], away_odds=table["home_odds"]),
        lambda table: table.assign(**{name: table[name].to_numpy()[::-1] for name in ODDS}),
        lambda table: table.assign(**{name: table[name].where(table["season"] == 2018) for name in ODDS}),
    ],
    ids=["placeholders", "swapped", "in other rows", "a season old"],
)
def test_odds_that_say_nothing_of_today_are_not_used(table, spoil):
    spoilt = forecast(spoil(with_odds(table)))
    assert spoilt.evidence == {"Toy": ["goals"]}
    pd.testing.assert_frame_equal(spoilt.table(), forecast(table).table())


def test_odds_on_the_result_are_no_evidence_of_corners(table):
    corners = with_odds(table).assign(home_corners=table["home_goals"] + 3, away_corners=table["away_goals"] + 3)
    assert forecast(corners, outcome="corners").evidence == {"Toy": ["corners"]}


def test_a_fixtures_own_odds_are_not_used(table):
    listed = with_odds(table).astype({"home_goals": float, "away_goals": float})
    listed.loc[listed.index[-6:], ["home_goals", "away_goals"]] = np.nan
    changed = listed.copy()
    changed.loc[listed.index[-6:], ODDS] = 9.0, 5.0, 1.3
    first, second = (api.predict(api.estimate(own, quick=True), next_round=True).table() for own in (listed, changed))
    pd.testing.assert_frame_equal(first, second, check_exact=True)
