"""Rough estimates that centre and scale the sampler's coordinates. They affect speed, never the posterior."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.design import Design, Sides
from soccer_ha.model.model import HalfNormal, InverseGamma, Model

LOG_SIGMA_GRID = np.linspace(-7, 2, 181)
GLM_STEPS = 12


@dataclass(frozen=True, eq=False)
class TeamGuess:
    effects: Floats
    log_sigma: float
    log_sigma_spread: float


def guess_covariance(design: Design) -> tuple[float, float]:
    """λ3 and the standard error of its log, from the covariance of the two sides' counts."""
    smaller_mean = min(design.home_value.mean(), design.away_value.mean()) + 0.01
    error = smaller_mean / np.sqrt(len(design.home))
    covariance = np.mean((design.home_value - design.home_value.mean()) * design.away_value)
    value = min(max(covariance, 2 * error), smaller_mean / 2)
    return float(value), float(min(error / value, 0.5))


def guess_noise(design: Design, model: Model) -> tuple[float, float]:
    """The family's `noise`, and the standard error of its log."""
    values = np.concatenate([design.home_value, design.away_value])
    error = len(values) ** -0.5
    if model.likelihood == "normal":
        return 0.9 * float(np.std(design.home_value - design.away_value)) or 1.0, error
    mean = values.mean() + 0.01
    if model.likelihood == "gamma":
        return max(0.85 * float(values.std() / mean), 0.01), error
    excess = max(0.5 * (values.var() / mean - 1), error)
    return float(np.sqrt(excess / mean)), float(min(error * (1 + 1 / excess), 0.8))


def guess_dispersion(design: Design, model: Model) -> float:
    """Variance over mean; for a margin, its variance."""
    if model.likelihood not in ("negative-binomial", "gamma", "normal"):
        return 1.0
    variance = guess_noise(design, model)[0] ** 2
    mean = float(np.mean([design.home_value, design.away_value]))
    return variance if model.likelihood == "normal" else (model.likelihood != "gamma") + variance * mean


def crude_effects(sides: Sides, team: Ints, design: Design, model: Model) -> Floats:
    """Each team's log ratio to its season's mean, or its mean margin."""
    if not model.has_level:
        margin = design.home_value - design.away_value
        return np.bincount(team, np.concatenate([margin, -margin])) / np.bincount(team)
    season_mean = (np.bincount(sides.season, sides.value) + 0.5) / np.bincount(sides.season)
    observed = np.bincount(team, sides.value, design.n_teams)
    expected = np.bincount(team, season_mean[sides.season], design.n_teams)
    return np.asarray(np.log((observed + 0.5) / (expected + 0.5)))


def guess_teams(crude: Floats, design: Design, model: Model, information: float) -> TeamGuess:
    """The crude effects, centred in each season, and the σ that they imply."""
    effects = crude - (np.bincount(design.team_season, crude) / np.bincount(design.team_season))[design.team_season]
    log_sigma = LOG_SIGMA_GRID + np.log(model.priors.sigma.scale)
    sigma = np.exp(log_sigma)
    variance = sigma**2 + 1 / information
    log_weight = -0.5 * ((design.n_teams - len(design.seasons)) * np.log(variance) + effects @ effects / variance)
    log_weight += log_sigma_prior(sigma, model.priors.sigma) + log_sigma
    weight = np.exp(log_weight - log_weight.max())
    mean = np.average(log_sigma, weights=weight)
    spread = np.sqrt(np.average((log_sigma - mean) ** 2, weights=weight))
    return TeamGuess(effects, float(mean), max(float(spread), 0.01))


def log_sigma_prior(sigma: Floats, prior: InverseGamma | HalfNormal) -> Floats:
    """Up to a constant."""
    if isinstance(prior, HalfNormal):
        return -0.5 * (sigma / prior.scale) ** 2
    return -(prior.shape + 1) * np.log(sigma) - prior.scale / sigma


def guess_coefficients(
    design: Design, model: Model, columns: Floats, mean_value: Floats, size: Floats, prior: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """The coefficients of a regression without team effects, and a square root of their covariance.

    A row stands for `size` values. With λ3 > 0, γ comes last, and the others are regressed on it.
    """
    size = size / guess_dispersion(design, model)
    if not model.has_level:
        return _weighted_fit(columns, mean_value, size, prior)
    if not model.has_covariance:
        return _log_linear_fit(columns, mean_value, size, prior, 0)
    covariance, log_error = guess_covariance(design)
    guess, spread = _log_linear_fit(columns, mean_value, size, prior, covariance)
    shifted, _ = _log_linear_fit(columns, mean_value, size, prior, covariance * (1 + log_error))
    spread = np.block([[spread, (shifted - guess)[:, None]], [np.zeros(len(guess)), log_error]])
    return np.append(guess, np.log(covariance)), spread


def _log_linear_fit(
    columns: Floats, mean_value: Floats, size: Floats, prior: tuple[Floats, Floats], covariance: float
) -> tuple[Floats, Floats]:
    typical = np.log(np.average(mean_value, weights=size) + 0.01)
    log_rate = np.full(len(size), typical)
    for _ in range(GLM_STEPS):
        rate = np.exp(log_rate)
        working = log_rate + (mean_value - covariance) / rate - 1
        guess, spread = _weighted_fit(columns, working, size * rate**2 / (rate + covariance), prior)
        log_rate, previous = np.clip(columns @ guess, typical - 2, typical + 2), log_rate
        if np.abs(log_rate - previous).max() < 0.01:
            break
    return guess, spread


def _weighted_fit(
    columns: Floats, target: Floats, weight: Floats, prior: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    prior_mean, prior_sd = prior
    variance = np.linalg.inv(columns.T * weight @ columns + np.diag(prior_sd**-2.0))
    return variance @ (columns.T * weight @ target + prior_mean / prior_sd**2), np.linalg.cholesky(variance)
