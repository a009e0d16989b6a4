"""The answer on who won, through the public API, with draws and without."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from benchmarks.calibration import schedules as make
from benchmarks.calibration.cases import Row, judged, run_trials
from soccer_ha import api
from soccer_ha.summaries import Summary

BEFORE, AFTER, SPLIT = 0.4, 0.2, "2001-06-15"
"""In log odds."""


def won_and_lost(draw_band: float, rng: np.random.Generator) -> tuple[Summary, Summary]:
    """The home effect before the split, and its change."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 3, 0.6))
    lead = np.where(table["date"] >= SPLIT, AFTER, BEFORE) + table["edge"].to_numpy() + rng.logistic(size=len(table))
    table = make.as_match_table(make.with_scores(table, 1.0 * np.array([lead > draw_band, lead < -draw_band])))
    (league,) = api.estimate(table, outcome="wins", splits=SPLIT, workers=1).answer.leagues
    return league.periods[0].home_advantage, league.changes[0].estimate


def rows(executor: Executor) -> list[Row]:
    found = []
    for case, draw_band in (("wins without draws", 0.0), ("wins with draws", 0.6)):
        results = run_trials(executor, case, partial(won_and_lost, draw_band))
        found.append(judged(case, [(level, BEFORE) for level, _ in results]))
        found.append(judged(f"{case}, a change", [(change, AFTER - BEFORE) for _, change in results]))
    return found
