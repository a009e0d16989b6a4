"""Slopes on a match's own numbers, such as its attendance."""

from dataclasses import KW_ONLY, dataclass, replace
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
    both_sides,
    home_weights,
    independent,
    learned,
)


def covariate_column(index: int) -> str:
    """Its column in the rows. A user's own name for it might clash with another column, or not suit a file."""
    return f"covariate_{index + 1}"


@dataclass(frozen=True)
class LevelSlopes(Term):
    """How both sides move, per sd of each covariate. A value that is missing is taken to be the mean."""

    symbol = "b x"

    covariates: tuple[str, ...]
    prior: Normal
    _: KW_ONLY
    means: Floats = learned(None)
    sds: Floats = learned(None)

    def learn(self, rows: pd.DataFrame) -> Self:
        values = self._values(rows)
        return replace(self, means=values.mean(axis=0), sds=values.std(axis=0))

    def description(self) -> str:
        return f"b is how both sides move with x, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("level_slope", "covariate", self.covariates)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        return {"level_slope": sparse.csr_array(self._standardised(rows))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, len(self.covariates))

    def normal_priors(self) -> dict[str, str]:
        return {self.variables()[0].name: "prior"}

    def _values(self, rows: pd.DataFrame) -> Floats:
        names = [covariate_column(index) for index in range(len(self.covariates))]
        return np.asarray(rows.reindex(columns=names), float)

    def _standardised(self, rows: pd.DataFrame) -> Floats:
        return both_sides(np.nan_to_num((self._values(rows) - self.means) / self.sds))


@dataclass(frozen=True)
class HomeSlopes(LevelSlopes):
    """How the home effect moves, per sd of each covariate."""

    symbol = "c x h"
    measures_home = True

    neutral_share: float

    def description(self) -> str:
        names = " and ".join(self.covariates)
        return f"c is how the home effect moves with x, which is {names} in sds, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("home_slope", "covariate", self.covariates)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        weights = home_weights(rows, self.neutral_share)
        return {"home_slope": sparse.csr_array(self._standardised(rows) * weights[:, None])}
