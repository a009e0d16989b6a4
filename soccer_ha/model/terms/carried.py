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

NEWCOMER_STYLE_SD = 0.05
"""Newcomers' matches have about the league's usual number of goals, unless earlier ones show otherwise."""


@dataclass(frozen=True)
class CarriedStrength(LinkedStrength):
    """`LinkedStrength` with a strength for teams that are still to play; see docs/methods.md."""

    detailed: bool = False
    """Whether style has a persistence of its own."""
    knows_newcomers: bool = False
    """Whether there have been enough newcomers for their quality to have an sd of its own."""
    upcoming: tuple[tuple[str, str], ...] = ()
    """The season and club of teams that need a strength, whether or not they have a result."""

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, teams=Teams.of(rows).joined_by(self.upcoming))

    def hyperparameters(self) -> list[Hyperparameter]:
        """They do not depend on the rows, so what was learned from one season serves for the next."""
        own = [Hyperparameter("sigma", self.sigma, "effect", trait) for trait in self.traits]
        own.append(Hyperparameter("persistence", self.persistence))
        if self.knows_newcomers:
            own.append(Hyperparameter("newcomer_sigma", self.sigma))
        if self.detailed and self.has_defence:
            own.append(Hyperparameter("style_persistence", self.persistence))
        return own

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        linked = super().prior_structure(rows, home_columns)
        if self.has_defence:
            # The second latent value is the newcomers' mean style: how many goals their matches have.
            linked = replace(linked, sd=np.where(np.arange(linked.size) == 1, NEWCOMER_STYLE_SD, linked.sd))
        place = {own.variable: index for index, own in enumerate(self.hyperparameters())}
        is_quality, stays = np.equal(linked.scale, 0), np.not_equal(linked.persistence, NONE)
        if self.knows_newcomers:
            is_newcomer = ~stays & np.greater(linked.season, 0)
            linked = replace(linked, scale=np.where(is_quality & is_newcomer, place["newcomer_sigma"], linked.scale))
        if "style_persistence" in place:
            persistence = np.where(stays & ~is_quality, place["style_persistence"], linked.persistence)
            linked = replace(linked, persistence=persistence)
        return linked
