"""The data that the programs share. Stan counts from 1."""

from typing import Any

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.stan.tuned.coordinates import (
    crude_effects,
    guess_coefficients,
    guess_covariance,
    guess_dispersion,
    guess_teams,
)
from soccer_ha.model.design import Design, Sides, home_advantage_prior
from soccer_ha.model.model import InverseGamma, Model

StanData = dict[str, Any]


def league_data(design: Design, model: Model, sides: Sides) -> StanData:
    priors = model.priors
    share = 1.0  # of the mean count, on which the team effects act
    if model.likelihood == "bivariate-poisson":
        share -= guess_covariance(design)[0] / (sides.value.mean() + 0.01)
    exposure = sides.value.sum() + 1 if model.has_level else len(sides.value)
    information = exposure / design.n_teams * share**2 / guess_dispersion(design, model)
    teams = (sides.team, sides.opponent) if model.has_defence else (sides.team,)
    guesses = [
        guess_teams(crude_effects(sides, team, design, model) / share, design, model, information) for team in teams
    ]
    home_mean, home_sd = home_advantage_prior(design, model)
    return {
        "n_seasons": len(design.seasons),
        "n_periods": len(design.periods),
        "n_teams": design.n_teams,
        "team_season": design.team_season + 1,
        "season_start": starts(design.team_season, len(design.seasons)),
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


def coefficient_data(
    design: Design, model: Model, columns: Floats, mean_value: Floats, size: Floats, other_sds: list[float]
) -> StanData:
    """`columns` holds the intercepts, the home advantages, and then terms with mean 0 and `other_sds`."""
    intercept, n_intercepts = model.priors.intercept, len(design.seasons) * model.has_level
    home_mean, home_sd = home_advantage_prior(design, model)
    prior = (
        np.concatenate([np.full(n_intercepts, intercept.mean), home_mean, np.zeros(len(other_sds))]),
        np.concatenate([np.full(n_intercepts, intercept.sd), home_sd, other_sds]),
    )
    guess, spread = guess_coefficients(design, model, columns, mean_value, size, prior)
    return {"n_coefficients": len(guess), "coefficient_guess": guess, "coefficient_spread": spread}


def shared_counts(design: Design, model: Model) -> tuple[Ints, StanData]:
    """The matches with min(x, y) > 0, sorted by it, and their coefficients choose(x, k) choose(y, k) k! from k = 1."""
    degree = np.minimum(design.home_value, design.away_value).astype(int) * model.has_covariance
    shared = np.argsort(degree, kind="stable")[np.count_nonzero(degree == 0) :]
    x, y, k = design.home_value[shared, None], design.away_value[shared, None], np.arange(degree.max())
    return shared, {
        "n_shared": len(shared),
        "max_degree": len(k),
        "degree_start": starts(degree[shared] - 1, len(k)),
        "polynomial": np.cumprod((x - k) * (y - k) / (k + 1), axis=1),
    }


def group(*keys: Ints) -> tuple[tuple[Ints, ...], Ints]:
    """The distinct combinations of `keys` in sorted order, and each row's combination."""
    shape = [int(key.max()) + 1 for key in keys]
    distinct, index = np.unique(np.ravel_multi_index(keys, shape), return_inverse=True)
    return np.unravel_index(distinct, shape), index


def starts(sorted_groups: Ints, n_groups: int) -> Ints:
    """Where each group begins, and where one more would."""
    return np.searchsorted(sorted_groups, np.arange(n_groups + 1)) + 1
