"""Scores that the rest of a league's data makes all but impossible. docs/reference.md gives the rules."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.laplace.hyperparameters import Mode
from soccer_ha.inference.likelihood_choice import trial_fit
from soccer_ha.matches.schema import VALUES
from soccer_ha.matches.scores import in_unrecorded_run
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.families.base import COUNTS, Family
from soccer_ha.summaries import Z_95

SUSPECT, IMPOSSIBLE, IMPOSSIBLE_MARGIN = 4.0, 5.0, 6.0
"""In sds: above the league's mean, and above the most that the two teams could be expected to make."""


def unrecorded(rows: pd.DataFrame) -> pd.Series:
    """The matches in a run of 0–0, by date, that is too long for chance. Where sides always score, one is."""
    ordered = rows.sort_values("date", kind="stable")
    return pd.Series(in_unrecorded_run(ordered[VALUES].to_numpy(), ordered["season"]), ordered.index).reindex(
        rows.index
    )


def impossible(rows: pd.DataFrame, family: Family, wanted: Wanted) -> tuple[pd.Series, Mode | None]:
    """Suspects are capped, and then judged by a trial fit: a minnow's other defeats excuse a rout.

    That fit is returned too, if one was needed.
    """
    values = rows[VALUES].to_numpy().T
    capped = _capped(values, family)
    is_suspect = (capped != values).any(axis=0)
    if not is_suspect.any():
        return pd.Series(False, rows.index), None
    believable = rows.assign(home_value=capped[0], away_value=capped[1])
    trial = trial_fit(believable, default_model(believable, family, wanted))
    return pd.Series(is_suspect & _is_beyond_belief(values, trial), rows.index), trial


def _capped(values: Floats, family: Family) -> Floats:
    """`values` has the axes side and match."""
    if family.has_level:
        cap = np.ceil((np.sqrt(_without_extremes(values.ravel()).mean()) + SUSPECT * _root_sd(values, family)) ** 2)
        return np.asarray(np.minimum(values, cap))
    margin = values[0] - values[1]
    cap = SUSPECT * np.sqrt(np.mean(_without_extremes(np.abs(margin)) ** 2))
    if not cap:
        return values
    return np.where(np.abs(margin) > cap, [np.sign(margin) * cap, np.zeros(len(margin))], values)


def _is_beyond_belief(values: Floats, trial: Mode) -> Floats:
    """Measured from the end of the 95% interval of what each match could be expected to give."""
    family, parameters = trial.posterior.design.model.family, trial.family_parameters
    if family.has_level:
        home, away = trial.predictors + Z_95 * np.sqrt(trial.predictor_variances)
        excess = np.sqrt(values) - np.sqrt(family.means((home, away), parameters))
        return np.asarray((excess > IMPOSSIBLE * _root_sd(values, family)).any(axis=0))
    excess = np.abs(values[0] - values[1] - np.subtract(*trial.predictors)) - Z_95 * np.sqrt(trial.lead_variances)
    noise_sd = np.sqrt(np.add(*family.variances(trial.predictors, parameters)))
    return np.asarray(excess > IMPOSSIBLE_MARGIN * noise_sd)


def _root_sd(values: Floats, family: Family) -> float:
    """The sd of a value's square root, which does not depend on its mean."""
    usual = _without_extremes(values.ravel())
    dispersion = usual.var() / usual.mean() if usual.any() else 1
    return float(np.sqrt(max(dispersion, 1) if family.observes == COUNTS else dispersion) / 2)


def _without_extremes(values: Floats) -> Floats:
    """The highest 1%, and at least the highest two, are lowered to the next."""
    n_lowered = min(max(2, len(values) // 100), len(values) - 1)
    return np.minimum(values, float(np.sort(values)[-1 - n_lowered]))
