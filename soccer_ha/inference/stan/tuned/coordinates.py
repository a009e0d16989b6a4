"""Rough estimates that centre and scale the sampler's coordinates. They affect speed, never the posterior."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.stan.tuned.league import LeagueArrays
from soccer_ha.model.families.bivariate_poisson import rough_covariance

LOG_SIGMA_GRID = np.linspace(-7, 2, 181)
GLM_STEPS = 12


@dataclass(frozen=True, eq=False)
class TeamGuess:
    effects: Floats
    log_sigma: float
    log_sigma_spread: float


def guess_teams(league: LeagueArrays, team: Ints, share: float, information: float) -> TeamGuess:
    """Each team's log ratio to its season's mean, centred in each season, and the σ that these imply."""
    n_teams, season = len(league.teams), league.teams.season
    season_mean = (np.bincount(league.season, league.value) + 0.5) / np.bincount(league.season)
    observed = np.bincount(team, league.value, n_teams)
    expected = np.bincount(team, season_mean[league.season], n_teams)
    crude = np.log((observed + 0.5) / (expected + 0.5)) / share
    effects = crude - (np.bincount(season, crude) / np.bincount(season))[season]

    log_sigma = LOG_SIGMA_GRID + np.log(league.sigma.scale)
    variance = np.exp(log_sigma) ** 2 + 1 / information
    log_weight = -0.5 * ((n_teams - league.n_seasons) * np.log(variance) + effects @ effects / variance)
    log_weight += league.sigma.log_density(log_sigma)
    weight = np.exp(log_weight - log_weight.max())
    mean = np.average(log_sigma, weights=weight)
    spread = np.sqrt(np.average((log_sigma - mean) ** 2, weights=weight))
    return TeamGuess(effects, float(mean), max(float(spread), 0.01))


def guess_coefficients(
    league: LeagueArrays, columns: Floats, mean_value: Floats, size: Floats
) -> tuple[Floats, Floats]:
    """The coefficients of a regression without team effects, and a square root of their covariance.

    `columns` holds the intercepts, the home advantages and the period levels, and a row stands for `size` values.
    With λ3 > 0, γ comes last, and the others are regressed on it.
    """
    seasons, levels = np.ones(league.n_seasons), np.ones(len(league.level_periods))
    prior = (
        np.concatenate([league.intercept.mean * seasons, league.home_advantage[0], 0 * levels]),
        np.concatenate([league.intercept.sd * seasons, league.home_advantage[1], league.level_sd * levels]),
    )
    if league.log_covariance is None:
        return _log_linear_fit(columns, mean_value, size, prior, 0)
    covariance, log_error = rough_covariance(league.values)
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
