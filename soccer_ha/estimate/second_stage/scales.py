"""Equally likely values from the posterior of a few scales that have half-normal priors."""

from collections.abc import Callable

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.summaries import systematic_sample

LogEvidence = Callable[[Floats], Floats]
"""The log marginal likelihood at some values of the scales, which have the axes point and scale."""

POINTS_FOR_ONE, POINTS_FOR_SEVERAL = 200, 50
# The grids are in multiples of a prior's own scale.
ONE_SCALE_NODES = 20 * np.linspace(0, 1, 150) ** 2
ONE_SCALE_GRID = (np.arange(20_000) + 0.5) / 1000
PROFILE_NODES = np.array([0, 0.2, 0.5, 0.9, 1.5, 2.5, 4, 7])
PROFILE_GRID = (np.arange(700) + 0.5) / 100
SWEEPS, PROPOSALS = 2, 150
FLATTENING = 0.7
"""Proposals are a little more spread out than the profiles, each of which holds the other scales fixed."""


def equally_likely_scales(log_evidence: LogEvidence, half_normals: Floats, rng: np.random.Generator) -> Floats:
    """With the axes point and scale. One scale is integrated on a grid, and several by importance sampling."""
    if len(half_normals) == 0:
        return np.empty((1, 0))
    if len(half_normals) == 1:
        heights = log_evidence(ONE_SCALE_NODES[:, None] * half_normals)
        log_density = np.interp(ONE_SCALE_GRID, ONE_SCALE_NODES, heights) - 0.5 * ONE_SCALE_GRID**2
        return np.asarray(ONE_SCALE_GRID[systematic_sample(log_density, POINTS_FOR_ONE), None] * half_normals)

    proposals, log_weights = np.empty((PROPOSALS, len(half_normals))), np.zeros(PROPOSALS)
    for index, profile in enumerate(_profiles(log_evidence, half_normals)):
        chosen = rng.permutation(systematic_sample(FLATTENING * profile - 0.5 * PROFILE_GRID**2, PROPOSALS))
        proposals[:, index] = PROFILE_GRID[chosen] * half_normals[index]
        log_weights -= FLATTENING * profile[chosen]
    return proposals[systematic_sample(log_weights + log_evidence(proposals), POINTS_FOR_SEVERAL)]


def _profiles(log_evidence: LogEvidence, half_normals: Floats) -> Floats:
    """The log evidence along each scale in turn, with the others held at their latest medians."""
    medians, profiles = 0.7 * half_normals, np.empty((len(half_normals), len(PROFILE_GRID)))
    for _ in range(SWEEPS):
        for index, half_normal in enumerate(half_normals):
            points = np.tile(medians, (len(PROFILE_NODES), 1))
            points[:, index] = PROFILE_NODES * half_normal
            profiles[index] = np.interp(PROFILE_GRID, PROFILE_NODES, log_evidence(points))
            (middle,) = systematic_sample(profiles[index] - 0.5 * PROFILE_GRID**2, 1)
            medians[index] = half_normal * PROFILE_GRID[middle]
    return profiles
