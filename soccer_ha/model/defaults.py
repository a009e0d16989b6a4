"""The model for a user's data: terms that suit the question, and priors that suit the outcome's scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.families.base import RESULTS, Family
from soccer_ha.model.model import Model
from soccer_ha.model.priors import Beta, HalfNormal, Normal
from soccer_ha.model.terms.base import Term
from soccer_ha.model.terms.covariates import HomeSlopes, LevelSlopes
from soccer_ha.model.terms.earlier_results import SEEDED, EarlierResults
from soccer_ha.model.terms.groups import GroupLevel
from soccer_ha.model.terms.home import HALFWAY, ClubHomeEffect, HomeAdvantage, SeasonContrasts, SeasonHomeEffect
from soccer_ha.model.terms.levels import NeutralLevel, PeriodLevel, SeasonLevel
from soccer_ha.model.terms.rating import RATING_COLUMNS, RatedStrength
from soccer_ha.model.terms.strength import LinkedStrength

GROUP_LEVEL_SD = 0.3
MAX_GROUP_LEVELS = 400
"""More would slow the fit as their cube, so their scoring levels are left to the second stage."""


@dataclass(frozen=True)
class Wanted:
    """What a question asks of the model."""

    periods: tuple[str, ...]
    by_season: bool = False
    by_team: bool = False
    covariates: tuple[str, ...] = ()
    hosting_is_ignorable: bool = False
    """Whether who hosts says nothing about strength, beyond any rating in the rows."""
    groups: tuple[str, ...] = ()
    """Columns of the rows whose values get a level each."""


PLAIN = Wanted((WHOLE,), hosting_is_ignorable=True)
"""Strengths and one home advantage, for trial fits that answer no question."""


def default_model(rows: pd.DataFrame, family: Family, wanted: Wanted) -> Model:
    unit = effect_unit(rows, family)
    terms: list[Term] = [
        LinkedStrength(
            "attack-defence" if family.has_level else "own",
            sigma=HalfNormal(0.5 * unit),
            persistence=Beta(2, 1.5),
            newcomer_sd=0.3 * unit,
            hosting_sd=None if wanted.hosting_is_ignorable else unit,
        ),
        HomeAdvantage(wanted.periods, Normal(0, unit), HALFWAY),
    ]
    if wanted.by_season:
        terms.append(SeasonHomeEffect(Normal(0, unit), HALFWAY))
    elif wanted.covariates and rows["season"].nunique() > 1:
        terms.append(SeasonContrasts(Normal(0, unit), HALFWAY))
    if wanted.by_team:
        terms.append(ClubHomeEffect(HalfNormal(0.15 * unit)))
    if wanted.covariates:
        terms.append(HomeSlopes(wanted.covariates, Normal(0, 0.5 * unit), HALFWAY))
    if RATING_COLUMNS[0] in rows:
        terms.append(RatedStrength(Normal(0, unit), has_defence=family.has_level))
    if SEEDED in rows:
        terms.append(EarlierResults(Normal(0, 0.5 * unit)))
    if not family.has_level:
        return Model(family.with_priors(noise=HalfNormal(2 * unit)), tuple(terms))
    return Model(family, (*terms, *_levels(rows, wanted)))


def _levels(rows: pd.DataFrame, wanted: Wanted) -> list[Term]:
    typical = (rows["home_value"].sum() + rows["away_value"].sum() + 0.5) / (2 * len(rows))
    terms: list[Term] = [
        SeasonLevel(Normal(round(float(np.log(typical)), 1), 1.5)),
        PeriodLevel(wanted.periods, Normal(0, 1)),
    ]
    if rows["neutral"].any():
        terms.append(NeutralLevel(Normal(0, 0.5)))
    if wanted.covariates:
        terms.append(LevelSlopes(wanted.covariates, Normal(0, 0.5)))
    groups = [column for column in wanted.groups if rows[column].nunique() <= MAX_GROUP_LEVELS]
    return [*terms, *(GroupLevel(column, HalfNormal(GROUP_LEVEL_SD)) for column in groups)]


def effect_unit(rows: pd.DataFrame, family: Family) -> float:
    """The size of a large effect: a factor of e on the log scale, and the margins' root mean square for a margin."""
    if family.has_level:
        return 1.0
    if family.observes == RESULTS:
        return 2.0  # in log odds, which run at about twice the log ratio of football's goals
    return float(f"{np.sqrt(np.mean((rows['home_value'] - rows['away_value']) ** 2)):.2g}") or 1.0
