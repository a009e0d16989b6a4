"""The paper's specifications, as presets of `Model`. docs/guide/paper.md says why they differ."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.model.families.base import Family
from soccer_ha.model.families.bivariate_poisson import BivariatePoisson
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.families.shared_rate import SharedRate
from soccer_ha.model.model import Model
from soccer_ha.model.priors import InverseGamma, Normal
from soccer_ha.model.terms.base import Term
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage
from soccer_ha.model.terms.levels import PeriodLevel, SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects, WhoseEffects

PERIODS = (PRE, POST)
# Section 3.1.3 of the paper, whose N(m, v) gives a variance.
VAGUE, SIGMA_PRIOR = Normal(0, 5), InverseGamma(1, 1)
# Applying InverseGamma(1, 1) twice gives exactly this density.
DOUBLED_SIGMA_PRIOR = InverseGamma(3, 2)
EMPIRICAL_BAYES_WIDTH = 3


@dataclass(frozen=True)
class Specification:
    name: str
    role: str
    rows_as_published: bool
    released_code: bool = False
    period_level: bool = False
    empirical_bayes: bool = False
    """With λ3 > 0, the prior on T and T′ comes from every league's λ3 = 0 fit."""

    def variant(self, outcome: Outcome, covariance: bool) -> str:
        """What one of its models is called in messages and tables."""
        return f"{outcome.label}, λ3 {'>' if covariance else '='} 0, {self.name}"

    def model(self, outcome: Outcome, covariance: bool) -> Model:
        """The model, before any empirical-Bayes prior is put in."""
        whose: WhoseEffects = "attack-defence"
        if outcome == YELLOW_CARDS:
            whose = "host" if self.released_code else "own"
        is_doubled = covariance and self.released_code and outcome == YELLOW_CARDS
        terms = paper_terms(PERIODS, whose, DOUBLED_SIGMA_PRIOR if is_doubled else SIGMA_PRIOR)
        if self.period_level:
            terms += (PeriodLevel(PERIODS, Normal(0, 1)),)
        return Model(self._family(outcome) if covariance else POISSON, terms)

    def _family(self, outcome: Outcome) -> Family:
        family = SharedRate() if self.released_code else BivariatePoisson()
        return family.with_priors(log_covariance=Normal(0, math.sqrt(0.5 if outcome == GOALS else 2)))


def paper_terms(
    periods: tuple[str, ...], whose: WhoseEffects = "attack-defence", sigma: InverseGamma = SIGMA_PRIOR
) -> tuple[Term, ...]:
    """Those of Models (2) to (4)."""
    return TeamEffects(whose, sigma), HomeAdvantage(periods, VAGUE, LIKE_AWAY), SeasonLevel(VAGUE)


PUBLISHED = Specification(
    "published", "the reproduction", rows_as_published=True, released_code=True, empirical_bayes=True
)
STATED = Specification("stated", "the equations as written", rows_as_published=True, empirical_bayes=True)
REVISED = Specification("revised", "the one to quote", rows_as_published=False, period_level=True)
SPECIFICATIONS = {spec.name: spec for spec in (PUBLISHED, STATED, REVISED)}


def default_covariance(outcome: Outcome) -> bool:
    """The paper reports goals with λ3 = 0 and cards with λ3 > 0."""
    return outcome == YELLOW_CARDS


def with_empirical_bayes_prior(model: Model, league_means: Sequence[Sequence[float]]) -> Model:
    """`league_means` holds each league's posterior mean home advantage in each period."""
    priors = tuple(
        Normal(statistics.fmean(means), EMPIRICAL_BAYES_WIDTH * statistics.stdev(means))
        for means in zip(*league_means, strict=True)
    )
    return model.with_priors({"home_advantage": priors})
