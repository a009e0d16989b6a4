"""Scores that the rest of a league's data makes all but impossible. docs/estimate.md gives the rules."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.scores import in_unrecorded_run
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.families.base import COUNTS, Family

VALUES = ["home_value", "away_value"]
SUSPECT, IMPOSSIBLE, IMPOSSIBLE_MARGIN = 4.0, 5.0, 6.0
"""In sds: above the league's mean, and above the most that the two teams could be expected to make."""


def unrecorded(rows: pd.DataFrame) -> pd.Series:
    """The matches in a run of 0–0, by date, that is too long for chance. Where sides always score, one is."""
    ordered = rows.sort_values("date", kind="stable")
    return pd.Series(in_unrecorded_run(ordered[VALUES].to_numpy(), ordered["season"]), ordered.index).reindex(
        rows.index
    )


def impossible(rows: pd.DataFrame, outcome: Outcome, family: Family) -> pd.Series:
    """Suspects are capped, and then judged by a fit of the rest: a minnow's other defeats excuse a rout."""
    values = rows[VALUES].to_numpy().T
    judge = _impossible_values if family.has_level else _impossible_margins
    return pd.Series(judge(rows, values, outcome, family), rows.index)


def _impossible_values(rows: pd.DataFrame, values: Floats, outcome: Outcome, family: Family) -> Floats:
    """On the scale of square roots, where a count's sd does not depend on its mean."""
    usual = _without_extremes(values.ravel())
    dispersion = usual.var() / usual.mean() if usual.any() else 1
    root_sd = np.sqrt(max(dispersion, 1) if family.observes == COUNTS else dispersion) / 2
    cap = np.ceil((np.sqrt(usual.mean()) + SUSPECT * root_sd) ** 2)
    suspects = (values > cap).any(axis=0)
    if not suspects.any():
        return np.asarray(suspects)
    means = np.array(_fit(rows, np.minimum(values, cap), outcome, family).means(rows[suspects]))
    excess = np.sqrt(values[:, suspects]) - np.sqrt(np.quantile(means, 0.975, axis=1))
    suspects[suspects] = (excess > IMPOSSIBLE * root_sd).any(axis=0)
    return np.asarray(suspects)


def _impossible_margins(rows: pd.DataFrame, values: Floats, outcome: Outcome, family: Family) -> Floats:
    margin = values[0] - values[1]
    cap = SUSPECT * np.sqrt(np.mean(_without_extremes(np.abs(margin)) ** 2))
    suspects = np.abs(margin) > cap
    if not suspects.any() or not cap:
        return np.zeros(len(rows), bool)
    fit = _fit(rows, np.array([np.clip(margin, -cap, cap), 0 * margin]), outcome, family)
    predictors = fit.predictors(rows[suspects])
    lowest, highest = np.quantile(np.subtract(*predictors), [0.025, 0.975], axis=0)
    excess = np.maximum(margin[suspects] - highest, lowest - margin[suspects])
    sd = np.sqrt(np.add(*family.variances(predictors, fit.parameters)).mean(axis=0))
    suspects[suspects] = excess > IMPOSSIBLE_MARGIN * sd
    return np.asarray(suspects)


def _without_extremes(values: Floats) -> Floats:
    """The highest 1%, and at least the highest two, are lowered to the next."""
    n_lowered = min(max(2, len(values) // 100), len(values) - 1)
    return np.minimum(values, float(np.sort(values)[-1 - n_lowered]))


def _fit(rows: pd.DataFrame, values: Floats, outcome: Outcome, family: Family) -> Fit:
    capped = rows.assign(home_value=values[0], away_value=values[1], period=WHOLE)
    model = default_model(capped, family, Wanted((WHOLE,), hosting_is_ignorable=True))
    return infer(FitTask("", outcome, capped, model, Engine.QUICK))
