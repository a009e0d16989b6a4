"""Test whether home teams score faster in some matches than the covariates explain.

Each match gets a frailty: a gamma multiplier of the hazard, with mean 1, that its two waits share. At a fixed variance,
the partial likelihood with a gamma penalty on the log frailties has the same maximum as the EM algorithm, and gives the
marginal likelihood in closed form. The variance maximises that. Neither statsmodels nor lifelines fits this model.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize, minimize_scalar
from scipy.special import gammaln

from soccer_ha.studies.goal_timing.cox_fit import CoxFit, RiskSets
from soccer_ha.studies.goal_timing.waits import split_at_events

VARIANCE_GRID = (0.0, 0.001, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
STEP = 0.1
"""In standard errors, for the curvature of the likelihood."""


@dataclass(frozen=True, eq=False)
class FrailtyFit:
    variance: float
    fit: CoxFit
    """With the marginal log-likelihood, and errors that take the variance as known."""


class PenalisedLikelihood:
    """The partial likelihood less the gamma penalty, in coordinates that suit the optimiser.

    The coefficients are `shifts` from the fit without frailty, scaled so that its covariance is the identity. Each log
    frailty is divided by its approximate standard error.
    """

    def __init__(self, records: pd.DataFrame, plain: CoxFit) -> None:
        rows = split_at_events(records)
        covariates = plain.design(rows)
        self.sets = RiskSets.of(rows)
        self.match = pd.factorize(rows["match"])[0]
        self.events = np.bincount(self.match, rows["event"])
        self.cholesky = np.linalg.cholesky(plain.covariance)
        self.offset, self.covariates = covariates @ plain.coef.to_numpy(), covariates @ self.cholesky

    def maximise(self, variance: float, fixed: np.ndarray | None = None) -> tuple[float, np.ndarray, np.ndarray]:
        """The marginal log-likelihood, the shifts and their score. With `fixed` shifts, only the frailties move."""
        shape, terms = 1 / variance, len(self.cholesky)
        scale = 1 / np.sqrt(shape + self.events)

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            log_frailty = scale * point[terms:]
            value, residual = self.sets.partial_likelihood(
                self.offset + self.covariates @ point[:terms] + log_frailty[self.match]
            )
            penalty = shape * (np.expm1(log_frailty) - log_frailty).sum()
            frailty_score = np.bincount(self.match, residual) - shape * np.expm1(log_frailty)
            return penalty - value, -np.r_[residual @ self.covariates, scale * frailty_score]

        def loss_with_fixed_shifts(point: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient = loss(point)
            return value, np.r_[np.zeros(terms), gradient[terms:]]

        start = np.r_[np.zeros(terms) if fixed is None else fixed, np.zeros(len(scale))]
        objective = loss if fixed is None else loss_with_fixed_shifts
        best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-14, "gtol": 1e-5}).x
        value, gradient = loss(best)
        return self._marginal_correction(shape) - value, best[:terms], -gradient[:terms]

    def information(self, variance: float, shifts: np.ndarray) -> np.ndarray:
        """Of the shifts, with the frailties profiled out, by central differences of the score."""

        def score(at: np.ndarray) -> np.ndarray:
            return self.maximise(variance, at)[2]

        steps = STEP * np.eye(len(shifts))
        curvature = np.array([score(shifts - step) - score(shifts + step) for step in steps]) / (2 * STEP)
        return np.asarray((curvature + curvature.T) / 2)

    def _marginal_correction(self, shape: float) -> float:
        """What integrating the frailties out adds to the maximum of the penalised log-likelihood."""
        posterior_shape = shape + self.events
        prior_constant = shape * np.log(shape) - gammaln(shape)
        posterior_constant = posterior_shape * np.log(posterior_shape) - gammaln(posterior_shape)
        return float((prior_constant - posterior_constant + self.events).sum())


def fit_frailty(records: pd.DataFrame, plain: CoxFit) -> FrailtyFit:
    """`plain` is the same unstratified model without frailty, and is the answer if the best variance is 0."""
    likelihood = PenalisedLikelihood(records, plain)

    def loss(variance: float) -> float:
        return -(likelihood.maximise(variance)[0] if variance else plain.log_likelihood)

    best = int(np.argmin([loss(variance) for variance in VARIANCE_GRID]))
    if best == 0:
        return FrailtyFit(0.0, plain)
    bounds = VARIANCE_GRID[best - 1], VARIANCE_GRID[min(best + 1, len(VARIANCE_GRID) - 1)]
    variance = float(minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 5e-4}).x)
    value, shifts, _ = likelihood.maximise(variance)
    cholesky = likelihood.cholesky
    coef = plain.coef + cholesky @ shifts
    covariance = cholesky @ np.linalg.solve(likelihood.information(variance, shifts), cholesky.T)
    return FrailtyFit(variance, replace(plain, coef=coef, covariance=covariance, log_likelihood=value))
