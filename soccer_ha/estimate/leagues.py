"""Pool estimates over leagues: each is normal around its league's true value, and those values are exchangeable."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median_low
from typing import Any

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.second_stage.exchangeable import Effects, Exchangeable, shrink_effects
from soccer_ha.estimate.second_stage.information import Information
from soccer_ha.estimate.second_stage.shrink import FIXED, Blocks, Prior, shrink
from soccer_ha.estimate.worth import around, combined, mean_scoring
from soccer_ha.summaries import Summary

BETWEEN_LEAGUES = Exchangeable(mean_sd=1.0, spread=0.1)
"""For a period's home advantage, for a change and for a slope alike."""
ENDS: dict[str, Callable[[list[Any]], object]] = {"lowest": min, "highest": max}
"""Of a covariate's range."""


def pooled_estimates(estimates: Estimates, leagues: Sequence[str], unit: float = 1.0) -> list[Estimate]:
    """Pool each period, change and slope that at least two of these leagues have."""
    alike: dict[tuple[str, ...], list[Estimate]] = {}
    for quantity in ("home_advantage", "change", "covariate"):
        for row in estimates.select(quantity):
            if row.league in leagues:
                alike.setdefault((quantity, row.period, row.earlier, row.column), []).append(row)
    shared = [rows for rows in alike.values() if len(rows) > 1]
    of_periods = [rows for rows in shared if rows[0].quantity == "home_advantage"]
    periods = PooledPeriods(of_periods, unit) if of_periods else None
    found: list[Estimate] = []
    for rows in shared:
        if periods and rows[0].quantity != "covariate":
            found += _pooled_rows(rows, periods.effects(rows))
        else:
            found += _pooled_rows(rows, pool([row.summary for row in rows], unit))
    return found


def pool(estimates: Sequence[Summary], unit: float = 1.0) -> Effects:
    """Draws of each league's true value, and last of a new league's, of which nothing is known."""
    means, precisions = np.array([*((estimate.mean, estimate.sd**-2) for estimate in estimates), (0, 0)]).T
    return shrink_effects(Information(precisions * means, np.diag(precisions)), BETWEEN_LEAGUES, unit)


class PooledPeriods:
    """All the periods in one model, so that a pooled change is the difference of its two pooled periods.

    A league's home effect in a period = the period's mean + the league's own level + its departure in that period.
    """

    def __init__(self, periods: Sequence[Sequence[Estimate]], unit: float) -> None:
        """`periods` has, for each period, its rows in the leagues that have it."""
        self._periods = [rows[0].period for rows in periods]
        by_league: dict[str, list[Estimate]] = {}
        for row in (row for rows in periods for row in rows):
            by_league.setdefault(row.league, []).append(row)
        self._leagues = list(by_league)
        self._unit = unit
        self._shrunk = shrink(self._blocks(by_league), self._prior())

    def _blocks(self, by_league: Mapping[str, Sequence[Estimate]]) -> Blocks:
        """The last block is a new league. Like a period that a league lacks, it has estimates that say nothing."""
        n_blocks, n_periods = len(by_league) + 1, len(self._periods)
        means, covariance = np.zeros((n_blocks, n_periods)), np.tile(np.eye(n_periods), (n_blocks, 1, 1))
        columns = np.zeros((n_blocks, n_periods, n_periods + 1))
        for block, rows in enumerate(by_league.values()):
            count, draws = len(rows), np.array([row.effect for row in rows])
            means[block, :count], covariance[block, :count, :count] = draws.mean(axis=1), np.cov(draws)
            columns[block, :count] = [self._columns(row.period) for row in rows]
        return Blocks(means, covariance, columns)

    def _columns(self, period: str) -> Floats:
        """Of the periods, and then of the league's level."""
        return np.array([*(name == period for name in self._periods), 1], float)

    def _prior(self) -> Prior:
        """The scales are the sd of a league's level and, with several periods, that of a change between two."""
        count = len(self._periods)
        departure_sd = np.sqrt(0.5) if count > 1 else 0
        sds = [[BETWEEN_LEAGUES.mean_sd] * count + [0], [departure_sd] * count + [1]]
        scale_of = [[FIXED] * (count + 1), [1 if count > 1 else FIXED] * count + [0]]
        return Prior(self._unit * np.array(sds), np.array(scale_of), np.full(min(count, 2), BETWEEN_LEAGUES.spread))

    def effects(self, rows: Sequence[Estimate]) -> Effects:
        """Of one period or change, in the rows' leagues and last in a new one."""
        contrast = self._columns(rows[0].period)
        if rows[0].earlier:
            contrast = contrast - self._columns(rows[0].earlier)
        blocks = [*(self._leagues.index(row.league) for row in rows), -1]
        own_sds = self._prior().sds_given(self._shrunk.scales)[1]
        spread = np.sqrt(own_sds**2 @ contrast**2)
        return Effects((self._shrunk.whole[blocks] @ contrast).T, self._shrunk.shared @ contrast, spread)


def _pooled_rows(rows: Sequence[Estimate], found: Effects) -> Iterator[Estimate]:
    """From the same quantity in several leagues. The first row is the average of these very leagues.

    The others are the mean of leagues in general, which is vaguer; the sd between leagues; the value in a new league;
    and each league's value, shrunken towards the rest.
    """
    *leagues, new_league = found.values.T
    details = {name: ENDS.get(name, _usual)([row.details[name] for row in rows]) for name in rows[0].details}
    average = replace(
        rows[0],
        effect=np.mean(leagues, axis=0),
        scoring=mean_scoring([row.scoring for row in rows]),
        league=AVERAGE,
        matches=sum(row.matches or 0 for row in rows),
        record=combined(row.record for row in rows),
        details=details | {"leagues": [row.league for row in rows]},
    )
    quantity, spread_scoring = average.quantity, average.scoring
    if quantity == "home_advantage":
        spread_scoring = around(average.scoring, average.summary.mean)
    counts = [row.scoring.per_match(draws) for row, draws in zip(rows, leagues, strict=True) if row.scoring]
    yield replace(average, counts=np.mean(counts, axis=0)) if counts else average
    yield replace(average, quantity=f"{quantity}_in_general", effect=found.mean)
    yield replace(average, quantity=f"{quantity}_spread", effect=found.spread, scoring=spread_scoring)
    yield replace(average, quantity=f"{quantity}_new_league", effect=new_league)
    for row, draws in zip(rows, leagues, strict=True):
        yield replace(row, quantity=f"{quantity}_shrunken", effect=draws)


def _usual(values: list[object]) -> object:
    """The leagues' common value of a detail: the mean of numbers that differ, or else the commonest."""
    numbers = [value for value in values if isinstance(value, float)]
    return fmean(numbers) if len(set(numbers)) > 1 else Counter(values).most_common(1)[0][0]


def with_common_steps(estimates: Estimates) -> Estimates:
    """Give every league's slope on a covariate for the same step of it, so that they can be compared and pooled."""
    rows = []
    for row in estimates:
        if row.quantity == "covariate":
            step = median_low(same.details["per"] for same in estimates.select("covariate", column=row.column))
            details = {**row.details, "per": step, "rate": f"per {step:,.6g} of {row.column}"}
            row = replace(row, effect=row.effect * step / row.details["per"], details=details)
        rows.append(row)
    return Estimates(rows)
