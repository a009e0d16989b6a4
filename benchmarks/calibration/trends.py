"""The trend and events, in made-up leagues whose seasons wobble and drift."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.calibration import schedules as make
from benchmarks.calibration.cases import Row, default_fits, judged, run_trials
from soccer_ha.arrays import Floats
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.events import event_estimates, event_steps, judge_events
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.second_stage.cells import Cells, league_cells
from soccer_ha.estimate.second_stage.curves import Smoothed, smooth
from soccer_ha.estimate.trend import closure_steps, trend_estimates
from soccer_ha.summaries import Summary

Rng = np.random.Generator
TEAMS, LEVEL = 8, 1.8
"""Few teams with high scores are quick to fit, and give a season about the sd of a real league's."""
SEASONS, FIRST_SEASONS = 10, (8, 8, 4, 10)
"""Each league's first season with the event. The last league never has it."""
WARNS_BELOW, MOST_FALSE_ALARMS = 0.05, 0.07
"""The p-value at which the answer says that the earlier seasons had left the trend, and how often it may say so."""


def smooth_curves(rng: Rng, leagues: int, seasons: int) -> Floats:
    """A decline with a drift, with the axes league and season."""
    slopes = rng.normal(-0.08, 0.02, (leagues, 1))
    drift = rng.normal(0, 0.008, seasons).cumsum() + rng.normal(0, 0.008, (leagues, seasons)).cumsum(axis=1)
    return np.asarray(rng.normal(0.3, 0.05, (leagues, 1)) + slopes * np.arange(seasons) / 10 + drift)


def wobbles(rng: Rng, leagues: int, seasons: int) -> Floats:
    return np.asarray(rng.normal(0, 0.025, seasons) + rng.normal(0, 0.02, (leagues, seasons)))


def played(rng: Rng, advantages: Floats) -> pd.DataFrame:
    """The leagues are called `League 0` and so on."""
    tables = []
    for number, own in enumerate(advantages):
        table = make.round_robins(rng, make.drifting_strengths(rng, TEAMS, len(own), 0.15))
        goals = rng.poisson(make.rates(table, own[table["season"].astype(int) - make.FIRST_YEAR], LEVEL))
        tables.append(make.as_match_table(make.with_scores(table, goals), f"League {number}"))
    return pd.concat(tables, ignore_index=True)


def first_stage(table: pd.DataFrame, firsts: Mapping[str, str], splits: Sequence[str] = ()) -> tuple[Plan, list[Cells]]:
    """For an event that begins on these days."""
    with TemporaryDirectory() as folder:
        calendar = Path(folder, "event.csv")
        calendar.write_text("league,first\n" + "".join(f"{league},{first}\n" for league, first in firsts.items()))
        plan, fits = default_fits(table, Question(splits=splits, events=[calendar]))
    return plan, [league_cells(fit, plan.events) for fit in fits]


def with_event(plan: Plan, leagues: Sequence[Cells]) -> Smoothed:
    return smooth(leagues, [event_steps(cells, plan.events) for cells in leagues])


def event_effect(plan: Plan, smoothed: Smoothed) -> Estimate:
    return next(event_estimates(smoothed, plan.events[0].its_states, AVERAGE))


def p_earlier(plan: Plan, smoothed: Smoothed) -> float:
    study = next(row for row in judge_events(smoothed, plan, AVERAGE)[0] if row.quantity == "event_study")
    return float(study.details["p_earlier"])


def every_case(rng: Rng) -> tuple[dict[str, tuple[Summary, float]], dict[str, float]]:
    """Estimates with their truths, and pre-trend p-values. Each case takes some of four leagues, which saves fits."""
    curves = smooth_curves(rng, len(FIRST_SEASONS), SEASONS)
    effects = rng.normal(-0.1, 0.04, len(FIRST_SEASONS))
    has_begun = np.arange(SEASONS) >= np.array(FIRST_SEASONS)[:, None]
    table = played(rng, curves + wobbles(rng, *curves.shape) + effects[:, None] * has_begun)
    days = {f"League {number}": f"{make.FIRST_YEAR + first}-01-01" for number, first in enumerate(FIRST_SEASONS[:-1])}
    plan, cells = first_stage(table, days)

    shared, staggered, alone = (
        with_event(plan, [cells[number] for number in own]) for own in ((0, 1), (0, 2, 3), (1,))
    )

    def of_event(smoothed: Smoothed, *treated: int) -> tuple[Summary, float]:
        return event_effect(plan, smoothed).summary, float(effects[list(treated)].mean())

    trend = trend_estimates(smooth(cells[-1:], [closure_steps(cells[-1])]), AVERAGE)[0]
    estimates = {
        "a trend with no event": (trend.summary, np.polyfit(np.arange(SEASONS) / 10, curves[-1], 1)[0]),
        "a shared event with season wobble": of_event(shared, 0, 1),
        "staggered events with a control": of_event(staggered, 0, 2),
        "an event in one league alone": of_event(alone, 1),
    }
    return estimates, {"a shared event": p_earlier(plan, shared), "staggered events": p_earlier(plan, staggered)}


def rows(executor: Executor) -> list[Row]:
    estimates, checks = zip(*run_trials(executor, "trends and events", every_case), strict=True)
    found = [judged(case, [own[case] for own in estimates]) for case in estimates[0]]
    for case in checks[0]:
        alarms = float(np.mean([own[case] < WARNS_BELOW for own in checks]))
        figures = f"false alarms {alarms:.1%}"
        found.append(Row(f"the pre-trend check, {case}", len(checks), figures, alarms <= MOST_FALSE_ALARMS))
    return found
