"""Random walks over the seasons, for forecasts. A season that was not seen has the last one's value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import HalfNormal, Hyperparameter, Normal
from soccer_ha.model.terms.base import NONE, PriorStructure
from soccer_ha.model.terms.home import SeasonHomeEffect
from soccer_ha.model.terms.levels import SeasonLevel


@dataclass(frozen=True, kw_only=True)
class DriftingLevel(SeasonLevel):
    """μ, a small step from last season's. `prior` is the first season's."""

    step: HalfNormal

    def hyperparameters(self) -> list[Hyperparameter]:
        return [Hyperparameter("level_step", self.step)]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return _walk(self.prior, len(self.seasons))


@dataclass(frozen=True, kw_only=True)
class DriftingHomeEffect(SeasonHomeEffect):
    """What each season adds to T, a small step from last season's. `prior` is the first season's."""

    step: HalfNormal

    def hyperparameters(self) -> list[Hyperparameter]:
        return [Hyperparameter("home_step", self.step)]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return _walk(self.prior, len(self.seasons))


def _walk(start: Normal, size: int) -> PriorStructure:
    is_first = np.arange(size) == 0
    return PriorStructure(
        size,
        mean=np.where(is_first, start.mean, 0),
        sd=np.where(is_first, start.sd, 1),
        scale=np.where(is_first, NONE, 0),
        previous=np.where(is_first, NONE, np.arange(size) - 1),
    )
