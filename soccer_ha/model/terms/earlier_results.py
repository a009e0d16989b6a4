"""What the two teams had done earlier in the season, so that a column which follows it gets no false effect.

A season's strengths are estimated from all its matches. Where they are left unshrunk along a column that follows
earlier results, early luck passes for strength, and the end of that luck for an effect of the column.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Normal
from soccer_ha.model.teams import Teams, strengths_that_mimic
from soccer_ha.model.terms.base import Columns, PriorStructure, Term, Variable, independent, learned

MEASURES = ("table", "margin", "form", "last")
"""Wins less losses a match; the sum of the margins; and wins less losses in the last few matches, and in the last."""
RECORD_COLUMNS = tuple((f"home_record_{measure}", f"away_record_{measure}") for measure in MEASURES)
PLAY_OFF, SEEDED = "after_regular_season", "seeded_by_record"
"""The columns that mark play-off matches, and those of them whose hosts were chosen by their records."""
FOLLOWS = 0.1
"""A column follows the records if they explain this share of what the teams' strengths leave of it."""
BEYOND_CHANCE = 18.5
"""The chi-square with a degree of freedom for each measure that chance passes once in a thousand times."""
ROUNDING = 1e-6


@dataclass(frozen=True)
class EarlierResults(Term):
    """A slope on each gap between the two teams' records, per sd. In rows without records the gaps are 0."""

    symbol = "e"

    prior: Normal
    sds: Floats = learned(None)

    def learn(self, rows: pd.DataFrame) -> Self:
        sizes = np.sqrt(np.mean(record_gaps(rows) ** 2, axis=0))
        return replace(self, sds=np.where(sizes > 0, sizes, 1))

    def description(self) -> str:
        return (
            "e is the effect of the gaps between the two teams' earlier results in that season (their records, total "
            f"margins, last five results and last result), with the prior {self.prior} per sd. Strength stayed shrunk "
            "along whatever followed those results, such as the hosting of play-offs that were seeded by record."
        )

    def variables(self) -> list[Variable]:
        return [Variable("record_slope", "record", MEASURES)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        half = record_gaps(rows) / self.sds / 2
        return {"record_slope": sparse.csr_array(np.vstack([half, -half]))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, len(MEASURES))

    def exogenous_part(self, rows: pd.DataFrame, home_columns: Floats) -> Floats:
        """Without the seeded matches, and without what the gaps explain."""
        schedule = Teams.of(rows).schedule(rows)
        found = regress_on_records(rows, schedule, home_columns)
        unseeded = ~is_seeded(rows)[:, None]
        whole, rest = unseeded * home_columns, unseeded * (home_columns - record_gaps(rows) @ found.slopes)
        # A balanced column has no pattern of hosting, and must not gain one from the noise in its slopes.
        net = schedule.T
        is_smaller = np.linalg.norm(net @ rest, axis=0) < np.linalg.norm(net @ whole, axis=0)
        return np.where(is_smaller | (found.clear_shares > FOLLOWS), rest, whole)


def record_gaps(rows: pd.DataFrame) -> Floats:
    """The host's record less the visitor's, with the axes match and measure."""
    gaps = np.zeros((len(rows), len(MEASURES)))
    for index, (of_home, of_away) in enumerate(RECORD_COLUMNS):
        if of_home in rows:
            gaps[:, index] = rows[of_home].to_numpy(float) - rows[of_away].to_numpy(float)
    return np.nan_to_num(gaps)


def is_seeded(rows: pd.DataFrame) -> Floats:
    return rows[SEEDED].to_numpy(bool) if SEEDED in rows else np.zeros(len(rows), bool)


@dataclass(frozen=True, eq=False)
class OnRecords:
    """How some columns depend on the gaps. The last axis of each array is theirs."""

    slopes: Floats
    shares: Floats
    """Of what the teams' strengths leave of a column, how much the gaps explain."""
    residual_freedom: int

    @property
    def chi_squares(self) -> Floats:
        """Each has a degree of freedom for each measure, if its column does not follow the gaps."""
        return self.shares * self.residual_freedom

    @property
    def clear_shares(self) -> Floats:
        """0 where chance could explain as much."""
        return np.where(self.chi_squares > BEYOND_CHANCE, self.shares, 0)


def regress_on_records(rows: pd.DataFrame, schedule: sparse.csr_array, columns: Floats) -> OnRecords:
    """Regress columns on the gaps in the regular season. Strengths are free, so following them alone does not count."""
    is_regular = ~rows[PLAY_OFF].to_numpy(bool)
    if not is_regular.any():
        return OnRecords(np.zeros((len(MEASURES), columns.shape[1])), np.zeros(columns.shape[1]), 0)
    schedule, columns, gaps = schedule[is_regular], columns[is_regular], record_gaps(rows)[is_regular]
    hosted = ~rows["neutral"].to_numpy(bool)[is_regular]
    centred = columns - np.outer(hosted, hosted @ columns / max(hosted.sum(), 1))
    both = np.hstack([gaps, centred])
    gaps_left, left = np.hsplit(both - schedule @ strengths_that_mimic(schedule, both), [len(MEASURES)])
    # In a knock-out the strengths explain the gaps whole, and what is left of them is rounding.
    gaps_left *= np.sum(gaps_left**2, axis=0) > ROUNDING
    slopes = np.linalg.lstsq(gaps_left, left)[0]
    share = np.sum((gaps_left @ slopes) ** 2, axis=0) / np.maximum(np.sum(left**2, axis=0), ROUNDING)
    n_teams = int(np.count_nonzero(np.bincount(schedule.indices)))
    return OnRecords(slopes, share, max(len(gaps) - n_teams, 0))
