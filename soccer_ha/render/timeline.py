"""Estimates over the years: seasons as points under a smooth curve, and seasons counted from an event."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

from soccer_ha.render.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, YELLOW
from soccer_ha.summaries import Summary

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LABEL_WIDTH = 44


@dataclass(frozen=True)
class Mark:
    """A line at a time, or a shaded stretch if it has an end. Times are in years."""

    label: str
    first: float
    last: float | None = None


@dataclass(frozen=True)
class Timeline:
    times: Sequence[float]
    seasons: Sequence[float]
    curve: Sequence[Summary]
    marks: Sequence[Mark]


def draw_timeline(figure: "Figure", timeline: Timeline, others: Sequence[tuple[float, float]], axis: str) -> None:
    """`others` are single leagues' seasons, where the timeline is their average."""
    axes = figure.subplots()
    if others:
        axes.plot(*zip(*others, strict=True), "o", color="#B4B9BE", markersize=2.6, label="A season of one league")
    _draw(axes, timeline, "A season, all leagues" if others else "A season")
    axes.set_ylabel(axis)
    figure.legend(loc="outside lower center", ncols=3, fontsize=8.5)


def draw_timelines(figure: "Figure", timelines: Mapping[str, Timeline], axis: str) -> None:
    grid = figure.subplots(math.ceil(len(timelines) / 2), 2, sharex=True, sharey=True, squeeze=False).ravel()
    handles: dict[str, Artist] = {}
    for axes, (name, timeline) in zip(grid, timelines.items(), strict=False):
        _draw(axes, timeline, "A season")
        axes.set_title(name[:LABEL_WIDTH], loc="left")
        handles |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if len(timelines) % 2:
        grid[-1].remove()
        grid[max(len(grid) - 3, 0)].tick_params(labelbottom=True)
    figure.supylabel(axis, fontsize=9.5)
    figure.legend(handles=handles.values(), loc="outside lower center", ncols=4, fontsize=8.5)


def _draw(axes: "Axes", timeline: Timeline, label: str) -> None:
    times, curve = timeline.times, timeline.curve
    axes.plot(times, timeline.seasons, "o", color=INK, markersize=3.2, label=label, zorder=4)
    axes.plot(times, [point.mean for point in curve], color=BLUE, linewidth=2, label="Trend", zorder=3)
    ends = [point.lower for point in curve], [point.upper for point in curve]
    axes.fill_between(times, *ends, color=BLUE, alpha=0.22, linewidth=0, label="Trend's 95% band", zorder=2)
    for mark, colour in zip(timeline.marks, cycle((ORANGE, GREEN, PURPLE, YELLOW)), strict=False):
        name = mark.label[:LABEL_WIDTH]
        if mark.last is None:
            axes.axvline(mark.first, color=colour, linewidth=1.2, linestyle=":", label=name)
        else:
            axes.axvspan(mark.first, mark.last, color=colour, alpha=0.18, linewidth=0, label=name)
    axes.axhline(0, color=GREY, linewidth=0.8, linestyle="--")
    axes.locator_params(axis="x", nbins="auto", steps=[1, 2, 5, 10], integer=True)
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.grid(axis="y")


def draw_event_study(figure: "Figure", effects: Mapping[int, Summary], axis: str) -> None:
    axes = figure.subplots()
    for label, colour, marker, is_before in (("Before: the check", GREY, "s", True), ("Since", BLUE, "o", False)):
        if own := {season: effect for season, effect in effects.items() if (season < 0) == is_before}:
            seasons, estimates = list(own), own.values()
            axes.vlines(seasons, [one.lower for one in estimates], [one.upper for one in estimates], color=colour)
            axes.plot(seasons, [one.mean for one in estimates], marker, color=colour, label=label)
    axes.axhline(0, color=GREY, linewidth=0.8, linestyle="--")
    axes.axvline(-0.5, color=ORANGE, linewidth=1.2, linestyle=":")
    axes.set_xticks(list(effects))
    axes.set(xlabel="Seasons from the event's first; the last point holds any later ones too", ylabel=axis)
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=2)
