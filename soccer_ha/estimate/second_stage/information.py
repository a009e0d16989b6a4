"""What a league's matches say about home effects that its fit leaves out, such as each season's or each referee's.

Each side of each match gives one number: how far it was above what the fit expects. These are regressed on the effects,
with every team's strength in every season left free, so that strength cannot pass for an effect.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.model.teams import solve_symmetric
from soccer_ha.model.terms.base import indicators
from soccer_ha.model.terms.strength import LinkedStrength

RIDGE = 1e-8
"""Relative to a typical match's weight. Only differences of strength are identified, and this picks one solution."""
HOME_EFFECTS = ("home_advantage", "season_home_effect")


@dataclass(frozen=True, eq=False)
class Information:
    """The log likelihood of effects b is `score @ b − b @ precision @ b / 2`. Leagues' information adds up."""

    score: Floats
    precision: Floats

    def __add__(self, other: Self) -> "Information":
        return Information(self.score + other.score, self.precision + other.precision)


@dataclass(frozen=True, eq=False)
class Surprises:
    """On the scale of the home effect: one for every home side and then every away side, or one for each margin."""

    value: Floats
    weight: Floats
    """The inverse of its variance."""
    free: sparse.csr_array
    """The columns that effects must not be confused with."""
    precisions: Floats
    """Of their coefficients' priors. They are 0, but for teams' where hosts were drawn by lot."""
    has_sides: bool

    def only(self, matches: pd.Series) -> Self:
        return replace(self, weight=self.weight * np.resize(matches.to_numpy(bool), len(self.weight)))

    def about(self, effects: sparse.csr_array, *also_free: sparse.csr_array) -> Information:
        """Weighted least squares, with the free coefficients integrated out. The arguments have a row per match.

        Each column's matches have a free level too, so that a change in both sides' counts is no home effect.
        """
        levels = [sparse.vstack([columns, columns]) for columns in (effects, *also_free) if self.has_sides]
        free = sparse.hstack([self.free, *map(self._between_sides, also_free), *levels], format="csr")
        both = sparse.hstack([self._between_sides(effects), sparse.csr_array(self.value[:, None])], format="csr")
        ridge = np.full(free.shape[1], RIDGE * self.weight.mean())
        ridge[: len(self.precisions)] += self.precisions
        weights = sparse.diags_array(self.weight)
        with_free = (free.T @ weights @ both).toarray()
        explained = with_free.T @ solve_symmetric(free.T @ weights @ free + sparse.diags_array(ridge), with_free)
        left = (both.T @ weights @ both).toarray() - explained
        return Information(left[:-1, -1], left[:-1, :-1])

    def _between_sides(self, columns: sparse.csr_array) -> sparse.csr_array:
        return sparse.vstack([columns / 2, -columns / 2], format="csr") if self.has_sides else columns


def surprises(fit: Fit) -> Surprises:
    """Against the fit's means, without any club's own home effect."""
    rows, family, centre = fit.design.rows, fit.family, fit.at_mean
    columns = fit.design.columns(rows)
    columns.pop("club_home_effect", None)
    at = centre.predictors_of(columns), centre.parameters
    means, variances = np.vstack(family.means(*at)), np.vstack(family.variances(*at))
    errors = np.array(fit.design.values) - means
    free = {name: block for name, block in columns.items() if name not in HOME_EFFECTS}
    if family.has_level:
        value, variance = (errors / means).ravel(), (variances / means**2).ravel()
    else:
        value, variance = errors[0] - errors[1], variances.sum(axis=0)
        free = {name: block[: len(rows)] - block[len(rows) :] for name, block in free.items()}

    precisions = {name: np.zeros(block.shape[1]) for name, block in free.items()}
    if fit.model.term(LinkedStrength).hosting_sd is None:
        # A knock-out cannot leave strengths free. Their fitted part is put back, and they are shrunk as in the fit.
        for name in (name for name in free if fit.design.variables[name].per_team):
            value = value + free[name] @ centre.pooled(name)[0]
            precisions[name] += 1 / np.mean(fit.pooled(name) ** 2)
    return Surprises(
        value,
        1 / (variance * fit.model.dispersion),
        sparse.hstack(list(free.values()), format="csr"),
        np.concatenate(list(precisions.values())),
        family.has_level,
    )


def home_effects_of(rows: pd.DataFrame, *keys: pd.Series) -> sparse.csr_array:
    """A column for the home effect of each combination of the keys, in their sorted order."""
    group = rows.groupby(list(keys)).ngroup().to_numpy()
    return indicators(group, group.max() + 1, ~rows["neutral"].to_numpy(bool))
