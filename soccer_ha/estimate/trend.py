"""The trend, and a change between periods beyond it, from the second stage's draws."""

from collections.abc import Sequence
from itertools import compress
from statistics import mode

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.plan.events import MIN_SEASONS
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.curves import Smoothed
from soccer_ha.estimate.trend_answers import BeyondTrend, Season, Trend
from soccer_ha.matches.calendars import CLOSED, COVID, LIMITED
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary, normal_summary, probability_of_decline, summarise


def closure_steps(cells: Cells) -> pd.DataFrame:
    """What every trend allows for."""
    return pd.DataFrame({f"{COVID}: {state}": cells.states[COVID] == state for state in (CLOSED, LIMITED)})


def period_columns(cells: Cells) -> pd.DataFrame:
    return pd.get_dummies(cells.table["period"], "period")


def period_steps(cells: Cells) -> pd.DataFrame:
    """With the closure's too, so that it bends neither the trend nor the wobble."""
    return pd.concat([period_columns(cells), closure_steps(cells)], axis=1)


def home_count(leagues: Sequence[Cells], chosen: Sequence[pd.Series]) -> float | None:
    """The home side's mean count in the chosen cells, averaged over leagues. None for a margin."""
    counts = [cells.weights(own) @ cells.table["count"] for cells, own in zip(leagues, chosen, strict=True)]
    return None if np.isnan(counts).any() else float(np.mean(counts))


def trend_of(smoothed: Smoothed, outcome: Outcome, allows_for: Sequence[str] = ()) -> Trend:
    """Of the average of its leagues, without any that has too few seasons to have a trend of its own."""
    is_long = np.array([cells.table["year"].nunique() >= MIN_SEASONS for cells in smoothed.leagues])
    chosen = is_long | ~is_long.any()
    leagues = list(compress(smoothed.leagues, chosen))
    table = pd.concat([cells.table for cells in leagues])
    is_played = np.isin(smoothed.parts.years, table["year"])
    curve, years = smoothed.curves[chosen].mean(axis=0)[:, is_played], smoothed.parts.years[is_played]
    decades = (years - years.mean()) / 10
    slope = curve @ decades / (decades @ decades)
    count = home_count(leagues, [cells.table["matches"] > 0 for cells in leagues])
    return Trend(
        summarise(slope),
        probability_of_decline(slope, outcome),
        summarise(slope * (count or 1)),
        [cells.league for cells in leagues],
        int(table["matches"].sum()),
        (int(table["first_year"].min()), int(table["last_year"].max())),
        list(allows_for),
        _seasons(leagues, dict(zip(years, curve.T, strict=True))),
    )


def _seasons(leagues: Sequence[Cells], curve: dict[int, Floats]) -> list[Season]:
    """Several leagues' seasons that end in the same year go together."""
    together: dict[tuple[int, str], list[tuple[str, float, Summary]]] = {}
    for cells in leagues:
        for season, raw in cells.seasons().items():
            own = cells.table["season"] == season
            key = cells.table.loc[own, "year"].iloc[0], season if len(leagues) == 1 else ""
            together.setdefault(key, []).append((season, float(cells.weights(own) @ cells.table["time"]), raw))
    seasons = []
    for (year, _), parts in together.items():
        names, times, raws = zip(*parts, strict=True)
        weights = np.array([raw.sd**-2 for raw in raws])
        raw = normal_summary(float(np.average([raw.mean for raw in raws], weights=weights)), weights.sum() ** -0.5)
        seasons.append(Season(mode(names), float(np.median(times)), raw, summarise(curve[year])))
    return sorted(seasons, key=lambda season: season.time)


def beyond_trend(smoothed: Smoothed, earlier: str, later: str, outcome: Outcome) -> BeyondTrend | None:
    """From a model with `period_steps`, averaged over the leagues that have both periods.

    A closure counts towards the period in which it fell.
    """
    leagues, changes = [], []
    for cells, draws in zip(smoothed.leagues, smoothed.whole, strict=True):
        period, steps = cells.table["period"], period_steps(cells)
        if {earlier, later} <= set(period):
            contrast = (cells.weights(period == later) - cells.weights(period == earlier)) @ steps.to_numpy(float)
            changes.append(draws[:, [smoothed.position(step) for step in steps]] @ contrast)
            leagues.append(cells)
    if not leagues:
        return None
    change = np.mean(changes, axis=0)
    count = home_count(leagues, [cells.table["period"] == later for cells in leagues])
    by_period = pd.concat([cells.table for cells in leagues]).groupby("period")
    first, last = by_period["first_year"].min(), by_period["last_year"].max()
    before, after = ((int(first[name]), int(last[name])) for name in (earlier, later))
    per_match = summarise(as_count(change, count))
    return BeyondTrend(summarise(change), probability_of_decline(change, outcome), per_match, before, after)


def as_count(effect: Floats, count: float | None) -> Floats:
    """What an effect did to the home side's count, given the count that was seen with it. A margin is one already."""
    return effect if count is None else np.asarray(count * np.exp(-effect.mean()) * np.expm1(effect))
