"""Real results, of which a random quarter is a fake period. Its change over its sd should be standard normal."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row, default_estimate
from benchmarks.calibration.real_data import long_run
from soccer_ha.analysis.question import Question
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES, Outcome
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, TRAILING_COLUMNS

OUTCOMES = ("goals", "yellow-cards", "red-cards", "fouls", "shots", "shots-on-target", "corners")
PLACEBOS, SEASONS, MIN_MATCHES = 1000, 3, 200
ROOT_MEAN_SQUARE = 0.92, 1.07


@dataclass(frozen=True, eq=False)
class Stretch:
    """A few seasons of one league."""

    outcome: str
    matches: pd.DataFrame
    number: int
    placebos: int


def stretches(outcome: Outcome) -> list[Stretch]:
    table = long_run()[[*LEADING_COLUMNS, *outcome.columns, *TRAILING_COLUMNS]].dropna(subset=list(outcome.columns))
    found = []
    for _, league in table[table["status"] == PLAYED].groupby("league"):
        seasons = [matches for _, matches in league.groupby("season") if len(matches) >= MIN_MATCHES]
        found += [pd.concat(seasons[start:][:SEASONS]) for start in range(0, len(seasons) - SEASONS + 1, SEASONS)]
    return [Stretch(outcome.name, matches, number, -(-PLACEBOS // len(found))) for number, matches in enumerate(found)]


def z_scores(stretch: Stretch) -> list[float]:
    rng, scores = np.random.default_rng(derived_seed(stretch.outcome, stretch.number)), []
    for _ in range(stretch.placebos):
        table = stretch.matches.assign(placebo=np.where(rng.random(len(stretch.matches)) < 0.25, "fake", "rest"))
        change = default_estimate(table, Question(stretch.outcome, period_column="placebo"), ("rest", "fake"))
        scores.append(change.mean / change.sd)
    return scores


def rows(executor: Executor) -> list[Row]:
    found = []
    for outcome in (KNOWN_OUTCOMES[name] for name in OUTCOMES):
        z = np.concatenate(list(executor.map(z_scores, stretches(outcome))))
        size = float(np.sqrt(np.mean(z**2)))
        passed = ROOT_MEAN_SQUARE[0] <= size <= ROOT_MEAN_SQUARE[1]
        found.append(Row(f"real placebos, {outcome.label}", len(z), f"root mean square z {size:.3f}", passed))
    return found
