"""Rows that hold more than one match's worth of counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Normal
from soccer_ha.model.terms.base import Columns, PriorStructure, Term, Variable, both_sides, independent

EXPOSURE = "exposure"


@dataclass(frozen=True)
class Exposure(Term):
    """An offset: both rates are multiplied by the column `exposure`, where the rows have one."""

    prior: Normal = Normal(1, 1e-4)  # noqa: RUF009
    """The engines know no offsets, so this is a slope that is held at 1."""

    def learn(self, rows: pd.DataFrame) -> Self:
        return self

    def variables(self) -> list[Variable]:
        return [Variable("exposure_slope", "offset", (EXPOSURE,))]

    def columns(self, rows: pd.DataFrame) -> Columns:
        exposure = rows[EXPOSURE].to_numpy(float) if EXPOSURE in rows else np.ones(len(rows))
        return {"exposure_slope": sparse.csr_array(both_sides(np.log(exposure))[:, None])}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, 1)
