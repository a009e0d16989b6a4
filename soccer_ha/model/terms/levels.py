"""Terms that move both sides alike. Without them, a change in both sides' counts would read as home advantage."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Normal
from soccer_ha.model.terms.base import (
    NONE,
    Columns,
    PriorStructure,
    Term,
    Variable,
    both_sides,
    independent,
    indicators,
    learned,
    positions,
    seasons_in_order,
)


@dataclass(frozen=True)
class SeasonLevel(Term):
    """μ, one for each season. A season that was not seen has the last one's."""

    symbol = "μ"

    prior: Normal
    seasons: tuple[str, ...] = learned(())

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, seasons=seasons_in_order(rows))

    def description(self) -> str:
        return f"μ is the season's scoring level, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("intercept", "season", self.seasons)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        season = positions(self.seasons, rows["season"], unseen=len(self.seasons) - 1)
        return {"intercept": indicators(both_sides(season), len(self.seasons))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, len(self.seasons))

    def normal_priors(self) -> dict[str, str]:
        return {"intercept": "prior"}


@dataclass(frozen=True)
class PeriodLevel(Term):
    """L, for each later period whose level the seasons' own do not already absorb."""

    symbol = "L"

    periods: tuple[str, ...]
    prior: Normal
    free_periods: tuple[str, ...] = learned(())

    def learn(self, rows: pd.DataFrame) -> Self:
        met = np.zeros((rows["season"].nunique(), len(self.periods)), bool)
        met[pd.factorize(rows["season"])[0], positions(self.periods, rows["period"])] = True
        season, period = np.nonzero(met)
        columns, free = np.eye(len(met))[season], []
        for index, name in enumerate(self.periods[1:], start=1):
            widened = np.column_stack([columns, period == index])
            if np.linalg.matrix_rank(widened) == widened.shape[1]:
                free.append(name)
                columns = widened
        return replace(self, free_periods=tuple(free))

    def description(self) -> str:
        return f"L is a later period's change in both sides' level, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("period_level", "level_period", self.free_periods)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        period = positions(self.free_periods, rows["period"])
        return {"period_level": indicators(both_sides(period), len(self.free_periods))}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, len(self.free_periods))

    def normal_priors(self) -> dict[str, str]:
        return {"period_level": "prior"}


@dataclass(frozen=True)
class NeutralLevel(Term):
    """ν: how far sides on neutral ground are from halfway between home and away."""

    symbol = "ν"

    prior: Normal

    def learn(self, rows: pd.DataFrame) -> Self:
        return self

    def description(self) -> str:
        return f"ν is the level of both sides on neutral ground, with the prior {self.prior}."

    def variables(self) -> list[Variable]:
        return [Variable("neutral_level", "ground", ("neutral",))]

    def columns(self, rows: pd.DataFrame) -> Columns:
        return {"neutral_level": indicators(both_sides(np.where(rows["neutral"], 0, NONE)), 1)}

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return independent(self.prior, 1)

    def normal_priors(self) -> dict[str, str]:
        return {"neutral_level": "prior"}
