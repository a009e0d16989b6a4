"""`--by COLUMN`: whether a column's levels differ in home advantage, and each one's partially pooled difference."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, ndtr

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import hosted_rows, one_match
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.plan.groups import row_columns
from soccer_ha.estimate.plan.periods import stretches
from soccer_ha.estimate.plan.separability import MIN_SHARE
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.second_stage.exchangeable import Exchangeable, shrink_to_convergence
from soccer_ha.estimate.second_stage.information import (
    FittedMatches,
    Information,
    Regression,
    fitted_matches,
    home_effects_of,
)
from soccer_ha.estimate.worth import added_to_league, around, records_by, scoring_of_difference
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.periods import MAX_PERIODS
from soccer_ha.model.defaults import GROUP_LEVEL_SD
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.model.terms.groups import GroupLevel

FALSE_ALARMS = 0.05
"""How often, at most, levels that are all alike are said to differ. Each of two tests has half of it."""
BETWEEN_LEVELS = Exchangeable(mean_sd=0, spread=0.15)
MIN_SHARE_WITHIN_SEASONS = 0.5
PRIOR_LIMIT, MIN_LEARNED = 2.24, 0.2
"""A half-normal's 97.5% point, and by what share the matches must lower it for a limit on the spread to be theirs."""


def group_estimates(fit: Fit, question: Question) -> tuple[list[Estimate], list[str]]:
    """For each column, compare its levels over all the matches, and then within each period if there are several.

    A column that cannot be compared gets a sentence that says why, in place of rows.
    """
    columns, rows = row_columns(question), fit.design.rows
    if not columns:
        return [], []
    fitted, average, stretch = fitted_matches(fit), one_match(fit, hosted_rows(fit)), stretches(rows)
    periods = rows["date"].groupby(stretch).median().sort_values(kind="stable").index
    found, not_estimated = [], []
    for name, column in columns.items():
        levels = rows[column].mask(rows["neutral"])
        league = Estimate("group", fit.outcome, average.effect[:, 0], average.scoring(), league=fit.league, column=name)
        if _share_within_seasons(rows, levels) < MIN_SHARE_WITHIN_SEASONS:
            not_estimated.append(_follows_time(name, levels.nunique()))
            continue
        overall = list(_compare_levels(fitted, levels, league, FALSE_ALARMS))
        if not overall:
            not_estimated.append(
                f"Home advantage by {name} is not estimated: the schedule cannot tell it from team strength, as the "
                f"hosts at one value of {name} might simply be the stronger sides."
            )
            continue
        found += overall
        for difference in overall[1:]:
            own = np.resize(league.effect, len(difference.effect)) + difference.effect
            scoring = added_to_league(difference.scoring, league.summary.mean, league.per_match.mean)
            found.append(replace(difference, quantity="group_home_advantage", effect=own, scoring=scoring))
        if len(periods) == 1:
            continue
        for period in periods:
            within = levels.where(stretch == period)
            if within.nunique() > 1 and _share_within_seasons(rows, within) >= MIN_SHARE_WITHIN_SEASONS:
                found += _compare_levels(fitted, within, replace(league, period=period), FALSE_ALARMS / len(periods))
    return found, not_estimated


def _follows_time(name: str, count: int) -> str:
    remedy = f"--period-column {name}" if count <= MAX_PERIODS else "--trend"
    return (
        f"Home advantage by {name} is not estimated: {name} mostly follows the seasons, and --by compares matches of "
        f"the same season and period only. To compare across them, use {remedy} in its place."
    )


def _variation(levels: pd.Series, *keys: pd.Series) -> float:
    """The sum of squares of the levels' indicators, around their means in each combination of the keys."""
    counts = levels.groupby([*keys, levels]).size()
    totals = counts.groupby(level=list(range(len(keys)))).transform("sum") if keys else counts.sum()
    return float((counts * (1 - counts / totals)).sum())


def _share_within_seasons(rows: pd.DataFrame, levels: pd.Series) -> float:
    return _variation(levels, rows["season"], stretches(rows)) / _variation(levels)


def _compare_levels(fitted: FittedMatches, levels: pd.Series, league: Estimate, alarms: float) -> Iterator[Estimate]:
    """The spread between the levels with its verdict, and then each level's difference from the league's mean.

    `levels` is null for matches to leave out, and `league` has the labels that all the rows share. There are no rows
    if team strengths could explain nearly all that the levels could.
    """
    rows, matches = fitted.fit.design.rows, levels.value_counts().sort_index()
    place = positions(matches.index.tolist(), levels)
    members = indicators(place, len(matches))
    # The league's own home effect is free in each season and period, so that no level takes a change over time.
    over_time = home_effects_of(rows, rows["season"], stretches(rows))
    counted = levels.notna() | rows["neutral"]  # neutral matches still tell of strength
    regression = Regression(fitted, members, [over_time], counted)
    found = shrink_to_convergence([regression], BETWEEN_LEVELS)
    if found.at_zero.precision.trace() < MIN_SHARE * _variation(levels) * _information_a_match(fitted):
        return

    own_p_values = _bonferroni_p_values(found.at_zero)
    p_value = min(1.0, 2 * variance_score_test(found.at_zero), 2 * float(own_p_values.min()))
    prior_limit = PRIOR_LIMIT * BETWEEN_LEVELS.spread * fitted.unit
    has_limit = np.quantile(found.effects.spread, 0.975) < (1 - MIN_LEARNED) * prior_limit
    verdict = {"differ": p_value < alarms, "p_value": p_value, "levels": len(matches), "has_limit": bool(has_limit)}
    mean = league.summary.mean
    spread = replace(league, quantity="group_spread", effect=found.effects.spread, scoring=around(league.scoring, mean))
    yield replace(spread, matches=int(matches.sum()), details=verdict)

    stands_out = (own_p_values < FALSE_ALARMS) & (p_value < alarms)
    if stands_out.any():
        # A level that stands out is not one of a kind with the rest, so it is not shrunk towards them.
        # The spread stays that of all the levels: without its extremes it would be too small.
        typical_spread = float(np.sqrt(np.mean(found.effects.spread**2))) / fitted.unit
        prior = replace(BETWEEN_LEVELS, spread=typical_spread, is_spread_known=True)
        found = shrink_to_convergence([regression], prior, np.eye(len(matches))[:, stands_out])
    effects, records = found.effects.values, records_by(rows, levels)
    differences = effects - np.average(effects, axis=1, weights=matches)[:, None]
    ranks = (-league.sign * effects).argsort(axis=1).argsort(axis=1) + 1  # 1 is the most home advantage
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    means = _means_with_levels(fitted, str(levels.name), members)
    for index, (name, played) in enumerate(matches.items()):
        effect = differences[:, index]
        scoring = scoring_of_difference(league.scoring, means[:, place == index], effect.mean())
        level = replace(league, effect=effect, scoring=scoring, level=name, matches=played, record=records[name])
        singled_out = bool(stands_out[index] and level.is_clear)
        details = {"best_rank": int(best[index]), "worst_rank": int(worst[index]), "singled_out": singled_out}
        yield replace(level, details=details)


def _means_with_levels(fitted: FittedMatches, column: str, members: sparse.csr_array) -> Floats:
    """Each side's expected value. A fit has no scoring levels for a column of very many values, so they are added."""
    design = fitted.fit.design
    with_levels = [term.column for term in design.model.terms if isinstance(term, GroupLevel)]
    if not design.model.family.has_level or column in (*with_levels, "home"):  # a host's level is its strength
        return fitted.means
    # Each level's ratio of observed to expected, shrunk towards 1 by a gamma prior.
    observed, expected = (np.sum(sides, axis=0) @ members for sides in (design.values, fitted.means))
    prior_count = GROUP_LEVEL_SD**-2
    return np.asarray(fitted.means * (members @ ((observed + prior_count) / (expected + prior_count))))


def _information_a_match(fitted: FittedMatches) -> float:
    """What a typical match would say about a home effect if nothing else were unknown."""
    weights = fitted.working_residuals(np.zeros(fitted.nuisance.shape[0]))[1]
    return float(np.mean(1 / (1 / weights.reshape(-1, len(fitted.fit.design.rows))).sum(axis=0)))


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


def _bonferroni_p_values(information: Information) -> Floats:
    """For each level, that its own matches do not set it apart from the rest, allowing for how many there are."""
    errors = np.sqrt(information.precision.diagonal().clip(0))
    z = np.divide(np.abs(information.score), errors, out=np.zeros(len(errors)), where=errors > 0)
    return np.asarray(2 * ndtr(-z) * len(z))
