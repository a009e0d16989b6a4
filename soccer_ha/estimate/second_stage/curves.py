"""The second stage for home advantage over the years, in which each league's cells are a block.

    cell = level + slope × decades + random walk + bends + season effect + steps + error

Each part is the sum of one that all leagues share and one that is the league's own. A *bend* is a gradual
change around the date of a split, so that only what is abrupt counts towards its step.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.shrink import FIXED, Blocks, Prior, shrink

LEVEL_SD, SLOPE_SD, STEP_SD, BEND_SD = 1.0, 0.5, 1.0, 0.4
BEND_YEARS = 2.5
"""The scale of a bend's logistic curve, which makes three quarters of its change within ten years."""
SCALES = {
    "shared walk": 0.015,
    "shared season effect": 0.02,
    "league slope": 0.03,
    "league walk": 0.015,
    "league season effect": 0.03,
    "league step": 0.05,
}
"""Of the half-normal priors. Like the sds above, they are in units: see `effect_unit`."""


@dataclass(frozen=True, eq=False)
class Smoothed:
    """Posterior draws of every league's smooth curve and of its steps."""

    leagues: Sequence[Cells]
    years: Ints
    curves: Floats
    """With the axes league, draw and year. They leave out season effects, and any step that does not always apply."""
    steps: dict[object, Floats]
    """By name, with the axes league and draw."""
    shared_steps: dict[object, Floats]
    """The part of each step that all leagues share."""
    step_columns: Sequence[pd.DataFrame]
    """For each league, which cells each step applies to."""


def smooth(leagues: Sequence[Cells], steps: Sequence[pd.DataFrame], bends: Sequence[float] = ()) -> Smoothed:
    """Fit the model. `steps` has, for each league, a column for each step that says which cells it applies to.

    `bends` are years, from `period_bends`.
    """
    years = np.unique(np.concatenate([cells.table["year"] for cells in leagues]))
    names = pd.Index(list(dict.fromkeys(name for own in steps for name in own)), object, tupleize_cols=False)
    steps = [own.reindex(columns=names, fill_value=False) for own in steps]
    unit = float(np.median([cells.unit for cells in leagues]))
    of_curve = _curve_columns(years, bends)
    shrunk = shrink(_blocks(leagues, steps, years, of_curve), _prior(years, len(bends), len(names), unit))

    first_step = shrunk.shared.shape[1] - len(names)
    of_steps = shrunk.whole[:, :, first_step:]
    # A step that always applies cannot be told from the level, so a curve is that of the league's plainest cell.
    usual = np.array([_plainest_cell(cells, own) for cells, own in zip(leagues, steps, strict=True)], float)
    curves = shrunk.whole[:, :, : of_curve.shape[1]] @ of_curve.T + of_steps @ usual[:, :, None]
    own_steps = dict(zip(names, np.moveaxis(of_steps, 2, 0).copy(), strict=True))
    return Smoothed(
        leagues, years, curves, own_steps, dict(zip(names, shrunk.shared[:, first_step:].T, strict=True)), steps
    )


def period_bends(leagues: Sequence[Cells]) -> list[float]:
    """For each period, the median year in which it began, over the leagues that have earlier cells."""
    beginnings: dict[str, list[float]] = {}
    for table in (cells.table for cells in leagues):
        for period, own in table.groupby("period"):
            earlier = table[table["time"] < own["time"].min()]
            if len(earlier):
                beginnings.setdefault(str(period), []).append((earlier["year"].max() + own["year"].min()) / 2)
    return sorted({float(np.median(years)) for years in beginnings.values()})


def _curve_columns(years: Ints, bends: Sequence[float]) -> Floats:
    """A row for each year, and columns for the level, the slope, the walk's move into each later year, and bends."""
    decades = (years - years.mean()) / 10
    of_bends = np.tanh((years[:, None] - np.array(bends)) / (2 * BEND_YEARS)) / 2
    return np.column_stack([np.ones(len(years)), decades, np.tri(len(years))[:, 1:], of_bends])


def _blocks(leagues: Sequence[Cells], steps: Sequence[pd.DataFrame], years: Ints, of_curve: Floats) -> Blocks:
    """A league with fewer cells than the others is filled up with cells that say nothing."""
    longest = max(len(cells.table) for cells in leagues)
    estimates, covariance = np.zeros((len(leagues), longest)), np.tile(np.eye(longest), (len(leagues), 1, 1))
    columns = np.zeros((len(leagues), longest, of_curve.shape[1] + len(years) + steps[0].shape[1]))
    for index, (cells, own_steps) in enumerate(zip(leagues, steps, strict=True)):
        count, in_year = len(cells.table), cells.table["year"].to_numpy()[:, None] == years
        columns[index, :count] = np.column_stack([in_year @ of_curve, in_year, own_steps])
        estimates[index, :count] = cells.table["effect"]
        covariance[index, :count, :count] = cells.covariance
    return Blocks(estimates, covariance, columns)


def _prior(years: Ints, n_bends: int, n_steps: int, unit: float) -> Prior:
    """Each part's shared and own sd is either a fixed number, or the name of a scale."""
    parts: list[tuple[Floats, float | str, float | str]] = [
        (np.ones(1), LEVEL_SD, LEVEL_SD),
        (np.ones(1), SLOPE_SD, "league slope"),
        (np.sqrt(np.diff(years)), "shared walk", "league walk"),
        (np.ones(n_bends), BEND_SD, "league step"),
        (np.ones(len(years)), "shared season effect", "league season effect"),
        (np.ones(n_steps), STEP_SD, "league step"),
    ]
    sds, scale_of = [], []
    for sizes, *shared_and_own in parts:
        factors = [1.0 if isinstance(sd, str) else sd for sd in shared_and_own]
        scales = [list(SCALES).index(sd) if isinstance(sd, str) else FIXED for sd in shared_and_own]
        sds.append(unit * np.outer(factors, sizes))
        scale_of.append(np.outer(scales, np.ones(len(sizes), int)))
    return Prior(np.hstack(sds), np.hstack(scale_of), np.array(list(SCALES.values())))


def _plainest_cell(cells: Cells, steps: pd.DataFrame) -> pd.Series:
    """The steps of the earliest of the cells that have the fewest."""
    return steps.iloc[np.lexsort((cells.table["time"], steps.sum(axis=1)))[0]]
