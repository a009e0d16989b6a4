"""Draws from the approximation, and its check of its own accuracy."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.inference.laplace.hyperparameters import Mode, equally_likely_points
from soccer_ha.model.latent import named_draws
from soccer_ha.summaries import Z_95

DRAWS = 3200
CHAINS = 4
"""The draws come in a random order. They are dealt into chains because ArviZ's summaries expect several."""
STEPS_PER_SD = 6
MAX_TAIL_ERROR = 0.15
"""In sds: how far off an end of a 95% interval may be."""
MAX_REWEIGHTED_SHIFT = 0.1


@dataclass(frozen=True, eq=False)
class Approximated:
    draws: dict[str, Floats]
    """By variable, with the axes chain, draw and element."""
    doubt: str | None
    """Why it may be inaccurate, if it may."""


def approximate(mode: Mode, seed: int, draws: int = DRAWS) -> Approximated:
    """A mixture of normals, one for each of a few equally likely values of the hyperparameters."""
    posterior, rng = mode.posterior, np.random.default_rng(seed)
    points, assumed = equally_likely_points(mode, rng)
    pairs = -(-draws // (2 * len(points)))
    noise = _standard_noise(mode, len(points) * pairs, rng).reshape(-1, len(points), pairs)
    order = rng.permutation(2 * pairs * len(points)).reshape(len(points), -1)
    latent, unconstrained = np.empty((order.size, len(noise)), np.float32), np.empty((order.size, points.shape[1]))
    means, evidence = [], []
    for index, (point, rows) in enumerate(zip(points, order, strict=True)):
        gaussian = posterior.given(point, mode.anchor)
        deviations = gaussian.factor.backward(noise[:, index]).T
        latent[rows], unconstrained[rows] = gaussian.mean + np.vstack([deviations, -deviations]), point
        means.append(gaussian.mean[posterior.form.measures_home])
        evidence.append(gaussian.log_evidence)
    by_chain = (
        values.reshape(CHAINS, -1, values.shape[1]) for values in (latent, posterior.hyperparameters(unconstrained))
    )
    named = named_draws(posterior.design, posterior.form, *by_chain)
    for name, variable in posterior.design.variables.items():
        if variable.per_team:
            _round_in_place(named[name])
    return Approximated(named, _doubt(mode, np.array(means), np.array(evidence) - assumed))


def _round_in_place(draws: Floats) -> None:
    """To a power of 2 near a tenth of a typical sd. It widens them by about 0.1%, and makes them compress."""
    step = 2.0 ** np.floor(np.log2(np.median(draws[0].std(axis=0)) / STEPS_PER_SD))
    draws /= step
    np.round(draws, out=draws)
    draws *= step


def _standard_noise(mode: Mode, count: int, rng: np.random.Generator) -> Floats:
    """The values that span seasons, home advantage among them, get exactly unit covariance: no Monte Carlo error."""
    noise = rng.standard_normal((len(mode.gaussian.mean), count), np.float32)
    spanning = mode.posterior.layout.members[-1]
    if len(spanning) < count:
        noise[spanning] = np.sqrt(count) * np.linalg.qr(noise[spanning].T)[0].T
    return noise


def _doubt(mode: Mode, means: Floats, log_weights: Floats) -> str | None:
    """`means` holds the home effects at each point, and `log_weights` how much likelier it is than was assumed."""
    family = mode.posterior.design.model.family
    if not family.approximates_well:
        return f"it cannot vouch for the {family.name} likelihood"
    home = mode.posterior.form.measures_home
    unit = np.zeros((len(mode.gaussian.mean), len(home)))
    unit[home, np.arange(len(home))] = 1
    covariances = mode.gaussian.factor.solve(unit)
    sds = np.sqrt(covariances[home].diagonal())
    if not max(_tail_error(mode, direction) for direction in (covariances / sds).T) <= MAX_TAIL_ERROR:
        return "there are too few counts for the home effect's posterior to be normal"
    weights = np.exp(log_weights - log_weights.max())
    shift = np.average(means, axis=0, weights=weights) - means.mean(axis=0)
    if not (np.abs(shift) <= MAX_REWEIGHTED_SHIFT * sds).all():
        return "the home effect depends on scales that the data hardly pins down"
    return None


def _tail_error(mode: Mode, one_sd: Floats) -> float:
    """How far off, in sds, the ends of a 95% interval are, by the true density along the line through them."""
    heights = [
        mode.posterior.log_density(mode.gaussian.mean + z * one_sd, mode.unconstrained, mode.anchor.offsets)
        for z in (-Z_95, 0, Z_95)
    ]
    falls = np.maximum(heights[1] - np.array(heights[::2]), 0)
    return float(np.abs(np.sqrt(2 * falls) - Z_95).max())
