"""`--by`, `--team`, odds and covariates."""

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.estimate.report.topics import findings, opening_sentences
from soccer_ha.matches.people import usual_names
from soccer_ha.render.table import with_interval
from soccer_ha.summaries import Summary


def rng():
    return np.random.default_rng(0)


def near(summary, truth, widest):
    return abs(summary.mean - truth) < 3 * summary.sd and summary.sd < widest


def refereed(bias, strictness=0.0, referees=60, seasons=10):
    """`Referee 0` has this bias, and the even ones are stricter."""
    table, random = results(rng(), seasons=seasons), rng()
    referee = np.where(random.random(len(table)) < 0.1, 0, random.integers(referees, size=len(table)))
    level, lean = 0.6 + strictness * (referee % 2 == 0), (-0.2 + bias * (referee == 0)) / 2
    cards = {
        "home_yellow_cards": random.poisson(np.exp(level + lean)),
        "away_yellow_cards": random.poisson(np.exp(level - lean)),
    }
    return table.assign(referee=[f"Referee {number}" for number in referee], **cards)


def test_strict_referees_are_not_biased_and_nobody_is_named():
    answer = api.estimate(refereed(0, strictness=0.7), outcome="yellow-cards", by="Referee").answer
    groups = answer.as_json()["leagues"][0]["groups"]["referee"]
    assert not groups["differ"] and len(groups["levels"]) == 60
    assert sum(level["matches"] * level["mean"] for level in groups["levels"]) == pytest.approx(0, abs=1e-6)
    (sentence,) = opening_sentences(answer)
    assert "does not clearly differ by referee" in sentence and "at most" in sentence and "Referee " not in sentence


def test_one_biased_referee_is_singled_out():
    answer = api.estimate(refereed(-0.6), outcome="yellow-cards", by="referee").answer
    (level,) = (level for level in answer.leagues[0].groups["referee"].levels if level.singled_out)
    assert (level.level, level.best_rank) == ("Referee 0", 1) and level.difference.upper < 0
    assert opening_sentences(answer)[1].endswith("it is higher than the league's for Referee 0.")


def test_referees_of_different_years_do_not_inherit_a_league_wide_change():
    table = results(rng(), 0.7, 0.0, seasons=4)
    table["referee"] = np.where(table["date"] < SPLIT, "Old ", "New ") + rng().choice(list("ABC"), len(table))
    groups = api.estimate(table, by="referee", splits=[SPLIT]).answer.leagues[0].groups["referee"]
    assert not groups.differ and len(groups.within) == 2


def test_weekdays_and_hours_are_worked_out():
    table = results(rng(), n_teams=8)
    table["time"] = rng().choice(["3:00 pm", "15:30", "20:00"], len(table))
    groups = api.estimate(table, by=["weekday", "hour"]).answer.leagues[0].groups
    assert [level.level for level in groups["hour"].levels] == ["15:00", "20:00"] and len(groups["weekday"].levels) == 7


def test_many_overlapping_periods_point_to_by():
    answer = api.estimate(refereed(0, referees=8, seasons=1), outcome="yellow-cards", period_column="referee").answer
    (sentence,) = findings(answer)
    assert "use --by referee" in sentence


def test_yes_and_no_read_as_words():
    table = results(rng(), home_bonus=lambda t: 0.7 * (t["away"] % 2))
    table["derby"] = table["away"].str[-1].astype(int) % 2 == 0
    as_periods = api.estimate(table, period_column="derby")
    assert "true" not in f"{as_periods!r} {as_periods._repr_html_()}".lower() and "without derby" in repr(as_periods)
    assert "is higher with derby than without, by" in repr(api.estimate(table, covariates="derby"))


def test_a_covariate_is_pooled_in_goals():
    random = rng()
    tables = [
        results(random, seasons=3, league=name, home_bonus=lambda t: t["attendance"] * 2e-5 - 0.4) for name in "AB"
    ]
    answer = api.estimate(pd.concat(tables), covariates="attendance").answer
    (slope,), own = answer.pooled_slopes, [league.slopes[0] for league in answer.leagues]
    assert {one.per for one in own} == {slope.per} and near(slope.estimate, 0.2, min(one.estimate.sd for one in own))
    assert slope.per_match.mean == pytest.approx(slope.estimate.mean * pd.concat(tables)["home_goals"].mean(), rel=0.2)


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["G Poll", "G. Poll", "Graham Poll", "Poll, G.", "poll g"], 1),
        (["G Poll", "Graham Poll", "Gary Poll"], 3),
        (["A Madley", "R Madley", "Madley"], 3),
        (["Referee 1", "Referee 2"], 2),
    ],
)
def test_names_are_merged_only_where_that_is_unambiguous(names, people):
    assert len(set(usual_names(pd.Series(names)).values())) == people


def test_merges_are_listed():
    table = results(rng(), n_teams=6).assign(
        referee=lambda t: np.resize(["G Poll", "G Poll", "Poll, G.", "A Moss"], len(t))
    )
    assert "G Poll for “Poll, G.”" in api.estimate(table, by="referee").answer.notes[0]


def test_a_club_is_followed_through_relegation():
    random = rng()
    tables = [
        results(random, seasons=8, n_teams=14, league=name, home_bonus=bonus)
        for name, bonus in (("Top", lambda t: 0.8 * (t["home"] == 6)), ("Second", None))
    ]
    top, second = (table.replace(r"Club (?!7$)", f"{table['league'][0]} ", regex=True) for table in tables)
    top, second = top[top["season"] < 2016], second[second["season"] >= 2016]
    answer = api.estimate(pd.concat([top, second]), team="club 7", splits=["2016-07-01"]).answer
    assert answer.club.leagues == ["Second", "Top"] and [period.matches for period in answer.club.periods] == [104, 104]
    (change,) = answer.club.changes
    # Four groups of 52 matches, each match with a precision of about 0.7, give an sd of 0.33.
    assert near(change.gap.effect, -0.8, 0.35) and change.gap.points_per_season.mean < 0
    assert answer.as_json()["leagues"][1]["team"]["changes"][0]["mean"] == change.gap.effect.mean


def test_one_clubs_matches_are_answered_about_that_club():
    table = results(rng(), seasons=6, n_teams=20)
    answer = api.estimate(table[(table[["home", "away"]] == "Club 3").any(axis=1)]).answer
    assert opening_sentences(answer)[0].startswith("Club 3: ") and "matches of Club 3 alone" in answer.notes[0]
    whole = api.estimate(table).answer.leagues[0].periods[0].worth.points_per_season
    assert near(answer.leagues[0].periods[0].worth.points_per_season, whole.mean, 2)


@pytest.mark.parametrize("draws", [True, False])
def test_the_odds_give_the_markets_home_advantage_without_its_margin(draws):
    table = results(rng(), n_teams=10)
    lead = np.where(table["date"] < SPLIT, 0.16, 0.06) + rng().normal(0, 0.02, len(table))
    chances = {"home": (1 - 0.26 * draws + lead) / 2, "away": (1 - 0.26 * draws - lead) / 2} | (
        {"draw": 0.26} if draws else {}
    )
    table = table.assign(**{f"{result}_odds": 1 / (1.07 * chance) for result, chance in chances.items()})
    before, after = api.estimate(table, outcome="odds", splits=[SPLIT]).answer.leagues[0].periods
    assert near(before.home_advantage, 16, 0.3) and near(after.home_advantage, 6, 0.5)
    with pytest.raises(api.SoccerhaError, match="Odds already contain home advantage"):
        api.estimate(table, strength="odds")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"team": "Clubb 3"}, "Did you mean Club 3"),
        ({"by": "attendance"}, "For a number, use `covariates`"),
        ({"by": "home_goals"}, "part of the match itself"),
        ({"by": "league"}, "two leagues or more"),
        ({"outcome": "odds"}, "needs decimal odds"),
    ],
)
def test_a_question_that_cannot_be_answered_names_the_cause(asked, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.estimate(results(rng(), n_teams=6), **asked)


def test_a_club_gets_no_chain_of_sentences_either():
    answer = api.estimate(refereed(0, referees=5, seasons=2), team="Club 3", period_column="referee").answer
    assert not any("Referee" in sentence for sentence in findings(answer))


def test_a_covariate_of_cards_has_one_sign_and_a_sentence_names_its_rows():
    table = refereed(-0.8, referees=3, seasons=4).assign(first=lambda t: t["referee"] == "Referee 0")
    result = api.estimate(table, outcome="yellow-cards", covariates="first")
    size = result.table("covariates")["slope_per_match_mean"][0]
    assert f"is higher with first than without, by {size:.3f}" in repr(result)
    assert "Toy, where referee is Referee 1: " in repr(api.estimate(table, where={"referee": "Referee 1"}, by=None))


def test_a_rare_outcome_is_not_rounded_to_nothing():
    assert with_interval(Summary(0.002, 0.001, 0.0004, 0.004), 2) == "0.002 (0.000 to 0.004)"


def test_categories_that_look_like_yes_and_no_stay_apart():
    table = results(rng(), n_teams=8).assign(pool=lambda t: np.resize(list("XYN"), len(t)))
    assert [level.level for level in api.estimate(table, by="pool").answer.leagues[0].groups["pool"].levels] == list(
        "NXY"
    )
    with pytest.raises(api.SoccerhaError, match="must be numbers, or yes and no"):
        api.estimate(table, covariates="pool")
    halves = table.assign(half=np.where(table["date"] < SPLIT, "x", "y"))
    assert "between “x” and “y”" in repr(api.estimate(halves, period_column="half"))


def test_an_empty_list_undoes_a_questions_groups():
    question = api.Question(by=["season"])
    assert not api.estimate(results(rng(), n_teams=6), question, by=[]).answer.leagues[0].seasons
