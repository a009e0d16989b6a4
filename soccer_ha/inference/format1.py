"""The models in fits of format version 1, as today's terms. A neutral side scores like an away side in all of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from soccer_ha.model.families import FAMILIES
from soccer_ha.model.model import Model
from soccer_ha.model.priors import HalfNormal, InverseGamma, Normal
from soccer_ha.model.record import model_record
from soccer_ha.model.terms.base import Term
from soccer_ha.model.terms.covariates import HomeSlopes, LevelSlopes
from soccer_ha.model.terms.home import LIKE_AWAY, ClubHomeEffect, HomeAdvantage, SeasonHomeEffect
from soccer_ha.model.terms.levels import PeriodLevel, SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects
from soccer_ha.store.artefacts import Provenance, digest

BEFORE_EMPIRICAL_BAYES = Normal(0, 5)


def upgraded(provenance: Provenance, periods: tuple[str, ...]) -> Provenance:
    """With the model's record and hash as they are made now."""
    model = _model(provenance.details["model"], periods)
    # An empirical-Bayes prior is hashed through the matches that it comes from.
    is_empirical = "prior_matches" in provenance.inputs
    hashed = model.with_priors({"home_advantage": BEFORE_EMPIRICAL_BAYES}) if is_empirical else model
    return replace(
        provenance,
        inputs={**provenance.inputs, "model": digest(model_record(hashed))},
        details={**provenance.details, "model": model_record(model)},
    )


def _model(record: Mapping[str, Any], periods: tuple[str, ...]) -> Model:
    """The walk over seasons, and the teams' slopes on covariates, were priors alone: the draws already have them."""
    priors, covariates = record["priors"], tuple(record["covariates"])
    family = FAMILIES[record["likelihood"]].with_priors(
        log_covariance=Normal(0, priors["log_covariance_sd"]),
        rho=Normal(0, priors["rho_sd"]),
        noise=HalfNormal(priors["noise_scale"]),
    )
    sigma = (InverseGamma if "shape" in priors["sigma"] else HalfNormal)(**priors["sigma"])
    home = tuple(Normal(**prior) for prior in priors["home_advantage"])
    slope = Normal(0, priors["slope_sd"])
    terms: list[Term] = [
        TeamEffects(record["team_effects"], sigma),
        HomeAdvantage(periods, home if len(home) > 1 else home[0], LIKE_AWAY),
    ]
    if family.has_level:
        terms.append(SeasonLevel(Normal(**priors["intercept"])))
    if family.has_level and record["period_level"]:
        terms.append(PeriodLevel(periods, Normal(0, priors["period_level_sd"])))
    if family.has_level and covariates:
        terms.append(LevelSlopes(covariates, slope))
    if covariates:
        terms.append(HomeSlopes(covariates, slope, LIKE_AWAY))
    if record["by_season"]:
        terms.append(SeasonHomeEffect(Normal(0, priors["season_step_scale"]), LIKE_AWAY))
    if record["by_team"]:
        terms.append(ClubHomeEffect(HalfNormal(priors["club_scale"])))
    return Model(family, tuple(terms))
