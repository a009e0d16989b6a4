"""The model for a user's data: a likelihood that suits the outcome, and priors that suit its scale."""

from dataclasses import replace
from typing import get_args

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.model import HalfNormal, Likelihood, Model, Normal, Priors

LIKELIHOODS: tuple[Likelihood, ...] = tuple(name for name in get_args(Likelihood) if name != "shared-rate")
HIGH_SCORING = 15
MAX_BIVARIATE_COUNT = 150
MAX_ZERO_SHARE = 0.2


def default_likelihood(outcome: Outcome, values: Floats, quick: bool = False) -> Likelihood:
    if outcome.name == "points" or (outcome.name == "goals" and values.mean() > HIGH_SCORING) or values.min() < 0:
        return "normal"
    if outcome.name == "xg" or (values % 1).any():
        return "gamma"
    if outcome.name == "yellow-cards" and not quick:
        return "bivariate-poisson"
    return "poisson" if outcome.name in ("goals", "yellow-cards", "red-cards") else "negative-binomial"


def unsuitable(likelihood: Likelihood, outcome: Outcome, values: Floats) -> str | None:
    """Why the likelihood cannot describe these values, if it cannot."""
    observes = FAMILIES[likelihood].observes
    if observes != "margins" and values.min() < 0:
        return f"{likelihood} cannot describe negative {outcome.label}. Use --likelihood normal."
    if observes == "counts" and (values % 1).any():
        return (
            f"{likelihood} is for whole numbers, and these {outcome.label} are not. Use --likelihood gamma or normal."
        )
    if observes == "amounts" and np.mean(values == 0) > MAX_ZERO_SHARE:
        return f"gamma is for positive amounts, and {np.mean(values == 0):.0%} are 0. Use another --likelihood."
    if likelihood == "bivariate-poisson" and values.max() > MAX_BIVARIATE_COUNT:
        return f"bivariate-poisson takes counts up to {MAX_BIVARIATE_COUNT}. Use --likelihood normal."
    return None


def check_likelihood(name: str) -> Likelihood:
    wanted = name.strip().lower().replace("_", "-").replace(" ", "-")
    for likelihood in LIKELIHOODS:
        if likelihood == wanted:
            return likelihood
    raise SoccerhaError(f"There is no likelihood {name!r}. Choose from: {', '.join(LIKELIHOODS)}.")


def without_zeros(values: Floats) -> Floats:
    """The gamma's rule: a 0 was rounded down, so it becomes half of the smallest positive value."""
    return np.where(values == 0, values[values > 0].min() / 2, values)


def model_for(design: Design, outcome: Outcome, likelihood: Likelihood, by_season: bool, by_team: bool) -> Model:
    """On the log scale a unit is a factor of e. For a margin, it is the margins' spread."""
    unit = effect_unit(design, likelihood)
    priors = Priors(
        home_advantage=(Normal(0, unit),),
        sigma=HalfNormal(0.5 * unit),
        log_covariance_sd=1.5,
        slope_sd=0.5 * unit,
        season_step_scale=0.05 * unit,
        club_scale=0.15 * unit,
        noise_scale=2 * unit if likelihood == "normal" else 1.0,
    )
    if likelihood != "normal":
        typical = (design.home_value.sum() + design.away_value.sum() + 0.5) / (2 * len(design.home))
        priors = replace(priors, intercept=Normal(round(float(np.log(typical)), 1), 1.5))
    own_alone = likelihood == "normal" or outcome.name.endswith("-cards")
    return Model(
        likelihood, "own" if own_alone else "attack-defence", True, priors, by_season, by_team, tuple(design.covariates)
    )


def effect_unit(design: Design, likelihood: Likelihood) -> float:
    if likelihood != "normal":
        return 1.0
    return float(f"{np.sqrt(np.mean((design.home_value - design.away_value) ** 2)):.2g}") or 1.0
