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


def shrink_effects(information: Information, prior: Exchangeable, unit: float) -> Effects:
    """Draw the effects. Along the eigenvectors of the precision their errors are independent, so each is a block."""
    precisions, axes = np.linalg.eigh(information.precision)
    variances = 1 / (precisions.clip(0) + (VAGUE * unit) ** -2)
    columns = np.column_stack([axes.sum(axis=0), np.ones(len(axes))])  # of the mean, and of a block's own effect
    blocks = Blocks((variances * (axes.T @ information.score))[:, None], variances[:, None, None], columns[:, None])
    if prior.is_spread_known:
        sds, scale_of, half_normals = [[prior.mean_sd, 0], [0, prior.spread]], FIXED, []
    else:
        sds, scale_of, half_normals = [[prior.mean_sd, 0], [0, 1]], 0, [prior.spread]
    shrunk = shrink(
        blocks, Prior(unit * np.array(sds), np.array([[FIXED] * 2, [scale_of] * 2]), np.array(half_normals))
    )
    mean = shrunk.shared[:, 0]
    spread = np.full(len(mean), prior.spread) if prior.is_spread_known else shrunk.scales[:, 0]
    return Effects(mean[:, None] + shrunk.whole[:, :, 1].T @ axes.T, mean, unit * spread)


@dataclass(frozen=True, eq=False)
class Converged:
    at_zero: Information
    """Where every effect is 0, which is what a test of no effect needs."""
    information: Information
    """At the effects' posterior mean."""
    effects: Effects


def shrink_to_convergence(regressions: Sequence[Regression], prior: Exchangeable) -> Converged:
    """Linearise the likelihood at the effects' posterior mean, and shrink again, until that mean stays where it is.

    One step alone would understate a large effect. There is a regression for each league that bears on the effects.
    """
    unit = regressions[0].fitted.unit
    point, informations = np.zeros(regressions[0].effects.shape[1]), []
    for _ in range(MAX_STEPS):
        informations.append(reduce(add, (regression.information_at(point) for regression in regressions)))
        effects = shrink_effects(informations[-1], prior, unit)
        step = effects.values.mean(axis=0) - point
        if np.abs(step).max() < CONVERGED * unit:
            break
        point = point + step.clip(-unit, unit)
    return Converged(informations[0], informations[-1], effects)
