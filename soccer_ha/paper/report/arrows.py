"""Figure 6: how each league moved in cards and goals together."""

import math
import textwrap
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.paper.report.results import SpecResults
from soccer_ha.render.style import BLUE, FAINT, GREEN, ORANGE, PURPLE, Chart

DIRECTIONS = {
    (True, True): ("Less advantage in both", BLUE),
    (True, False): ("Less in cards, more in goals", GREEN),
    (False, True): ("More in cards, less in goals", PURPLE),
    (False, False): ("More advantage in both", ORANGE),
}
PANELS_PER_ROW = 5


@dataclass(frozen=True)
class Arrow:
    """Points are (cards, goals)."""

    league: str
    start: tuple[float, float]
    end: tuple[float, float]

    @property
    def declines(self) -> tuple[bool, bool]:
        return self.end[0] > self.start[0], self.end[1] < self.start[1]


def league_arrows(results: SpecResults) -> list[Arrow]:
    goals, cards = results.fits(GOALS), results.fits(YELLOW_CARDS)
    pairs = {league.name: (cards[league].contrast, goals[league].contrast) for league in goals if league in cards}
    arrows = [Arrow(name, (x.pre.mean, y.pre.mean), (x.post.mean, y.post.mean)) for name, (x, y) in pairs.items()]
    return sorted(arrows, key=lambda arrow: (list(DIRECTIONS).index(arrow.declines), arrow.league))


def arrows_chart(arrows: list[Arrow]) -> Chart:
    if len(arrows) == 1:
        cards, goals = ("lower" if declines else "higher" for declines in arrows[0].declines)
        finding = f"{goals} in goals and {cards} in yellow cards after the restart in the {arrows[0].league}"
    else:
        both = sum(all(arrow.declines) for arrow in arrows)
        finding = f"lower in both goals and yellow cards in {both} of {len(arrows)} leagues"
    return Chart(
        "figure6",
        f"Home advantage is estimated to be {finding}",
        "Figure 6. Each arrow runs from a league's posterior means before the restart (dot) to those after it. "
        "Down is less home advantage in goals; right is less home advantage in cards.",
        partial(_draw, arrows=arrows),
        height=max(4.2, 1.7 + 1.55 * math.ceil(len(arrows) / PANELS_PER_ROW)),
    )


def _draw(figure: Figure, arrows: list[Arrow]) -> None:
    columns = min(len(arrows), PANELS_PER_ROW)
    grid = figure.add_gridspec(math.ceil(len(arrows) / columns) + 1, columns)
    grid.set_height_ratios([0.3] + [1] * (grid.nrows - 1))
    points = np.array([(0, 0), *(point for arrow in arrows for point in (arrow.start, arrow.end))])
    (left, bottom), (right, top) = points.min(axis=0) - 0.06, points.max(axis=0) + 0.06
    for index, arrow in enumerate(arrows):
        axes = figure.add_subplot(grid[1 + index // columns, index % columns], xlim=(left, right), ylim=(bottom, top))
        colour = DIRECTIONS[arrow.declines][1]
        axes.axhline(0, color=FAINT)
        axes.axvline(0, color=FAINT)
        axes.plot(*arrow.start, "o", color=colour, markersize=3.5)
        shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.5, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", arrow.end, arrow.start, arrowprops=shape)
        axes.set_title(textwrap.fill(arrow.league, 18), fontsize=8.5)
        axes.locator_params(nbins=4)
        axes.tick_params(labelsize=8, labelleft=index % columns == 0, labelbottom=index + columns >= len(arrows))
    handles = [
        Line2D([], [], color=colour, linewidth=2, label=f"{name} ({count})")
        for declines, (name, colour) in DIRECTIONS.items()
        if (count := sum(arrow.declines == declines for arrow in arrows))
    ]
    key = figure.add_subplot(grid[0, :])
    key.set_axis_off()
    key.legend(handles=handles, ncols=2, loc="center")
    figure.supxlabel("Home effect on yellow cards (less home advantage →)", fontsize=9.5)
    figure.supylabel("Home effect on goals\n← less home advantage", fontsize=9.5, multialignment="center")
