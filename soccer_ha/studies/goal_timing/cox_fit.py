"""Cox regression of the waits for a goal, with late entry and Efron's treatment of tied events.

The partial likelihood is written out here because the frailty and the residuals need it row by row. statsmodels'
PHReg has no frailty, and its residuals ignore late entry; the tests hold these fits to its numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.goal_timing.cox_models import CoxModel, design
from soccer_ha.studies.goal_timing.waits import split_at_events

MAX_NEWTON_STEPS = 25
TOLERANCE = 1e-8
COLLINEAR = 1e-10
"""Terms whose correlation matrix has an eigenvalue below this cannot be told apart."""


@dataclass(frozen=True, eq=False)
class CoxFit:
    model: CoxModel
    seasons: Sequence[str]
    coef: pd.Series
    covariance: Floats
    log_likelihood: float

    @property
    def se(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.coef.index)

    def design(self, rows: pd.DataFrame) -> Floats:
        return np.asarray(design(rows, self.model, self.seasons))


@dataclass(frozen=True, eq=False)
class RiskSets:
    """Which of the rows of `split_at_events` are at risk together: those of one minute and stratum."""

    minutes: Ints
    """Of each set."""
    row_set: Ints
    event_rows: Ints
    """Sorted by set."""
    fraction_gone: Floats
    """By Efron's rule, the k-th of d tied events sees its set without k/d of each of them, counting from 0."""

    @classmethod
    def of(cls, rows: pd.DataFrame, stratified: bool = False) -> Self:
        sets = rows.groupby(["goal", "minute"] if stratified else "minute")
        row_set = sets.ngroup().to_numpy()
        event_rows = np.flatnonzero(rows["event"])
        event_rows = event_rows[np.argsort(row_set[event_rows], kind="stable")]
        event_set = row_set[event_rows]
        rank_among_tied = np.arange(len(event_rows)) - np.searchsorted(event_set, event_set)
        number_tied = np.bincount(event_set)[event_set]
        return cls(sets["minute"].first().to_numpy(), row_set, event_rows, rank_among_tied / number_tied)

    def sum_at_risk(self, row_values: Floats) -> Floats:
        """For each event, the sum over what is left of its risk set."""
        event_set = self.row_set[self.event_rows]
        whole, tied = np.bincount(self.row_set, row_values), self.sum_by_set(row_values[self.event_rows])
        return np.asarray(whole[event_set] - self.fraction_gone * tied[event_set])

    def sum_by_set(self, event_values: Floats) -> Floats:
        return np.asarray(np.bincount(self.row_set[self.event_rows], event_values, len(self.minutes)), float)

    def partial_likelihood(self, log_hazard_ratio: Floats) -> tuple[float, Floats]:
        """Its log, and the gradient of that: each row's martingale residual, or observed less expected events."""
        hazard_ratio = np.exp(log_hazard_ratio)
        at_risk = self.sum_at_risk(hazard_ratio)
        baseline_hazard = self.sum_by_set(1 / at_risk)[self.row_set]
        missed_by_tied_events = self.sum_by_set(self.fraction_gone / at_risk)
        baseline_hazard[self.event_rows] -= missed_by_tied_events[self.row_set[self.event_rows]]
        residuals = -hazard_ratio * baseline_hazard
        residuals[self.event_rows] += 1
        return float(log_hazard_ratio[self.event_rows].sum() - np.log(at_risk).sum()), residuals

    def mean_at_risk(self, covariates: Floats, hazard_ratio: Floats) -> Floats:
        """By event and term: the covariates' mean over the risk set, weighted by the hazard."""
        sums = np.column_stack([self.sum_at_risk(hazard_ratio * column) for column in covariates.T])
        return np.asarray(sums / self.sum_at_risk(hazard_ratio)[:, None])


def fit_cox(records: pd.DataFrame, model: CoxModel) -> CoxFit:
    rows, seasons = split_at_events(records), sorted(records["season"].unique())
    covariates = design(rows, model, seasons)
    if len(constant := covariates.columns[covariates.min() == covariates.max()]):
        raise SoccerhaError(
            f"{constant[0]} is the same in every record, so its effect cannot be estimated. Add matches."
        )
    try:
        with np.errstate(over="raise", divide="raise", invalid="raise"):
            coef, covariance, log_likelihood = _maximise(RiskSets.of(rows, model.stratified), covariates.to_numpy())
    except (np.linalg.LinAlgError, FloatingPointError) as error:
        raise SoccerhaError(
            f"These matches do not determine the effects of {', '.join(covariates)}. "
            "Add matches, or leave out any season that has only a few with --since, --until or --where."
        ) from error
    return CoxFit(model, seasons, pd.Series(coef, covariates.columns), covariance, log_likelihood)


def _maximise(sets: RiskSets, covariates: Floats) -> tuple[Floats, Floats, float]:
    """The coefficients, their covariance and the log-likelihood, by Newton's method."""
    coef = np.zeros(covariates.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        log_hazard_ratio = covariates @ coef
        log_likelihood, residuals = sets.partial_likelihood(log_hazard_ratio)
        expected_events = -residuals
        expected_events[sets.event_rows] += 1
        means = sets.mean_at_risk(covariates, np.exp(log_hazard_ratio))
        information = (covariates.T * expected_events) @ covariates - means.T @ means
        scale = np.sqrt(np.diag(information))
        if np.linalg.eigvalsh(information / np.outer(scale, scale)).min() < COLLINEAR:
            raise np.linalg.LinAlgError("the terms are collinear")
        covariance = np.asarray(np.linalg.inv(information), float)
        step = covariance @ (residuals @ covariates)
        coef = coef + step
        if np.abs(step).max() < TOLERANCE:
            return coef, covariance, log_likelihood
    raise np.linalg.LinAlgError("a coefficient grows without bound")
