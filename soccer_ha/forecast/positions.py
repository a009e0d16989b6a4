"""Each team's chance of each place in a final table, and its figure."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.render.style import BLUE, INK, Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_NUMBERED, MAX_DRAWN = 32, 60
"""Teams: for a number in each cell of the figure, and for a row in it."""


@dataclass(frozen=True)
class Zones:
    """How many places at each end of the table are asked about, such as those for promotion and relegation."""

    top: int | None = None
    bottom: int | None = None

    def chances(self, positions: pd.DataFrame) -> dict[str, Floats]:
        """The columns `p_first`, and `p_top` and `p_bottom` where they are asked for."""
        by_place, teams = positions.to_numpy(), len(positions)
        for flag, count in (("--top", self.top), ("--bottom", self.bottom)):
            if count is not None and not 0 < count < teams:
                raise SoccerhaError(f"The table has {teams} teams, so {flag} must be from 1 to {teams - 1}.")
        columns = {"p_first": by_place[:, 0]}
        if self.top:
            columns["p_top"] = by_place[:, : self.top].sum(axis=1)
        if self.bottom:
            columns["p_bottom"] = by_place[:, -self.bottom :].sum(axis=1)
        return columns


def position_chances(teams: list[str], totals: Floats, margins: Floats, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each team and a column for each place, from seasons with the axes simulation and team.

    Teams with the same total are parted by their total margin, and then by chance.
    """
    best_first = np.lexsort((rng.random(totals.shape), margins, totals))[:, ::-1]
    counts = np.column_stack([np.bincount(holders, minlength=len(teams)) for holders in best_first.T])
    return pd.DataFrame(
        counts / len(totals), pd.Index(teams, name="team"), pd.RangeIndex(1, len(teams) + 1, name="place")
    )


def positions_chart(positions: pd.DataFrame, title: str, note: str) -> Chart:
    drawn = positions.iloc[:MAX_DRAWN]
    key = "Each team's chance of each place" + (
        ", in %." if len(positions) <= MAX_NUMBERED else "; darker is likelier."
    )
    if len(drawn) < len(positions):
        key += f" Only the first {MAX_DRAWN} teams are shown."
    caption = "Each team's chance of each place."
    return Chart("positions", title, caption, partial(_draw, drawn), 1.2 + 0.22 * len(drawn), note=f"{note} {key}")


def _draw(positions: pd.DataFrame, figure: "Figure") -> None:
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm

    axes, chances = figure.subplots(), positions.to_numpy()
    teams, places = chances.shape
    shades, scale = LinearSegmentedColormap.from_list("chance", ["white", BLUE]), PowerNorm(0.6, 0, chances.max())
    axes.imshow(chances, cmap=shades, norm=scale, aspect="auto", extent=(0.5, places + 0.5, teams - 0.5, -0.5))
    axes.set_yticks(range(teams), [name if len(name) <= 30 else f"{name[:29]}…" for name in positions.index])
    axes.set_xlabel("Place")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if places > MAX_NUMBERED:
        return
    size = 8 if places <= 24 else 6.5
    axes.set_xticks(positions.columns, map(str, positions.columns), fontsize=size + 1)
    for team, place in np.argwhere(chances > 0.005):
        chance = chances[team, place]
        colour = "white" if scale(chance) > 0.7 else INK
        number = ">99" if chance >= 0.995 else f"{100 * chance:.0f}"
        axes.text(place + 1, team, number, ha="center", va="center", fontsize=size, color=colour)
