"""The long-run trend, and changes between periods beyond it. See docs/trends.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from statistics import mode

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.estimates import Estimate, as_count, as_linear_count
from soccer_ha.estimate.plan.events import MIN_SEASONS
from soccer_ha.estimate.second_stage.cells import Cells, home_count
from soccer_ha.estimate.second_stage.curves import Smoothed
from soccer_ha.matches.calendars import CLOSED, COVID, LIMITED
from soccer_ha.summaries import Summary, normal_draws


def closure_steps(cells: Cells) -> pd.DataFrame:
    """The steps that every trend allows for."""
    return pd.DataFrame({f"{COVID}: {state}": cells.states[COVID] == state for state in (CLOSED, LIMITED)})


def period_columns(cells: Cells) -> pd.DataFrame:
    return pd.get_dummies(cells.table["period"], "period")


def period_steps(cells: Cells) -> pd.DataFrame:
    """A step for each period; and for the closure, so that it bends neither the trend nor the season effects."""
    return pd.concat([period_columns(cells), closure_steps(cells)], axis=1)


def has_enough_seasons(leagues: Sequence[Cells]) -> bool:
    return len({year for cells in leagues for year in cells.table["year"]}) >= MIN_SEASONS


def trend_estimates(smoothed: Smoothed, league: str, allows_for: Sequence[str] = ()) -> list[Estimate]:
    """The change per decade of the leagues' average curve, and then each season's own estimate and point on the curve.

    The change is the slope of the straight line that comes nearest to the curve. `league` labels the rows, and
    `allows_for` names the lasting steps that are no part of it.
    """
    is_long = np.array([has_enough_seasons([cells]) for cells in smoothed.leagues])
    chosen = is_long if is_long.any() else np.ones(len(is_long), bool)
    leagues = list(compress(smoothed.leagues, chosen))
    table = pd.concat([cells.table for cells in leagues])
    is_played = np.isin(smoothed.years, table["year"])
    curve, years = smoothed.curves[chosen].mean(axis=0)[:, is_played], smoothed.years[is_played]
    decades = (years - years.mean()) / 10
    slope = curve @ decades / (decades @ decades)
    count = home_count(leagues, [cells.table["matches"] > 0 for cells in leagues])
    details = {
        "rate": "per decade",
        "leagues": [cells.league for cells in leagues],
        "years": (int(table["first_year"].min()), int(table["last_year"].max())),
        "allows_for": list(allows_for),
    }
    trend = Estimate(
        "trend",
        leagues[0].outcome,
        slope,
        as_linear_count(slope, count),
        count,
        league=league,
        matches=int(table["matches"].sum()),
        details=details,
    )
    seasons = _seasons(trend, leagues, dict(zip(years, curve.T, strict=True)))
    return [trend, *sorted(seasons, key=lambda season: season.details["time"])]


def _seasons(trend: Estimate, leagues: Sequence[Cells], curve: dict[int, Floats]) -> Iterator[Estimate]:
    """Several leagues' seasons that end in the same year go together, each weighted by its precision."""
    together: dict[tuple[int, str], list[tuple[str, float, Summary]]] = {}
    for cells in leagues:
        for season, own_estimate in cells.seasons().items():
            own = cells.table["season"] == season
            key = cells.table.loc[own, "year"].iloc[0], season if len(leagues) == 1 else ""
            middle = float(cells.weights(own) @ cells.table["time"])
            together.setdefault(key, []).append((season, middle, own_estimate))
    for number, ((year, _), parts) in enumerate(together.items()):
        names, times, estimates = zip(*parts, strict=True)
        precisions = np.array([estimate.sd**-2 for estimate in estimates])
        mean = np.average([estimate.mean for estimate in estimates], weights=precisions)
        raw = mean + precisions.sum() ** -0.5 * normal_draws(len(trend.effect), number)
        row = replace(trend, season=mode(names), matches=None, details={"time": float(np.median(times))})
        yield replace(row, quantity="trend_season", effect=raw, counted=seen_as_count(raw, row.count))
        yield replace(row, quantity="trend_curve", effect=curve[year], counted=seen_as_count(curve[year], row.count))


def beyond_trend(smoothed: Smoothed, change: Estimate) -> Estimate | None:
    """A change between two periods, less what the trend was doing anyway, from a model with `period_steps`.

    It is averaged over the leagues that have both periods. A closure counts towards the period in which it fell.
    """
    leagues, changes = [], []
    for index, cells in enumerate(smoothed.leagues):
        period, steps = cells.table["period"], period_steps(cells)
        if {change.earlier, change.period} <= set(period):
            contrast = cells.weights(period == change.period) - cells.weights(period == change.earlier)
            changes.append(sum(contrast @ steps[name].to_numpy(float) * smoothed.steps[name][index] for name in steps))
            leagues.append(cells)
    if not leagues:
        return None
    effect = np.mean(changes, axis=0)
    count = home_count(leagues, [cells.table["period"] == change.period for cells in leagues])
    by_period = pd.concat([cells.table for cells in leagues]).groupby("period")
    first, last = by_period["first_year"].min(), by_period["last_year"].max()
    details = {
        **change.details,
        "earlier_years": (int(first[change.earlier]), int(last[change.earlier])),
        "later_years": (int(first[change.period]), int(last[change.period])),
    }
    return replace(
        change, quantity="change_beyond_trend", effect=effect, counted=seen_as_count(effect, count), details=details
    )


def seen_as_count(effect: Floats, count: float | None) -> Floats | None:
    """What an effect did to the home side's count, given the count that was seen with it."""
    return None if count is None else as_count(effect, count * np.exp(-effect.mean()))
