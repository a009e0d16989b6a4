"""What must hold for every sort of question, whatever the data."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import results

from soccer_ha import api
from soccer_ha.estimate.estimates import LABELS

SPLIT = pd.Timestamp("2018-07-01")
QUESTIONS = {
    "home_advantage": {},
    "change": {"splits": str(SPLIT.date()), "period_names": ["one", "two"]},
    "season": {"by": "season"},
    "trend": {"trend": True},
    "event": {"events": "rule.csv"},
    "group": {"by": "referee"},
    "club": {"team": "Club 3"},
    "covariate": {"covariates": "wet"},
}
few = settings(max_examples=2)
seeds = st.integers(0, 10_000)


@pytest.fixture(autouse=True, scope="module")
def in_a_folder_with_a_calendar(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("properties"))
        (folder / "rule.csv").write_text(f"league,first\nToy,{SPLIT.date()}\n")
        yield


def league(seed, n_teams=10, name="Toy"):
    random = np.random.default_rng(seed)
    table = results(random, n_teams=n_teams, seasons=4, league=name, home_bonus=lambda t: 0.3 * (t["date"] < SPLIT))
    return table.assign(referee=random.choice(list("ABC"), len(table)), wet=random.random(len(table)) < 0.5)


def rows(table, quantity, **asked):
    tidy = api.estimate(table, **QUESTIONS[quantity] | asked).tidy()
    tidy = tidy[(tidy["quantity"] == quantity) & (tidy["league"] == "Toy")]
    return tidy.sort_values(list(LABELS)).reset_index(drop=True)


def assert_alike(found, expected, sign=1):
    """But for Monte Carlo error."""
    assert len(found) == len(expected) > 0
    assert ((found["mean"] - sign * expected["mean"]).abs() < 0.1 * expected["sd"]).all()
    assert found["sd"].tolist() == pytest.approx(expected["sd"].tolist(), rel=0.15)


@pytest.mark.parametrize("quantity", [name for name in QUESTIONS if name != "club"])
@few
@given(seeds)
def test_swapping_home_and_away_flips_the_sign(quantity, seed):
    table = league(seed)
    swapped = table.rename(
        columns={"home": "away", "away": "home", "home_goals": "away_goals", "away_goals": "home_goals"}
    )
    assert_alike(rows(swapped, quantity), rows(table, quantity), sign=-1)


@few
@given(seeds)
def test_swapping_home_and_away_flips_a_clubs_log_ratio(seed):
    """Its count a match is for its own home matches, which are now others."""
    table = league(seed, n_teams=16)
    swapped = table.rename(
        columns={"home": "away", "away": "home", "home_goals": "away_goals", "away_goals": "home_goals"}
    )
    one, other = (api.estimate(data, team="Club 3").answer.club.overall.gap.effect for data in (table, swapped))
    assert one.mean == pytest.approx(-other.mean, abs=0.3 * one.sd)


@pytest.mark.parametrize("quantity", ["change", "trend"])
@few
@given(seeds)
def test_reversing_time_flips_a_change(quantity, seed):
    table = league(seed)
    backwards = table.assign(date=SPLIT + (SPLIT - table["date"]), season=2 * SPLIT.year - 1 - table["season"])
    assert_alike(rows(backwards, quantity), rows(table, quantity), sign=-1)


@pytest.mark.parametrize("quantity", QUESTIONS)
@few
@given(seeds)
def test_other_names_another_order_and_another_league_change_nothing(quantity, seed):
    table = league(seed)
    expected = rows(table, quantity)
    renamed = table.replace({f"Club {number}": f"Side {20 - number}" for number in range(1, 11) if number != 3})
    assert_alike(rows(renamed.sample(frac=1, random_state=seed), quantity), expected)
    if quantity != "event":  # other leagues are an event's controls
        other = league(seed + 1, 6, "Other").replace("Club", "Town", regex=True)
        pd.testing.assert_frame_equal(rows(pd.concat([other, table]), quantity), expected)


@pytest.fixture(scope="module")
def large():
    """Referees and rain are spread evenly. The total is 12 throughout, so that every margin is one at a fixed total."""
    table = league(0, n_teams=24)
    home, away = (table[side].str[5:].astype(int) for side in ("home", "away"))
    table = table.assign(referee=np.array(list("ABC"))[(home + away) % 3], wet=(home + away + table["season"]) % 2 == 0)
    is_late, is_club = table["date"] >= SPLIT, table["home"] == "Club 3"
    effect = 0.5 - 0.3 * is_late + 0.2 * table["wet"] + 0.3 * (table["referee"] == "A") + 0.4 * is_club
    share = 1 / (1 + np.exp(-effect))
    table["home_goals"] = np.random.default_rng(0).binomial(12, share)
    table["away_goals"] = 12 - table["home_goals"]
    return table.assign(margin=table["home_goals"] - table["away_goals"], is_late=is_late)


def plain_figures(table):
    def by(column):
        return table.groupby(column)["margin"].mean()

    at_home, away = (table.loc[table[side] == "Club 3", "margin"].mean() for side in ("home", "away"))
    others = table.loc[(table[["home", "away"]] != "Club 3").all(axis=1), "margin"].mean()
    return {
        "home_advantage": [table["margin"].mean()],
        "change": np.diff(by("is_late")),
        "season": by("season"),
        "group": by("referee") - table["margin"].mean(),
        "club": [at_home + away - 2 * others] * 2,
        "covariate": np.diff(by("wet")),
    }


@pytest.mark.parametrize("quantity", ["home_advantage", "change", "season", "group", "club", "covariate"])
def test_a_figure_a_match_is_the_plain_margins(large, quantity):
    found = rows(large.drop(columns="margin"), quantity)
    assert found["mean"].tolist() == pytest.approx(list(plain_figures(large)[quantity]), rel=0.04, abs=0.03)


def test_a_trend_and_an_event_a_match_are_the_plain_margins():
    table = results(np.random.default_rng(0), n_teams=30, seasons=12)
    effect = 0.7 - 0.04 * (table["season"] - 2008) - 0.3 * (table["date"] >= SPLIT)
    share = 1 / (1 + np.exp(-effect))
    table["home_goals"], table["away_goals"] = np.random.default_rng(0).poisson(20 * np.array([share, 1 - share]))
    columns = np.column_stack([np.ones(len(table)), table["season"] / 10, table["date"] >= SPLIT])
    _, slope, step = np.linalg.lstsq(columns, table["home_goals"] - table["away_goals"])[0]
    answer = api.estimate(table, trend=True, events="rule.csv").answer
    assert answer.trend.per_match.mean == pytest.approx(slope, rel=0.05)
    assert answer.events.effects[0].per_match.mean == pytest.approx(step, rel=0.1)
