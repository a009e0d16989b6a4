"""The models written out match by match with SciPy, sharing no arithmetic with the product."""

import numpy as np
import pandas as pd
from scipy import stats

from soccer_ha.model.priors import Beta, HalfNormal, InverseGamma, Normal


def irregular_matches(rng, rate=2.0, amounts=False):
    """Three seasons of different sizes, with repeated and missing fixtures, neutral grounds and two periods."""
    rows = []
    for year, teams, count in ((2018, "ABCD", 25), (2019, "BCDEF", 40), (2020, "ABCF", 12)):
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
                    "home_value": rng.poisson(rate) + (rng.random() if amounts else 0),
                    "away_value": rng.poisson(rate) + (rng.random() if amounts else 0),
                    "group_1": "XYZ"[day % 3],
                    "covariate_1": rng.normal(),
                    "home_strength": rng.normal(),
                    "away_strength": rng.normal(),
                }
            )
    return pd.DataFrame(rows)


def bivariate_poisson_pmf(x, y, first, second, shared):
    """(A + C, B + C) for independent Poisson A, B and C."""
    common = np.arange(min(x, y) + 1)
    terms = stats.poisson.pmf(x - common, first) * stats.poisson.pmf(y - common, second)
    return np.sum(terms * stats.poisson.pmf(common, shared))


def dixon_coles_pmf(x, y, first, second, rho):
    rho = np.clip(rho, -0.99 / max(first, second), 0.99 / max(first * second, 1))
    factors = {(0, 0): 1 - first * second * rho, (0, 1): 1 + first * rho, (1, 0): 1 + second * rho, (1, 1): 1 - rho}
    return factors.get((x, y), 1) * stats.poisson.pmf(x, first) * stats.poisson.pmf(y, second)


def terms_of(design):
    return {type(term).__name__: term for term in design.model.terms}


def by_label(design, p):
    """Each coefficient as values[variable][label]."""
    return {name: dict(zip(v.labels, p.get(name, []), strict=True)) for name, v in design.variables.items()}


def side_predictor(design, values, match, side):
    terms, rows, other = terms_of(design), design.rows, "away" if side == "home" else "home"
    whose = (terms.get("TeamEffects") or terms["LinkedStrength"]).whose
    total = values["attack"][f"{match['home' if whose == 'host' else side]} {match['season']}"]
    if whose == "attack-defence":
        total += values["defence"][f"{match[other]} {match['season']}"]

    def value(name, label):
        return values.get(name, {}).get(label, 0)

    crowd = (match["covariate_1"] - rows["covariate_1"].mean()) / rows["covariate_1"].std(ddof=0)
    total += value("intercept", match["season"]) + value("period_level", match["period"])
    total += value("level_slope", "crowd") * crowd + (value("neutral_level", "neutral") if match["neutral"] else 0)
    total += value("group_1_level", match["group_1"])
    home_effect = value("home_advantage", match["period"]) + value("season_home_effect", match["season"])
    home_effect += value("home_slope", "crowd") * crowd
    clubs = value("club_home_effect", match["home"]) + value("club_home_effect", match["away"])
    if match["neutral"]:
        total += terms["HomeAdvantage"].neutral_share * home_effect
    else:
        total += home_effect + clubs / 4 if side == "home" else -clubs / 4
    ratings = rows[["home_strength", "away_strength"]].to_numpy()
    own, opponent = ((match[f"{name}_strength"] - ratings.mean()) / ratings.std() for name in (side, other))
    return total + value("rating_attack", "per sd") * own + value("rating_defence", "per sd") * opponent


def match_log_likelihoods(design, p):
    values = by_label(design, p)
    return [
        _match_log_likelihood(
            design.model.family.name,
            np.array([match["home_value"], match["away_value"]]),
            np.array([side_predictor(design, values, match, side) for side in ("home", "away")]),
            p,
        )
        for match in design.rows.to_dict("records")
    ]


def _match_log_likelihood(likelihood, values, predictors, p):
    x, y = values
    if likelihood == "normal":
        return stats.norm.logpdf(x - y, predictors[0] - predictors[1], p["noise"][0])
    if likelihood in ("bradley-terry", "ordered-logit"):
        band = p["draw_band"][0] if likelihood == "ordered-logit" else 0
        below = stats.logistic.cdf([-np.inf, -band, band, np.inf], predictors[0] - predictors[1])
        return np.log(np.diff(below)[int(np.sign(x - y)) + 1])
    rates = np.exp(predictors)
    shared = np.exp(p["log_covariance"][0]) if len(p.get("log_covariance", [])) else 0
    if likelihood == "bivariate-poisson":
        return np.log(bivariate_poisson_pmf(x, y, *rates, shared))
    if likelihood == "dixon-coles":
        return np.log(dixon_coles_pmf(x, y, *rates, p["rho"][0]))
    if likelihood == "negative-binomial":
        size = p["noise"][0] ** -2
        return stats.nbinom.logpmf(values, size, size / (size + rates)).sum()
    if likelihood == "gamma":
        return stats.gamma.logpdf(values, p["noise"][0] ** -2, scale=rates * p["noise"][0] ** 2).sum()
    return stats.poisson.logpmf(values, rates + shared).sum()


def log_density(prior, values):
    match prior:
        case Normal(mean, sd):
            return stats.norm.logpdf(values, mean, sd).sum()
        case HalfNormal(scale):
            return stats.halfnorm.logpdf(values, scale=scale).sum()
        case InverseGamma(shape, scale):
            return stats.invgamma.logpdf(values, shape, scale=scale).sum()
        case Beta(a, b):
            return stats.beta.logpdf(values, a, b).sum()
    return sum(map(log_density, prior, values))


def hosting_patterns(design):
    """The strengths that best mimic each column of the home effect, scaled to a root mean square of 1."""
    rows, terms, teams = design.rows, terms_of(design), np.array(design.variables["attack"].labels)
    home, away = ((rows[side] + " " + rows["season"]).to_numpy()[:, None] == teams for side in ("home", "away"))
    columns = [rows["period"] == period for period in design.model.periods]
    if "SeasonHomeEffect" in terms:
        columns += [rows["season"] == season for season in sorted(set(rows["season"]))]
    if "HomeSlopes" in terms:
        columns.append(stats.zscore(rows["covariate_1"]))
    hosted = np.array(columns, float).T * ~rows[["neutral"]].to_numpy()
    patterns = np.linalg.lstsq(home * 1.0 - away, hosted)[0]
    return patterns / np.sqrt((patterns**2).sum(axis=0) / (np.abs(patterns) > 1e-9).sum(axis=0))


def linked_strength_prior(design, term, p):
    """The slopes on hosting are no variable of a fit. They are the program's first coefficients."""
    patterns = hosting_patterns(design)
    slopes = p["coefficient"][: patterns.shape[1]]
    total = log_density(Normal(0, term.hosting_sd), slopes) + log_density(Normal(0, term.newcomer_sd), p["newcomer"])
    total += log_density(term.sigma, p["sigma"]) + log_density(term.persistence, p["persistence"])
    traits = [(p["attack"] - p["defence"]) / 2, (p["attack"] + p["defence"]) / 2] if "defence" in p else [p["attack"]]
    traits[0] = traits[0] - patterns @ slopes
    rho = p["persistence"][0]
    for trait, sigma, newcomer in zip(traits, p["sigma"], p["newcomer"], strict=True):
        by_team = dict(zip(design.variables["attack"].labels, trait, strict=True))
        for team, value in by_team.items():
            club, year = team.split()
            if (before := f"{club} {int(year) - 1}") in by_team:
                total += stats.norm.logpdf(value, rho * by_team[before], sigma * np.sqrt(1 - rho**2))
            else:
                total += stats.norm.logpdf(value, 0 if year == "2018" else newcomer, sigma)
    return total


def log_prior(design, p):
    total = sum(log_density(own.prior, p[own.variable]) for own in design.model.family.parameters)
    for kind, term in terms_of(design).items():
        if kind == "LinkedStrength":
            total += linked_strength_prior(design, term, p)
        elif kind == "TeamEffects":
            total += log_density(term.sigma, p["sigma"])
            for name, sigma in zip(("attack", "defence"), p["sigma"], strict=False):
                total += stats.norm.logpdf(p[name], 0, sigma).sum()
        elif kind == "ClubHomeEffect":
            total += log_density(term.spread, p["home_sigma"])
            total += stats.norm.logpdf(p["club_home_effect"], 0, p["home_sigma"][0]).sum()
        elif kind == "GroupLevel":
            total += log_density(term.spread, p["level_sigma"])
            total += stats.norm.logpdf(p["group_1_level"], 0, p["level_sigma"][0]).sum()
        else:
            total += sum(log_density(term.prior, p[variable.name]) for variable in term.variables())
    return total


def log_posterior(design, p):
    return log_prior(design, p) + sum(match_log_likelihoods(design, p)) / design.model.dispersion
