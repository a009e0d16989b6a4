"""The long-run trend, and changes between periods beyond it. See docs/methods.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from statistics import mode

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.eras import era_estimates
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.plan.events import MIN_SEASONS
from soccer_ha.estimate.second_stage.cells import Cells, cells_effect, cells_record, cells_scoring
from soccer_ha.estimate.second_stage.curves import Smoothed
from soccer_ha.estimate.worth import around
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
    """The change per decade, and then each season's own estimate and its point on the curve.

    The change is the common slope of the straight lines that come nearest to the leagues' curves, each over its own
    years. `league` labels the rows, and `allows_for` names the lasting steps that are no part of it.
    """
    is_long = np.array([has_enough_seasons([cells]) for cells in smoothed.leagues])
    chosen = is_long if is_long.any() else np.ones(len(is_long), bool)
    leagues, curves = list(compress(smoothed.leagues, chosen)), smoothed.curves[chosen]
    was_played = np.array([np.isin(smoothed.years, cells.table["year"]) for cells in leagues])
    # Leagues that are each too short for a slope of their own have one together, as they follow each other.
    counts = was_played if is_long.any() else np.tile(was_played.any(axis=0), (len(leagues), 1))
    middles = counts @ smoothed.years / counts.sum(axis=1)
    decades = counts * (smoothed.years - middles[:, None]) / 10
    slope = np.einsum("ldy,ly->d", curves, decades) / np.sum(decades**2)

    table = pd.concat([cells.table for cells in leagues])
    every = [cells.table["matches"] > 0 for cells in leagues]
    details = {
        "rate": "per decade",
        "leagues": [cells.league for cells in leagues],
        "years": (int(table["first_year"].min()), int(table["last_year"].max())),
        "allows_for": list(allows_for),
        "includes_closure": any(cells.may_hide_closure for cells in leagues),
        "plain": _plain_slopes(leagues, list(compress(smoothed.step_columns, chosen))),
    }
    trend = Estimate(
        "trend",
        leagues[0].outcome,
        slope,
        around(cells_scoring(leagues, every), cells_effect(leagues, every)),
        league=league,
        matches=int(table["matches"].sum()),
        record=cells_record(leagues, every),
        details=details,
    )
    by_year = {
        year: curves[playing, :, index].mean(axis=0)
        for index, (year, playing) in enumerate(zip(smoothed.years, was_played.T, strict=True))
        if playing.any()
    }
    seasons = sorted(_seasons(trend, leagues, by_year), key=lambda season: season.details["time"])
    # Each year's move is that of the leagues which played in it, so that a new league's level is no change.
    moves = [np.diff(curves[:, :, pair])[playing].mean(axis=0) for playing, pair in _successive_years(was_played)]
    shape = np.cumsum(np.hstack([np.zeros((len(slope), 1)), *moves]), axis=1)
    points = {row.details["year"]: row for row in seasons if row.quantity == "trend_curve"}
    return [trend, *seasons, *era_estimates([points[year] for year in by_year], np.array(list(by_year)), shape)]


def _successive_years(was_played: Floats) -> Iterator[tuple[Floats, list[int]]]:
    """The positions of each two successive years with any match, and which leagues played in the later one."""
    for earlier, later in pairwise(np.flatnonzero(was_played.any(axis=0)).tolist()):
        yield was_played[:, later], [earlier, later]


def _plain_slopes(leagues: Sequence[Cells], steps: Sequence[pd.DataFrame]) -> tuple[float, float]:
    """The change per decade in the plain margin and in the plain total, by least squares with the same steps."""
    table = pd.concat([cells.table.assign(league=cells.league) for cells in leagues], ignore_index=True)
    decades = (table["year"] - table["year"].mean()) / 10
    columns = np.column_stack([decades, pd.get_dummies(table["league"]), np.vstack(steps)]).astype(float)
    plain = np.array([(record.margin, record.total) for record in table["record"]])
    weights = np.sqrt(table[["matches"]].to_numpy())
    margin, total = np.linalg.lstsq(weights * columns, weights * plain)[0][0]
    return float(margin) * leagues[0].outcome.margin_scale, float(total)


def _seasons(trend: Estimate, leagues: Sequence[Cells], curve: dict[int, Floats]) -> Iterator[Estimate]:
    """Several leagues' seasons that end in the same year go together, each weighted by its precision.

    A season with too few matches for an estimate of its own has only its point on the curve.
    """
    together: dict[tuple[int, str], list[tuple[Cells, pd.Series, Summary | None]]] = {}
    for cells in leagues:
        own_estimates = cells.seasons()
        for season, year in cells.table.groupby("season")["year"].first().items():
            key = year, season if len(leagues) == 1 else ""
            together.setdefault(key, []).append((cells, cells.table["season"] == season, own_estimates.get(season)))
    whole = replace(trend.scoring, midpoint=None) if trend.scoring else None
    for number, ((year, _), parts) in enumerate(together.items()):
        playing, chosen, estimates = zip(*parts, strict=True)
        name = mode(cells.of(own, "season")[0] for cells, own, _ in parts)
        time = np.median([cells.weights(own) @ cells.table["time"].to_numpy() for cells, own, _ in parts])
        record = cells_record(playing, chosen)
        row = replace(
            trend,
            season=name,
            matches=record.matches if record else None,
            record=record,
            details={"time": float(time), "year": year},
        )
        yield replace(row, quantity="trend_curve", effect=curve[year], scoring=whole)
        if known := [estimate for estimate in estimates if estimate]:
            precisions = np.array([estimate.sd**-2 for estimate in known])
            mean = np.average([estimate.mean for estimate in known], weights=precisions)
            raw = mean + precisions.sum() ** -0.5 * normal_draws(len(trend.effect), number)
            yield replace(row, quantity="trend_season", effect=raw, scoring=cells_scoring(playing, chosen))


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
    by_period = pd.concat([cells.table for cells in leagues]).groupby("period")
    first, last = by_period["first_year"].min(), by_period["last_year"].max()
    details = {
        **change.details,
        "earlier_years": (int(first[change.earlier]), int(last[change.earlier])),
        "later_years": (int(first[change.period]), int(last[change.period])),
    }
    return replace(change, quantity="change_beyond_trend", effect=effect, counts=None, details=details)
