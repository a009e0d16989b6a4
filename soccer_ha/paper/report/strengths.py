"""Figure 3: attack against defence in one season."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.leagues import League
from soccer_ha.render.style import BLUE, FAINT, GREY, Chart, label_points
from soccer_ha.text import counted

QUADRANTS = {
    (1, 1): "Strong attack, strong defence",
    (0, 1): "Weak attack, strong defence",
    (0, 0): "Weak attack, weak defence",
    (1, 0): "Strong attack, weak defence",
}


def strengths_chart(league: League, posterior: Fit) -> Chart:
    """For the league's first season."""
    season, teams = posterior.design.teams.seasons[0], posterior.design.teams.season == 0
    attack, defence = (posterior.stacked(name).mean(axis=0)[teams] for name in ("attack", "defence"))
    names = np.array(posterior.design.teams.names)[teams]
    return Chart(
        "figure3",
        f"{names[np.argmax(attack - defence)]} had the highest estimated strength in the {league.name}, {season}",
        f"Figure 3. Posterior means of attack and defence in the {league.name}, {season}. "
        "The defence axis is reversed, so stronger is up and to the right.",
        partial(draw_strengths, names=names.tolist(), attack=attack, defence=defence),
        height=6.2,
        note=counted(int((posterior.design.rows["season"] == season).sum()), "match", "matches") + ".",
    )


def draw_strengths(figure: Figure, names: Sequence[str], attack: Floats, defence: Floats) -> None:
    axes = figure.subplots()
    axes.axhline(0, color=FAINT)
    axes.axvline(0, color=FAINT)
    axes.scatter(attack, defence, color=BLUE, s=24, zorder=3)
    axes.margins(0.17)
    axes.invert_yaxis()
    axes.set(xlabel="Attack α (scores more →)", ylabel="Defence δ (concedes fewer →)")
    for (right, top), name in QUADRANTS.items():
        axes.text(
            0.01 + 0.98 * right,
            0.01 + 0.98 * top,
            name,
            transform=axes.transAxes,
            ha="right" if right else "left",
            va="top" if top else "bottom",
            color=GREY,
            style="italic",
        )
    label_points(axes, names, attack, defence)
