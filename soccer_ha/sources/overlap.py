"""Count the results that two sets of matches share, to tell whether they are the same competition.

Many pairs of sets are compared, so each set is coded once, as numbers.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.same_results import DAY_SHIFTS, RESULT

Codes = NDArray[np.int64]
DAY_RANGE = 2**18
"""More than the days between any two matches."""


@dataclass(frozen=True, eq=False)
class Results:
    """The matches that have a date and a score."""

    labels: Codes
    days: Codes
    fixtures: Codes
    daily_scores: Codes

    @classmethod
    def of(cls, matches: pd.DataFrame) -> "Results":
        rows = matches[["date", *SIDES, RESULT]].dropna()
        days = rows["date"].to_numpy("datetime64[D]").astype(np.int64)
        fixtures = pd.util.hash_pandas_object(rows[list(SIDES)], index=False).to_numpy().view(np.int64)
        return cls(rows.index.to_numpy(), days, fixtures, rows[RESULT].to_numpy(np.int64) * DAY_RANGE + days)

    def __len__(self) -> int:
        return len(self.labels)

    def during(self, other: "Results") -> "Results":
        """Those from a day before the other's first match to a day after its last."""
        inside = np.zeros(len(self), bool)
        if len(other):
            inside = (self.days >= other.days.min() - 1) & (self.days <= other.days.max() + 1)
        return Results(self.labels[inside], self.days[inside], self.fixtures[inside], self.daily_scores[inside])

    def also_in(self, other: "Results") -> Codes:
        """The labels of those that the other has too, within a day."""
        return self.labels[_within_a_day(self.fixtures + self.daily_scores, other.fixtures + other.daily_scores)]

    def scores_also_in(self, other: "Results") -> int:
        """How many the other could have too, under any team names."""
        return int(_within_a_day(self.daily_scores, other.daily_scores).sum())

    def common_fixtures(self, other: "Results") -> int:
        """How many the other could have too, to judge by their teams alone."""
        (ours, counts), (theirs, other_counts) = (np.unique(one.fixtures, return_counts=True) for one in (self, other))
        _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        return int(np.minimum(counts[here], other_counts[there]).sum())


def _within_a_day(codes: Codes, others: Codes) -> NDArray[np.bool_]:
    nearby = np.concatenate([others + shift for shift in DAY_SHIFTS])
    return np.asarray(pd.Index(codes, copy=False).isin(nearby))  # which hashes, where NumPy's would sort
