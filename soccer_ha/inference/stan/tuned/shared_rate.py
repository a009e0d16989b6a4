"""Data for shared_rate.stan."""

import numpy as np

from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.tuned.common import StanData, group, league_data, starts
from soccer_ha.inference.stan.tuned.league import PAPER_TERMS, LeagueArrays, has_centred_priors
from soccer_ha.model.model import Model


def first_run(model: Model) -> Run:
    """About as short as most leagues need to pass the gates."""
    return Run(chains=4, warmup=150, draws=650, adapt_delta=0.85, adapt_metric=True)


def covers(model: Model) -> bool:
    return set(map(type, model.terms)) == PAPER_TERMS and has_centred_priors(model)


def stan_data(league: LeagueArrays) -> StanData:
    opponent = league.opponent if league.has_defence else league.team
    home_period = np.where(league.at_home > 0, league.period + 1, 0)
    (team, opponent, cell_period), cell = group(league.team, opponent, home_period)
    season_total = np.bincount(league.season, league.value) + 0.5
    season_size = np.bincount(league.season)
    home_total = np.bincount(home_period, league.value) + 0.5
    home_rate = home_total / np.bincount(home_period)
    return {
        **league_data(league),
        "n_cells": len(team),
        "cell_start": starts(league.teams.season[team], league.n_seasons),
        "cell_team": team + 1,
        "cell_opponent": opponent + 1,
        "cell_side": cell_period + 1,
        "cell_matches": np.bincount(cell),
        "cell_total": np.bincount(cell, league.value),
        "rate_guess": season_total / season_size,
        "rate_spread": np.sqrt(season_total) / season_size,
        "home_advantage_guess": np.log(home_rate[1:] / home_rate[0]),
        "home_advantage_information": 1 / (1 / home_total[1:] + 1 / home_total[0]),
    }
