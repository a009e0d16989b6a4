"""Data for poisson_totals.stan."""

import numpy as np

from soccer_ha.arrays import Ints
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.tuned.common import StanData, group, league_data, starts
from soccer_ha.inference.stan.tuned.coordinates import guess_coefficients
from soccer_ha.inference.stan.tuned.league import PAPER_TERMS, LeagueArrays, has_centred_priors
from soccer_ha.model.families.bivariate_poisson import rough_covariance, shared_counts
from soccer_ha.model.model import Model
from soccer_ha.model.terms.levels import PeriodLevel


def first_run(model: Model) -> Run:
    """About as short as most leagues need to pass the gates. With λ3 > 0, each draw is worth more."""
    return Run(chains=4, warmup=75, draws=550 if model.family.parameters else 700, adapt_delta=0.65)


def covers(model: Model) -> bool:
    return set(map(type, model.terms)) - {PeriodLevel} == PAPER_TERMS and has_centred_priors(model)


def stan_data(league: LeagueArrays) -> StanData:
    n_matches, n_teams, value = len(league.values[0]), len(league.teams), league.value
    (block_season, block_period, at_home), block = group(league.season, league.period, league.at_home.astype(int))
    (cell_block, cell_team), cell = group(block, league.team)
    block_at_home = np.eye(league.n_periods)[block_period] * at_home[:, None]
    block_level = np.eye(league.n_periods)[block_period][:, league.level_periods]
    columns = np.hstack([np.eye(league.n_seasons)[block_season], block_at_home, block_level])
    block_total, block_size = np.bincount(block, value), np.bincount(block)
    guess, spread = guess_coefficients(league, columns, block_total / block_size, block_size)
    if league.log_covariance:
        shared, shared_data = shared_counts(league.values)
        unshared = 1 - rough_covariance(league.values)[0] / (value.mean() + 0.01)
    else:
        shared, shared_data = shared_counts((np.zeros(0), np.zeros(0)))
        unshared = 1
    return {
        **league_data(league, unshared),
        "n_levels": block_level.shape[1],
        "period_level_sd": league.level_sd,
        "has_covariance": int(league.log_covariance is not None),
        "n_matches": n_matches,
        "n_blocks": len(block_season),
        "block_season": block_season + 1,
        "block_at_home": block_at_home,
        "block_level": block_level,
        "block_total": block_total,
        "total_for": np.bincount(league.team, value, n_teams),
        "total_against": np.bincount(league.opponent, value, n_teams),
        "n_cells": len(cell_team),
        "cell_block": cell_block + 1,
        "cell_team": cell_team + 1,
        "cell_matches": np.bincount(cell),
        **_fixtures(league.teams.season, cell, cell_team, league.opponent),
        **shared_data,
        "shared_home_cell": cell[shared] + 1,
        "shared_away_cell": cell[n_matches + shared] + 1,
        "n_coefficients": len(guess),
        "coefficient_guess": guess,
        "coefficient_spread": spread,
    }


def _fixtures(team_season: Ints, cell: Ints, cell_team: Ints, opponent: Ints) -> StanData:
    """Each cell's opponents as whole rounds of its season's teams, plus a remainder in compressed sparse rows."""
    size = np.bincount(team_season)
    first_team = (np.cumsum(size) - size)[team_season]
    met = np.zeros((len(cell_team), size.max()))
    np.add.at(met, (cell, opponent - first_team[opponent]), 1)
    cell_size = size[team_season[cell_team]]
    in_season = np.arange(size.max()) < cell_size[:, None]
    rounds = np.round(met.sum(axis=1) / cell_size)
    remainder = (met - rounds[:, None]) * in_season
    rows, positions = np.nonzero(remainder)
    return {
        "cell_matches_in_rounds": rounds * cell_size,
        "n_remainder": len(rows),
        "remainder_matches": remainder[rows, positions],
        "remainder_opponent": first_team[cell_team[rows]] + positions + 1,
        "remainder_start": starts(rows, len(cell_team)),
    }
