"""A match between two average teams, which is what "the home effect" of some matches is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats, Ints
from soccer_ha.estimate.worth import Scoring
from soccer_ha.inference.fit import Fit
from soccer_ha.model.families.base import RESULTS, Pair
from soccer_ha.model.families.paired_comparisons import DRAW_BAND
from soccer_ha.model.terms.base import NONE, both_sides, indicators, positions
from soccer_ha.model.terms.earlier_results import RECORD_COLUMNS
from soccer_ha.model.terms.rating import RATING_COLUMNS

LEVEL_DRAWS, LEVEL_VALUES = 40, 50_000
"""The scoring level comes from this many draws, or from fewer where the matches are many."""
SIDE_COLUMNS = (("home", "away"), RATING_COLUMNS, *RECORD_COLUMNS)


@dataclass(frozen=True, eq=False)
class AverageMatches:
    """One for each group of matches. Arrays have the axes draw and group."""

    fit: Fit
    predictors: Pair

    @property
    def effect(self) -> Floats:
        """Home against away: a log ratio of the whole rates, or a margin."""
        return self.fit.family.home_effect(self.predictors, self.fit.parameters)

    @cached_property
    def means(self) -> Pair:
        return self.fit.family.means(self.predictors, self.fit.parameters)

    def scoring(self, group: int = 0) -> Scoring | None:
        """The two sides' total in one group's average match. None for a margin."""
        family = self.fit.family
        if family.observes == RESULTS:
            return Scoring(
                self.fit.outcome.margin_scale, draw_band=float(np.mean(self.fit.parameters.get(DRAW_BAND, 0)))
            )
        return Scoring(float(sum(side[:, group].mean() for side in self.means))) if family.has_level else None

    @property
    def result_chances(self) -> Floats:
        return self.fit.chances_of(self.predictors)


def average_matches(fit: Fit, rows: pd.DataFrame, groups: pd.Series, names: Sequence[object]) -> AverageMatches:
    """The mean of each group's matches, each played both ways round so that the teams' differences cancel.

    The two predictors are then lifted alike, until the sides' rates are those of the matches on average.
    """
    swapped = {old: new for pair in SIDE_COLUMNS for old, new in (pair, pair[::-1])}
    columns = fit.design.columns(pd.concat([rows, rows.rename(columns=swapped)]))
    group = np.tile(positions(names, groups), 2)
    averaging = _averaging(group, len(names))
    averaged = {name: averaging @ block for name, block in columns.items()}
    home, away = fit.predictors_of(averaged)
    if not fit.family.has_level:
        return AverageMatches(fit, (home, away))

    # The lift is the log of the mean rate over the rate at the mean predictors. It hardly differs between draws.
    few = fit.thinned(min(LEVEL_DRAWS, 4 + LEVEL_VALUES // len(rows)))
    deviations = np.array(few.predictors_of(columns)) - np.array(few.predictors_of(averaged))[:, :, group]
    excess = averaging @ np.expm1(deviations).mean(axis=1).ravel()
    lift = np.log1p(excess.reshape(2, -1).mean(axis=0))
    return AverageMatches(fit, (home + lift, away + lift))


def hosted_rows(fit: Fit) -> pd.DataFrame:
    """The fitted matches at a home ground, with each covariate held at its mean."""
    rows = fit.design.rows
    return rows.loc[~rows["neutral"], [name for name in rows if not name.startswith("covariate_")]]


def one_match(fit: Fit, rows: pd.DataFrame) -> AverageMatches:
    """For all these rows together."""
    return average_matches(fit, rows, pd.Series(0, rows.index), [0])


def period_matches(fit: Fit) -> AverageMatches:
    """One for each period, at a home ground."""
    rows = hosted_rows(fit)
    return average_matches(fit, rows, rows["period"], fit.model.periods)


def period_effects(fit: Fit) -> Floats:
    """The home effect in each period, with the axes draw and period."""
    return period_matches(fit).effect


def _averaging(group: Ints, count: int) -> sparse.csr_array:
    """The matrix that averages over each group's home sides, and then over each group's away sides."""
    sizes = np.bincount(group[group != NONE], minlength=count)
    of_sides = np.append(group, np.where(group == NONE, NONE, count + group))
    return indicators(of_sides, 2 * count, both_sides(1 / np.maximum(sizes, 1)[group])).T.tocsr()
