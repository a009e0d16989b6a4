"""Strength that the data states, as a rating or a tier in the columns `home_strength` and `away_strength`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Normal
from soccer_ha.model.terms.base import (
    Columns,
    PriorStructure,
    Term,
    Variable,
    independent,
    indicators,
    learned,
    positions,
)

RATING_COLUMNS = ("home_strength", "away_strength")
MAX_TIERS = 8


@dataclass(frozen=True)
class RatedStrength(Term):
    """The effects of a side's own rating and of its opponent's.

    Words, or a few numbers, are tiers with an effect each. Other numbers get a slope per sd. In other rows, a rating
    that is missing or a tier that was not seen counts as 0.
    """

    symbol = "r"

    prior: Normal
    has_defence: bool
    tiers: tuple[str, ...] = learned(())
    mean: float = learned(0.0)
    sd: float = learned(1.0)

    def learn(self, rows: pd.DataFrame) -> Self:
        ratings = _ratings(rows)
        if pd.api.types.is_numeric_dtype(ratings) and ratings.nunique() > MAX_TIERS:
            return replace(self, mean=float(ratings.mean()), sd=float(ratings.std(ddof=0)))
        return replace(self, tiers=tuple(sorted(_as_words(ratings).unique())))

    def description(self) -> str:
        return (
            f"r is the effect of the sides' stated {'tiers' if self.tiers else 'ratings'}, with the prior {self.prior}."
        )

    def variables(self) -> list[Variable]:
        names = ["rating_attack", "rating_defence"] if self.has_defence else ["rating_attack"]
        return [Variable(name, "rating", self.tiers or ("per sd",)) for name in names]

    def columns(self, rows: pd.DataFrame) -> Columns:
        ratings = _ratings(rows)
        if self.tiers:
            own = indicators(positions(self.tiers, _as_words(ratings)), len(self.tiers))
        else:
            own = sparse.csr_array(np.nan_to_num((ratings.to_numpy(float)[:, None] - self.mean) / self.sd))
        opponents = own[np.roll(np.arange(len(ratings)), len(rows))]
        return {variable.name: columns for variable, columns in zip(self.variables(), (own, opponents), strict=False)}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, sum(len(variable.labels) for variable in self.variables()))

    def normal_priors(self) -> dict[str, str]:
        return {"rating": "prior"}


def _ratings(rows: pd.DataFrame) -> pd.Series:
    pair = rows.reindex(columns=RATING_COLUMNS)
    return pd.concat([pair[name] for name in RATING_COLUMNS], ignore_index=True)


def _as_words(ratings: pd.Series) -> pd.Series:
    return ratings.astype("str").str.removesuffix(".0")
