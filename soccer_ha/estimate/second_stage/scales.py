"""The posterior of a few scales with half-normal priors, by importance sampling."""

from collections.abc import Callable

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.summaries import evenly_drawn

NODES = np.array([0, 0.2, 0.5, 0.9, 1.5, 2.5, 4, 7])
"""Where the evidence is profiled, in multiples of a prior's own scale."""
GRID = (np.arange(700) + 0.5) / 100
SWEEPS, PROPOSALS = 2, 150
FLATTENING = 0.7
"""Proposals are a little more spread out than the profiles, each of which holds the other scales fixed."""


def equally_likely_scales(
    log_evidence: Callable[[Floats], float], priors: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """With the axes point and scale. `priors` are the half-normals' own scales."""
    profiles = _profiles(log_evidence, priors)
    proposals, log_weights = np.empty((PROPOSALS, len(priors))), np.zeros(PROPOSALS)
    for index, profile in enumerate(profiles):
        density = FLATTENING * profile - 0.5 * GRID**2
        chosen = rng.permutation(evenly_drawn(density, PROPOSALS))
        proposals[:, index] = GRID[chosen] * priors[index]
        log_weights -= FLATTENING * profile[chosen]
    log_weights += [log_evidence(scales) for scales in proposals]
    return proposals[evenly_drawn(log_weights, count)]


def _profiles(log_evidence: Callable[[Floats], float], priors: Floats) -> Floats:
    """The evidence along each scale in turn, on the grid, with the others at their latest medians."""
    scales, profiles = 0.7 * priors, np.empty((len(priors), len(GRID)))
    for _ in range(SWEEPS):
        for index, prior in enumerate(priors):
            is_varied = np.arange(len(priors)) == index
            heights = [log_evidence(np.where(is_varied, node * prior, scales)) for node in NODES]
            profiles[index] = np.interp(GRID, NODES, heights)
            scales[index] = prior * GRID[evenly_drawn(profiles[index] - 0.5 * GRID**2, 1)[0]]
    return profiles
