"""The public API's answers in worlds that the model does not assume. Every true effect is 0."""

from concurrent.futures import Executor

import numpy as np
import pandas as pd

from benchmarks.calibration import unassumed_worlds as worlds
from benchmarks.calibration.cases import Row, judged, run_trials
from soccer_ha import api
from soccer_ha.summaries import Summary

Rng = np.random.Generator
DATA_SETS, MAX_BIAS = 300, 0.3


def _only_row(tidy: pd.DataFrame, quantity: str, column: str | None = None) -> pd.Series:
    chosen = tidy[tidy["quantity"] == quantity]
    ((_, row),) = (chosen[chosen["column"] == column] if column else chosen).iterrows()
    return row


def _summary(row: pd.Series) -> Summary:
    return Summary(row["mean"], row["sd"], row["lower"], row["upper"])


def _change_to(period: str, tidy: pd.DataFrame) -> Summary:
    """Periods that overlap come in the order of their median dates, which chance may decide."""
    row = _only_row(tidy, "change")
    return _summary(row).times({row["period"]: 1, row["earlier"]: -1}[period])


def moving_form(rng: Rng) -> dict[str, Summary]:
    """One fit answers three questions."""
    result = api.estimate(worlds.moving_form(rng), period_column="host_above", covariates=["crowd", "flag"], workers=1)
    tidy = result.tidy(scale="model")
    return {
        "moving form, periods by who is higher in the table": _change_to("True", tidy),
        "moving form, crowds that follow it": _summary(_only_row(tidy, "covariate", "crowd")),
        "a covariate that drifts with the trend": _summary(_only_row(tidy, "covariate", "flag")),
    }


def seeding_by_record(rng: Rng) -> dict[str, Summary]:
    tidy = api.estimate(worlds.play_offs(rng), period_column="stage", workers=1).tidy(scale="model")
    return {"play-offs seeded by record": _change_to("play-off", tidy)}


def s_shaped_decline(rng: Rng) -> dict[str, Summary]:
    tidy = api.estimate(worlds.s_shaped_decline(rng), splits="2012-01-01", workers=1).tidy(scale="model")
    return {"an S-shaped decline, split at its steepest": _summary(_only_row(tidy, "change_beyond_trend"))}


def rows(executor: Executor) -> list[Row]:
    found = []
    for world in (moving_form, seeding_by_record, s_shaped_decline):
        results = run_trials(executor, world.__name__, world, DATA_SETS)
        found += [judged(case, [(own[case], 0) for own in results], max_bias=MAX_BIAS) for case in results[0]]
    return found
