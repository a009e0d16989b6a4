"""Colours and labels, shared by every figure, and the description of one that is not drawn yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from soccer_ha.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW)
INK, GREY, FAINT = "#222222", "#666666", "#E3E3E3"
WIDTH = 7.5
"""In inches."""


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure that is not drawn yet. `draw` can be pickled, so any worker can render it."""

    name: str
    title: str
    """The finding."""
    caption: str
    draw: Callable[["Figure"], None]
    height: float
    """With one line each of title and note. Further lines add to it."""
    width: float = WIDTH
    note: str = ""
    """Beneath the title: the data, years and number of matches."""
    vector_format: str = "pdf"

    def noted(self, note: str) -> "Chart":
        return replace(self, note=note)


def direction_label(quantity: str, more_is_better: bool) -> str:
    """An x-axis label that says which way means less home advantage."""
    left, right = ("less", "more") if more_is_better else ("more", "less")
    return f"{quantity}\n← {left} home advantage          {right} home advantage →"


def label_rows(axes: "Axes", labels: list[str], offset: float = 0) -> None:
    """Name the rows at y = 0, 1, ..., and mark x = 0."""
    axes.set_yticks([row + offset for row in range(len(labels))], labels)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    axes.axvline(0, color=GREY, linewidth=0.8, linestyle="--", zorder=1)


def label_points(axes: "Axes", names: Sequence[str], x: Floats, y: Floats) -> None:
    from adjustText import adjust_text

    texts = [axes.text(x[index], y[index], name, fontsize=8.5, ha="center") for index, name in enumerate(names)]
    leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5}
    adjust_text(texts, x=x, y=y, ax=axes, arrowprops=leader, expand=(1.15, 1.7), force_static=(0.3, 0.6), iter_lim=300)
