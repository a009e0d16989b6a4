"""The standard that an estimate is held to, over many data sets with a known answer."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from soccer_ha.estimate.average_match import period_effects
from soccer_ha.estimate.plan.planning import Plan, make_plan
from soccer_ha.estimate.question import Question
from soccer_ha.inference.engines import infer
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import derived_seed
from soccer_ha.summaries import Summary, summarise

DATA_SETS = 400
MAX_BIAS = 0.25
"""In reported sds."""
COVERAGE = 0.92, 0.98
KNOWN_MISSES = ("real placebos, red cards, in sixths", "a planted column, 8 leagues that are alike")
"""They are printed as missed, and do not fail the run. docs/calibration.md explains each."""

Result = TypeVar("Result")
Trial = Callable[[np.random.Generator], tuple[Summary, float]]
"""Makes a data set, and returns the estimate and the truth."""


@dataclass(frozen=True)
class Row:
    case: str
    runs: int
    figures: str
    passed: bool

    @property
    def fails_the_run(self) -> bool:
        return not self.passed and self.case not in KNOWN_MISSES

    @property
    def verdict(self) -> str:
        if self.passed:
            return "ok"
        return "MISSED" if self.fails_the_run else "MISSED, as is known"


def judged(
    case: str, results: Sequence[tuple[Summary, float]], may_be_wide: bool = False, max_bias: float = MAX_BIAS
) -> Row:
    bias = np.mean([found.mean - truth for found, truth in results]) / np.mean([found.sd for found, _ in results])
    coverage = np.mean([found.lower <= truth <= found.upper for found, truth in results])
    passed = abs(bias) < max_bias and COVERAGE[0] <= coverage <= (1 if may_be_wide else COVERAGE[1])
    return Row(case, len(results), f"bias {bias:+.2f} sd, covers {coverage:.1%}", bool(passed))


def run_trials(
    executor: Executor, case: str, trial: Callable[[np.random.Generator], Result], count: int = DATA_SETS
) -> list[Result]:
    """Each data set's seed comes from the case's name and its number."""
    return list(executor.map(partial(_seeded, trial, case), range(count), chunksize=2))


def _seeded(trial: Callable[[np.random.Generator], Result], case: str, number: int) -> Result:
    # On tables this small, Arrow's strings would make a trial about a tenth slower. The estimates are the same.
    with pd.option_context("mode.string_storage", "python"):
        return trial(np.random.default_rng(derived_seed(case, number)))


def default_fits(table: pd.DataFrame, question: Question) -> tuple[Plan, list[Fit]]:
    """As `estimate` makes them."""
    plan = make_plan(table, question, ())
    return plan, [infer(league.task()) for league in plan.leagues]


def default_estimate(table: pd.DataFrame, question: Question, order: Sequence[str] = ()) -> Summary:
    """What `estimate` reports for one league: its home effect or, with two periods, their difference."""
    (fit,) = default_fits(table, question)[1]
    effects = period_effects(fit)
    if effects.shape[1] == 1:
        return summarise(effects[:, 0])
    earlier, later = (fit.model.periods.index(name) for name in order or fit.model.periods)
    return summarise(effects[:, later] - effects[:, earlier])
