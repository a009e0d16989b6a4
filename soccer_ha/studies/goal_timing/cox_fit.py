"""Cox regression with left truncation and Efron's ties, by statsmodels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.goal_timing.cox_models import CoxModel, design
from soccer_ha.studies.goal_timing.waits import split_at_events


@dataclass(frozen=True, eq=False)
class CoxFit:
    model: CoxModel
    seasons: Sequence[str]
    coef: pd.Series
    covariance: np.ndarray
    log_likelihood: float

    @property
    def se(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.coef.index)

    def design(self, rows: pd.DataFrame) -> np.ndarray:
        return np.asarray(design(rows, self.model, self.seasons))


def fit_cox(records: pd.DataFrame, model: CoxModel) -> CoxFit:
    from statsmodels.duration.hazard_regression import PHReg
    from statsmodels.tools.sm_exceptions import ConvergenceWarning

    if model.is_time_dependent:
        rows = split_at_events(records)
        start = rows["minute"] - 1
    else:
        rows, start = records.assign(minute=records["stop"]), records["start"]
    seasons = sorted(records["season"].unique())
    covariates = design(rows, model, seasons)
    if len(flat := covariates.columns[covariates.nunique() < 2]):
        raise SoccerhaError(f"{flat[0]} is the same in every record, so its effect cannot be estimated. Add matches.")
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            warnings.simplefilter("error", ConvergenceWarning)
            result = PHReg(
                rows["minute"].to_numpy(float),
                covariates.to_numpy(),
                status=rows["event"].to_numpy(int),
                # PHReg counts a record as at risk at its entry time, and ours are not.
                entry=start.to_numpy() + 0.5,
                strata=rows["goal"].to_numpy() if model.stratified else None,
                ties="efron",
            ).fit()
            covariance = np.asarray(result.cov_params())
            np.linalg.cholesky(covariance)
    except (np.linalg.LinAlgError, RuntimeWarning, ConvergenceWarning) as error:
        raise SoccerhaError(
            f"These matches do not determine the effects of {', '.join(covariates)}. "
            "Add matches, or leave out any season that has only a few with --since, --until or --where."
        ) from error
    return CoxFit(model, seasons, pd.Series(result.params, covariates.columns), covariance, float(result.llf))
