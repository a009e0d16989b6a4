"""Real results, dealt at random into fake periods. A change between two, over its sd, should be standard normal."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row, default_fits
from benchmarks.calibration.real_data import long_run
from soccer_ha.estimate.average_match import period_effects
from soccer_ha.estimate.question import Question
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES, Outcome
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, TRAILING_COLUMNS

OUTCOMES = ("goals", "yellow-cards", "red-cards", "fouls", "shots", "shots-on-target", "corners")
PLACEBOS, MIN_MATCHES = 1000, 200
USUAL = 4, 3
"""The seasons in a fit, and its pairs of equal periods. No match is in two pairs, so their changes are independent."""
RARE = 5, 1
"""A sixth of the matches has so few red cards that the prior pulls its estimate in, so a quarter meets the rest."""
CASES = [
    *((name, ", in sixths" if name == "red-cards" else "", USUAL) for name in OUTCOMES),
    ("red-cards", ", a quarter against the rest", RARE),
]
ROOT_MEAN_SQUARE = 0.92, 1.07


@dataclass(frozen=True, eq=False)
class Stretch:
    """A few seasons of one league."""

    outcome: str
    matches: pd.DataFrame
    number: int
    fits: int
    pairs: int


def stretches(outcome: Outcome, length: int, pairs: int) -> list[Stretch]:
    table = long_run()[[*LEADING_COLUMNS, *outcome.columns, *TRAILING_COLUMNS]].dropna(subset=list(outcome.columns))
    found = []
    for _, league in table[table["status"] == PLAYED].groupby("league"):
        seasons = [matches for _, matches in league.groupby("season") if len(matches) >= MIN_MATCHES]
        found += [pd.concat(seasons[start:][:length]) for start in range(0, len(seasons) - length + 1, length)]
    fits = math.ceil(PLACEBOS / (pairs * len(found)))
    return [Stretch(outcome.name, matches, number, fits, pairs) for number, matches in enumerate(found)]


def z_scores(stretch: Stretch) -> list[float]:
    rng, scores = np.random.default_rng(derived_seed(stretch.outcome, stretch.number)), []
    for _ in range(stretch.fits):
        count = len(stretch.matches)
        dealt = rng.random(count) < 1 / 4 if stretch.pairs == 1 else rng.integers(2 * stretch.pairs, size=count)
        table = stretch.matches.assign(placebo=dealt.astype(str))
        (fit,) = default_fits(table, Question(stretch.outcome, period_column="placebo"))[1]
        effects = period_effects(fit)
        changes = effects[:, : stretch.pairs] - effects[:, stretch.pairs :]
        scores += (changes.mean(axis=0) / changes.std(axis=0)).tolist()
    return scores


def rows(executor: Executor) -> list[Row]:
    found = []
    for name, suffix, design in CASES:
        outcome = KNOWN_OUTCOMES[name]
        z = np.concatenate(list(executor.map(z_scores, stretches(outcome, *design))))
        size = float(np.sqrt(np.mean(z**2)))
        passed = ROOT_MEAN_SQUARE[0] <= size <= ROOT_MEAN_SQUARE[1]
        found.append(Row(f"real placebos, {outcome.label}{suffix}", len(z), f"root mean square z {size:.3f}", passed))
    return found
