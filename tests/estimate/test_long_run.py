"""Thirty-two real seasons, against an independent prototype's figures. Run with `make check`."""

import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.text import slug

pytestmark = pytest.mark.reproduction
REFERENCE = {
    "goals": {
        "trend": (-0.081, 0.016),
        "closed doors": (-0.089, 0.028),
        "after": (-0.009, 0.023),
        "var": (-0.017, 0.024),
    },
    "yellow-cards": {
        "trend": (0.054, 0.024),
        "closed doors": (0.114, 0.024),
        "after": (-0.019, 0.023),
        "var": (-0.012, 0.021),
    },
}


@pytest.fixture(scope="module")
def matches(shared):
    table = api.import_matches(shared / "samples" / "long_run").matches
    return table.loc[:, :"venue"]


@pytest.mark.parametrize("outcome", REFERENCE)
def test_the_trend_events_and_seasons_agree_with_the_prototype(matches, shared, outcome):
    answer = api.estimate(matches, outcome=outcome, trend=True, events=["covid", "var"]).answer
    found = {"trend": answer.trend.per_decade} | {effect.state: effect.estimate for effect in answer.events.effects}
    for name, (mean, sd) in REFERENCE[outcome].items():
        assert found[name].mean == pytest.approx(mean, abs=sd), name
    assert not any("mistyped" in reason or "0–0" in reason for reason in answer.set_aside)

    cells = pd.read_csv(shared / "reference" / "long_run_cells.csv")
    whole = cells[cells["outcome"].map(slug) == outcome].drop_duplicates(["league", "season"], keep=False)
    ours = {(slug(one.league), own.season): own.raw for one in answer.leagues for own in one.trend.seasons}
    assert len(whole) > 100
    for cell in whole.itertuples():
        assert ours[cell.league, cell.season].mean == pytest.approx(cell.home_effect, abs=0.3 * cell.sd)


def test_the_premier_leagues_empty_season_is_behind_closed_doors(matches):
    asked = {"leagues": "english-premier-league", "since": "2018-07-01", "until": "2022-07-01", "splits": "restart"}
    (league,) = api.estimate(matches, **asked).answer.leagues
    assert {period.period: period.matches for period in league.periods} == {
        "before": 668,
        "closed doors": 452,
        "later": 400,
    }
    assert league.changes[0].p_decline > 0.975 and league.changes[1].estimate.mean > 0
