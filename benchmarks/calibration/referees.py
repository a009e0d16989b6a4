"""`--by`, on the Premier League's real schedule and referees."""

from concurrent.futures import Executor
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import COVERAGE, Row, default_fits, run_trials
from benchmarks.calibration.real_data import long_run
from soccer_ha.estimate.estimates import Estimates
from soccer_ha.estimate.groups import group_estimates
from soccer_ha.estimate.question import Question
from soccer_ha.matches.people import usual_names
from soccer_ha.matches.schema import LEADING_COLUMNS, SIDES, TRAILING_COLUMNS

Rng = np.random.Generator
RUNS, MOST_ALARMS, LEAST_POWER = 200, 0.07, 0.8
CARDS = ["home_yellow_cards", "away_yellow_cards"]
SPREAD, STRICTNESS = 0.15, 0.2


def groups_of(table: pd.DataFrame, column: str, outcome: str = "yellow-cards") -> Estimates:
    question = Question(outcome, by=[column])
    return Estimates(group_estimates(default_fits(table, question)[1][0], question)[0])


def alarms(groups: Estimates) -> tuple[bool, bool]:
    (spread,) = groups.select("group_spread")
    return spread.details["differ"], any(level.details["singled_out"] for level in groups.select("group"))


def shuffled_referees(table: pd.DataFrame, rng: Rng) -> tuple[bool, bool]:
    return alarms(groups_of(table.assign(referee=rng.permutation(table["referee"])), "referee"))


def shuffled_clubs(table: pd.DataFrame, rng: Rng) -> tuple[bool, bool]:
    """Each season, the clubs swap names."""
    seasons = []
    for _, matches in table.groupby("season"):
        clubs = matches["home"].unique()
        names = dict(zip(clubs, rng.permutation(clubs), strict=True))
        seasons.append(matches.assign(**{side: matches[side].map(names) for side in SIDES}))
    return alarms(groups_of(pd.concat(seasons), "team", "goals"))


def with_made_up_cards(table: pd.DataFrame, spread: float, rng: Rng) -> tuple[pd.DataFrame, pd.Series]:
    """And each referee's true difference from the league. Clubs differ, and so does the referees' strictness."""
    referee, referees = pd.factorize(table["referee"])
    club = pd.factorize(pd.concat([table[side] for side in SIDES]))[0].reshape(2, -1)
    bias, strictness = rng.normal(0, [[spread], [STRICTNESS]], (2, len(referees)))
    level = 0.45 + strictness[referee] + rng.normal(0, 0.12, club.max() + 1)[club]
    cards = rng.poisson(np.exp(level + np.array([[0.5], [-0.5]]) * (bias[referee] - 0.2)))
    return table.assign(**dict(zip(CARDS, cards, strict=True))), pd.Series(bias - bias[referee].mean(), referees)


def only_strictness(table: pd.DataFrame, rng: Rng) -> tuple[bool, bool]:
    return alarms(groups_of(with_made_up_cards(table, 0, rng)[0], "referee"))


def planted_spread(table: pd.DataFrame, rng: Rng) -> tuple[bool, float]:
    """Whether it is found, and the share of the referees whose intervals hold their truth."""
    table, truth = with_made_up_cards(table, SPREAD, rng)
    groups = groups_of(table, "referee")
    covered = [level.summary.lower <= truth[level.level] <= level.summary.upper for level in groups.select("group")]
    return alarms(groups)[0], float(np.mean(covered))


def rows(executor: Executor) -> list[Row]:
    table = long_run()[[*LEADING_COLUMNS, "home_goals", "away_goals", *CARDS, *TRAILING_COLUMNS]]
    table = table[(table["league"] == "English Premier League") & table["date"].between("2000-07-01", "2020-07-31")]
    table = table.assign(referee=table["referee"].map(usual_names(table["referee"])))
    recent, found = table[table["date"] > "2014-07-01"], []
    for case, trial in {
        "real cards, referees shuffled": shuffled_referees,
        "real goals, clubs shuffled": shuffled_clubs,
        "referees who differ only in strictness": only_strictness,
    }.items():
        differ, named = np.mean(run_trials(executor, case, partial(trial, recent), RUNS), axis=0)
        found.append(
            Row(case, RUNS, f"differ {differ:.1%}, singled out {named:.1%}", bool(max(differ, named) <= MOST_ALARMS))
        )
    case = f"referees' biases with a spread of {SPREAD}"
    differ, covered = np.mean(run_trials(executor, case, partial(planted_spread, table), RUNS), axis=0)
    passed = differ >= LEAST_POWER and COVERAGE[0] <= covered <= COVERAGE[1]
    return [*found, Row(case, RUNS, f"differ {differ:.1%}, covers {covered:.1%}", bool(passed))]
