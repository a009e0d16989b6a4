"""The sufficient statistics that stan/normal_totals.stan reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError

MIN_VALUES = 6
MIN_SEASONS = 5
"""With flat priors, the league mean has a finite variance only from five seasons on."""
MIN_MATCHES_PER_TERM = 5
ROUNDING = 1e-9

Totals = dict[str, Any]


def modelled_seasons(rows: pd.DataFrame, metric: str) -> list[str]:
    """Those that can have a variance of their own; none if they are too few for a hierarchy."""
    seasons = rows.groupby("season")[metric].agg(["count", "std"])
    usable = seasons.index[(seasons["count"] >= MIN_VALUES) & (seasons["std"] > ROUNDING)].tolist()
    return list(usable) if len(usable) >= MIN_SEASONS else []


def season_totals(rows: pd.DataFrame, metric: str, seasons: Sequence[str]) -> Totals:
    """Models (7) and (8)."""
    totals = rows.groupby("season")[metric].agg(["count", "mean", "var"]).loc[list(seasons)]
    return {
        "S": len(totals),
        "K": 0,
        "count": totals["count"].tolist(),
        "mean_y": totals["mean"].tolist(),
        "yy": (totals["var"] * (totals["count"] - 1)).tolist(),
        "mean_x": [],
        "xy": [],
        "xx": [],
    }


def regression_totals(rows: pd.DataFrame, metric: str, factors: Sequence[str]) -> Totals:
    """Model (9). With no factors, it is one normal distribution for all the seasons."""
    values = rows[[metric, *factors]].to_numpy(float)
    if len(values) < (needed := max(MIN_VALUES, MIN_MATCHES_PER_TERM * values.shape[1])):
        raise SoccerhaError(f"it needs {needed} complete values and has {len(values)}")
    means, sd = values.mean(axis=0), values.std(axis=0)
    products = (values - means).T @ (values - means)
    if sd.min() < ROUNDING or np.linalg.eigvalsh(products / np.outer(sd, sd) / len(values)).min() < ROUNDING:
        raise SoccerhaError("a quantity in it never varies, or follows exactly from the others")
    return {
        "S": 1,
        "K": len(factors),
        "count": [len(values)],
        "mean_y": [means[0]],
        "yy": [products[0, 0]],
        "mean_x": means[1:].tolist(),
        "xy": products[0, 1:].tolist(),
        "xx": products[1:, 1:].tolist(),
    }
