"""A fit as the labelled groups that ArviZ knows."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import SAMPLE_STATS, Fit

AXES = ("chain", "draw")

Group = dict[str, tuple[tuple[str, ...], Floats]]
"""Each variable's dimensions and values. One that is named after its dimension holds that dimension's labels."""


def stored_groups(fit: Fit) -> dict[str, Group]:
    """The matches go into `constant_data`, so that predictions need no other file."""
    matches: Group = {name: (("match",), _storable(column)) for name, column in fit.matches.items()}
    groups = {"posterior": _posterior(fit), "constant_data": matches}
    if fit.sample_stats:
        stats: Group = {
            name: (AXES, fit.sample_stats[column].astype(kind)) for column, (name, kind) in SAMPLE_STATS.items()
        }
        groups["sample_stats"] = _draw_labels(fit) | stats
    return groups


def predictive_groups(fit: Fit) -> dict[str, Group]:
    """What LOO and predictive plots need. `match` is a row's position in `constant_data`."""
    labels = _labels({"match": fit.matches.index.get_indexer(fit.design.rows.index)})
    shape = (*fit.draws["home_advantage"].shape[:2], -1)

    def named(home: Floats, away: Floats) -> dict[str, Floats]:
        return {"home_value": home, "away_value": away} if fit.family.has_level else {"margin": home - away}

    def by_draw(variables: dict[str, Floats]) -> Group:
        data = {name: ((*AXES, "match"), values.reshape(shape)) for name, values in variables.items()}
        return _draw_labels(fit) | labels | data

    observed = {name: (("match",), values) for name, values in named(*fit.design.values).items()}
    return {
        "observed_data": labels | observed,
        "log_likelihood": by_draw({"result": fit.log_likelihood()}),
        "posterior_predictive": by_draw(named(*fit.simulate(np.random.default_rng(0)))),
    }


def _posterior(fit: Fit) -> Group:
    dimensions = {name: (variable.dimension, variable.labels) for name, variable in fit.design.variables.items()}
    for own in (own for own in fit.design.hyperparameters if own.dimension):
        earlier = dimensions[own.variable][1] if own.variable in dimensions else ()
        dimensions[own.variable] = own.dimension, (*earlier, own.label)
    variables = {
        name: ((*AXES, dimensions[name][0]), values) if name in dimensions else (AXES, values[:, :, 0])
        for name, values in fit.draws.items()
    }
    labels = {dimension: np.array(labels, object) for dimension, labels in dimensions.values() if labels}
    return _draw_labels(fit) | _labels(labels) | variables


def _draw_labels(fit: Fit) -> Group:
    sizes = fit.draws["home_advantage"].shape
    return _labels({axis: np.arange(size) for axis, size in zip(AXES, sizes, strict=False)})


def _labels(by_dimension: dict[str, Floats]) -> Group:
    return {dimension: ((dimension,), labels) for dimension, labels in by_dimension.items()}


def _storable(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(column.astype("float64"))
    return np.asarray(column.astype("str").fillna(""), object)
