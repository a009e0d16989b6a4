"""Home advantage by period, by season and by club."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.model.priors import HalfNormal, Hyperparameter, Normal
from soccer_ha.model.terms.base import (
    Columns,
    PriorStructure,
    Term,
    Variable,
    both_sides,
    home_weights,
    independent,
    indicators,
    learned,
    positions,
    seasons_in_order,
)

HALFWAY, LIKE_AWAY = 0.5, 0.0
"""Values of `neutral_share`: where a side on neutral ground stands, from away (0) to home (1)."""


@dataclass(frozen=True)
class HomeAdvantage(Term):
    """T, one for each period: home against away. A period that was not seen has the last one's."""

    symbol = "T h"
    measures_home = True

    periods: tuple[str, ...]
    prior: Normal | tuple[Normal, ...]
    """One for all periods, or one each."""
    neutral_share: float

    def learn(self, rows: pd.DataFrame) -> Self:
        period, hosted = positions(self.periods, rows["period"]), ~rows["neutral"].to_numpy(bool)
        for index, name in enumerate(self.periods):
            if not hosted[period == index].any():
                lack = "only neutral matches" if (period == index).any() else "no usable match"
                raise SoccerhaError(f"The period {name!r} has {lack}, so its home advantage cannot be estimated.")
        return self

    def description(self) -> str:
        priors = self.prior if isinstance(self.prior, Normal) else " and ".join(map(str, self.prior))
        periods = f" in each period ({'; '.join(self.periods)})" if len(self.periods) > 1 else ""
        return (
            f"T is the home effect{periods}, with the prior {priors}; h is 1 at home, 0 away and "
            f"{self.neutral_share:g} on neutral ground."
        )

    def variables(self) -> list[Variable]:
        return [Variable("home_advantage", "period", self.periods)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        period = both_sides(positions(self.periods, rows["period"], unseen=len(self.periods) - 1))
        return {"home_advantage": indicators(period, len(self.periods), home_weights(rows, self.neutral_share))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return PriorStructure(len(self.periods), *self.prior_means_and_sds())

    def prior_means_and_sds(self) -> tuple[Floats, Floats]:
        priors = [self.prior] * len(self.periods) if isinstance(self.prior, Normal) else self.prior
        return np.array([prior.mean for prior in priors], float), np.array([prior.sd for prior in priors], float)

    def normal_priors(self) -> dict[str, str]:
        return {"home_advantage": "prior"}


@dataclass(frozen=True)
class SeasonHomeEffect(Term):
    """What each season adds to its periods' T, unsmoothed. Only the sums are identified, and only they are reported.

    A season that was not seen has the last one's.
    """

    symbol = "S h"
    measures_home = True

    prior: Normal
    neutral_share: float
    seasons: tuple[str, ...] = learned(())

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, seasons=seasons_in_order(rows))

    def description(self) -> str:
        return f"S is what each season adds to T, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("season_home_effect", "season", self.seasons)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        season = both_sides(positions(self.seasons, rows["season"], unseen=len(self.seasons) - 1))
        return {"season_home_effect": indicators(season, len(self.seasons), home_weights(rows, self.neutral_share))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, len(self.seasons))

    def normal_priors(self) -> dict[str, str]:
        return {"season_home_effect": "prior"}


@dataclass(frozen=True)
class SeasonContrasts(SeasonHomeEffect):
    """The seasons' own home effects as a control, so that a covariate does not take a change over the years.

    They average 0 over the matches of seasons that periods link, so T keeps its meaning and its prior.
    """

    def description(self) -> str:
        return f"S is what each season adds to T, which averaged 0 and had the prior {self.prior}."

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        """In each linked group the largest season balances the others, which keeps the columns sparse."""
        season, period = positions(self.seasons, rows["season"]), pd.factorize(rows["period"])[0]
        met = indicators(season, len(self.seasons)).T @ indicators(period, period.max() + 1)
        group, matches = connected_components(met @ met.T)[1], np.bincount(season)
        largest = np.array([np.argmax(matches * (group == own)) for own in group])
        free = np.flatnonzero(largest != np.arange(len(self.seasons)))
        balance = indicators(largest[free], len(self.seasons), matches[free] / matches[largest[free]])
        basis = sparse.csr_array((indicators(free, len(self.seasons)) - balance).T)
        return replace(independent(self.prior, len(free)), basis=basis)


@dataclass(frozen=True)
class ClubHomeEffect(Term):
    """u: how much more than others a club gains at home over away. A club that was not seen has 0.

    It is half a gain at home and half a loss away, so a club that is strong everywhere gets none.
    """

    symbol = "u"

    spread: HalfNormal
    clubs: tuple[str, ...] = learned(())

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, clubs=tuple(sorted({*rows["home"].unique(), *rows["away"].unique()})))

    def description(self) -> str:
        return f"u is the two clubs' own home effects, which are normal with an sd that had the prior {self.spread}."

    def variables(self) -> list[Variable]:
        return [Variable("club_home_effect", "club", self.clubs)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        quarter = np.where(rows["neutral"], 0, 0.25)
        hosts, visitors = (
            indicators(both_sides(positions(self.clubs, rows[side])), len(self.clubs), np.append(quarter, -quarter))
            for side in ("home", "away")
        )
        return {"club_home_effect": hosts + visitors}

    def hyperparameters(self) -> list[Hyperparameter]:
        return [Hyperparameter("home_sigma", self.spread, "home_effect", "club")]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return PriorStructure(len(self.clubs), scale=0)
