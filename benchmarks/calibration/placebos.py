"""Real results, dealt at random into fake periods. A change between two, over its sd, should be standard normal."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row, default_fits
from benchmarks.calibration.real_data import long_run
from soccer_ha.analysis.question import Question
from soccer_ha.analysis.scenarios import period_effects
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES, Outcome
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, TRAILING_COLUMNS

OUTCOMES = ("goals", "yellow-cards", "red-cards", "fouls", "shots", "shots-on-target", "corners")
PLACEBOS, SEASONS, MIN_MATCHES = 1000, 4, 200
PAIRS = 3
"""Of periods in one fit. No match is in two pairs, so their changes are independent."""
ROOT_MEAN_SQUARE = 0.92, 1.07


@dataclass(frozen=True, eq=False)
class Stretch:
    """A few seasons of one league."""

    outcome: str
    matches: pd.DataFrame
    number: int
    fits: int


def stretches(outcome: Outcome) -> list[Stretch]:
    table = long_run()[[*LEADING_COLUMNS, *outcome.columns, *TRAILING_COLUMNS]].dropna(subset=list(outcome.columns))
    found = []
    for _, league in table[table["status"] == PLAYED].groupby("league"):
        seasons = [matches for _, matches in league.groupby("season") if len(matches) >= MIN_MATCHES]
        found += [pd.concat(seasons[start:][:SEASONS]) for start in range(0, len(seasons) - SEASONS + 1, SEASONS)]
    return [
        Stretch(outcome.name, matches, number, -(-PLACEBOS // (PAIRS * len(found))))
        for number, matches in enumerate(found)
    ]


def z_scores(stretch: Stretch) -> list[float]:
    rng, scores = np.random.default_rng(derived_seed(stretch.outcome, stretch.number)), []
    for _ in range(stretch.fits):
        table = stretch.matches.assign(placebo=rng.integers(2 * PAIRS, size=len(stretch.matches)).astype(str))
        (fit,) = default_fits(table, Question(stretch.outcome, period_column="placebo"))[1]
        effects = period_effects(fit)
        changes = effects[:, :PAIRS] - effects[:, PAIRS:]
        scores += (changes.mean(axis=0) / changes.std(axis=0)).tolist()
    return scores


def rows(executor: Executor) -> list[Row]:
    found = []
    for outcome in (KNOWN_OUTCOMES[name] for name in OUTCOMES):
        z = np.concatenate(list(executor.map(z_scores, stretches(outcome))))
        size = float(np.sqrt(np.mean(z**2)))
        passed = ROOT_MEAN_SQUARE[0] <= size <= ROOT_MEAN_SQUARE[1]
        found.append(Row(f"real placebos, {outcome.label}", len(z), f"root mean square z {size:.3f}", passed))
    return found
