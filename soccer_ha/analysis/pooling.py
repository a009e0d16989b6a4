"""Pool one quantity over leagues: estimate ~ normal(league's value, its sd), and values ~ normal(mean, spread)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.summaries import Summary

MEAN_PRIOR_SD, SPREAD_PRIOR_SCALE = 1.0, 0.2
GRID_POINTS, DRAWS = 2000, 100_000


@dataclass(frozen=True, eq=False)
class Pooled:
    """Draws."""

    mean: Floats
    spread: Floats
    leagues: Floats
    """Shrunken towards the mean, with the axes draw and league."""
    new_league: Floats


def pool(estimates: Sequence[Summary], unit: float = 1.0, draws: int = DRAWS) -> Pooled:
    """Given the spread, all is normal. So the spread is drawn from a fine grid, and the rest exactly."""
    value, variance = np.array([(estimate.mean, estimate.sd**2) for estimate in estimates]).T
    reach = max(5 * SPREAD_PRIOR_SCALE * unit, 2 * value.std())
    grid = (np.arange(GRID_POINTS) + 0.5) / GRID_POINTS * reach
    weight = 1 / (variance + grid[:, None] ** 2)
    precision = weight.sum(axis=1) + (MEAN_PRIOR_SD * unit) ** -2
    centre = weight @ value / precision
    log_mass = 0.5 * (np.log(weight).sum(axis=1) - np.log(precision) - weight @ value**2 + precision * centre**2)
    log_mass -= 0.5 * (grid / (SPREAD_PRIOR_SCALE * unit)) ** 2
    mass = np.cumsum(np.exp(log_mass - log_mass.max()))
    point = np.searchsorted(mass, (np.arange(draws) + 0.5) / draws * mass[-1])

    rng = np.random.default_rng(0)
    spread = grid[point]
    mean = rng.normal(centre[point], precision[point] ** -0.5)
    trust = spread[:, None] ** 2 * weight[point]
    leagues = rng.normal(trust * value + (1 - trust) * mean[:, None], np.sqrt(trust * variance))
    return Pooled(mean, spread, leagues, rng.normal(mean, spread))
