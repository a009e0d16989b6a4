"""The models written out match by match with SciPy, sharing no arithmetic with the product."""

import numpy as np
import pandas as pd
from scipy import stats

from soccer_ha.models.design import build_design, level_periods
from soccer_ha.models.model import HalfNormal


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
                }
            )
    return pd.DataFrame(rows)


def irregular_design(rng, rate=2.0):
    return build_design(irregular_matches(rng, rate), ("pre", "post"))


def bivariate_poisson_pmf(x, y, first, second, shared):
    """(A + C, B + C) for independent Poisson A, B and C."""
    common = np.arange(min(x, y) + 1)
    terms = stats.poisson.pmf(x - common, first) * stats.poisson.pmf(y - common, second)
    return np.sum(terms * stats.poisson.pmf(common, shared))


def match_rates(design, model, p, match):
    home, away, period = design.home[match], design.away[match], design.period[match]
    level = dict(zip(level_periods(design, model), p.get("period_level", []), strict=True)).get(period, 0)
    base = p["intercept"][design.team_season[home]] + level
    first = base + p["home_advantage"][period] * design.at_home[match] + p["attack"][home]
    second = base + p["attack"][home if model.team_effects == "host" else away]
    if model.team_effects == "attack-defence":
        first, second = first + p["defence"][away], second + p["defence"][home]
    return np.exp(first), np.exp(second)


def match_log_likelihood(design, model, p, match):
    x, y = design.home_value[match], design.away_value[match]
    first, second = match_rates(design, model, p, match)
    shared = np.exp(p["log_covariance"][0]) if model.has_covariance else 0
    if model.likelihood == "bivariate-poisson":
        return np.log(bivariate_poisson_pmf(x, y, first, second, shared))
    return stats.poisson.logpmf(x, first + shared) + stats.poisson.logpmf(y, second + shared)


def log_prior(model, p):
    priors = model.priors
    total = stats.norm.logpdf(p["intercept"], priors.intercept.mean, priors.intercept.sd).sum()
    for period, value in enumerate(p["home_advantage"]):
        prior = priors.home_advantage[period % len(priors.home_advantage)]
        total += stats.norm.logpdf(value, prior.mean, prior.sd)
    total += stats.norm.logpdf(p.get("period_level", []), 0, priors.period_level_sd).sum()
    total += stats.norm.logpdf(p.get("log_covariance", []), 0, priors.log_covariance_sd).sum()
    for effects, sigma in zip(("attack", "defence"), p["sigma"], strict=False):
        total += stats.norm.logpdf(p[effects], 0, sigma).sum()
        if isinstance(priors.sigma, HalfNormal):
            total += stats.halfnorm.logpdf(sigma, scale=priors.sigma.scale)
        else:
            total += stats.invgamma.logpdf(sigma, priors.sigma.shape, scale=priors.sigma.scale)
    return total


def log_posterior(design, model, p):
    return log_prior(model, p) + sum(match_log_likelihood(design, model, p, i) for i in range(len(design.home)))
