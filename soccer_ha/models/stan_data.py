"""The data that each Stan program takes. Stan counts from 1."""

from typing import Any

import numpy as np

from soccer_ha.models.design import Design, Floats, Ints, Sides, home_advantage_prior, level_periods, sides_of
from soccer_ha.models.guesses import guess_coefficients, guess_covariance, guess_teams
from soccer_ha.models.model import InverseGamma, Model

StanData = dict[str, Any]


def program_name(model: Model) -> str:
    return "shared_rate" if model.likelihood == "shared-rate" else "poisson_totals"


def stan_data(design: Design, model: Model) -> StanData:
    sides = sides_of(design, model)
    if model.likelihood == "shared-rate":
        return _shared_rate_data(design, model, sides)
    return _totals_data(design, model, sides)


def _league_data(design: Design, model: Model, sides: Sides, share: float = 1) -> StanData:
    priors = model.priors
    information = (sides.value.sum() + 1) / design.n_teams * share**2
    teams = (sides.team, sides.opponent) if model.has_defence else (sides.team,)
    guesses = [guess_teams(sides, team, design, model, information, share) for team in teams]
    home_mean, home_sd = home_advantage_prior(design, model)
    return {
        "n_seasons": len(design.seasons),
        "n_periods": len(design.periods),
        "n_teams": design.n_teams,
        "team_season": design.team_season + 1,
        "season_start": _starts(design.team_season, len(design.seasons)),
        "has_defence": int(model.has_defence),
        "intercept_mean": priors.intercept.mean,
        "intercept_sd": priors.intercept.sd,
        "home_advantage_mean": home_mean,
        "home_advantage_sd": home_sd,
        "log_covariance_sd": priors.log_covariance_sd,
        "sigma_shape": priors.sigma.shape if isinstance(priors.sigma, InverseGamma) else 0,
        "sigma_scale": priors.sigma.scale,
        "team_guess": [guess.effects for guess in guesses],
        "team_information": information,
        "log_sigma_guess": [guess.log_sigma for guess in guesses],
        "log_sigma_spread": [guess.log_sigma_spread for guess in guesses],
    }


def _totals_data(design: Design, model: Model, sides: Sides) -> StanData:
    (block_season, block_period, at_home), block = _group(sides.season, sides.period, sides.at_home.astype(int))
    (cell_block, cell_team), cell = _group(block, sides.team)
    block_at_home = np.eye(len(design.periods))[block_period] * at_home[:, None]
    block_level = np.eye(len(design.periods))[block_period][:, level_periods(design, model)]
    columns = np.hstack([np.eye(len(design.seasons))[block_season], block_at_home, block_level])
    guess, spread = _coefficients(design, model, columns, np.bincount(block, sides.value), np.bincount(block))
    share = 1 - guess_covariance(design)[0] / (sides.value.mean() + 0.01) if model.has_covariance else 1
    return {
        **_league_data(design, model, sides, share),
        "n_levels": block_level.shape[1],
        "period_level_sd": model.priors.period_level_sd,
        "has_covariance": int(model.has_covariance),
        "n_matches": len(design.home),
        "n_blocks": len(block_season),
        "block_season": block_season + 1,
        "block_at_home": block_at_home,
        "block_level": block_level,
        "block_total": np.bincount(block, sides.value),
        "total_for": np.bincount(sides.team, sides.value, design.n_teams),
        "total_against": np.bincount(sides.opponent, sides.value, design.n_teams),
        "n_cells": len(cell_team),
        "cell_block": cell_block + 1,
        "cell_team": cell_team + 1,
        "cell_matches": np.bincount(cell),
        **_fixtures(design, cell, cell_team, sides.opponent),
        **_shared_counts(design, model, cell),
        "n_coefficients": len(guess),
        "coefficient_guess": guess,
        "coefficient_spread": spread,
    }


def _coefficients(design: Design, model: Model, columns: Floats, total: Floats, matches: Ints) -> tuple[Floats, Floats]:
    """Intercepts, home advantages, levels and then γ, on which the others' guesses are regressed."""
    priors, n_seasons = model.priors, len(design.seasons)
    home_mean, home_sd = home_advantage_prior(design, model)
    n_levels = columns.shape[1] - n_seasons - len(design.periods)
    mean = np.concatenate([np.full(n_seasons, priors.intercept.mean), home_mean, np.zeros(n_levels)])
    sd = np.concatenate([np.full(n_seasons, priors.intercept.sd), home_sd, np.full(n_levels, priors.period_level_sd)])
    blocks = (columns, total, matches.astype(float), mean, sd)
    if not model.has_covariance:
        return guess_coefficients(*blocks)
    covariance, log_error = guess_covariance(design)
    guess, spread = guess_coefficients(*blocks, covariance)
    shifted, _ = guess_coefficients(*blocks, covariance * (1 + log_error))
    spread = np.block([[spread, (shifted - guess)[:, None]], [np.zeros(len(guess)), log_error]])
    return np.append(guess, np.log(covariance)), spread


def _fixtures(design: Design, cell: Ints, cell_team: Ints, opponent: Ints) -> StanData:
    """Each cell's opponents as whole rounds of its season's teams, plus a remainder in compressed sparse rows."""
    size = np.bincount(design.team_season)
    first_team = (np.cumsum(size) - size)[design.team_season]
    met = np.zeros((len(cell_team), size.max()))
    np.add.at(met, (cell, opponent - first_team[opponent]), 1)
    cell_size = size[design.team_season[cell_team]]
    in_season = np.arange(size.max()) < cell_size[:, None]
    rounds = np.round(met.sum(axis=1) / cell_size)
    remainder = (met - rounds[:, None]) * in_season
    rows, positions = np.nonzero(remainder)
    return {
        "cell_matches_in_rounds": rounds * cell_size,
        "n_remainder": len(rows),
        "remainder_matches": remainder[rows, positions],
        "remainder_opponent": first_team[cell_team[rows]] + positions + 1,
        "remainder_start": _starts(rows, len(cell_team)),
    }


def _shared_counts(design: Design, model: Model, cell: Ints) -> StanData:
    """The coefficients choose(x, k) choose(y, k) k! for k from 1, with matches sorted by min(x, y)."""
    degree = np.minimum(design.home_value, design.away_value).astype(int) * model.has_covariance
    shared = np.argsort(degree, kind="stable")[np.count_nonzero(degree == 0) :]
    x, y, k = design.home_value[shared, None], design.away_value[shared, None], np.arange(degree.max())
    return {
        "n_shared": len(shared),
        "max_degree": len(k),
        "degree_start": _starts(degree[shared] - 1, len(k)),
        "polynomial": np.cumprod((x - k) * (y - k) / (k + 1), axis=1),
        "shared_home_cell": cell[shared] + 1,
        "shared_away_cell": cell[len(degree) + shared] + 1,
    }


def _shared_rate_data(design: Design, model: Model, sides: Sides) -> StanData:
    opponent = sides.opponent if model.has_defence else sides.team
    home_period = np.where(sides.at_home > 0, sides.period + 1, 0)
    (team, opponent, cell_period), cell = _group(sides.team, opponent, home_period)
    season_total = np.bincount(sides.season, sides.value) + 0.5
    season_size = np.bincount(sides.season)
    home_total = np.bincount(home_period, sides.value) + 0.5
    home_rate = home_total / np.bincount(home_period)
    return {
        **_league_data(design, model, sides),
        "n_cells": len(team),
        "cell_start": _starts(design.team_season[team], len(design.seasons)),
        "cell_team": team + 1,
        "cell_opponent": opponent + 1,
        "cell_at_home": np.eye(len(design.periods) + 1)[cell_period, 1:],
        "cell_matches": np.bincount(cell),
        "cell_total": np.bincount(cell, sides.value),
        "rate_guess": season_total / season_size,
        "rate_spread": np.sqrt(season_total) / season_size,
        "home_advantage_guess": np.log(home_rate[1:] / home_rate[0]),
        "home_advantage_information": 1 / (1 / home_total[1:] + 1 / home_total[0]),
    }


def _group(*keys: Ints) -> tuple[tuple[Ints, ...], Ints]:
    """The distinct combinations of `keys` in sorted order, and each row's combination."""
    shape = [int(key.max()) + 1 for key in keys]
    distinct, index = np.unique(np.ravel_multi_index(keys, shape), return_inverse=True)
    return np.unravel_index(distinct, shape), index


def _starts(sorted_groups: Ints, n_groups: int) -> Ints:
    """Where each group begins, and where one more would."""
    return np.searchsorted(sorted_groups, np.arange(n_groups + 1)) + 1
