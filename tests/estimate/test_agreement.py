"""Numbers and sentences agree with the data that they came from, and with each other."""

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.estimate.report.topics import opening_sentences


def rng(seed=0):
    return np.random.default_rng(seed)


def title(result, name):
    return result.plot(name).get_suptitle().replace("\n", " ")


def with_goals(table, effect, total):
    share = 1 / (1 + np.exp(-np.asarray(effect, float)))
    home, away = rng().poisson(np.asarray(total) * np.array([share, 1 - share]))
    return table.assign(home_goals=home, away_goals=away)


def test_where_scoring_takes_the_margin_apart_from_the_ratio_both_are_said():
    table = results(rng(), n_teams=20, seasons=12)
    share = (table["season"] - 2008) / 11
    table = with_goals(table, 0.6 + 0.25 * share, 9 - 5.5 * share)
    slope = np.polyfit(table["season"] / 10, table["home_goals"] - table["away_goals"], 1)[0]
    (sentence,) = opening_sentences(api.estimate(table, trend=True).answer)
    assert "as a ratio, rose" in sentence and f"plain margin in the home side's favour fell by {-slope:.2f}" in sentence
    steady = with_goals(table, 0.6 + 0.25 * share, 6)
    assert "plain margin" not in repr(api.estimate(steady, trend=True))


def test_the_plain_record_stands_beside_each_period():
    table = results(rng(), n_teams=8).assign(neutral=lambda t: t.index % 7 == 0)
    result = api.estimate(table, splits=SPLIT)
    late = table[(table["date"] >= SPLIT) & ~table["neutral"]]
    home, away = late["home_goals"], late["away_goals"]
    counts = {"home_wins": (home > away).sum(), "draws": (home == away).sum(), "away_wins": (home < away).sum()}
    record = counts | {"home_mean": home.mean(), "away_mean": away.mean()}
    assert result.as_json()["leagues"][0]["periods"][1]["record"] == pytest.approx(record)
    assert result.table("periods").loc[1, list(record)].to_dict() == pytest.approx(record)
    crosses = [line.get_xdata() for line in result.plot("home-advantage").axes[0].lines if line.get_marker() == "x"]
    assert crosses[0][1] == pytest.approx(100 * (home.mean() / away.mean() - 1))


def test_a_column_that_follows_time_points_to_a_question_that_finds_the_difference():
    table = results(rng(), seasons=8, home_bonus=lambda t: 0.5 * (t["date"] < "2016-01-01"))
    table["era"] = np.where(table["date"] < "2016-01-01", "old", "new")
    result = api.estimate(table, by="era")
    assert 'use `period_column="era"`' in result.findings[0] and not result.answer.leagues[0].groups
    assert "fell between “old” and “new”" in repr(api.estimate(table, period_column="era"))


def test_the_legs_of_ties_get_no_estimate_and_few_matches_no_limit():
    pairs = pd.DataFrame({"home": [f"A{n}" for n in range(200)], "away": [f"B{n}" for n in range(200)]})
    first, second = (
        pairs.assign(leg=1, date="2019-09-01"),
        pairs.set_axis(["away", "home"], axis=1).assign(leg=2, date="2019-09-08"),
    )
    ties = with_goals(pd.concat([first, second]), np.full(400, 0.4), 2.6)
    assert "cannot tell it from team strength" in api.estimate(ties, by="leg").findings[0]
    few = results(rng(), n_teams=5, seasons=1).assign(referee=lambda t: np.resize(list("ABC"), len(t)))
    assert "too few to rule out" in api.estimate(few, by="referee").findings[0]


def test_one_club_that_stands_out_is_found_by_team_too():
    table = results(rng(), n_teams=20, seasons=5, home_bonus=lambda t: 0.7 * (t["home"] == 9))
    alone = api.estimate(table, team="Club 10").answer.club.overall.gap
    (level,) = (
        one for one in api.estimate(table, by="team").answer.leagues[0].groups["team"].levels if one.singled_out
    )
    assert level.level == "Club 10" and level.difference.mean == pytest.approx(19 / 20 * alone.effect.mean, rel=0.05)
    assert level.per_match.mean == pytest.approx(alone.per_match.mean, rel=0.15)


def test_a_clubs_league_column_is_the_leagues():
    table = results(rng(), n_teams=10, seasons=4)
    strongest = (table[["home", "away"]] == "Club 10").any(axis=1)
    table.loc[strongest, ["home_goals", "away_goals"]] *= 2
    answer = api.estimate(table, team="Club 10").answer
    club, league = answer.club.overall, answer.leagues[0].periods[0].worth.per_match
    assert club.league_per_match.mean == pytest.approx(league.mean, abs=0.005)
    assert club.own_per_match.mean == pytest.approx(league.mean + club.gap.per_match.mean, abs=0.01)


def test_periods_are_compared_with_a_baseline_and_the_largest_clear_change_leads():
    table = results(rng(), n_teams=20, seasons=4)
    table = with_goals(table, table["season"].map({2016: 0.6, 2017: 0.4, 2018: 0.2, 2019: 0.45}), 4)
    asked = {"splits": ["2017-07-01", "2018-07-01", "2019-07-01"], "period_names": list("ABCD")}
    result = api.estimate(table, **asked)
    (league,) = result.as_json()["leagues"]
    assert [(one["from"], one["to"]) for one in league["against_baseline"]] == [("A", "B"), ("A", "C"), ("A", "D")]
    assert len(league["changes"]) == 3 and "fell between “A” and “C”" in result.findings[0]
    backwards = api.estimate(table, baseline="c", **asked)
    assert "is higher in “A” than in “C”" in backwards.findings[0]
    flipped = backwards.as_json()["leagues"][0]["against_baseline"][0]
    assert flipped["per_match"]["mean"] == pytest.approx(-league["against_baseline"][1]["per_match"]["mean"])
    with pytest.raises(api.SoccerhaError, match="They are: A; B; C; D"):
        api.estimate(table, baseline="E", **asked)


def test_a_pooled_change_is_the_difference_of_the_pooled_periods():
    large = results(rng(), 0.1, 0.1, likelihood="normal", n_teams=24, league="Large")
    small = results(rng(1), 0.4, -0.2, likelihood="normal", n_teams=8, league="Small")
    pooled = api.estimate(pd.concat([large, small]), splits=SPLIT).as_json()["pooled"]
    before, after = (period["home_advantage"]["mean"] for period in pooled["periods"])
    assert (
        pooled["changes"][0]["mean"] == pytest.approx(after - before)
        and pooled["against_baseline"] == pooled["changes"]
    )


def test_a_pooled_trend_follows_the_leagues_that_existed():
    old, new = results(rng(), 0.2, 0.2, seasons=12, league="Old"), results(rng(1), 0.9, 0.9, seasons=4, league="New")
    trend = api.estimate(pd.concat([old, new]), trend=True).answer.trend
    assert trend.seasons[0].smooth.lower < 0.2 < trend.seasons[0].smooth.upper
    assert trend.per_decade.lower < 0 < trend.per_decade.upper


def test_each_figures_title_is_about_that_figure():
    table = results(rng(), n_teams=20, seasons=16)
    result = api.estimate(with_goals(table, 0.9 - 0.04 * (table["season"] - 2004), 3), splits="2012-07-01")
    assert "no clear change beyond its long-run trend" in title(result, "trend")
    assert "fell from 2012-07-01, not allowing for the trend" in title(result, "home-advantage")
    assert "fell from 2012-07-01, with that trend included" in result.findings[1]


def test_a_ranking_is_in_the_order_of_what_it_draws():
    schedule = results(rng(), n_teams=20)
    low, high = (
        with_goals(schedule, [0.6] * 760, 1.5),
        with_goals(schedule, [0.3] * 760, 9).replace("Club", "Town", regex=True),
    )
    (axes,) = (
        api.estimate(pd.concat([low.assign(league="Low"), high.assign(league="High")])).plot("home-advantage").axes
    )
    assert [label.get_text() for label in axes.get_yticklabels()][1:] == ["Low", "High"]


def test_a_seed_changes_no_sentence():
    table = results(rng(), n_teams=8)
    assert len({repr(api.estimate(table, splits=SPLIT, sampling=api.Sampling(seed))) for seed in range(3)}) == 1


def test_a_trend_needs_no_season_with_an_estimate_of_its_own():
    table = results(rng(), n_teams=4, seasons=8)
    rare = table.assign(home_red_cards=(table.index % 40 == 0) * 1, away_red_cards=(table.index % 30 == 1) * 1)
    result = api.estimate(rare, trend=True, outcome="red-cards", quick=True)
    assert "no clear change" in result.findings[0] and result.answer.trend.seasons[0].raw is None


def test_a_trend_without_a_calendar_says_that_the_closure_is_in_it():
    table = results(rng(), n_teams=6, seasons=5).drop(columns="season")
    assert "closed doors of 2020" in api.estimate(table, trend=True).findings[0]
    assert "closed doors" not in api.estimate(table, trend=True, until="2020-01-01").findings[0]


def test_an_event_may_be_short_or_end_in_the_far_future(tmp_path):
    table, event = results(rng(), n_teams=8, seasons=4), tmp_path / "rule.csv"
    event.write_text("league,first,last\nToy,2018-09-01,2018-10-01\n")
    count = table["date"].between("2018-09-01", "2018-10-01").sum()
    assert f"cover only {count} matches" in api.estimate(table, events=event).findings[0]
    event.write_text("league,first,last\nToy,2018-07-01,2099-12-31\n")
    assert api.estimate(table, events=event).answer.events.effects[0].matches == 112


def test_a_numbered_league_and_a_disadvantage_read_as_words():
    table = results(rng(), -0.6, -0.6, league="1").rename(columns={"league": "division"})
    (sentence,) = api.estimate(table, where={"division": 1}).findings
    assert (
        sentence.startswith("League 1: playing at home, against away, is a disadvantage of 0.")
        and "fewer" not in sentence
    )


def test_a_table_of_changes_has_the_same_columns_for_margins():
    counts, margins = (
        api.estimate(results(rng(), n_teams=6), splits=SPLIT, likelihood=name).table("changes")
        for name in ("poisson", "normal")
    )
    assert list(counts) == list(margins) and (counts["scale"][0], margins["scale"][0]) == ("log", "margin")
