"""What a fitted Cox model implies, for the paper's figures: baseline hazards, survival curves and residuals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri, xlogy

from soccer_ha.studies.goal_timing.cox_fit import CoxFit, RiskSets
from soccer_ha.studies.goal_timing.waits import split_at_events
from soccer_ha.studies.readers.goals.goal_rows import FULL_TIME

Z_95 = float(ndtri(0.975))


@dataclass(frozen=True, eq=False)
class Baseline:
    """The hazard at zero covariates in each minute from 0 to full time, with Efron's ties."""

    fit: CoxFit
    hazard: np.ndarray
    variance: np.ndarray
    gradient: np.ndarray
    """Of the hazard, by minute and coefficient."""

    @classmethod
    def of(cls, records: pd.DataFrame, fit: CoxFit) -> Self:
        rows = split_at_events(records)
        sets, covariates = RiskSets.of(rows), fit.design(rows)
        ratio = np.exp(covariates @ fit.coef.to_numpy())
        at_risk = sets.sum_at_risk(ratio)

        def on_clock(event_values: np.ndarray) -> np.ndarray:
            return np.bincount(sets.minutes, sets.sum_by_set(event_values), FULL_TIME + 1)

        gradient = [on_clock(-mean / at_risk) for mean in sets.mean_at_risk(covariates, ratio).T]
        return cls(fit, on_clock(1 / at_risk), on_clock(1 / at_risk**2), np.column_stack(gradient))

    def cumulative(self) -> pd.DataFrame:
        return pd.DataFrame({"minute": range(FULL_TIME + 1), "cumulative_hazard": self.hazard.cumsum()})

    def survival(self, prob_win: float, first_goal: int = 0) -> pd.DataFrame:
        """In the first season, from kick-off or from a first goal. The 95% band is by the delta method on log S."""
        minutes = np.arange(first_goal + 1, FULL_TIME + 1)
        match = {"prob_win": prob_win, "season": self.fit.seasons[0], "home_scored_first": False}
        rows = pd.DataFrame({"minute": minutes, "start": first_goal, "goal": 2 if first_goal else 1, **match})
        covariates = self.fit.design(rows)
        ratio = np.exp(covariates @ self.fit.coef.to_numpy())
        hazard = ratio * self.hazard[minutes]
        gradient = (hazard[:, None] * covariates + ratio[:, None] * self.gradient[minutes]).cumsum(axis=0)
        variance_from_baseline = (ratio**2 * self.variance[minutes]).cumsum()
        variance_from_coefficients = (gradient @ self.fit.covariance * gradient).sum(axis=1)
        cumulative_hazard = np.r_[0, hazard.cumsum()]
        margin = Z_95 * np.sqrt(np.r_[0, variance_from_baseline + variance_from_coefficients])
        return pd.DataFrame(
            {
                "prob_win": prob_win,
                "first_goal": first_goal,
                "minute": np.r_[first_goal, minutes],
                "survival": np.exp(-cumulative_hazard),
                "lower": np.exp(-cumulative_hazard - margin),
                "upper": np.exp(np.minimum(margin - cumulative_hazard, 0)),
            }
        )


def residuals(records: pd.DataFrame, fit: CoxFit) -> pd.DataFrame:
    """Each record's `martingale` and `deviance` residual. A positive one is a home goal sooner than expected."""
    rows = split_at_events(records)
    _, by_row = RiskSets.of(rows).partial_likelihood(fit.design(rows) @ fit.coef.to_numpy())
    martingale, event = np.bincount(rows["record"], by_row, len(records)), records["event"].to_numpy(float)
    expected_events = event - martingale
    unit_deviance = -2 * (martingale + xlogy(event, expected_events))
    deviance = np.sign(martingale) * np.sqrt(unit_deviance.clip(min=0))
    return pd.DataFrame({"martingale": martingale, "deviance": deviance}, records.index)
