"""A design with the paper's terms, as the plain arrays that the tuned programs are written in."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.design import Design
from soccer_ha.model.families.base import Pair
from soccer_ha.model.model import Model
from soccer_ha.model.priors import HalfNormal, InverseGamma, Normal
from soccer_ha.model.teams import Teams
from soccer_ha.model.terms.base import both_sides, home_weights, positions
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage
from soccer_ha.model.terms.levels import PeriodLevel, SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects

PAPER_TERMS = {SeasonLevel, HomeAdvantage, TeamEffects}


@dataclass(frozen=True, eq=False)
class LeagueArrays:
    """The arrays have an element for every home side, and then one for every away side."""

    teams: Teams
    n_periods: int
    season: Ints
    period: Ints
    team: Ints
    """The team whose `attack` enters this rate."""
    opponent: Ints
    at_home: Floats
    values: Pair
    has_defence: bool
    level_periods: list[int]
    level_sd: float
    intercept: Normal
    home_advantage: tuple[Floats, Floats]
    """The prior's mean and sd in each period."""
    sigma: InverseGamma | HalfNormal
    log_covariance: Normal | None

    @property
    def value(self) -> Floats:
        return np.concatenate(self.values)

    @property
    def n_seasons(self) -> int:
        return len(self.teams.seasons)


def has_centred_priors(model: Model) -> bool:
    """The tuned programs take the period levels and γ to have a prior mean of 0."""
    level = model.find(PeriodLevel)
    priors = [own.prior for own in model.family.parameters] + ([level.prior] if level else [])
    return all(isinstance(prior, Normal) and prior.mean == 0 for prior in priors)


def league_of(design: Design) -> LeagueArrays:
    model, rows = design.model, design.rows
    effects, level = model.term(TeamEffects), model.find(PeriodLevel)
    home, away = design.teams.playing(rows)
    return LeagueArrays(
        teams=design.teams,
        n_periods=len(model.periods),
        season=both_sides(design.teams.season[home]),
        period=both_sides(positions(model.periods, rows["period"])),
        team=np.append(home, home if effects.whose == "host" else away),
        opponent=np.append(away, home),
        at_home=home_weights(rows, LIKE_AWAY),
        values=design.values,
        has_defence=effects.has_defence,
        level_periods=[model.periods.index(name) for name in level.free_periods] if level else [],
        level_sd=level.prior.sd if level else 1.0,
        intercept=model.term(SeasonLevel).prior,
        home_advantage=model.term(HomeAdvantage).prior_means_and_sds(),
        sigma=effects.sigma,
        log_covariance=next((own.prior for own in model.family.parameters if isinstance(own.prior, Normal)), None),
    )
