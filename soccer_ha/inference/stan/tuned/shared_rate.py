"""Data for shared_rate.stan."""

import numpy as np

from soccer_ha.inference.stan.tuned.common import StanData, group, league_data, starts
from soccer_ha.model.design import Design, Sides
from soccer_ha.model.model import Model


def shared_rate_data(design: Design, model: Model, sides: Sides) -> StanData:
    opponent = sides.opponent if model.has_defence else sides.team
    home_period = np.where(sides.at_home > 0, sides.period + 1, 0)
    (team, opponent, cell_period), cell = group(sides.team, opponent, home_period)
    season_total = np.bincount(sides.season, sides.value) + 0.5
    season_size = np.bincount(sides.season)
    home_total = np.bincount(home_period, sides.value) + 0.5
    home_rate = home_total / np.bincount(home_period)
    return {
        **league_data(design, model, sides),
        "n_cells": len(team),
        "cell_start": starts(design.team_season[team], len(design.seasons)),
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
