"""What a league's matches say about home effects that its fit leaves out, such as each season's or each referee's.

This is Fisher scoring for a generalised linear model. Each side's working residual is regressed on the effects, with
every team's strength in every season as a nuisance term, so that strength cannot pass for an effect.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.teams import solve_symmetric
from soccer_ha.model.terms.base import both_sides, indicators
from soccer_ha.model.terms.earlier_results import is_seeded
from soccer_ha.model.terms.strength import LinkedStrength

RIDGE = 1e-8
"""Relative to a typical match's weight. Only differences of strength are identified, and this picks one solution."""
MIN_INFORMATION = 1e-3
"""In matches' worth. With less, the effects cannot be told from the nuisance terms, and the rest is rounding."""
CONVERGED, MAX_STEPS = 0.05, 20
"""A last step of this many units leaves an error of under a hundredth of its size."""
HOME_EFFECTS = ("home_advantage", "season_home_effect")
STRENGTHS = ("attack", "defence", "rating_attack", "rating_defence", "record_slope")


@dataclass(frozen=True, eq=False)
class Information:
    """The log likelihood of effects b is `score @ b − b @ precision @ b / 2`, with nuisance terms projected out."""

    score: Floats
    precision: Floats

    def __add__(self, other: Self) -> "Information":
        """Independent matches' information adds up."""
        return Information(self.score + other.score, self.precision + other.precision)


@dataclass(frozen=True, eq=False)
class FittedMatches:
    """A fit's matches at its posterior mean, which is where the regressions start.

    An *observation* is one side of a match, with every home side before every away side. For a margin it is the match.
    """

    fit: Fit
    predictors: Floats
    """With the axes side and match."""
    nuisance: sparse.csr_array
    """The fit's own terms, but for its home effects, with a row for each observation."""
    prior_precisions: Floats
    """Of their coefficients. They are 0, but for the teams' where hosts were drawn by lot."""
    shrunken_part: Floats
    """What the coefficients that have such a prior add to each observation's predictor."""
    unit: float

    def working_residuals(self, shift: Floats) -> tuple[Floats, Floats]:
        """Each observation's working residual and weight, once `shift` is added to its predictor."""
        family, parameters, values = self.fit.family, self.fit.at_mean.parameters, self.fit.design.values
        home, away = self.predictors[:, None]
        if family.has_level:
            # The shift is of the log of the whole mean, which under a bivariate likelihood is not the predictor.
            of_home, of_away = shift.reshape(2, -1)
            means = np.ravel(family.means((home, away), parameters)) * np.exp(shift)
            variances = np.ravel(family.variances((home + of_home, away + of_away), parameters))
            residuals, weights = np.ravel(values) / means - 1, means**2 / variances
        else:
            derivatives = family.derivatives(values, (home + shift, away), parameters)
            weights = derivatives.curvature[0].ravel()
            residuals = derivatives.slope[0].ravel() / weights
        return residuals, weights / self.fit.model.dispersion

    @cached_property
    def means(self) -> Floats:
        """Each side's expected value, with the axes side and match."""
        home, away = self.predictors[:, None]
        return np.vstack(self.fit.family.means((home, away), self.fit.at_mean.parameters))

    def between_sides(self, columns: sparse.csr_array) -> sparse.csr_array:
        """Columns of home effects, with a row per match, as they act on the observations."""
        return sparse.vstack([columns / 2, -columns / 2], format="csr") if self.fit.family.has_level else columns


def fitted_matches(fit: Fit) -> FittedMatches:
    """Without any club's own home effect, which is for the second stage to find."""
    rows, at_mean = fit.design.rows, fit.at_mean
    columns = fit.design.columns(rows)
    columns.pop("club_home_effect", None)
    nuisance = {name: block for name, block in columns.items() if name not in HOME_EFFECTS}
    hosts_were_drawn = fit.model.term(LinkedStrength).hosting_sd is None
    if (seeded := is_seeded(rows)).any() and not hosts_were_drawn:
        # Free strengths would hold the luck that earned a seeding, so these matches keep the fit's shrunken ones.
        unseeded = sparse.diags_array(both_sides(1.0 - seeded))
        nuisance |= {name: unseeded @ nuisance[name] for name in STRENGTHS if name in nuisance}
    if not fit.family.has_level:
        nuisance = {name: block[: len(rows)] - block[len(rows) :] for name, block in nuisance.items()}
    together = sparse.hstack(list(nuisance.values()), format="csr")

    precisions = {name: np.zeros(block.shape[1]) for name, block in nuisance.items()}
    shrunken_part = np.zeros(together.shape[0])
    # A knock-out cannot leave strengths free, so there they are shrunk as in the fit.
    for name, block in nuisance.items():
        if hosts_were_drawn and fit.design.variables[name].per_team:
            shrunken_part += block @ at_mean.stacked(name)[0]
            precisions[name] += 1 / np.mean(fit.stacked(name) ** 2)
    predictors = np.vstack(at_mean.predictors_of(columns))
    unit = effect_unit(rows, fit.family)
    return FittedMatches(fit, predictors, together, np.concatenate(list(precisions.values())), shrunken_part, unit)


@dataclass(frozen=True, eq=False)
class Regression:
    """Some home effects to add to a fit. Columns have a row for each match."""

    fitted: FittedMatches
    effects: sparse.csr_array
    also_free: Sequence[sparse.csr_array] = ()
    """Further home effects that they must not be confused with."""
    counted: pd.Series | None = None
    """The matches to use, if not all."""

    def information_at(self, point: Floats) -> Information:
        """From the likelihood's quadratic approximation around this value of the effects."""
        fitted, effects = self.fitted, self.fitted.between_sides(self.effects)
        offset = self._less_what_the_fit_took(effects @ point)
        residuals, weights = self._weighted_residuals(offset + self._added_shift(offset))
        response = residuals + offset + fitted.shrunken_part

        nuisance = sparse.hstack([fitted.nuisance, self._added_nuisance], format="csr")
        ridge = np.full(nuisance.shape[1], RIDGE * weights.mean())
        ridge[: len(fitted.prior_precisions)] += fitted.prior_precisions
        both = sparse.hstack([effects, sparse.csr_array(response[:, None])], format="csr")
        weighted = sparse.diags_array(weights)
        with_nuisance = (nuisance.T @ weighted @ both).toarray()
        of_nuisance = nuisance.T @ weighted @ nuisance + sparse.diags_array(ridge)
        left = (both.T @ weighted @ both).toarray() - with_nuisance.T @ solve_symmetric(of_nuisance, with_nuisance)
        if left[:-1, :-1].trace() < MIN_INFORMATION * weights.mean():
            left = np.zeros_like(left)
        return Information(left[:-1, -1], left[:-1, :-1])

    def _less_what_the_fit_took(self, offset: Floats) -> Floats:
        """The fit lacked the effects, so its own terms took up what they could of them, and must now give that back."""
        if not offset.any():
            return offset
        columns, weights = self.fitted.nuisance, self._weighted_residuals(np.zeros(len(offset)))[1]
        ridge = sparse.diags_array(self.fitted.prior_precisions + RIDGE * weights.mean())
        precision = columns.T @ sparse.diags_array(weights) @ columns + ridge
        return np.asarray(offset - columns @ solve_symmetric(precision, columns.T @ (weights * offset)))

    @cached_property
    def _added_nuisance(self) -> sparse.csr_array:
        """Every column's matches get a scoring level too, so that a change in both sides' counts is no home effect."""
        blocks = [
            sparse.csr_array((len(self.fitted.shrunken_part), 0)),
            *map(self.fitted.between_sides, self.also_free),
        ]
        if self.fitted.fit.family.has_level:
            blocks += [sparse.vstack([columns, columns]) for columns in (self.effects, *self.also_free)]
        return sparse.hstack(blocks, format="csr")

    def _added_shift(self, offset: Floats) -> Floats:
        """What the added nuisance terms contribute at their mode. A weak prior keeps it finite where counts are 0."""
        columns, unit = self._added_nuisance, self.fitted.unit
        coefficients = np.zeros(columns.shape[1])
        if not coefficients.size:
            return np.zeros(len(offset))
        prior = sparse.eye_array(len(coefficients)) / unit**2
        for _ in range(MAX_STEPS):
            residuals, weights = self._weighted_residuals(offset + columns @ coefficients)
            precision = columns.T @ sparse.diags_array(weights) @ columns + prior
            step = solve_symmetric(precision, columns.T @ (weights * residuals) - prior @ coefficients)
            coefficients += step.clip(-unit, unit)
            if np.abs(step).max() < CONVERGED * unit:
                break
        return np.asarray(columns @ coefficients)

    def _weighted_residuals(self, shift: Floats) -> tuple[Floats, Floats]:
        residuals, weights = self.fitted.working_residuals(shift)
        if self.counted is not None:
            weights = weights * np.resize(self.counted.to_numpy(bool), len(weights))
        return residuals, weights


def home_effects_of(rows: pd.DataFrame, *keys: pd.Series) -> sparse.csr_array:
    """A column for the home effect of each combination of the keys, in their sorted order."""
    group = rows.groupby(list(keys)).ngroup().to_numpy()
    return indicators(group, group.max() + 1, ~rows["neutral"].to_numpy(bool))
