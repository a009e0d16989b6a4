"""A `Fit` of the forecast model. Its scales are learned once, and new results then cost a few Newton steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.result_shape import ResultShape, learn_shape
from soccer_ha.forecast.shot_evidence import Blend, learn_blend
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.laplace.gaussian import latent_posterior
from soccer_ha.inference.laplace.hyperparameters import NEAR, Peak, find_peak
from soccer_ha.inference.likelihood_choice import ROUGHLY
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import SIDES
from soccer_ha.model.design import Design, build_design
from soccer_ha.model.families.base import Family
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.forecasting import forecast_model, is_large
from soccer_ha.model.latent import named_draws
from soccer_ha.model.model import Model
from soccer_ha.model.terms.base import seasons_in_order
from soccer_ha.model.terms.carried import CarriedStrength
from soccer_ha.model.terms.covariates import LevelSlopes
from soccer_ha.model.terms.home import ClubHomeEffect
from soccer_ha.model.terms.rating import RatedStrength

TUNING_SEASONS, FITTED_SEASONS = 12, 6
ROWS_AT_ONCE = 500
LENT_TERMS = (RatedStrength, LevelSlopes, ClubHomeEffect)
"""Those of an estimate's terms that say something about a coming match."""
REAL_LINE = np.linspace(-15, 15, 3000)


@dataclass(frozen=True, eq=False)
class Forecaster:
    """The model, and every number that was tuned."""

    league: str
    outcome: Outcome
    model: Model
    free: Floats
    """The likeliest hyperparameters."""
    blend: Blend | None
    shape: ResultShape | None

    def fitted(self, results: pd.DataFrame, fixtures: pd.DataFrame, draws: int, seed: int) -> Fit:
        """With a strength for each team in `fixtures`, whose new seasons must come in order."""
        design = build_design(_evidence(results, self.blend), self._model_for(fixtures))
        posterior = latent_posterior(design)
        with _failing_plainly():
            gaussian = posterior.settle(self.free, posterior.first_anchor())[1]
        noise = np.random.default_rng(seed).standard_normal((len(gaussian.mean), draws // 2))
        deviations = gaussian.factor.backward(noise).T
        latent = np.vstack([gaussian.mean + deviations, gaussian.mean - deviations], dtype=np.float32)
        hyperparameters = np.tile(posterior.hyperparameters(self.free), (len(latent), 1))
        named = named_draws(design, posterior.form, latent[None], hyperparameters[None])
        named = {name: values.astype(float) for name, values in named.items()}
        fit = Fit(self.league, self.outcome, results, design, named)
        return self.shape.applied(fit) if self.shape else fit

    def _model_for(self, fixtures: pd.DataFrame) -> Model:
        teams = (team for side in SIDES for team in zip(fixtures["season"], fixtures[side], strict=True))
        strength = self.model.term(CarriedStrength)
        others = (term for term in self.model.terms if term is not strength)
        return replace(self.model, terms=(replace(strength, upcoming=tuple(dict.fromkeys(teams))), *others))


def tune(
    league: str, outcome: Outcome, results: pd.DataFrame, family: Family, estimate: Fit | None = None
) -> Forecaster:
    """Learn every scale and weight from these results alone.

    An `estimate` of the same results lends the terms that its question added, and in a large league its scales.
    """
    is_football = outcome.name == "goals" and family == POISSON
    blend = learn_blend(results) if is_football else None
    further = tuple(term for term in estimate.model.terms if isinstance(term, LENT_TERMS)) if estimate else ()
    model = forecast_model(results, family, further)
    design = build_design(_evidence(results, blend), model)
    with _failing_plainly():
        if estimate and is_large(results):
            peak = _at_scales_of(estimate, design)
        else:
            peak = find_peak(design, near=ROUGHLY if is_large(results) else NEAR)
    return Forecaster(league, outcome, model, peak.free, blend, learn_shape(peak, results) if is_football else None)


def _at_scales_of(estimate: Fit, design: Design) -> Peak:
    """Without a search. A hyperparameter that the estimate lacks is typical of its prior."""
    free = np.array([own.prior.typical for own in design.hyperparameters])
    for index, own in enumerate(design.hyperparameters):
        labels = [other.label for other in estimate.design.hyperparameters if other.variable == own.variable]
        if own.label in labels:
            mean = estimate.pooled(own.variable)[:, labels.index(own.label)].mean()
            free[index] = np.interp(mean, own.prior.value(REAL_LINE), REAL_LINE)
    posterior = latent_posterior(design)
    gaussian = posterior.settle(free, posterior.first_anchor())[1]
    return Peak(posterior, free, np.zeros((len(free), len(free))), posterior.anchor_at(gaussian), gaussian)


def last_seasons(results: pd.DataFrame, count: int) -> pd.DataFrame:
    return results[results["season"].isin(seasons_in_order(results)[-count:])]


def mean_chances(fit: Fit, fixtures: pd.DataFrame) -> Floats:
    """Of the three results, with the axes fixture and result.

    A continuous margin is never level, so there a tie gets the share that ties have had.
    """
    rows = fixtures.assign(period=WHOLE)
    parts = (rows.iloc[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
    chances = np.vstack([fit.result_chances(part).mean(axis=1).T for part in parts])
    if fit.family.has_level:
        return chances
    tied = np.mean(np.equal(*fit.design.values))
    return np.asarray((1 - tied) * chances + [0, tied, 0])


def _evidence(results: pd.DataFrame, blend: Blend | None) -> pd.DataFrame:
    rows = results.assign(period=WHOLE)
    return blend.applied(rows) if blend else rows


@contextmanager
def _failing_plainly() -> Iterator[None]:
    try:
        yield
    except np.linalg.LinAlgError as error:
        raise SoccerhaError(
            "The forecast model did not settle on these matches. Check their scores, or choose another --likelihood."
        ) from error
