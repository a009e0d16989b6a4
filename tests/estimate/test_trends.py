"""The trend, events, and changes beyond the trend."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.calibration import schedules, trends
from soccer_ha import api
from soccer_ha.estimate.report.events import dates_lines
from soccer_ha.estimate.report.topics import opening_sentences
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.curves import LEVEL_SD, SCALES, SLOPE_SD, STEP_SD, smooth


def rng():
    return np.random.default_rng(0)


def played(advantages, first_year=2000):
    """Leagues called `League 0` and so on, with a row of home effects each."""
    table = trends.played(rng(), np.array(advantages, float))
    years = first_year - schedules.FIRST_YEAR
    return table.assign(date=table["date"] + pd.DateOffset(years=years)).drop(columns=["season", "edge"])


@pytest.fixture
def calendar(tmp_path):
    def write(name, *rows):
        (tmp_path / f"{name}.csv").write_text("\n".join(["league,first,last", *rows]))
        return tmp_path / f"{name}.csv"

    return write


def near(summary, truth, widest):
    return abs(summary.mean - truth) < 3 * summary.sd and summary.sd < widest


def test_the_second_stage_matches_a_plain_integration_over_its_priors():
    years, noise, effects = np.arange(6), 0.03, np.array([[3, 4, 2, 3, 0, 1], [5, 3, 4, 2, 3, 2]]) / 10
    step = np.array([years >= 4, years < 0])
    leagues = [
        Cells(
            str(n),
            None,
            pd.DataFrame({"year": years, "time": years, "effect": own}),
            None,
            None,
            noise**2 * np.eye(6),
            1,
        )
        for n, own in enumerate(effects)
    ]
    smoothed = smooth(leagues, [pd.DataFrame({"step": own}) for own in step])
    found = smoothed.steps["step"][0]

    year, same, has = np.tile(years, 2), np.kron(np.eye(2), np.ones((6, 6))), step.ravel() * 1.0
    line, walk, season = np.outer(year - 2.5, year - 2.5) / 100, np.minimum.outer(year, year), year == year[:, None]
    weights, means, variances = [], [], []
    for scales in np.abs(rng().normal(0, list(SCALES.values()), (4000, 6))) ** 2:
        shared = LEVEL_SD**2 + SLOPE_SD**2 * line + scales[0] * walk + scales[1] * season
        own = LEVEL_SD**2 + scales[2] * line + scales[3] * walk + scales[4] * season
        of_step = STEP_SD**2 + scales[5]
        covariance = shared + same * own + of_step * np.outer(has, has) + noise**2 * np.eye(12)
        gain = np.linalg.solve(covariance, of_step * has)
        weights.append(stats.multivariate_normal.pdf(effects.ravel(), cov=covariance))
        means.append(gain @ effects.ravel())
        variances.append(of_step - of_step * gain @ has)
    mean = np.average(means, weights=weights)
    sd = np.sqrt(np.average(variances + (means - mean) ** 2, weights=weights))
    assert found.mean() == pytest.approx(mean, abs=0.05 * sd) and found.std() == pytest.approx(sd, rel=0.05)


@pytest.mark.slow
def test_a_decline_is_a_trend_and_no_change_at_a_split():
    table = played([0.6 - 0.03 * np.arange(16)] * 2)
    answer = api.estimate(table, splits=["2014-01-01"]).answer
    change = answer.as_json()["pooled"]["changes"][0]
    assert change["p_decline"] > 0.999 and change["beyond_trend"]["lower"] < 0 < change["beyond_trend"]["upper"]
    assert (
        "no clear change beyond its long-run trend from 2014-01-01 (2014 to 2015 against 2000 to 2013)"
        in (opening_sentences(answer)[0])
    )
    trend = api.estimate(table, trend=True).answer.trend
    assert near(trend.per_decade, -0.3, 0.04) and near(trend.seasons[0].smooth, 0.6, 0.04)
    assert near(answer.trend.seasons[0].smooth, 0.6, 0.04)


def test_a_seasons_own_estimate_is_its_ratio_of_goals_whatever_other_leagues_are_asked_for():
    table = played([[0.3, 0.0, 0.5, 0.3], [0.1] * 4])
    both, alone = (api.estimate(table, trend=True, leagues=names).answer for names in ([], ["League 0"]))
    goals = table[table["league"] == "League 0"].groupby(table["date"].dt.year)[["home_goals", "away_goals"]].sum()
    ratios = np.log(goals["home_goals"] / goals["away_goals"]).tolist()
    assert [season.raw.mean for season in alone.trend.seasons] == pytest.approx(ratios, abs=0.01)
    assert both.leagues[0].trend == alone.leagues[0].trend == alone.trend


@pytest.mark.slow
def test_controls_remove_a_shock_that_all_leagues_share(calendar):
    table = played([[0.4] * 9 + [0.1]] * 6)
    event = calendar("rule", "League 0,2009-01-01", "League 1,2009-01-01")
    (alone,), (controlled,) = (
        api.estimate(table, events=[event], leagues=names).answer.events.effects
        for names in (["League 0", "League 1"], [])
    )
    assert alone.p_decline > 0.99 and not alone.controls
    assert controlled.estimate.lower < 0 < controlled.estimate.upper and len(controlled.controls) == 4


@pytest.mark.slow
def test_two_events_are_fitted_together_unless_they_cannot_be_told_apart(calendar):
    table = played([[0.4] * 4 + [0.1] * 4 + [0.5] * 2 + [0.1] * 2] * 2)
    rows = ["League 0,2004-01-01", "League 1,2004-01-01"]
    first, second = calendar("first", *rows), calendar("second", *(f"League {n},2008-01-01,2009-12-31" for n in (0, 1)))
    effects = api.estimate(table, events=[first, second]).answer.events.effects
    assert near(effects[0].estimate, -0.3, 0.08) and near(effects[1].estimate, 0.4, 0.08)
    answer = api.estimate(table, events=[first, calendar("twin", *rows), second]).answer
    assert [effect.event for effect in answer.events.effects] == ["second"]
    assert "“first” is not estimated: its dates cannot be told from those of “twin”." in opening_sentences(answer)[1]


@pytest.mark.slow
def test_a_departure_before_the_event_fails_its_check(calendar):
    event = calendar("rule", *(f"League {n},2010-01-01" for n in range(3)))
    early, timely = (
        api.estimate(played([[0.5] * start + [0.1] * (12 - start)] * 3), events=[event]).answer for start in (8, 10)
    )
    assert early.events.studies[0].p_earlier < 0.05 < timely.events.studies[0].p_earlier
    assert "may not be the event's doing" in opening_sentences(early)[0]
    assert near(timely.events.studies[0].seasons[0], -0.4, 0.1)


def test_a_league_without_known_dates_is_named_and_is_no_control():
    table = played([[0.4] * 6 + [0.0]] * 2, first_year=2014)
    table["league"] = table["league"].replace({"League 0": "Swedish Allsvenskan"})
    answer = api.estimate(table, events=["covid"], trend=True).answer
    (closed,) = answer.events.effects
    assert (closed.state, closed.controls, closed.p_decline > 0.975) == ("closed doors", [], True)
    assert any(note.startswith("League 1: the dates of the pandemic are not known") for note in answer.notes)
    assert dates_lines(answer) == ["Swedish Allsvenskan: closed doors 2020-06-14 to 2021-05-24"]


def test_margins_and_seasons_without_dates_have_a_trend():
    table = played([[0.0] * 12])
    year = table["date"].dt.year
    table = table.assign(home_goals=np.round(rng().normal(90 - 0.8 * (year - 2000), 9)), away_goals=80, season=year)
    answer = api.estimate(table.drop(columns="date"), trend=True).answer
    assert answer.scale == "margin" and near(answer.trend.per_decade, -8, 2)


def test_a_cup_with_a_fair_draw_has_a_trend():
    table = schedules.as_match_table(schedules.cups(rng(), 0.25, lower_tier_hosts=False, seasons=20))
    trend = api.estimate(table, trend=True, random_hosts=True).answer.trend
    assert near(trend.per_decade, 0, 0.15) and near(trend.seasons[10].smooth, 0.25, 0.1)


def test_few_seasons_are_not_stretched_to_a_decade():
    with pytest.raises(api.SoccerhaError, match="needs seasons of 3 years or more, and the data has 2"):
        api.estimate(played([[0.3] * 2]), trend=True)
    (sentence,) = opening_sentences(api.estimate(played([[0.3] * 3]), trend=True).answer)
    assert "no clear change from 2000 to 2002" in sentence and "a match per year" in sentence


def test_power_for_an_event_is_that_of_its_estimate(calendar):
    table, event = played([[0.3] * 8] * 2), calendar("rule", "League 0,2006-01-01")
    sd = api.estimate(table, events=[event]).answer.events.effects[0].estimate.sd
    (half,) = api.power(table, change=-1.96 * sd, events=[event]).beyond_trend
    assert half.power == pytest.approx(0.5) and half.detectable_change == pytest.approx(2.8 * sd)


@pytest.mark.slow
def test_a_trend_says_what_it_leaves_out_and_an_event_allows_for_a_split(calendar):
    table, event = played([[0.6] * 6 + [0.1] * 6] * 2), calendar("rule", "League 0,2006-01-01", "league 1,2006-01-01")
    result = api.estimate(table, trend=True, events=[event])
    assert "no clear change from 2000 to 2011, allowing for “rule”" in opening_sentences(result.answer)[0]
    assert "had no clear trend" in result.plot("trend").get_suptitle()
    answer = api.estimate(table, splits=["2006-01-01"], events=[event]).answer
    assert not answer.events.effects and "cannot be told from those of the periods" in answer.notes[-1]


def test_a_trend_names_the_years_and_leagues_that_it_rests_on():
    table = played([[0.3] * 10] * 2, first_year=2012)
    table = table[(table["league"] == "League 0") | (table["date"] >= "2021")]
    (trend, why) = opening_sentences(api.estimate(table, trend=True, events=["var"]).answer)
    assert trend.startswith("League 0: ") and "from 2012 to 2021" in trend and "dates are not known" in why


def test_an_event_of_leagues_that_the_data_lacks_is_never_dropped_silently(calendar):
    table = played([[0.3] * 4] * 2)
    with pytest.raises(api.SoccerhaError, match="as the data does: League 0 and League 1"):
        api.estimate(table, events=[calendar("rule", "Premier League,2002-01-01")])
    answer = api.estimate(table, events=[calendar("rule", "Premier League,2002-01-01", "League 0,2002-01-01")]).answer
    assert "no league called Premier League" in answer.notes[0] and "League 1 did not have it" in answer.notes[0]


def test_more_home_advantage_is_upwards_for_cards_too():
    table = played([[-0.3] * 4]).rename(columns=lambda name: name.replace("goals", "yellow_cards"))
    (axes,) = api.estimate(table, outcome="yellow-cards", trend=True).plot("trend").axes
    assert axes.get_ylabel().startswith("% fewer yellow cards") and axes.lines[0].get_ydata().min() > 10
