"""Data for poisson_totals.stan."""

import numpy as np

from soccer_ha.arrays import Ints
from soccer_ha.inference.stan.tuned.common import StanData, coefficient_data, group, league_data, shared_counts, starts
from soccer_ha.model.design import Design, Sides, level_periods
from soccer_ha.model.model import Model


def totals_data(design: Design, model: Model, sides: Sides) -> StanData:
    (block_season, block_period, at_home), block = group(sides.season, sides.period, sides.at_home.astype(int))
    (cell_block, cell_team), cell = group(block, sides.team)
    block_at_home = np.eye(len(design.periods))[block_period] * at_home[:, None]
    block_level = np.eye(len(design.periods))[block_period][:, level_periods(design, model)]
    columns = np.hstack([np.eye(len(design.seasons))[block_season], block_at_home, block_level])
    block_total, block_size = np.bincount(block, sides.value), np.bincount(block)
    level_sds = [model.priors.period_level_sd] * block_level.shape[1]
    shared, shared_data = shared_counts(design, model)
    return {
        **league_data(design, model, sides),
        "n_levels": block_level.shape[1],
        "period_level_sd": model.priors.period_level_sd,
        "has_covariance": int(model.has_covariance),
        "n_matches": len(design.home),
        "n_blocks": len(block_season),
        "block_season": block_season + 1,
        "block_at_home": block_at_home,
        "block_level": block_level,
        "block_total": block_total,
        "total_for": np.bincount(sides.team, sides.value, design.n_teams),
        "total_against": np.bincount(sides.opponent, sides.value, design.n_teams),
        "n_cells": len(cell_team),
        "cell_block": cell_block + 1,
        "cell_team": cell_team + 1,
        "cell_matches": np.bincount(cell),
        **_fixtures(design, cell, cell_team, sides.opponent),
        **shared_data,
        "shared_home_cell": cell[shared] + 1,
        "shared_away_cell": cell[len(design.home) + shared] + 1,
        **coefficient_data(design, model, columns, block_total / block_size, block_size, level_sds),
    }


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
        "remainder_start": starts(rows, len(cell_team)),
    }
