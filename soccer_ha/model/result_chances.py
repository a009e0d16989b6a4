"""The chances that the home side has more, the same and fewer, stacked on a new first axis."""

from typing import Any

import numpy as np
from scipy.special import chndtr, i0e, ndtr

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError

MAX_COUNT, MIN_MASS = 5000, 0.99


def of_poisson_counts(first: Floats, second: Floats, _: Any = None) -> Floats:
    """From log rates. The difference has Skellam's distribution, whose tail is a noncentral chi-squared's."""
    home, away = np.exp(first), np.exp(second)
    more = chndtr(2 * home, 2, 2 * away)
    level = i0e(2 * np.sqrt(home * away)) * np.exp(-((np.sqrt(home) - np.sqrt(away)) ** 2))
    return np.array([more, level, np.maximum(1 - more - level, 0)])


def of_negative_binomial_counts(first: Floats, second: Floats, noise: Any) -> Floats:
    """Sums over the lower count, until both counts are almost surely below it."""
    size = np.maximum(noise, 1e-4) ** -2.0
    odds = np.exp([first, second]) / size
    log_mass, log_share = -size * np.log1p(odds), np.log(odds / (1 + odds))
    above, results = np.ones_like(odds), np.zeros((3, *odds.shape[1:]))
    for count in range(MAX_COUNT):
        mass = np.exp(log_mass)
        above -= mass
        results += [above[0] * mass[1], mass[0] * mass[1], mass[0] * above[1]]
        if np.mean(above[0] * above[1]) < 1e-7:
            break
        log_mass += log_share + np.log((count + size) / (count + 1))
    if results.sum(axis=0).mean() < MIN_MASS:
        raise SoccerhaError(f"Counts near {MAX_COUNT:,} or above are too high to compare. Use --likelihood normal.")
    return results


def of_a_normal_margin(first: Floats, second: Floats, noise: Any) -> Floats:
    more = ndtr((first - second) / noise)
    return np.array([more, np.zeros_like(more), 1 - more])
