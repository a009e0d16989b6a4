"""The data that both tuned programs take."""

from typing import Any

import numpy as np

from soccer_ha.arrays import Ints
from soccer_ha.inference.stan.tuned.coordinates import guess_teams
from soccer_ha.inference.stan.tuned.league import LeagueArrays
from soccer_ha.model.priors import InverseGamma

StanData = dict[str, Any]


def league_data(league: LeagueArrays, share: float = 1.0) -> StanData:
    """`share` is the part of the mean count on which the team effects act."""
    information = (league.value.sum() + 1) / len(league.teams) * share**2
    teams = (league.team, league.opponent) if league.has_defence else (league.team,)
    guesses = [guess_teams(league, team, share, information) for team in teams]
    return {
        "n_seasons": league.n_seasons,
        "n_periods": league.n_periods,
        "n_teams": len(league.teams),
        "team_season": league.teams.season + 1,
        "season_start": starts(league.teams.season, league.n_seasons),
        "has_defence": int(league.has_defence),
        "intercept_mean": league.intercept.mean,
        "intercept_sd": league.intercept.sd,
        "home_advantage_mean": league.home_advantage[0],
        "home_advantage_sd": league.home_advantage[1],
        "log_covariance_sd": league.log_covariance.sd if league.log_covariance else 1.0,
        "sigma_shape": league.sigma.shape if isinstance(league.sigma, InverseGamma) else 0,
        "sigma_scale": league.sigma.scale,
        "team_guess": [guess.effects for guess in guesses],
        "team_information": information,
        "log_sigma_guess": [guess.log_sigma for guess in guesses],
        "log_sigma_spread": [guess.log_sigma_spread for guess in guesses],
    }


def group(*keys: Ints) -> tuple[tuple[Ints, ...], Ints]:
    """The distinct combinations of `keys` in sorted order, and each row's combination."""
    shape = [int(key.max()) + 1 for key in keys]
    distinct, index = np.unique(np.ravel_multi_index(keys, shape), return_inverse=True)
    return np.unravel_index(distinct, shape), index


def starts(sorted_groups: Ints, n_groups: int) -> Ints:
    """Where each group begins, and where one more would."""
    return np.searchsorted(sorted_groups, np.arange(n_groups + 1)) + 1
