"""The hyperparameters' posterior: its mode, and equally likely points that stand for the rest of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from soccer_ha.arrays import Floats
from soccer_ha.inference.laplace.gaussian import MAX_STEPS, Anchor, Gaussian, LatentPosterior, latent_posterior
from soccer_ha.model.design import Design
from soccer_ha.model.families.base import Pair, Parameters

Evidence = Callable[[Floats], float]

NEAR = 0.5
"""A move of the mode, in its own sds, that is not worth another round."""
MIN_CURVATURE, MAX_MOVE = 0.4, 1.5
PROFILE_OFFSETS = np.array([-5, -2.5, -1, 0, 1, 2, 3.5])
GRID = np.linspace(-7, 5, 300)
POINTS_PER_HYPERPARAMETER = 8
LARGE_SEASON = 400
"""With more latent values than this in a season, each point is dear, and the data leaves the scales little room."""


@dataclass(frozen=True)
class Start:
    """Where to begin the search for the mode, and about how wide the posterior is."""

    unconstrained: tuple[float, ...]
    sd: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Mode:
    """The likeliest hyperparameters, and the latent values' posterior there."""

    posterior: LatentPosterior
    unconstrained: Floats
    covariance: Floats
    anchor: Anchor
    gaussian: Gaussian

    @property
    def as_start(self) -> Start:
        """For a model with the same hyperparameters."""
        return Start(tuple(self.unconstrained), tuple(np.sqrt(self.covariance.diagonal())))

    @cached_property
    def predictors(self) -> Pair:
        """Each match's, at the posterior's mean."""
        home, away = self.posterior.predictors(self.gaussian.mean)
        return home, away

    @property
    def predictor_variances(self) -> Floats:
        """With the axes side and match."""
        return np.asarray(np.mean(self.anchor.offsets**2, axis=1))

    @property
    def lead_variances(self) -> Floats:
        """Of the difference between each match's two predictors."""
        return np.asarray(np.mean(np.subtract(*self.anchor.offsets) ** 2, axis=0))

    @property
    def family_parameters(self) -> Parameters:
        return self.posterior.family_parameters(self.unconstrained)

    def evidence(self, unconstrained: Floats) -> float:
        return _evidence(self.posterior, self.anchor, unconstrained)


def find_mode(design: Design, start: Start | None = None, near: float = NEAR) -> Mode:
    """Climb the evidence, moving the anchor along. Raises LinAlgError where there is no clear mode."""
    return mode_of(latent_posterior(design), start, near)


def mode_of(posterior: LatentPosterior, start: Start | None = None, near: float = NEAR) -> Mode:
    """For many sets of results on one schedule, which is then coded only once."""
    start = start or _usual_start(posterior.design)
    unconstrained, sd = np.array(start.unconstrained), np.array(start.sd)
    gaussian = posterior.settle(unconstrained, posterior.first_anchor())[1]
    for _ in range(MAX_STEPS):
        anchor = posterior.anchor_at(gaussian)
        move, covariance = _newton_step(partial(_evidence, posterior, anchor), unconstrained, sd)
        unconstrained, sd = unconstrained + move, np.sqrt(covariance.diagonal())
        anchor, gaussian = posterior.settle(unconstrained, anchor)
        if (np.abs(move) < near * sd).all():
            return Mode(posterior, unconstrained, covariance, anchor, gaussian)
    raise np.linalg.LinAlgError("The hyperparameters did not settle.")


def _usual_start(design: Design) -> Start:
    family = design.model.family
    of_terms = [own.prior.typical for term in design.model.terms for own in term.hyperparameters()]
    sd = (0.3,) * len(of_terms) + (0.05,) * len(family.parameters)
    return Start((*of_terms, *family.starting_point(design.values)), sd)


def _evidence(posterior: LatentPosterior, anchor: Anchor, unconstrained: Floats) -> float:
    return posterior.given(unconstrained, anchor).log_evidence


def _newton_step(evidence: Evidence, unconstrained: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """A move uphill, and the covariance that the curvature implies, from differences over half an sd."""
    width = np.minimum(0.5 * sd, 0.3)
    steps, here = np.diag(width), evidence(unconstrained)
    above, below = np.array([(evidence(unconstrained + step), evidence(unconstrained - step)) for step in steps]).T
    curvature = np.diag(2 * here - above - below)
    for i, j in combinations(range(len(unconstrained)), 2):
        curvature[i, j] = curvature[j, i] = above[i] + above[j] - here - evidence(unconstrained + steps[i] + steps[j])
    sizes, axes = np.linalg.eigh(curvature / np.outer(width, width))
    covariance = axes / np.maximum(np.abs(sizes), MIN_CURVATURE) @ axes.T
    move = covariance @ ((above - below) / (2 * width))
    move /= max(1, np.abs(move).max() / MAX_MOVE)
    while (np.abs(move) > width).any() and not evidence(unconstrained + move) >= here:
        move /= 2
    return move, covariance


def equally_likely_points(mode: Mode, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Points with the axes point and hyperparameter, and the log density that each was taken to have.

    The evidence is profiled along uncorrelated axes, since it is skewed where a scale may be 0. Each axis then takes
    each of its evenly spaced quantiles once, as in a Latin hypercube.
    """
    order = np.argsort(-mode.covariance.diagonal())
    axes = np.linalg.cholesky(mode.covariance[np.ix_(order, order)])[np.argsort(order)].T
    is_large = mode.posterior.layout.largest_season > LARGE_SEASON
    count = (2 if is_large else POINTS_PER_HYPERPARAMETER) * (len(axes) + 1)
    shares = (np.arange(count) + 0.5) / count
    offsets, log_density = np.empty((count, len(axes))), np.zeros(count)
    for index, (axis, ranks) in enumerate(zip(axes, _uncorrelated_ranks(count, len(axes), rng), strict=True)):
        profile = -0.5 * GRID**2 if is_large else _profile(mode, axis)
        mass = np.cumsum(np.exp(profile - profile.max()))
        offsets[:, index] = np.interp(shares[ranks], mass / mass[-1], GRID)
        log_density += np.interp(offsets[:, index], GRID, profile)
    return mode.unconstrained + offsets @ axes, log_density


def _profile(mode: Mode, axis: Floats) -> Floats:
    """On the grid. It is the slope that is interpolated, which is exact for a normal."""
    evidence = [
        mode.evidence(mode.unconstrained + offset * axis) if offset else mode.gaussian.log_evidence
        for offset in PROFILE_OFFSETS
    ]
    middles, slopes = (PROFILE_OFFSETS[1:] + PROFILE_OFFSETS[:-1]) / 2, np.diff(evidence) / np.diff(PROFILE_OFFSETS)
    slopes[0], slopes[-1] = max(slopes[0], 0.5), min(slopes[-1], -0.5)
    return np.asarray(np.cumsum(np.interp(GRID, middles, slopes)) * (GRID[1] - GRID[0]))


def _uncorrelated_ranks(count: int, axes: int, rng: np.random.Generator) -> Floats:
    scores = ndtri((np.array([rng.permutation(count) for _ in range(axes)]) + 0.5) / count)
    return np.linalg.qr(scores.T)[0].T.argsort(axis=1).argsort(axis=1)
