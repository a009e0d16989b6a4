"""The default likelihood and dispersion, from one league's data. docs/methods.md gives the reasons."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.laplace.hyperparameters import Mode, Start, find_mode
from soccer_ha.matches.outcomes import HIGH_SCORING, ODDS, WINS, Outcome
from soccer_ha.matches.schema import VALUES
from soccer_ha.model.design import build_design
from soccer_ha.model.families.base import COUNTS, Family
from soccer_ha.model.families.gamma import Gamma
from soccer_ha.model.families.negative_binomial import NegativeBinomial
from soccer_ha.model.families.normal import NormalMargin
from soccer_ha.model.families.paired_comparisons import BradleyTerry, OrderedLogit
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.model import Model

OVERDISPERSED = 1.1
ROUGHLY = 1.5
"""How near to its mode a trial fit need be, in sds."""
PRIOR_MATCHES = 20
"""A dispersion is shrunk towards 1, as if so many more matches had shown none."""


@dataclass(frozen=True)
class Dispersion:
    """Observed over modelled variance, with the standard error of its log."""

    ratio: float
    error: float

    @property
    def cautious(self) -> float:
        """Intervals are widened as far as the data suggests, but narrowed only as far as it proves."""
        return self.ratio if self.ratio > 1 else min(1.0, self.ratio * float(np.exp(2 * self.error)))


def is_high_scoring(outcome: Outcome, values: Floats) -> bool:
    return outcome.name in ("goals", "points") and bool(np.median(values) > HIGH_SCORING)


def plainest_family(outcome: Outcome, values: Floats) -> Family:
    """The simplest that can describe the values."""
    if outcome == WINS:
        return OrderedLogit() if (values[:, 0] == values[:, 1]).any() else BradleyTerry()
    if values.min() < 0 or outcome.name == ODDS or is_high_scoring(outcome, values):
        return NormalMargin()
    return Gamma() if (values % 1).any() else POISSON


def trial_fit(rows: pd.DataFrame, model: Model) -> Mode:
    """A rough fit, by which to judge the scores and their dispersion."""
    try:
        return find_mode(build_design(rows, model), near=ROUGHLY)
    except np.linalg.LinAlgError as error:
        raise SoccerhaError(
            "The first, rough fit, which checks the scores and their spread, did not converge. To do without it, give "
            f"both --likelihood {model.family.name} and --keep-outliers."
        ) from error


def as_dispersed_as_the_data(rows: pd.DataFrame, model: Model, trial: Mode | None = None) -> tuple[Model, Start | None]:
    """Judged by a trial fit of the model, which has the plainest family. The final fit can start from its mode.

    A margin needs none: its own noise measures its spread.
    """
    if not model.family.has_level:
        return model, trial.as_start if trial else None
    values = rows[VALUES].to_numpy().T
    trial = trial or trial_fit(rows, model)
    of_sides, of_difference = dispersions(trial, values)
    is_overdispersed = of_sides.ratio > OVERDISPERSED and np.log(of_sides.ratio) > 3 * of_sides.error
    if model.family.observes == COUNTS and is_overdispersed:
        model = replace(model, family=NegativeBinomial())
        trial = trial_fit(rows, model)
        of_difference = dispersions(trial, values)[1]
    return replace(model, dispersion=round(of_difference.cautious, 2)), trial.as_start


def dispersions(mode: Mode, values: Floats) -> tuple[Dispersion, Dispersion]:
    """Of each side's value, and of the difference between the sides, which is what measures home advantage."""
    family = mode.posterior.design.model.family
    means = np.array(family.means(mode.predictors, mode.family_parameters))
    weight = means**2 / np.array(family.variances(mode.predictors, mode.family_parameters))
    residual = values / means - 1
    return (
        _dispersion(residual.ravel(), weight.ravel(), mode.predictor_variances.ravel()),
        _dispersion(residual[0] - residual[1], 1 / (1 / weight).sum(axis=0), mode.lead_variances),
    )


def _dispersion(residual: Floats, weight: Floats, fitted_variance: Floats) -> Dispersion:
    """`weight` is the inverse of a residual's modelled variance, some of which the fit itself takes up."""
    left = np.maximum(1 - weight * fitted_variance, 0.01)
    observed, expected = (weight * residual) ** 2, weight * left
    prior = PRIOR_MATCHES * weight.mean()
    ratio = (observed.sum() + prior) / (expected.sum() + prior)
    spread = np.sqrt(np.sum((observed - ratio * expected) ** 2) + 2 * prior * weight.mean())
    return Dispersion(float(ratio), float(spread / (observed.sum() + prior)))
