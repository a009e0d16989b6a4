"""Rough estimates that centre and scale the sampler's coordinates. They affect speed, never the posterior."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.models.design import Design, Floats, Ints, Sides
from soccer_ha.models.model import HalfNormal, InverseGamma, Model

LOG_SIGMA_GRID = np.linspace(-7, 2, 181)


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


def guess_teams(sides: Sides, team: Ints, design: Design, model: Model, information: float, share: float) -> TeamGuess:
    """Each team's crude log ratio to its season's mean, and the σ that such ratios imply.

    `share` is the part of the mean count on which team effects act.
    """
    season_mean = (np.bincount(sides.season, sides.value) + 0.5) / np.bincount(sides.season)
    observed = np.bincount(team, sides.value, design.n_teams)
    expected = np.bincount(team, season_mean[sides.season], design.n_teams)
    effects = np.log((observed + 0.5) / (expected + 0.5)) / share
    effects -= (np.bincount(design.team_season, effects) / np.bincount(design.team_season))[design.team_season]

    sigma = np.exp(LOG_SIGMA_GRID)
    variance = sigma**2 + 1 / information
    log_weight = -0.5 * ((design.n_teams - len(design.seasons)) * np.log(variance) + effects @ effects / variance)
    log_weight += log_sigma_prior(sigma, model.priors.sigma) + LOG_SIGMA_GRID
    weight = np.exp(log_weight - log_weight.max())
    mean = np.average(LOG_SIGMA_GRID, weights=weight)
    spread = np.sqrt(np.average((LOG_SIGMA_GRID - mean) ** 2, weights=weight))
    return TeamGuess(effects, float(mean), max(float(spread), 0.01))


def log_sigma_prior(sigma: Floats, prior: InverseGamma | HalfNormal) -> Floats:
    """Up to a constant."""
    if isinstance(prior, HalfNormal):
        return -0.5 * (sigma / prior.scale) ** 2
    return -(prior.shape + 1) * np.log(sigma) - prior.scale / sigma


def guess_coefficients(
    columns: Floats, total: Floats, matches: Floats, prior_mean: Floats, prior_sd: Floats, covariance: float = 0
) -> tuple[Floats, Floats]:
    """A weighted regression of the blocks' log rates: the coefficients and a square root of their covariance."""
    rate = (total + 0.5) / matches
    own_rate = np.maximum(rate - covariance, rate / 4)
    weight = matches * own_rate**2 / rate
    variance = np.linalg.inv(columns.T * weight @ columns + np.diag(prior_sd**-2))
    mean = variance @ (columns.T * weight @ np.log(own_rate) + prior_mean / prior_sd**2)
    return mean, np.linalg.cholesky(variance)
