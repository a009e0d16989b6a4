"""Estimates with their 95% intervals: rows of them side by side, a band over the seasons, or points along a line."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from soccer_ha.render.style import BLUE, GREY, INK, PALETTE, label_rows
from soccer_ha.summaries import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARKERS = "osD^vP"
LABEL_WIDTH = 34
PLAIN_MARK: Any = {
    "marker": "x",
    "linestyle": "none",
    "color": INK,
    "markersize": 4.5,
    "markeredgewidth": 0.8,
    "zorder": 4,
}


@dataclass(frozen=True)
class Panel:
    title: str
    axis: str
    series: Mapping[str, Mapping[str, Summary]]
    """By series, then by row."""
    plain: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    """What the data shows without a model, to be marked beside the estimates."""


@dataclass(frozen=True)
class Point:
    x: float
    seen: Summary
    line: Summary


def intervals_height(rows: int, series: float) -> float:
    return 1.7 + rows * (0.11 + 0.09 * series) + 0.2 * (series > 1) * math.ceil(series / 3)


def draw_intervals(figure: "Figure", rows: Sequence[str], panels: Sequence[Panel], bold: str = "") -> None:
    """The first row is at the top. Series differ in marker as well as colour."""
    names = list(dict.fromkeys(name for panel in panels for name in panel.series))
    looks = dict(zip(names, zip(cycle(PALETTE), cycle(MARKERS)), strict=False))
    grid = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    handles, has_one_label = {}, len(panels) > 1 and len(names) == len({panel.axis for panel in panels}) == 1
    for axes, panel in zip(grid, panels, strict=True):
        for place, (name, estimates) in enumerate(panel.series.items()):
            y = np.array([rows.index(row) for row in estimates]) + 0.7 * ((place + 0.5) / len(panel.series) - 0.5)
            mean, lower, upper = np.array([(e.mean, e.lower, e.upper) for e in estimates.values()]).T
            axes.hlines(y, lower, upper, color=looks[name][0], linewidth=1.3)
            (handles[name],) = axes.plot(mean, y, looks[name][1], color=looks[name][0], markersize=4)
            plain = panel.plain.get(name, {})
            axes.plot(np.array([plain.get(row) for row in estimates], float), y, **PLAIN_MARK)
        label_rows(
            axes,
            [textwrap.fill(row, LABEL_WIDTH, max_lines=2, placeholder="…", break_on_hyphens=False) for row in rows],
        )
        for row in range(0, len(rows), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#F5F6F7", linewidth=0, zorder=0)
        axes.set(
            title="\n".join(textwrap.fill(line, 90 // len(panels) - 4) for line in panel.title.splitlines()),
            ylim=(len(rows) - 0.5, -0.5),
        )
        axes.set_xlabel("" if has_one_label else panel.axis, fontsize=8.5)
        axes.locator_params(axis="x", nbins=8 // len(panels) + 1)
    if has_one_label:
        figure.supxlabel(panels[0].axis, x=0.6, fontsize=8.5)
    if bold in rows:
        grid[0].get_yticklabels()[rows.index(bold)].set_fontweight("bold")
    if len(names) > 1:
        labels = [name[:LABEL_WIDTH] for name in handles]
        figure.legend(handles.values(), labels, loc="outside lower center", ncols=min(len(names), 3))


def draw_seasons(
    figure: "Figure",
    leagues: Mapping[str, Mapping[str, Summary]],
    plain: Mapping[str, Mapping[str, float | None]],
    axis: str,
) -> None:
    """A panel for each league, with what the data shows without a model marked beside each season's estimate."""
    columns = min(len(leagues), 2)
    grid = figure.subplots(math.ceil(len(leagues) / columns), columns, sharey=True, squeeze=False).ravel()
    for axes, (league, seasons) in zip(grid, leagues.items(), strict=False):
        mean, lower, upper = np.array([(e.mean, e.lower, e.upper) for e in seasons.values()]).T
        x = np.arange(len(seasons))
        axes.fill_between(x, lower, upper, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(x, mean, "o-", color=BLUE, markersize=3)
        axes.plot(x, np.array([plain[league][season] for season in seasons], float), **PLAIN_MARK)
        axes.axhline(0, color=GREY, linewidth=0.8, linestyle="--")
        step = math.ceil(len(seasons) * columns / 12)
        axes.set_xticks(x[::step], list(seasons)[::step], rotation=35, ha="right", fontsize=8)
        axes.set_title(league[: 2 * LABEL_WIDTH])
        axes.grid(axis="y")
    for axes in grid[len(leagues) :]:
        axes.remove()
    figure.supylabel(axis, fontsize=9)


def draw_lines(figure: "Figure", panels: Mapping[str, Sequence[Point]], x_axis: str, y_axis: str, point: str) -> None:
    """In each panel, estimates against a number, with the line that was fitted. `point` says what one estimate is."""
    columns = min(len(panels), 2)
    grid = figure.subplots(math.ceil(len(panels) / columns), columns, sharey=True, squeeze=False).ravel()
    for axes, (title, points) in zip(grid, panels.items(), strict=False):
        x = [at.x for at in points]
        axes.plot(x, [at.line.mean for at in points], color=BLUE, linewidth=2, label="The line, and its 95% band")
        ends = [at.line.lower for at in points], [at.line.upper for at in points]
        axes.fill_between(x, *ends, color=BLUE, alpha=0.2, linewidth=0)
        axes.vlines(x, [at.seen.lower for at in points], [at.seen.upper for at in points], color=INK, linewidth=1)
        axes.plot(
            x, [at.seen.mean for at in points], "o", color=INK, markersize=4, label=f"{point}, and its 95% interval"
        )
        axes.axhline(0, color=GREY, linewidth=0.8, linestyle="--")
        axes.set_title(title[: 2 * LABEL_WIDTH])
        axes.grid(axis="y")
    for axes in grid[len(panels) :]:
        axes.remove()
    for axes in grid[max(0, len(panels) - columns) : len(panels)]:
        axes.set_xlabel(textwrap.fill(x_axis, 90 // columns, max_lines=2), fontsize=9)
    figure.supylabel(y_axis, fontsize=9)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, fontsize=8.5)
