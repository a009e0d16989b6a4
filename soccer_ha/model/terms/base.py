"""What every term provides. Both engines, predictions and stored files derive from this alone.

Terms read *rows*: a table with `season, date, home, away, neutral, period`, and any columns that they name. A term's
columns have a row for every home side, and then one for every away side.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.priors import Hyperparameter, Normal

NONE = -1
Columns = dict[str, sparse.csr_array]
"""By variable."""


@dataclass(frozen=True)
class Variable:
    """A vector of coefficients, as it is named and labelled in a stored fit."""

    name: str
    dimension: str
    labels: tuple[str, ...]
    per_team: bool = False
    """There are thousands of these, so they are stored in single precision and are not gated."""


@dataclass(frozen=True, eq=False)
class PriorStructure:
    """A term's prior, as a normal for each of its latent values in turn. A single number stands for all of them.

        value[j] ~ normal(mean[j] + ρ × value[previous[j]], sd[j] × σ × √(1 − ρ²))

    σ and ρ are the hyperparameters at the positions `scale[j]` and `persistence[j]`. Without a scale, σ is 1. Without a
    persistence the previous value carries over whole and the root is left out, as in a random walk.
    """

    size: int
    mean: Floats | float = 0.0
    sd: Floats | float = 1.0
    scale: Ints | int = NONE
    previous: Ints | int = NONE
    """An earlier position."""
    persistence: Ints | int = NONE
    season: Ints | int = NONE
    """For values tied only to their own season and the next, which lets the approximation go season by season."""
    basis: sparse.csr_array | None = None
    """The term's variables, end to end, are this times the latent values. None if they are the same."""


def learned(default: Any) -> Any:
    """A field that `learn` fills in from the data. It is no part of a model's identity or record."""
    return field(default=default, compare=False, repr=False)


@dataclass(frozen=True)
class Term(ABC):
    """One part of the linear predictors. A new field needs a default that keeps the term's meaning; see record.py."""

    measures_home: ClassVar[bool] = False
    """Whether it is an unpooled part of the home effect, into which team strength must not leak."""
    symbol: ClassVar[str] = "x"
    """How it is written in the equation of a methods section."""

    @abstractmethod
    def learn(self, rows: pd.DataFrame) -> Self:
        """A copy that knows its labels, and whatever else it needs to code any other rows in the same way."""

    @abstractmethod
    def variables(self) -> list[Variable]: ...

    @abstractmethod
    def columns(self, rows: pd.DataFrame) -> Columns:
        """For those of its variables that enter the predictors."""

    @abstractmethod
    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        """`rows` are the fitted ones. `home_columns` has, per match, every column that measures the home effect."""

    def exogenous_part(self, rows: pd.DataFrame, home_columns: Floats) -> Floats:
        """The `home_columns` that other terms' priors may depend on: less any part that it knows to follow results."""
        return home_columns

    def description(self) -> str:
        """A sentence for a methods section, with its priors."""
        priors = "".join(f"; {own.variable} had the prior {own.prior}" for own in self.hyperparameters())
        return f"{self.symbol} stands for {' and '.join(variable.name for variable in self.variables())}{priors}."

    def hyperparameters(self) -> list[Hyperparameter]:
        return []

    def normal_priors(self) -> dict[str, str]:
        """The priors that a user may replace: each variable's name, and the field that holds its prior."""
        return {}


def independent(prior: Normal, size: int) -> PriorStructure:
    return PriorStructure(size, prior.mean, prior.sd)


def positions(labels: Sequence[object], values: pd.Series, unseen: int = NONE) -> Ints:
    """Where each value stands among the labels."""
    codes, distinct = pd.factorize(values)
    place = {label: index for index, label in enumerate(labels)}
    return np.take([*(place.get(value, unseen) for value in distinct.tolist()), unseen], np.asarray(codes))


def indicators(index: Ints, size: int, weight: Floats | float = 1.0) -> sparse.csr_array:
    """A row per element, with `weight` in the column `index`; or empty, where that is NONE."""
    weights = np.broadcast_to(np.asarray(weight, float), index.shape)
    kept = (index != NONE) & (weights != 0)
    return sparse.csr_array((weights[kept], index[kept], np.append(0, np.cumsum(kept))), shape=(len(index), size))


def both_sides(values: Floats) -> Floats:
    return np.concatenate([values, values])


def home_weights(rows: pd.DataFrame, neutral_share: float) -> Floats:
    """How much of a home effect each side gets: all at home, none away, and `neutral_share` on neutral ground."""
    neutral = rows["neutral"].to_numpy(bool)
    return np.concatenate([np.where(neutral, neutral_share, 1.0), np.where(neutral, neutral_share, 0.0)])


def seasons_in_order(rows: pd.DataFrame) -> tuple[str, ...]:
    """By their median date, which a mistyped one does not move; or else by name."""
    return tuple(rows["date"].groupby(rows["season"]).median().sort_values(kind="stable").index)
