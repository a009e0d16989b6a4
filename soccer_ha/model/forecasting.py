"""The model for forecasts. Where the default model guards the home effect, this one makes the most of the past."""

import numpy as np
import pandas as pd

from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.families.base import Family
from soccer_ha.model.model import Model
from soccer_ha.model.priors import Beta, HalfNormal, Normal
from soccer_ha.model.teams import Teams
from soccer_ha.model.terms.base import NONE, Term
from soccer_ha.model.terms.carried import CarriedStrength
from soccer_ha.model.terms.drift import DriftingHomeEffect, DriftingLevel
from soccer_ha.model.terms.exposure import Exposure
from soccer_ha.model.terms.home import HALFWAY, HomeAdvantage
from soccer_ha.model.terms.levels import NeutralLevel

MANY_CLUBS = 200
MIN_NEWCOMERS = 6


def forecast_model(rows: pd.DataFrame, family: Family, further: tuple[Term, ...] = ()) -> Model:
    """It has the one period `WHOLE`."""
    unit = effect_unit(rows, family)
    terms: list[Term] = [
        CarriedStrength(
            "attack-defence" if family.has_level else "own",
            sigma=HalfNormal(0.5 * unit),
            persistence=Beta(9, 1),
            newcomer_sd=0.3 * unit,
            hosting_sd=None,
            detailed=rows["season"].nunique() > 1 and not is_large(rows),
            knows_newcomers=_newcomers(rows) >= MIN_NEWCOMERS and not is_large(rows),
        ),
        HomeAdvantage((WHOLE,), Normal(0, 0.3 * unit), HALFWAY),
        DriftingHomeEffect(Normal(0, 0.1 * unit), HALFWAY, step=HalfNormal(0.05 * unit)),
        *further,
    ]
    if not family.has_level:
        return Model(family.with_priors(noise=HalfNormal(2 * unit)), tuple(terms))
    typical = (rows["home_value"].sum() + rows["away_value"].sum() + 0.5) / (2 * len(rows))
    terms += [DriftingLevel(Normal(float(np.log(typical)), 1.5), step=HalfNormal(0.05)), Exposure()]
    if rows["neutral"].any():
        terms.append(NeutralLevel(Normal(0, 0.2)))
    return Model(family, tuple(terms))


def _newcomers(rows: pd.DataFrame) -> int:
    teams = Teams.of(rows)
    return int(np.sum((teams.last_season == NONE) & (teams.season > 0)))


def is_large(rows: pd.DataFrame) -> bool:
    """With many clubs, each scale that is learned costs seconds."""
    return bool(rows.groupby("season")["home"].nunique().max() > MANY_CLUBS)
