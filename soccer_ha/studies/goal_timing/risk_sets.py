"""Efron's partial likelihood as a function of each row's log hazard ratio.

PHReg has no frailty, and its residuals ignore late entry, so both are built on this.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class RiskSets:
    """Of rows that `split_at_events` made. Tied events leave their risk set in equal fractions."""

    minutes: np.ndarray
    row_set: np.ndarray
    event_rows: np.ndarray
    """Sorted by risk set."""
    fraction_gone: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        minutes, row_set = np.unique(rows["minute"], return_inverse=True)
        events = np.flatnonzero(rows["event"])
        events = events[np.argsort(row_set[events], kind="stable")]
        sets = row_set[events]
        rank = np.arange(len(events)) - np.searchsorted(sets, sets)
        return cls(minutes, row_set, events, rank / np.bincount(sets)[sets])

    def remaining(self, values: np.ndarray) -> np.ndarray:
        """For each event, the sum of the rows' values over what is left of its risk set."""
        sets = self.row_set[self.event_rows]
        tied = self.by_minute(values[self.event_rows])
        return np.asarray(np.bincount(self.row_set, values)[sets] - self.fraction_gone * tied[sets])

    def by_minute(self, event_values: np.ndarray) -> np.ndarray:
        return np.bincount(self.row_set[self.event_rows], event_values, len(self.minutes))

    def evaluate(self, log_ratio: np.ndarray) -> tuple[float, np.ndarray]:
        """The log-likelihood, and its gradient: each row's observed less expected events."""
        ratio = np.exp(log_ratio)
        at_risk = self.remaining(ratio)
        residual = -ratio * self.by_minute(1 / at_risk)[self.row_set]
        unexposed = self.by_minute(self.fraction_gone / at_risk)[self.row_set[self.event_rows]]
        residual[self.event_rows] += 1 + ratio[self.event_rows] * unexposed
        return float(log_ratio[self.event_rows].sum() - np.log(at_risk).sum()), residual
