"""A level for each referee, venue or other group of matches, so that a strict referee is not read as a biased one."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import HalfNormal, Hyperparameter
from soccer_ha.model.terms.base import (
    Columns,
    PriorStructure,
    Term,
    Variable,
    both_sides,
    indicators,
    learned,
    positions,
)


def group_column(index: int) -> str:
    """Its column in the rows. A user's own name for it might clash with another column, or not suit a file."""
    return f"group_{index + 1}"


@dataclass(frozen=True)
class GroupLevel(Term):
    """How both sides move with each value of a column, partially pooled. A value that is missing or new has 0."""

    symbol = "g"

    column: str
    spread: HalfNormal
    labels: tuple[str, ...] = learned(())

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, labels=tuple(sorted(rows[self.column].dropna().unique())))

    def description(self) -> str:
        return f"g is the level of the match's group, which is normal with an sd that had the prior {self.spread}."

    def variables(self) -> list[Variable]:
        return [Variable(f"{self.column}_level", self.column, self.labels)]

    def columns(self, rows: pd.DataFrame) -> Columns:
        group = positions(self.labels, rows.reindex(columns=[self.column])[self.column])
        return {f"{self.column}_level": indicators(both_sides(group), len(self.labels))}

    def hyperparameters(self) -> list[Hyperparameter]:
        return [Hyperparameter("level_sigma", self.spread, "group", self.column)]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        return PriorStructure(len(self.labels), scale=0)
