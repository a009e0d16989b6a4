"""The likelihoods. Each keeps its density, simulator, results and derivatives together; see docs/models.md.

`first` and `second` are the two sides' linear predictors, and `extra` is the family's own parameter, or None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammaln

from soccer_ha.arrays import Floats
from soccer_ha.model import result_chances

Pair = tuple[Floats, Floats]
Rng = np.random.Generator
DIXON_COLES_MARGIN = 0.99


@dataclass(frozen=True)
class Family:
    log_density: Callable[[Floats, Floats, Floats, Floats, Any], Floats]
    """Of (home value, away value, first, second, extra)."""
    simulate: Callable[[Floats, Floats, Any, Rng], Pair]
    results: Callable[[Floats, Floats, Any], Floats]
    """The chances that the home side has more, the same and fewer."""
    extra: str | None = None
    observes: str = "counts"
    """Only families that observe the same thing can be compared."""
    terms: Callable[[Floats, Floats, Any], tuple[Floats, Floats, Floats]] | None = None
    """For independent observations (value, predictor, extra): log density, its slope, and minus its curvature."""


def _poisson(value: Floats, log_rate: Floats, _: Any = None) -> tuple[Floats, Floats, Floats]:
    rate = np.exp(log_rate)
    return value * log_rate - rate - gammaln(value + 1), value - rate, rate


def _negative_binomial(value: Floats, log_rate: Floats, noise: Any) -> tuple[Floats, Floats, Floats]:
    size = np.maximum(noise, 1e-4) ** -2.0
    odds = np.exp(log_rate) / size
    ways = gammaln(value + size) - gammaln(size) - gammaln(value + 1)
    share = odds / (1 + odds)
    density = ways + value * np.log(odds) - (value + size) * np.log1p(odds)
    return density, value - (value + size) * share, (value + size) * share * (1 - share)


def _gamma(value: Floats, log_mean: Floats, noise: Any) -> tuple[Floats, Floats, Floats]:
    shape = noise**-2.0
    scaled = shape * value * np.exp(-log_mean)
    return shape * np.log(scaled) - scaled - np.log(value) - gammaln(shape), scaled - shape, scaled


def _normal(margin: Floats, mean: Floats, noise: Any) -> tuple[Floats, Floats, Floats]:
    residual = (margin - mean) / noise
    return -0.5 * residual**2 - np.log(noise * np.sqrt(2 * np.pi)), residual / noise, np.ones_like(residual) / noise**2


def _independent(
    terms: Callable[..., tuple[Floats, Floats, Floats]],
    draw: Callable[[Floats, Any, Rng], Floats],
    results: Callable[[Floats, Floats, Any], Floats],
    extra: str | None = None,
    observes: str = "counts",
) -> Family:
    return Family(
        lambda x, y, first, second, extra: terms(x, first, extra)[0] + terms(y, second, extra)[0],
        lambda first, second, extra, rng: (draw(np.exp(first), extra, rng), draw(np.exp(second), extra, rng)),
        results,
        extra,
        observes,
        terms,
    )


def _gamma_draw(mean: Floats, noise: Any, rng: Rng) -> Floats:
    return np.asarray(rng.gamma(noise**-2.0, mean * noise**2))


POISSON = _independent(_poisson, lambda rate, _, rng: np.asarray(rng.poisson(rate)), result_chances.of_poisson_counts)


def _bivariate_density(x: Floats, y: Floats, first: Floats, second: Floats, log_covariance: Any) -> Floats:
    ratio = np.exp(log_covariance - first - second)
    total = np.ones(np.broadcast_shapes(np.shape(x), np.shape(y), ratio.shape))
    for k in range(int(np.minimum(x, y).max()), 0, -1):
        total = 1 + total * ratio * (np.maximum(x - k + 1, 0) * np.maximum(y - k + 1, 0) / k)
    density: Floats = POISSON.log_density(x, y, first, second, None) - np.exp(log_covariance) + np.log(total)
    return density


def _bivariate_draw(first: Floats, second: Floats, log_covariance: Any, rng: Rng) -> Pair:
    home, away = POISSON.simulate(first, second, None, rng)
    shared = rng.poisson(np.exp(log_covariance), home.shape)
    return home + shared, away + shared


def _shared_rates(first: Floats, second: Floats, log_covariance: Any) -> Pair:
    return np.logaddexp(first, log_covariance), np.logaddexp(second, log_covariance)


def _low_score_factor(x: Floats, y: Floats, first: Floats, second: Floats, rho: Any) -> Floats:
    """Each match's ρ is kept where all four low scores have a positive probability."""
    home, away = np.exp(first), np.exp(second)
    bound = np.where(rho < 0, np.maximum(home, away), np.maximum(home * away, 1))
    kept = rho / np.maximum(1, np.abs(rho) * bound / DIXON_COLES_MARGIN)
    shift = np.where(x == y, -kept, kept) * np.where(x == 0, home, 1) * np.where(y == 0, away, 1)
    return np.where((x <= 1) & (y <= 1), 1 + shift, 1)


def _dixon_coles_draw(first: Floats, second: Floats, rho: Any, rng: Rng) -> Pair:
    """The four low scores all gain or lose the same mass, so a losing one hands it to its neighbour."""
    home, away = POISSON.simulate(first, second, None, rng)
    moves = rng.random(home.shape) > _low_score_factor(home, away, first, second, rho)
    return home, np.where(moves, 1 - away, away)


def _dixon_coles_results(first: Floats, second: Floats, rho: Any) -> Floats:
    zero = np.zeros(())
    moved = np.exp(-np.exp(first) - np.exp(second)) * (_low_score_factor(zero, zero, first, second, rho) - 1)
    return np.asarray(result_chances.of_poisson_counts(first, second) + np.array([-moved, 2 * moved, -moved]))


FAMILIES = {
    "poisson": POISSON,
    "bivariate-poisson": Family(
        _bivariate_density, _bivariate_draw, result_chances.of_poisson_counts, "log_covariance"
    ),
    "dixon-coles": Family(
        lambda x, y, *rest: POISSON.log_density(x, y, *rest) + np.log(_low_score_factor(x, y, *rest)),
        _dixon_coles_draw,
        _dixon_coles_results,
        "rho",
    ),
    "negative-binomial": _independent(
        _negative_binomial,
        lambda rate, noise, rng: np.asarray(rng.poisson(_gamma_draw(rate, noise, rng))),
        result_chances.of_negative_binomial_counts,
        "noise",
    ),
    # Expected goals are taken as the means of Poisson goals.
    "gamma": _independent(_gamma, _gamma_draw, result_chances.of_poisson_counts, "noise", observes="amounts"),
    "normal": Family(
        lambda x, y, first, second, noise: _normal(x - y, first - second, noise)[0],
        lambda first, second, noise, rng: (rng.normal(first - second, noise), np.zeros_like(first)),
        result_chances.of_a_normal_margin,
        "noise",
        observes="margins",
        terms=_normal,
    ),
    "shared-rate": Family(
        lambda x, y, *rest: POISSON.log_density(x, y, *_shared_rates(*rest), None),
        lambda first, second, extra, rng: POISSON.simulate(*_shared_rates(first, second, extra), None, rng),
        lambda first, second, extra: result_chances.of_poisson_counts(*_shared_rates(first, second, extra)),
        "log_covariance",
    ),
}
QUICK_LIKELIHOODS = tuple(name for name, family in FAMILIES.items() if family.terms)
