"""Data for per_match.stan."""

import numpy as np

from soccer_ha.inference.stan.tuned.common import StanData, coefficient_data, league_data, shared_counts
from soccer_ha.inference.stan.tuned.coordinates import (
    guess_noise,
)
from soccer_ha.model.design import Design, Sides, level_periods
from soccer_ha.model.model import Model

LIKELIHOOD_CODES = ("poisson", "bivariate-poisson", "dixon-coles", "negative-binomial", "gamma", "normal")


def per_match_data(design: Design, model: Model, sides: Sides) -> StanData:
    priors, covariates = model.priors, design.covariate_matrix
    period = np.eye(len(design.periods))[design.period]
    levels = level_periods(design, model)
    home_columns = np.hstack([period, covariates]) * design.at_home[:, None]
    level_columns = np.hstack([period[:, levels], covariates if model.has_level else covariates[:, :0]])
    slope_sds = [priors.slope_sd] * covariates.shape[1]
    if model.has_level:
        season = np.eye(len(design.seasons))[design.season]
        columns = np.block([[season, home_columns, level_columns], [season, 0 * home_columns, level_columns]])
        values, other_sds = sides.value, slope_sds + [priors.period_level_sd] * len(levels) + slope_sds
    else:
        columns, values, other_sds = home_columns, design.home_value - design.away_value, slope_sds
    shared, shared_data = shared_counts(design, model)
    low = np.flatnonzero((np.maximum(design.home_value, design.away_value) <= 1) & (model.likelihood == "dixon-coles"))
    counts = np.bincount(sides.value.astype(int)) if model.likelihood == "negative-binomial" else np.zeros(1)
    noise, log_noise_spread = guess_noise(design, model)
    return {
        **league_data(design, model, sides),
        "likelihood": LIKELIHOOD_CODES.index(model.likelihood) + 1,
        "n_matches": len(design.home),
        "home": design.home + 1,
        "away": design.away + 1,
        "at_home": design.at_home,
        "home_value": design.home_value,
        "away_value": design.away_value,
        "n_levels": len(levels),
        "n_covariates": covariates.shape[1],
        "has_level": int(model.has_level),
        "home_columns": home_columns,
        "level_columns": level_columns,
        "by_season": int(model.by_season),
        "n_clubs": len(design.clubs) * model.by_team,
        "team_club": design.team_club + 1 if model.by_team else [],
        "team_covariates": design.team_covariates,
        "period_level_sd": priors.period_level_sd,
        "slope_sd": priors.slope_sd,
        "home_sigma_scale": [priors.season_step_scale] * model.by_season + [priors.club_scale] * model.by_team,
        "rho_sd": priors.rho_sd,
        "noise_scale": priors.noise_scale,
        **shared_data,
        "shared_match": shared + 1,
        "n_low": len(low),
        "low_match": low + 1,
        "max_value": len(counts) - 1,
        "sides_above": (len(sides.value) - np.cumsum(counts))[:-1],
        **coefficient_data(design, model, columns, values, np.ones(len(values)), other_sds),
        "log_noise_guess": np.log(noise),
        "log_noise_spread": log_noise_spread,
    }
