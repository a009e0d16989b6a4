"""Draw histograms, posteriors and season means side by side, with a row or a panel for each league."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.ndimage import gaussian_filter1d

from soccer_ha.arrays import Floats
from soccer_ha.render.style import BLUE, GREY, INK, ORANGE, SKY
from soccer_ha.summaries import Summary

LOOKS: tuple[tuple[str, Literal["-", "--"]], ...] = ((BLUE, "-"), (ORANGE, "--"))
"""For the first convention and the second."""
BINS = 40


@dataclass(frozen=True)
class Column:
    axis: str
    values: Mapping[str, Floats]
    """By league."""


def draw_distributions(
    figure: Figure, observed: Column, axis: str, posteriors: Mapping[str, Mapping[str, Floats]], null: float
) -> None:
    """A histogram beside the posterior of the mean. `posteriors` is by convention, then by league."""
    grid = _rows(figure, list(observed.values), 2)
    _histograms(grid[:, 0], observed)
    draws = [values for leagues in posteriors.values() for values in leagues.values()]
    limits = np.array([np.quantile(values, [0.0005, 0.9995]) for values in draws])
    edges = np.linspace(limits.min(), limits.max(), 301)
    for (left, right), league in zip(grid, observed.values, strict=True):
        for (colour, line), leagues in zip(LOOKS, posteriors.values(), strict=False):
            if league in leagues:
                bandwidth = 0.25 * leagues[league].std() / (edges[1] - edges[0])
                share = np.histogram(leagues[league], edges)[0] / leagues[league].size
                right.plot((edges[1:] + edges[:-1]) / 2, gaussian_filter1d(share, bandwidth), line, color=colour)
        right.set(ylim=(0, None), xlim=(edges[0], edges[-1]))
        for axes in (left, right):
            axes.axvline(null, color=GREY, linewidth=1, linestyle=":")
    grid[-1, 1].set_xlabel(axis, fontsize=8.5)
    marks = {"plain mean": Line2D([], [], color=INK), f"{null:g}: no advantage": Line2D([], [], color=GREY, ls=":")}
    _legend(figure, list(posteriors), marks)


def draw_histograms(figure: Figure, leagues: list[str], columns: list[Column]) -> None:
    grid = _rows(figure, leagues, len(columns))
    for stack, column in zip(grid.T, columns, strict=True):
        _histograms(stack, Column(column.axis, {name: column.values.get(name, np.empty(0)) for name in leagues}))
    _legend(figure, [], {"plain mean": Line2D([], [], color=INK)})


def draw_seasons(
    figure: Figure, means: Mapping[str, Mapping[str, Mapping[str, Summary]]], axis: str, null: float
) -> None:
    """`means` is by league, then by convention, then by season."""
    columns = min(len(means), 2)
    grid = figure.subplots(math.ceil(len(means) / columns), columns, sharey=True, squeeze=False).ravel()
    seasons = sorted({season for league in means.values() for series in league.values() for season in series})
    step = math.ceil(len(seasons) * columns / 12)
    for axes, (league, conventions) in zip(grid, means.items(), strict=False):
        for (colour, line), series in zip(LOOKS, conventions.values(), strict=False):
            if series:
                x = [seasons.index(season) for season in series]
                mean, lower, upper = np.array([(e.mean, e.lower, e.upper) for e in series.values()]).T
                axes.fill_between(x, lower, upper, color=colour, alpha=0.14, linewidth=0)
                axes.plot(x, mean, line, color=colour)
        axes.axhline(null, color=GREY, linewidth=1, linestyle=":")
        labels = [season[:12] for season in seasons[::step]]
        axes.set_xticks(range(0, len(seasons), step), labels, rotation=30, ha="right", fontsize=8)
        axes.set(title=league, xlim=(-0.5, len(seasons) - 0.5))
        axes.grid(axis="y")
    for axes in grid[len(means) :]:
        axes.remove()
    figure.supylabel(axis, fontsize=9)
    _legend(figure, list(next(iter(means.values()))), {f"{null:g}: no advantage": Line2D([], [], color=GREY, ls=":")})


def _rows(figure: Figure, leagues: list[str], columns: int) -> np.ndarray:
    grid = figure.subplots(len(leagues), columns, sharex="col", squeeze=False)
    for axes in grid.ravel():
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    for axes, league in zip(grid[:, 0], leagues, strict=True):
        axes.set_ylabel(textwrap.fill(league, 16), rotation=0, ha="right", va="center")
    return grid


def _histograms(stack: np.ndarray, column: Column) -> None:
    edges = np.histogram_bin_edges(np.concatenate(list(column.values.values())), BINS)
    for axes, values in zip(stack, column.values.values(), strict=True):
        if len(values):
            axes.stairs(np.histogram(values, edges)[0], edges, fill=True, color=SKY)
            axes.axvline(values.mean(), color=INK, linewidth=1)
    stack[-1].set_xlabel(column.axis, fontsize=8.5)


def _legend(figure: Figure, conventions: list[str], marks: Mapping[str, Line2D]) -> None:
    named = zip(conventions if len(conventions) > 1 else (), LOOKS, strict=False)
    handles = {name: Line2D([], [], color=colour, linestyle=line) for name, (colour, line) in named} | dict(marks)
    figure.legend(handles.values(), list(handles), loc="outside lower center", ncols=len(handles))
