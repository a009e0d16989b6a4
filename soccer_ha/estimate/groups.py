"""`--by COLUMN`: whether a column's levels differ in home advantage, and each one's partially pooled difference."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import hosted_rows, one_match
from soccer_ha.estimate.estimates import Estimate, as_linear_count
from soccer_ha.estimate.plan.groups import row_columns
from soccer_ha.estimate.plan.periods import stretches
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.second_stage.exchangeable import Exchangeable, shrink_to_convergence
from soccer_ha.estimate.second_stage.information import (
    FittedMatches,
    Information,
    Regression,
    fitted_matches,
    home_effects_of,
)
from soccer_ha.inference.fit import Fit
from soccer_ha.model.terms.base import indicators, positions

FALSE_ALARMS = 0.025
"""How often levels that are all alike are said to differ: one tail of a 95% interval."""
BETWEEN_LEVELS = Exchangeable(mean_sd=0, spread=0.15)


def group_estimates(fit: Fit, question: Question) -> list[Estimate]:
    """For each column, compare its levels over all the matches, and then within each period if there are several."""
    columns, rows = row_columns(question), fit.design.rows
    if not columns:
        return []
    fitted, average, stretch = fitted_matches(fit), one_match(fit, hosted_rows(fit)), stretches(rows)
    count = float(average.means[0].mean()) if fit.family.has_level else None
    periods = rows["date"].groupby(stretch).median().sort_values(kind="stable").index
    found = []
    for name, column in columns.items():
        levels = rows[column].mask(rows["neutral"])
        league = Estimate("group", fit.outcome, average.effect[:, 0], count=count, league=fit.league, column=name)
        overall = list(_compare_levels(fitted, levels, league, FALSE_ALARMS))
        found += overall
        for difference in overall[1:]:
            own = np.resize(league.effect, len(difference.effect)) + difference.effect
            found.append(_with_draws(difference, "group_home_advantage", own))
        if len(periods) == 1:
            continue
        for period in periods:
            within = levels.where(stretch == period)
            if within.nunique() > 1:
                found += _compare_levels(fitted, within, replace(league, period=period), FALSE_ALARMS / len(periods))
    return found


def _compare_levels(fitted: FittedMatches, levels: pd.Series, league: Estimate, alarms: float) -> Iterator[Estimate]:
    """The spread between the levels with its verdict, and then each level's difference from the league's mean.

    `levels` is null for matches to leave out, and `league` has the labels that all the rows share.
    """
    rows, matches = fitted.fit.design.rows, levels.value_counts().sort_index()
    members = indicators(positions(matches.index.tolist(), levels), len(matches))
    # The league's own home effect is free in each season and period, so that no level takes a change over time.
    over_time = home_effects_of(rows, rows["season"], stretches(rows))
    counted = levels.notna() | rows["neutral"]  # neutral matches still tell of strength
    found = shrink_to_convergence([Regression(fitted, members, [over_time], counted)], BETWEEN_LEVELS)

    p_value = variance_score_test(found.at_zero)
    verdict = {"differ": p_value < alarms, "p_value": p_value, "levels": len(matches)}
    yield _with_draws(
        replace(league, matches=int(matches.sum()), details=verdict), "group_spread", found.effects.spread
    )

    effects = found.effects.values
    differences = effects - np.average(effects, axis=1, weights=matches)[:, None]
    ranks = (-league.sign * effects).argsort(axis=1).argsort(axis=1) + 1  # 1 is the most home advantage
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    stands_out = _stands_out(found.at_zero)
    for index, (name, played) in enumerate(matches.items()):
        level = _with_draws(replace(league, level=name, matches=played), "group", differences[:, index])
        singled_out = bool(verdict["differ"] and stands_out[index] and level.is_clear)
        details = {"best_rank": int(best[index]), "worst_rank": int(worst[index]), "singled_out": singled_out}
        yield replace(level, details=details)


def _with_draws(row: Estimate, quantity: str, draws: Floats) -> Estimate:
    return replace(row, quantity=quantity, effect=draws, counted=as_linear_count(draws, row.count))


def variance_score_test(information: Information) -> float:
    """The p-value of the hypothesis that the effects' variance is 0.

    The statistic is a weighted sum of chi-squares, which is matched on three moments by a single one.
    """
    weights = np.linalg.eigvalsh(information.precision).clip(0)
    if not weights.any():
        return 1.0
    first, second, third = (np.sum(weights**power) for power in (1, 2, 3))
    freedom = second**3 / third**2
    statistic = (information.score @ information.score - first) * np.sqrt(freedom / second) + freedom
    return float(chdtrc(freedom, max(statistic, 0)))


def _stands_out(information: Information) -> Floats:
    """Whether each level's own matches set it apart from the rest, at 5% with Bonferroni's correction."""
    needed = -ndtri(0.025 / len(information.score))
    return np.asarray(np.abs(information.score) > needed * np.sqrt(information.precision.diagonal().clip(0)))
