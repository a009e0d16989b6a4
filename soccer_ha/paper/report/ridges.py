"""Figures 1, 2, 4 and 5: one posterior density per league."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from soccer_ha.arrays import Floats
from soccer_ha.estimate.report.phrases import CLEAR
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import GOALS, Outcome
from soccer_ha.paper.report.results import LeagueFit
from soccer_ha.render.style import BLUE, GREEN, GREY, ORANGE, Chart, direction_label, label_rows
from soccer_ha.text import probability


@dataclass(frozen=True, eq=False)
class Ridge:
    label: str
    series: Sequence[Floats]
    note: str = ""


def periods_chart(fits: Mapping[League, LeagueFit], outcome: Outcome) -> Chart:
    order = sorted(fits, key=lambda league: fits[league].contrast.pre.mean, reverse=not outcome.more_is_better)
    ridges = [Ridge(league.name, list(fits[league].posterior.stacked("home_advantage").T)) for league in order]
    lower = sum((fit.contrast.change.mean < 0) == outcome.more_is_better for fit in fits.values())
    number = 1 if outcome == GOALS else 2
    series = {"Before the restart (T)": BLUE, "After the restart (T′)": ORANGE}
    axis = direction_label(f"Home effect on the log rate of {outcome.label}", outcome.more_is_better)
    if len(fits) == 1:
        finding = f"{'lower' if lower else 'higher'} after the restart in the {order[0].name}"
    else:
        finding = f"lower after the restart in {lower} of {len(fits)} leagues"
    return Chart(
        f"figure{number}",
        f"Home advantage in {outcome.label} is estimated to be {finding}",
        f"Figure {number}. Posterior densities of T and T′ for {outcome.label}, with their medians marked. "
        "Each period has its own vertical scale. The largest advantage before the restart is at the top.",
        partial(draw_ridges, ridges=ridges, series=series, axis=axis),
        height=_height(ridges),
    )


def change_chart(fits: Mapping[League, LeagueFit], outcome: Outcome) -> Chart:
    order = sorted(fits, key=lambda league: fits[league].contrast.change.mean, reverse=outcome.more_is_better)
    ridges = [
        Ridge(
            league.name,
            [np.diff(fits[league].posterior.stacked("home_advantage"))[:, 0]],
            probability(fits[league].contrast.p_decline),
        )
        for league in order
    ]
    fell = sum(fit.contrast.p_decline >= CLEAR for fit in fits.values())
    rose = sum(fit.contrast.p_decline <= 1 - CLEAR for fit in fits.values())
    number = 4 if outcome == GOALS else 5
    axis = direction_label("T′ − T, on the log scale", outcome.more_is_better)
    if len(fits) > 1:
        title = (
            f"Taken one at a time, home advantage in {outcome.label} clearly fell in {fell or 'none'} of "
            f"{len(fits)} leagues, and clearly rose in {rose or 'none'}"
        )
    elif fell or rose:
        title = f"Home advantage in {outcome.label} clearly {'fell' if fell else 'rose'} in the {order[0].name}"
    else:
        title = f"Home advantage in {outcome.label} shows no clear change in the {order[0].name}"
    return Chart(
        f"figure{number}",
        title,
        f"Figure {number}. Posterior densities of T′ − T for {outcome.label}, with their medians marked. "
        f"The largest decline is at the top. A change is clear from a probability of {CLEAR:.1%}.",
        partial(draw_ridges, ridges=ridges, series={"Change": GREEN}, axis=axis, notes="P(decline)"),
        height=_height(ridges),
    )


def draw_ridges(figure: Figure, ridges: Sequence[Ridge], series: Mapping[str, str], axis: str, notes: str = "") -> None:
    """The first ridge is at the bottom. `series` maps each overlaid density's name to its colour."""
    axes = figure.subplots()
    curves = [[_density(draws) for draws in ridge.series] for ridge in ridges]
    scales = 0.85 / np.max([[height.max() for _, height in row] for row in curves], axis=0)
    for row, ridge in enumerate(ridges):
        for draws, (x, height), scale, colour in zip(ridge.series, curves[row], scales, series.values(), strict=True):
            axes.fill_between(x, row, row + scale * height, color=colour, alpha=0.35, linewidth=0)
            axes.plot(x, row + scale * height, color=colour, linewidth=0.9)
            median = np.median(draws)
            axes.plot([median, median], [row, row + scale * np.interp(median, x, height)], color=colour, linewidth=1.2)
    label_rows(axes, [ridge.label for ridge in ridges], offset=0.25)
    axes.set(xlabel=axis, ylim=(-0.2, len(ridges) + 0.1))
    if notes:
        side = axes.secondary_yaxis("right")
        side.set_yticks([row + 0.25 for row in range(len(ridges))], [ridge.note for ridge in ridges])
        side.tick_params(length=0)
        side.spines["right"].set_visible(False)
        axes.annotate(notes, (1.08, 1), xycoords="axes fraction", ha="right", va="bottom", color=GREY)
    if len(series) > 1:
        handles = [Patch(facecolor=(colour, 0.35), edgecolor=colour, label=name) for name, colour in series.items()]
        axes.legend(handles=handles, ncols=len(series), loc="lower center", bbox_to_anchor=(0.5, 1))


def _height(ridges: Sequence[Ridge]) -> float:
    return 1.9 + 0.36 * len(ridges)


def _density(draws: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate on a grid, with Scott's bandwidth."""
    from scipy.ndimage import gaussian_filter1d

    low, high = np.quantile(draws, [0.001, 0.999])
    margin = 0.15 * (high - low)
    height, edges = np.histogram(draws, 160, (low - margin, high + margin), density=True)
    bandwidth = 1.06 * draws.std() * len(draws) ** -0.2
    return (edges[1:] + edges[:-1]) / 2, gaussian_filter1d(height, bandwidth / (edges[1] - edges[0]), mode="constant")
