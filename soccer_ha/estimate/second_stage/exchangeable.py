"""The second stage for effects that are alike before the data is seen: leagues', referees', or a club's by period."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.estimate.second_stage.information import CONVERGED, MAX_STEPS, Information, Regression
from soccer_ha.estimate.second_stage.shrink import FIXED, Blocks, Prior, shrink

VAGUE = 1000
"""In units: the sd given to a contrast about which the matches say nothing."""


@dataclass(frozen=True)
class Exchangeable:
    """The prior: effects ~ normal(mean, spread), and mean ~ normal(0, mean_sd). See `effect_unit` for the units."""

    mean_sd: float
    spread: float
    """The scale of its half-normal prior or, if it is known, its value."""
    is_spread_known: bool = False


@dataclass(frozen=True, eq=False)
class Effects:
    """Posterior draws."""

    values: Floats
    """With the axes draw and effect."""
    mean: Floats
    spread: Floats
    slopes: Floats | None = None
    """Of any predictors, with the axes draw and predictor."""


def shrink_effects(
    information: Information, prior: Exchangeable, unit: float, predictors: Floats | None = None
) -> Effects:
    """Draw the effects. Along the eigenvectors of the precision their errors are independent, so each is a block.

    `predictors` has a row for each effect, whose mean they shift. Their slopes have the prior normal(0, 1 unit).
    """
    precisions, axes = np.linalg.eigh(information.precision)
    variances = 1 / (precisions.clip(0) + (VAGUE * unit) ** -2)
    of_mean = np.ones((len(axes), 1)) if predictors is None else np.column_stack([np.ones(len(axes)), predictors])
    columns = np.column_stack([axes.T @ of_mean, np.ones(len(axes))])  # the last is of a block's own effect
    blocks = Blocks((variances * (axes.T @ information.score))[:, None], variances[:, None, None], columns[:, None])

    sds, scale_of = np.zeros((2, columns.shape[1])), np.full((2, columns.shape[1]), FIXED)
    sds[0, :-1] = [prior.mean_sd] + [1] * (of_mean.shape[1] - 1)
    if prior.is_spread_known:
        sds[1, -1], half_normals = prior.spread, []
    else:
        sds[1, -1], scale_of[1, -1], half_normals = 1, 0, [prior.spread]
    shrunk = shrink(blocks, Prior(unit * sds, scale_of, np.array(half_normals)))

    shared = shrunk.shared[:, :-1]
    spread = np.full(len(shared), prior.spread) if prior.is_spread_known else shrunk.scales[:, 0]
    return Effects(shared @ of_mean.T + shrunk.whole[:, :, -1].T @ axes.T, shared[:, 0], unit * spread, shared[:, 1:])


@dataclass(frozen=True, eq=False)
class Converged:
    at_zero: Information
    """Where every effect is 0, which is what a test of no effect needs."""
    information: Information
    """At the effects' posterior mean."""
    effects: Effects


def shrink_to_convergence(
    regressions: Sequence[Regression], prior: Exchangeable, predictors: Floats | None = None
) -> Converged:
    """Linearise the likelihood at the effects' posterior mean, and shrink again, until that mean stays where it is.

    One step alone would understate a large effect. There is a regression for each league that bears on the effects.
    """
    unit = regressions[0].fitted.unit
    point, informations = np.zeros(regressions[0].effects.shape[1]), []
    for _ in range(MAX_STEPS):
        informations.append(reduce(add, (regression.information_at(point) for regression in regressions)))
        effects = shrink_effects(informations[-1], prior, unit, predictors)
        step = effects.values.mean(axis=0) - point
        if np.abs(step).max() < CONVERGED * unit:
            break
        point = point + step.clip(-unit, unit)
    return Converged(informations[0], informations[-1], effects)
