"""The default answer on awkward schedules and in other sports."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from benchmarks.calibration import schedules as make
from benchmarks.calibration.cases import DATA_SETS, Row, Trial, default_estimate, default_fits, judged, run_trials
from soccer_ha.estimate.average_match import period_matches
from soccer_ha.estimate.effects import period_estimates, season_estimates
from soccer_ha.estimate.estimates import Estimate, Estimates
from soccer_ha.estimate.leagues import pooled_estimates
from soccer_ha.estimate.plan.planning import make_plan
from soccer_ha.estimate.question import Question
from soccer_ha.inference.engines import infer
from soccer_ha.summaries import Summary

Rng = np.random.Generator
Result = tuple[Summary, float]
Chosen = TypeVar("Chosen")
ADVANTAGE, SPLIT = 0.25, "2001-06-15"
LEAGUES_DIFFER_BY = 0.05


def level_shift(rng: Rng) -> tuple[list[Estimate], float]:
    """Both rates fall by a quarter at the split, and the home effect by about 0.1. The last row is the change."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 2, 0.2))
    late, change = (table["date"] >= SPLIT).to_numpy(), rng.normal(-0.1, LEAGUES_DIFFER_BY)
    goals = rng.poisson(make.rates(table, ADVANTAGE + late * change, 0.15 + late * np.log(0.75)))
    (fit,) = default_fits(make.as_match_table(make.with_scores(table, goals)), Question(splits=[SPLIT]))[1]
    return period_estimates(period_matches(fit)), change


def strong_hosts(difference: float, rng: Rng) -> Result:
    """The periods are the matches that the five strongest teams host, and the rest."""
    strengths = make.drifting_strengths(rng, 16, 2, 0.25)
    table = make.round_robins(rng, strengths)
    ranks = np.argsort(np.argsort(strengths, axis=1), axis=1)
    is_big = ranks[table["season"].astype(int) - make.FIRST_YEAR, table["home"]] >= 11
    table = make.with_scores(table, rng.poisson(make.rates(table, ADVANTAGE + is_big * difference)))
    table = make.as_match_table(table.assign(host_size=np.where(is_big, "big", "small")))
    return default_estimate(table, Question(period_column="host_size"), ("small", "big")), difference


def college_points(rng: Rng) -> Result:
    table = make.college_season(rng, sd=8)
    points = np.round(70 + rng.normal(np.array([[0.5], [-0.5]]) * (3 + table["edge"].to_numpy()), 8))
    return default_estimate(make.as_match_table(make.with_scores(table, points)), Question()), 3


def college_goals(rng: Rng) -> Result:
    table = make.college_season(rng, sd=0.3)
    table = make.with_scores(table, rng.poisson(make.rates(table, ADVANTAGE)))
    return default_estimate(make.as_match_table(table), Question()), ADVANTAGE


def play_offs(rng: Rng) -> Result:
    table = make.seeded_play_offs(rng, seasons=8, sd=0.25)
    table = make.with_scores(table, rng.poisson(make.rates(table, ADVANTAGE, level=0.8)))
    return default_estimate(make.as_match_table(table), Question()), ADVANTAGE


def a_third_neutral(rng: Rng) -> Result:
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 2, 0.2))
    table["neutral"] = rng.random(len(table)) < 1 / 3
    table = make.with_scores(table, rng.poisson(make.rates(table, 0.4)))
    return default_estimate(make.as_match_table(table), Question()), 0.4


def baseball_like(rng: Rng) -> Result:
    """A mean of 4.5, and a variance of 2.3 times that."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 2, 0.07))
    runs = rng.negative_binomial(make.rates(table, 0.04, np.log(4.5)) / 1.3, 1 / 2.3)
    return default_estimate(make.as_match_table(make.with_scores(table, runs)), Question(splits=[SPLIT])), 0


def rugby_like(rng: Rng) -> Result:
    """Scores come in threes, fives and sevens, to about 12 a side."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 2, 0.2))
    rates = make.rates(table, 0.2, level=0)
    points = 3 * rng.poisson(1.2 * rates) + 5 * rng.poisson(0.4 * rates) + 7 * rng.poisson(0.8 * rates)
    return default_estimate(make.as_match_table(make.with_scores(table, points)), Question(splits=[SPLIT])), 0


def one_season_shock(rng: Rng) -> Result:
    """The third of four seasons has no home advantage."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 14, 4, 0.2))
    table = make.with_scores(table, rng.poisson(make.rates(table, np.where(table["season"] == "2002", 0, 0.3))))
    (league,) = make_plan(make.as_match_table(table), Question(by=["season"]), ()).leagues
    return next(row.summary for row in season_estimates(infer(league.task())) if row.season == "2002"), 0


def cup(lower_tier_hosts: bool, rng: Rng) -> Result:
    question = Question(strength="tier") if lower_tier_hosts else Question(random_hosts=True)
    return default_estimate(make.as_match_table(make.cups(rng, ADVANTAGE, lower_tier_hosts)), question), ADVANTAGE


CASES: dict[str, Trial] = {
    "periods by who hosts, no difference": partial(strong_hosts, 0),
    "periods by who hosts, a difference": partial(strong_hosts, 0.2),
    "college-like, points": college_points,
    "college-like, goals": college_goals,
    "seeded play-offs": play_offs,
    "a third of matches neutral": a_third_neutral,
    "baseball-like counts": baseball_like,
    "rugby-like counts": rugby_like,
    "a one-season shock": one_season_shock,
    "cups, a fair draw, --random-hosts": partial(cup, False),
    "cups, tiered hosting, --strength": partial(cup, True),
}


def pooled(leagues: list[tuple[list[Estimate], float]]) -> Result:
    """Its truth is the average change of these leagues."""
    own = [replace(row, league=str(number)) for number, (rows, _) in enumerate(leagues) for row in rows]
    together = Estimates(pooled_estimates(Estimates(own), [row.league for row in own]))
    return together.select("change")[0].summary, float(np.mean([truth for _, truth in leagues]))


def _choices(leagues: list[Chosen], size: int) -> Iterator[list[Chosen]]:
    """Each data set is a different choice among the leagues."""
    rng = np.random.default_rng(size)
    return ([leagues[at] for at in rng.choice(len(leagues), size, replace=False)] for _ in range(DATA_SETS))


def rows(executor: Executor) -> list[Row]:
    shifted = "round-robins with a level shift"
    leagues = run_trials(executor, shifted, level_shift, 2 * DATA_SETS)
    by_size = {size: list(executor.map(pooled, _choices(leagues, size), chunksize=10)) for size in (2, 3, 10)}
    return [
        judged(shifted, [(own[-1].summary, truth) for own, truth in leagues]),
        *(judged(f"pooled change of {size} leagues", own, may_be_wide=True) for size, own in by_size.items()),
        *(judged(case, run_trials(executor, case, trial)) for case, trial in CASES.items()),
    ]
