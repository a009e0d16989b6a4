"""What each figure shows, as its title."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.matches.factors import ATT, DIST, RBIAS
from soccer_ha.studies.factors.corrections import BEFORE, CLOSED, RETURN
from soccer_ha.studies.factors.crowds import POOLED, Crowds, change_name
from soccer_ha.studies.factors.metrics import HA_GAME, HA_SEASON
from soccer_ha.summaries import Summary
from soccer_ha.text import signed

SUBJECTS = {
    HA_SEASON: "The share of points won at home",
    HA_GAME: "The home side's extra margin",
    RBIAS: "The home side's edge in fouls",
}


def means_title(metric: str, score: str, means: Mapping[str, Summary]) -> str:
    centres = _extent([mean.mean for mean in means.values()], metric, score)
    if len(means) > 1:
        return f"{SUBJECTS[metric]} is {centres}, depending on the league"
    (only,) = means.values()
    return f"{SUBJECTS[metric]} is {centres} (95% interval {_extent([only.lower, only.upper], metric, score)})"


def seasons_title(metric: str, score: str, means: Mapping[str, Mapping[str, Summary]]) -> str:
    """`means` is by league, then by season. A lowest season is named only if most of the leagues share it."""
    lowest = Counter(min(seasons, key=lambda season: seasons[season].mean) for seasons in means.values())
    season, count = lowest.most_common(1)[0]
    if count > max(1, len(means) / 2):
        return f"{SUBJECTS[metric]} was lowest in {season} in {count} of {len(means)} leagues"
    values = [mean.mean for seasons in means.values() for mean in seasons.values()]
    return f"{SUBJECTS[metric]} is {_extent(values, metric, score)} over the seasons"


def factors_title(values: Mapping[str, Floats]) -> str:
    """`values` is by factor."""
    parts = []
    if ATT in values:
        parts.append(f"the median crowd is {np.median(values[ATT]):.0%} of its ground's largest")
    if DIST in values:
        parts.append(f"one journey in ten is at least {np.quantile(values[DIST], 0.9):.1f} times the median")
    return ", and ".join(parts).capitalize()


def crowds_title(crowds: Crowds) -> str:
    def moved(earlier: str, later: str) -> str:
        change = crowds.estimates[change_name(earlier, later)][POOLED]
        return "rose" if change.lower > 0 else "fell" if change.upper < 0 else "did not clearly change"

    if POOLED not in crowds.estimates[BEFORE]:
        return "Home advantage as fans left and returned"
    return f"Home advantage {moved(BEFORE, CLOSED)} behind closed doors, and {moved(CLOSED, RETURN)} when fans returned"


def _extent(values: list[float], metric: str, score: str) -> str:
    ends = [f"{value:.0%}" if metric == HA_SEASON else signed(value, 2) for value in (min(values), max(values))]
    unit = {HA_SEASON: "", HA_GAME: f" {score} a match", RBIAS: " a match"}[metric]
    return " to ".join(dict.fromkeys(ends)) + unit
