"""A model and the matches that it is fitted to. The coding is learned once, and then applies to any rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.model.families.base import Pair
from soccer_ha.model.model import Model
from soccer_ha.model.priors import Hyperparameter
from soccer_ha.model.teams import Teams
from soccer_ha.model.terms.base import Columns, Variable
from soccer_ha.model.terms.strength import TeamEffects


@dataclass(frozen=True, eq=False)
class Design:
    model: Model
    """With terms that have learned their labels."""
    rows: pd.DataFrame
    values: Pair

    def columns(self, rows: pd.DataFrame) -> Columns:
        return {name: columns for term in self.model.terms for name, columns in term.columns(rows).items()}

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {variable.name: variable for term in self.model.terms for variable in term.variables()}

    @cached_property
    def hyperparameters(self) -> list[Hyperparameter]:
        """The terms' in order, and then the family's."""
        return [*(own for term in self.model.terms for own in term.hyperparameters()), *self.model.family.parameters]

    @property
    def teams(self) -> Teams:
        return self.model.term(TeamEffects).teams

    def with_values(self, values: Pair) -> Self:
        """The same schedule with other results."""
        return replace(self, values=values)


def used_rows(matches: pd.DataFrame) -> pd.DataFrame:
    """All of them, unless a column `used` says otherwise."""
    return matches[matches["used"].astype(bool)] if "used" in matches else matches


def build_design(matches: pd.DataFrame, model: Model) -> Design:
    """`matches` has the columns that terms read, and `home_value` and `away_value`."""
    rows = used_rows(matches)
    learned = replace(model, terms=tuple(term.learn(rows) for term in model.terms))
    return Design(learned, rows, (np.asarray(rows["home_value"], float), np.asarray(rows["away_value"], float)))
