"""`--covariate`: home advantage's slope on a column, and the same by bins of the column, to see if a line will do."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import hosted_rows, one_match
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.second_stage.information import FittedMatches, Regression, fitted_matches, home_effects_of
from soccer_ha.estimate.worth import around, mean_scoring, records_by
from soccer_ha.inference.fit import Fit
from soccer_ha.model.terms.base import NONE, indicators
from soccer_ha.model.terms.covariates import HomeSlopes, covariate_column
from soccer_ha.summaries import normal_draws
from soccer_ha.text import rounded

SCENARIO_MATCHES = 200
"""Evenly spaced matches that stand for a league's mix of seasons and periods."""
BINS, MIN_SHARE = 5, 0.03
"""A lowest value that this share of the matches have, such as an empty ground, is a bin of its own."""
MIN_INFORMATION = 1e-3
"""Of the best measured departure from the line. Directions with less are the line itself, and rounding."""


def covariate_estimates(fit: Fit) -> Iterator[Estimate]:
    """Home advantage with each covariate half a round step above its mean, less that with it half a step below."""
    term = fit.model.find(HomeSlopes)
    if term is None:
        return
    mix, fitted = _evenly_spaced(hosted_rows(fit)), fitted_matches(fit)
    for index, name in enumerate(term.covariates):
        values = fit.design.rows[covariate_column(index)]
        details, bins = step_details(values), _bins(values.mask(fit.design.rows["neutral"]))
        low = one_match(fit, mix.assign(**{values.name: values.mean() - details["per"] / 2}))
        high = one_match(fit, mix.assign(**{values.name: values.mean() + details["per"] / 2}))
        scoring, middle = mean_scoring([low.scoring(), high.scoring()]), (low.effect + high.effect)[:, 0] / 2
        slope = Estimate(
            "covariate",
            fit.outcome,
            (high.effect - low.effect)[:, 0],
            around(scoring, middle.mean()),
            league=fit.league,
            column=name,
            matches=len(values),
            details=details | _lack_of_fit(fitted, bins),
        )
        yield slope
        yield from _bin_estimates(replace(slope, scoring=scoring), middle, fitted, values, bins)


def step_details(values: pd.Series) -> dict[str, Any]:
    """What a slope is quoted for: a round step near the values' sd, and no more than half their range."""
    step = float(np.ptp(values))
    if values.nunique() > 2:
        step = float(10 ** min(np.round(np.log10(values.std(ddof=0))), np.floor(np.log10(step / 2))))
    return {
        "per": step,
        "centre": float(values.mean()),
        "is_yes_or_no": set(values.unique()) == {0, 1},
        "lowest": float(values.min()),
        "highest": float(values.max()),
    }


def _evenly_spaced(rows: pd.DataFrame) -> pd.DataFrame:
    ordered = rows.sort_values(["period", "season"], kind="stable")
    count = min(len(rows), SCENARIO_MATCHES)
    return ordered.iloc[((np.arange(count) + 0.5) * len(rows) / count).astype(int)]


def _bins(values: pd.Series) -> pd.Series:
    """Each match's bin, numbered from 0; or NONE where its value is null."""
    known = values.dropna()
    if known.nunique() > BINS:
        is_lowest = known == known.min()
        own_bin = is_lowest.mean() >= MIN_SHARE
        rest = known[~is_lowest] if own_bin else known
        upper_ends = rest.quantile(np.linspace(0, 1, BINS + 1 - own_bin)[1:]).tolist()
        known = pd.Series(np.searchsorted([known.min()] * int(own_bin) + upper_ends, known), known.index)
    return (known.rank(method="dense") - 1).reindex(values.index, fill_value=NONE).astype(int)


def _lack_of_fit(fitted: FittedMatches, bins: pd.Series) -> dict[str, float]:
    """The score test that the bins' home effects lie on the line, with strengths and the line left free."""
    rows, count = fitted.fit.design.rows, bins.max() + 1
    regression = Regression(fitted, indicators(bins.to_numpy(), count), [home_effects_of(rows, rows["period"])])
    information = regression.information_at(np.zeros(count))
    precisions, axes = np.linalg.eigh(information.precision)
    # A level and a slope are fitted, which leaves two directions fewer than there are bins.
    is_left = (np.arange(count) >= 2) & (precisions > MIN_INFORMATION * precisions.max())
    chi_square = np.sum((axes.T @ information.score)[is_left] ** 2 / precisions[is_left])
    return {"misfit_chi_square": float(chi_square), "misfit_freedom": float(is_left.sum())}


def _bin_estimates(
    slope: Estimate, at_centre: Floats, fitted: FittedMatches, values: pd.Series, bins: pd.Series
) -> Iterator[Estimate]:
    """For each bin, the line's value at its mean; and that plus the mean residual of the bin's own matches."""
    rows = fitted.fit.design.rows
    residuals, weights = fitted.working_residuals(np.zeros(fitted.nuisance.shape[0]))
    residuals, weights = residuals.reshape(-1, len(rows)), weights.reshape(-1, len(rows))  # by side, unless a margin
    records = records_by(rows, bins.astype("str"))
    for number in range(bins.max() + 1):
        chosen = (bins == number).to_numpy()
        own = values[chosen]
        ends = dict.fromkeys(map(rounded, (own.min(), own.max())))
        line = replace(
            slope,
            quantity="covariate_line",
            effect=at_centre + slope.effect * (own.mean() - slope.details["centre"]) / slope.details["per"],
            level=" to ".join(ends),
            matches=len(own),
            details={"value": float(own.mean())},
        )
        yield line
        by_side = np.average(residuals[:, chosen], axis=1, weights=weights[:, chosen])
        if fitted.fit.family.has_level:
            by_side = np.log(np.maximum(1 + by_side, 1 / weights[:, chosen].sum(axis=1)))
        error = np.sqrt(np.sum(1 / weights[:, chosen].sum(axis=1))) * normal_draws(len(line.effect), number)
        effect = line.summary.mean + by_side[0] - by_side[1:].sum() + error
        yield replace(line, quantity="covariate_bin", effect=effect, record=records[str(number)])
