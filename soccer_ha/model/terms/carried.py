"""Team strength for forecasts, which reaches to teams that have not played yet."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Hyperparameter
from soccer_ha.model.teams import Teams
from soccer_ha.model.terms.base import NONE, PriorStructure
from soccer_ha.model.terms.strength import LinkedStrength


@dataclass(frozen=True)
class CarriedStrength(LinkedStrength):
    """`LinkedStrength` with a strength for teams that are still to play; see docs/forecasts.md."""

    detailed: bool = False
    """Whether style has a persistence of its own, and newcomers' quality an sd of its own."""
    upcoming: tuple[tuple[str, str], ...] = ()
    """The season and club of teams that need a strength, whether or not they have a result."""

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, teams=Teams.of(rows).joined_by(self.upcoming))

    def hyperparameters(self) -> list[Hyperparameter]:
        """They do not depend on the rows, so what was learned from one season serves for the next."""
        own = [Hyperparameter("sigma", self.sigma, "effect", trait) for trait in self.traits]
        own.append(Hyperparameter("persistence", self.persistence))
        if self.detailed:
            own.append(Hyperparameter("newcomer_sigma", self.sigma))
        if self.detailed and self.has_defence:
            own.append(Hyperparameter("style_persistence", self.persistence))
        return own

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        linked = super().prior_structure(rows, home_columns)
        if not self.detailed:
            return linked
        place = {own.variable: index for index, own in enumerate(self.hyperparameters())}
        is_quality, stays = np.equal(linked.scale, 0), np.not_equal(linked.persistence, NONE)
        is_newcomer = ~stays & np.greater(linked.season, 0)
        return replace(
            linked,
            scale=np.where(is_quality & is_newcomer, place["newcomer_sigma"], linked.scale),
            persistence=np.where(stays & ~is_quality, place.get("style_persistence", NONE), linked.persistence),
        )
