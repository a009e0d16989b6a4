"""A match between two average teams, which is what "the home effect" of some matches is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.worth import Scoring
from soccer_ha.inference.fit import Fit
from soccer_ha.model.families.base import RESULTS, Pair
from soccer_ha.model.families.paired_comparisons import DRAW_BAND
from soccer_ha.model.terms.base import NONE, Columns, both_sides, indicators, positions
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
    averaged = _averaged(columns, group, len(names))
    home, away = fit.predictors_of(averaged)
    draws = min(LEVEL_DRAWS, 4 + LEVEL_VALUES // len(rows))
    lift = _lift(fit.thinned(draws), columns, averaged, group) if fit.family.has_level else 0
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


def _averaged(columns: Columns, group: Floats, count: int) -> Columns:
    sizes = np.bincount(group[group != NONE], minlength=count)
    of_sides = np.append(group, np.where(group == NONE, NONE, count + group))
    of_both_sides = indicators(of_sides, 2 * count, both_sides(1 / np.maximum(sizes, 1)[group])).T.tocsr()
    return {name: of_both_sides @ block for name, block in columns.items()}


def _lift(fit: Fit, columns: Columns, averaged: Columns, group: Floats) -> Floats:
    """The log of the mean rate over the rate at the mean predictors. It hardly differs between draws."""
    each, mean = np.array(fit.predictors_of(columns)), np.array(fit.predictors_of(averaged))
    is_grouped = group != NONE
    ratios = np.exp(each - mean[:, :, group]).mean(axis=(0, 1))[is_grouped]
    totals, counts = (np.bincount(group[is_grouped], weights, mean.shape[2]) for weights in (ratios, None))
    return np.log(np.divide(totals, counts, out=np.ones(len(counts)), where=counts > 0))
