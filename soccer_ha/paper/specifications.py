"""The paper's specifications, as presets of `Model`. docs/specifications.md says why they differ."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS, Outcome
from soccer_ha.model.model import InverseGamma, Model, Normal, Priors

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
        model = Model(period_level=self.period_level)
        if outcome == YELLOW_CARDS:
            model = replace(model, team_effects="host" if self.released_code else "own")
        if not covariance:
            return model
        priors = Priors(log_covariance_sd=math.sqrt(0.5 if outcome == GOALS else 2))
        if self.released_code and outcome == YELLOW_CARDS:
            priors = replace(priors, sigma=DOUBLED_SIGMA_PRIOR)
        return replace(model, likelihood="shared-rate" if self.released_code else "bivariate-poisson", priors=priors)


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
    return replace(model, priors=replace(model.priors, home_advantage=priors))
