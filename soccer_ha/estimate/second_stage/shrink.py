"""The second stage: a normal hierarchical model of noisy estimates. docs/methods.md gives the equations.

    estimates of a block = columns × (shared coefficients + the block's own) + error

Every coefficient has a normal prior around 0, whose sd is either fixed or an unknown *scale*. Given the scales, the
posterior is normal and exact. Pooling, groups, clubs and the trend differ only in their blocks and priors.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.estimate.second_stage.scales import equally_likely_scales
from soccer_ha.inference.laplace.draws import DRAWS

FIXED = -1
MAX_NUMBERS_AT_ONCE = 500_000
"""Values of the scales are worked through in batches, whose largest array is about this size."""


@dataclass(frozen=True, eq=False)
class Blocks:
    """Sets of estimates whose errors are independent of each other, such as each league's. The first axis is theirs."""

    estimates: Floats
    covariance: Floats
    """Of each block's errors."""
    columns: Floats
    """With the axes block, estimate and coefficient."""


@dataclass(frozen=True, eq=False)
class Prior:
    """The arrays of sds have a row for the shared coefficients, and a row for a block's own."""

    sds: Floats
    scale_of: Ints
    """The position of the scale that multiplies each sd, or FIXED."""
    half_normals: Floats
    """Each scale has a half-normal prior, which has this as its own scale."""

    def sds_given(self, scales: Floats) -> tuple[Floats, Floats]:
        """The shared and the own sds at each of some points, with the axes point and coefficient."""
        factors = np.column_stack([scales, np.ones(len(scales))])  # so that FIXED, the last position, is 1
        sds = self.sds * factors[:, self.scale_of]
        return sds[:, 0], sds[:, 1]


@dataclass(frozen=True, eq=False)
class Shrunk:
    """Draws from the posterior. They are always the same for the same estimates, whatever the user's seed."""

    scales: Floats
    """With the axes draw and scale."""
    shared: Floats
    """With the axes draw and coefficient."""
    whole: Floats
    """Shared plus own, with the axes block, draw and coefficient."""


def shrink(blocks: Blocks, prior: Prior) -> Shrunk:
    """Draw the scales from their marginal posterior, and then the coefficients given each value of them."""
    rng = np.random.default_rng(0)
    points = equally_likely_scales(partial(_log_evidence, blocks, prior), prior.half_normals, rng)
    n_blocks, n_estimates, n_coefficients = blocks.columns.shape
    n_normals = n_coefficients + n_blocks * (n_coefficients + n_estimates)
    normals = _standard_normals(DRAWS // 2, n_normals, rng).reshape(len(points), -1, n_normals)
    shared, whole = [], []
    for batch in _batches(blocks, len(points)):
        mirrored = np.concatenate([normals[batch], -normals[batch]], axis=1)
        draws = _draw_coefficients(blocks, _condition(blocks, prior, points[batch]), mirrored)
        shared += list(draws[0])
        whole += list(draws[1])
    return Shrunk(
        np.repeat(points, DRAWS // len(points), axis=0), np.concatenate(shared), np.concatenate(whole, axis=1)
    )


@dataclass(frozen=True, eq=False)
class _Conditional:
    """The posterior given the scales. The first axis is for values of the scales."""

    shared_sd: Floats
    own_sd: Floats
    weighted_columns: Floats
    """Each block's columns, times the inverse covariance of its estimates given the shared coefficients."""
    root: Floats
    """The Cholesky factor of the precision of the shared coefficients, each divided by its prior sd."""
    whitened_score: Floats
    log_evidence: Floats


def _condition(blocks: Blocks, prior: Prior, scales: Floats) -> _Conditional:
    """Integrate out each block's own coefficients, which leaves generalised least squares for the shared ones."""
    shared_sd, own_sd = prior.sds_given(scales)
    columns, estimates = blocks.columns, blocks.estimates
    n_points, n_coefficients = shared_sd.shape
    covariance = blocks.covariance + (columns * own_sd[:, None, None] ** 2) @ columns.mT
    inverse = np.linalg.inv(covariance)
    weighted = inverse @ columns

    stacked = weighted.reshape(n_points, -1, n_coefficients)
    precision = columns.reshape(-1, n_coefficients).T @ stacked
    root = np.linalg.cholesky(np.eye(n_coefficients) + precision * shared_sd[:, :, None] * shared_sd[:, None])
    score = shared_sd * (estimates.ravel() @ stacked)
    whitened = np.linalg.solve(root, score[:, :, None])[:, :, 0]

    sum_of_squares = np.sum(estimates[:, None] @ inverse @ estimates[:, :, None], axis=(1, 2, 3)) - np.sum(
        whitened**2, axis=1
    )
    log_determinant = np.linalg.slogdet(covariance)[1].sum(axis=1) + 2 * np.log(root.diagonal(0, 1, 2)).sum(axis=1)
    return _Conditional(shared_sd, own_sd, weighted, root, whitened, -0.5 * (sum_of_squares + log_determinant))


def _log_evidence(blocks: Blocks, prior: Prior, points: Floats) -> Floats:
    """The log marginal likelihood at each value of the scales, up to a constant."""
    batches = _batches(blocks, len(points))
    return np.concatenate([_condition(blocks, prior, points[batch]).log_evidence for batch in batches])


def _draw_coefficients(blocks: Blocks, given: _Conditional, normals: Floats) -> tuple[Floats, Floats]:
    """The shared coefficients and each block's whole ones, from standard normals with the axes point, draw and any."""
    n_blocks, _, n_coefficients = blocks.columns.shape
    for_shared, rest = np.split(normals, [n_coefficients], axis=2)
    by_block = rest.reshape(*rest.shape[:2], n_blocks, -1).swapaxes(1, 2)
    for_own, for_errors = np.split(by_block, [n_coefficients], axis=3)

    standardised = np.linalg.solve(given.root.mT, (given.whitened_score[:, None] + for_shared).mT).mT
    shared = given.shared_sd[:, None] * standardised
    # Matheron's rule: draw a block from its prior, and move it by how far its simulated estimates miss the real ones.
    own_sd = given.own_sd[:, None, None]
    from_prior = shared[:, None] + own_sd * for_own
    simulated = from_prior @ blocks.columns.mT + for_errors @ np.linalg.cholesky(blocks.covariance).mT
    return shared, from_prior + own_sd**2 * ((blocks.estimates[:, None] - simulated) @ given.weighted_columns)


def _standard_normals(count: int, size: int, rng: np.random.Generator) -> Floats:
    """Where it costs little, runs of them get exactly unit covariance, which removes most Monte Carlo error."""
    normals = rng.standard_normal((count, size), np.float32)
    for n_runs in (16, 8, 4, 2, 1):
        if 4 * size <= count // n_runs:
            orthonormal = np.linalg.qr(normals.reshape(n_runs, -1, size))[0]
            return np.asarray(np.sqrt(count // n_runs) * orthonormal.reshape(count, size))
    return normals


def _batches(blocks: Blocks, n_points: int) -> Iterator[slice]:
    n_blocks, n_estimates, n_coefficients = blocks.columns.shape
    numbers_a_point = n_blocks * max(n_estimates, DRAWS // n_points) * n_coefficients
    size = max(1, MAX_NUMBERS_AT_ONCE // numbers_a_point)
    return (slice(first, first + size) for first in range(0, n_points, size))
