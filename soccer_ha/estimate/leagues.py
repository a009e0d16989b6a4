"""Pool a quantity over leagues: each estimate is normal around its league's true value, and those are exchangeable."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median_low

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates, as_count, as_linear_count
from soccer_ha.estimate.second_stage.exchangeable import Effects, Exchangeable, shrink_effects
from soccer_ha.estimate.second_stage.information import Information
from soccer_ha.summaries import Summary

BETWEEN_LEAGUES = Exchangeable(mean_sd=1.0, spread=0.1)
NO_DATA = Summary(0, np.inf, -np.inf, np.inf)
"""A new league is one about which nothing is known."""


def pool(estimates: Sequence[Summary], unit: float = 1.0) -> Effects:
    """Draws of each league's true value, of their mean and of their spread."""
    means, precisions = np.array([(estimate.mean, estimate.sd**-2) for estimate in estimates]).T
    return shrink_effects(Information(precisions * means, np.diag(precisions)), BETWEEN_LEAGUES, unit)


def pooled_estimates(estimates: Estimates, leagues: Sequence[str], unit: float = 1.0) -> list[Estimate]:
    """Pool each period, change and slope that at least two of these leagues have."""
    alike: dict[tuple[str, ...], list[Estimate]] = {}
    for quantity in ("home_advantage", "change", "covariate"):
        for row in estimates.select(quantity):
            if row.league in leagues:
                alike.setdefault((quantity, row.period, row.earlier, row.column), []).append(row)
    return [pooled for rows in alike.values() if len(rows) > 1 for pooled in pooled_rows(rows, unit)]


def pooled_rows(rows: Sequence[Estimate], unit: float = 1.0) -> list[Estimate]:
    """From the same quantity in several leagues. The first row is the average of these very leagues.

    The others are the mean of leagues in general, which is vaguer; the sd between leagues; the value in a new league;
    and each league's value, shrunken towards the rest.
    """
    first, found = rows[0], pool([*(row.summary for row in rows), NO_DATA], unit)
    *leagues, new_league = found.values.T
    counts = [row.count for row in rows if row.count is not None]
    count = fmean(counts) if counts else None
    convert = as_linear_count if first.quantity == "covariate" else as_count
    details = {**first.details, "leagues": [row.league for row in rows]}
    if first.quantity == "covariate":
        details["centre"] = fmean(row.details["centre"] for row in rows)
        details["is_yes_or_no"] = all(row.details["is_yes_or_no"] for row in rows)
    together = replace(
        first, league=AVERAGE, count=count, matches=sum(row.matches or 0 for row in rows), details=details
    )

    def part(row: Estimate, suffix: str, draws: Floats) -> Estimate:
        return replace(row, quantity=row.quantity + suffix, effect=draws, counted=convert(draws, row.count))

    return [
        part(together, "", np.mean(leagues, axis=0)),
        part(together, "_in_general", found.mean),
        part(together, "_spread", found.spread),
        part(together, "_new_league", new_league),
        *(part(row, "_shrunken", draws) for row, draws in zip(rows, leagues, strict=True)),
    ]


def with_common_steps(estimates: Estimates) -> Estimates:
    """Give every league's slope on a covariate for the same step of it, so that they can be compared and pooled."""
    rows = []
    for row in estimates:
        if row.quantity == "covariate":
            step = median_low(same.details["per"] for same in estimates.select("covariate", column=row.column))
            effect = row.effect * step / row.details["per"]
            details = {**row.details, "per": step, "rate": f"per {step:,.6g} of {row.column}"}
            row = replace(row, effect=effect, counted=as_linear_count(effect, row.count), details=details)
        rows.append(row)
    return Estimates(rows)
