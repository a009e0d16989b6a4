"""The models written out match by match with SciPy, sharing no arithmetic with the product."""

import numpy as np
import pandas as pd
from scipy import stats

from soccer_ha.model.design import build_design, level_periods
from soccer_ha.model.model import HalfNormal


def irregular_matches(rng, rate=2.0):
    """Two seasons of different sizes, with repeated and missing fixtures, neutral grounds and two periods."""
    rows = []
    for year, teams, count in ((2018, "ABCD", 25), (2019, "BCDEF", 40)):
        for day in range(count):
            home, away = rng.choice(list(teams), 2, replace=False)
            rows.append(
                {
                    "season": str(year),
                    "date": pd.Timestamp(year, 1, 1) + pd.Timedelta(days=day),
                    "home": home,
                    "away": away,
                    "neutral": rng.random() < 0.15,
                    "period": "post" if day >= 26 else "pre",
                    "home_value": rng.poisson(rate),
                    "away_value": rng.poisson(rate),
                    "covariate_1": rng.normal(),
                }
            )
    return pd.DataFrame(rows)


def irregular_design(rng, covariates=(), amounts=False):
    matches = irregular_matches(rng)
    if amounts:
        matches[["home_value", "away_value"]] = matches[["home_value", "away_value"]] + rng.random((len(matches), 2))
    return build_design(matches, ("pre", "post"), covariates)


def bivariate_poisson_pmf(x, y, first, second, shared):
    """(A + C, B + C) for independent Poisson A, B and C."""
    common = np.arange(min(x, y) + 1)
    terms = stats.poisson.pmf(x - common, first) * stats.poisson.pmf(y - common, second)
    return np.sum(terms * stats.poisson.pmf(common, shared))


def dixon_coles_pmf(x, y, first, second, rho):
    rho = np.clip(rho, -0.99 / max(first, second), 0.99 / max(first * second, 1))
    factors = {(0, 0): 1 - first * second * rho, (0, 1): 1 + first * rho, (1, 0): 1 + second * rho, (1, 1): 1 - rho}
    return factors.get((x, y), 1) * stats.poisson.pmf(x, first) * stats.poisson.pmf(y, second)


def match_predictors(design, model, p, match):
    home, away, period = design.home[match], design.away[match], design.period[match]
    season, covariates = design.team_season[home], np.array([z[match] for z in design.covariates.values()])
    level, home_effect, clubs = 0, p["home_advantage"][period], 0
    if model.likelihood != "normal":
        level = dict(zip(level_periods(design, model), p.get("period_level", []), strict=True)).get(period, 0)
        level += p["intercept"][season] + covariates @ p.get("level_slope", [])
    home_effect = home_effect + covariates @ p.get("home_slope", [])
    if model.by_season:
        home_effect += p["season_home_effect"][season]
    if model.by_team:
        clubs = sum(p["club_home_effect"][design.clubs.index(design.team_names[team])] for team in (home, away))
    first = level + design.at_home[match] * (home_effect + clubs / 4) + p["attack"][home]
    second = level - design.at_home[match] * clubs / 4 + p["attack"][home if model.team_effects == "host" else away]
    if model.team_effects == "attack-defence":
        first, second = first + p["defence"][away], second + p["defence"][home]
    return first, second


def match_log_likelihood(design, model, p, match):
    x, y = values = np.array([design.home_value[match], design.away_value[match]])
    predictors = np.array(match_predictors(design, model, p, match))
    if model.likelihood == "normal":
        return stats.norm.logpdf(x - y, predictors[0] - predictors[1], p["noise"][0])
    rates = np.exp(predictors)
    shared = np.exp(p["log_covariance"][0]) if model.has_covariance else 0
    if model.likelihood == "bivariate-poisson":
        return np.log(bivariate_poisson_pmf(x, y, *rates, shared))
    if model.likelihood == "dixon-coles":
        return np.log(dixon_coles_pmf(x, y, *rates, p["rho"][0]))
    if model.likelihood == "negative-binomial":
        size = p["noise"][0] ** -2
        return stats.nbinom.logpmf(values, size, size / (size + rates)).sum()
    if model.likelihood == "gamma":
        return stats.gamma.logpdf(values, p["noise"][0] ** -2, scale=rates * p["noise"][0] ** 2).sum()
    return stats.poisson.logpmf(values, rates + shared).sum()


def log_prior(design, model, p):
    priors = model.priors
    total = stats.norm.logpdf(p.get("intercept", []), priors.intercept.mean, priors.intercept.sd).sum()
    for period, value in enumerate(p["home_advantage"]):
        prior = priors.home_advantage[period % len(priors.home_advantage)]
        total += stats.norm.logpdf(value, prior.mean, prior.sd)
    total += stats.norm.logpdf(p.get("period_level", []), 0, priors.period_level_sd).sum()
    total += stats.norm.logpdf(p.get("log_covariance", []), 0, priors.log_covariance_sd).sum()
    total += stats.norm.logpdf(p.get("rho", []), 0, priors.rho_sd).sum()
    total += stats.halfnorm.logpdf(p.get("noise", []), scale=priors.noise_scale).sum()
    for slope in ("home_slope", "level_slope", "strength_slope"):
        total += stats.norm.logpdf(p.get(slope, []), 0, priors.slope_sd).sum()
    if model.by_season:
        total += stats.norm.logpdf(np.diff(p["season_home_effect"]), 0, p["home_sigma"][0]).sum()
        total += stats.halfnorm.logpdf(p["home_sigma"][0], scale=priors.season_step_scale)
    if model.by_team:
        total += stats.norm.logpdf(p["club_home_effect"], 0, p["home_sigma"][-1]).sum()
        total += stats.halfnorm.logpdf(p["home_sigma"][-1], scale=priors.club_scale)
    slopes = np.reshape(p.get("strength_slope", []), (len(p["sigma"]), len(design.covariates)))
    for effects, sigma, slope in zip(("attack", "defence"), p["sigma"], slopes, strict=False):
        total += stats.norm.logpdf(p[effects], design.team_covariates @ slope, sigma).sum()
        if isinstance(priors.sigma, HalfNormal):
            total += stats.halfnorm.logpdf(sigma, scale=priors.sigma.scale)
        else:
            total += stats.invgamma.logpdf(sigma, priors.sigma.shape, scale=priors.sigma.scale)
    return total


def log_posterior(design, model, p):
    return log_prior(design, model, p) + sum(match_log_likelihood(design, model, p, i) for i in range(len(design.home)))
