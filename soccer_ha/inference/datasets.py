"""A fit as the labelled groups that ArviZ knows."""

import numpy as np
import pandas as pd
import xarray

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import SAMPLE_STATS, Fit

AXES = ("chain", "draw")


def stored_groups(fit: Fit) -> dict[str, xarray.Dataset]:
    """The matches go into `constant_data`, so that predictions need no other file."""
    matches = {name: ("match", _storable(column)) for name, column in fit.matches.items()}
    groups = {"posterior": _posterior(fit), "constant_data": xarray.Dataset(matches)}
    if fit.sample_stats:
        stats = {name: (AXES, fit.sample_stats[column].astype(kind)) for column, (name, kind) in SAMPLE_STATS.items()}
        groups["sample_stats"] = xarray.Dataset(stats, _draw_labels(fit))
    return groups


def predictive_groups(fit: Fit) -> dict[str, xarray.Dataset]:
    """What LOO and predictive plots need. `match` is a row's position in `constant_data`."""
    labels = {"match": fit.matches.index.get_indexer(fit.design.rows.index)}
    shape = (*fit.draws["home_advantage"].shape[:2], -1)

    def named(home: Floats, away: Floats) -> dict[str, Floats]:
        return {"home_value": home, "away_value": away} if fit.family.has_level else {"margin": home - away}

    def by_draw(variables: dict[str, Floats]) -> xarray.Dataset:
        data = {name: ((*AXES, "match"), values.reshape(shape)) for name, values in variables.items()}
        return xarray.Dataset(data, _draw_labels(fit) | labels)

    observed = {name: ("match", values) for name, values in named(*fit.design.values).items()}
    return {
        "observed_data": xarray.Dataset(observed, labels),
        "log_likelihood": by_draw({"result": fit.log_likelihood()}),
        "posterior_predictive": by_draw(named(*fit.simulate(np.random.default_rng(0)))),
    }


def _posterior(fit: Fit) -> xarray.Dataset:
    dimensions = {name: (variable.dimension, variable.labels) for name, variable in fit.design.variables.items()}
    for own in (own for own in fit.design.hyperparameters if own.dimension):
        earlier = dimensions[own.variable][1] if own.variable in dimensions else ()
        dimensions[own.variable] = own.dimension, (*earlier, own.label)
    variables = {
        name: ((*AXES, dimensions[name][0]), values) if name in dimensions else (AXES, values[:, :, 0])
        for name, values in fit.draws.items()
    }
    labels = {dimension: np.array(labels, object) for dimension, labels in dimensions.values() if labels}
    return xarray.Dataset(variables, _draw_labels(fit) | labels)


def _draw_labels(fit: Fit) -> dict[str, Floats]:
    return {axis: np.arange(size) for axis, size in zip(AXES, fit.draws["home_advantage"].shape, strict=False)}


def _storable(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(column.astype("float64"))
    return np.asarray(column.astype("str").fillna(""), object)
