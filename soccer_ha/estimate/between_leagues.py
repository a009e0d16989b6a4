"""Compare leagues with each other, and by columns that have one value in each league. See docs/methods.md."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from soccer_ha.arrays import Floats
from soccer_ha.estimate.covariates import step_details
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.events import wald_test
from soccer_ha.estimate.groups import FALSE_ALARMS
from soccer_ha.estimate.plan.league_columns import LEAGUE, LeagueColumn
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.second_stage.exchangeable import Effects, Exchangeable, shrink_effects
from soccer_ha.estimate.second_stage.information import Information
from soccer_ha.estimate.worth import around, combined, mean_scoring
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.matches.outcomes import WINS
from soccer_ha.summaries import normal_draws

SCATTER = Exchangeable(mean_sd=1.0, spread=0.15)
"""Of leagues that have the same value of a column."""
NO_SCATTER = Exchangeable(mean_sd=1.0, spread=0, is_spread_known=True)
POINTS_A_LOG_ODD = 25
"""Of win chance, in an even match without draws."""


def league_comparisons(
    own: Estimates, leagues: Collection[str], plan: Plan, unit: float
) -> tuple[list[Estimate], list[str]]:
    """Whether the leagues differ in each thing that is averaged, and by each column in the first of those things.

    A column that cannot be compared gets a sentence that says why, in place of rows.
    """
    subjects = _subjects(own, leagues, plan)
    if plan.outcome == WINS:  # log odds mean different chances with draws and without
        subjects = [[replace(row, effect=row.draws(), scoring=None) for row in subject] for subject in subjects]
        unit *= POINTS_A_LOG_ODD
    rows = [row for subject in subjects for row in _each_league(subject, unit)]
    not_estimated = []
    for column in plan.league_columns:
        known = [row for row in next(iter(subjects), []) if row.league in column.values]
        if len({column.values[row.league] for row in known}) < 2:
            not_estimated.append(
                f"Home advantage by {column.name} is not estimated: fewer than two of its values have a league in "
                "which this can be measured."
            )
        elif column.is_covariate:
            rows += _slope(known, column, unit)
        elif column.name != LEAGUE:
            rows += kinds_of_league(known, column, unit)
    return rows, not_estimated


def _subjects(own: Estimates, leagues: Collection[str], plan: Plan) -> list[list[Estimate]]:
    """The same quantity in two leagues or more, each from its own matches alone. The most specific comes first."""

    def alike(quantity: str) -> list[list[Estimate]]:
        found: dict[tuple[str, ...], list[Estimate]] = {}
        for row in own.select(quantity):
            if row.league in leagues:
                found.setdefault((row.earlier, row.period, row.event, row.state), []).append(row)
        in_order = sorted(found, key=lambda labels: LIMITED in labels)
        return [found[labels] for labels in in_order if len(found[labels]) > 1]

    changes = alike("change")
    changes.sort(key=lambda rows: rows[0].earlier != (plan.question.baseline or rows[0].earlier))
    for index, rows in enumerate(changes):
        beyond_trend = [beyond for row in rows if (beyond := own.beside(row, "change_beyond_trend"))]
        changes[index] = beyond_trend if len(beyond_trend) == len(rows) else rows
    trends = alike("trend") if plan.question.trend else []
    if plan.question.events:
        return [*alike("event_alone"), *trends]
    is_about_the_level = not (plan.question.trend or own.select("change"))
    return alike("home_advantage") if is_about_the_level else [*changes, *trends]


def _shrunken(rows: Sequence[Estimate], prior: Exchangeable, unit: float, predictors: Floats | None = None) -> Effects:
    means, precisions = np.array([(row.summary.mean, row.summary.sd**-2) for row in rows]).T
    return shrink_effects(Information(precisions * means, np.diag(precisions)), prior, unit, predictors)


def _together(rows: Sequence[Estimate], quantity: str, effect: Floats, column: str, **details: object) -> Estimate:
    """A row about these leagues, with the labels of what is compared."""
    first = rows[0]
    return replace(
        first,
        quantity=quantity,
        effect=effect,
        scoring=mean_scoring([row.scoring for row in rows]),
        league=AVERAGE,
        column=column,
        matches=sum(row.matches or 0 for row in rows),
        record=combined(row.record for row in rows),
        details={"of": first.quantity, "leagues": [row.league for row in rows], **_rate(first), **details},
    )


def _rate(row: Estimate) -> dict[str, str]:
    return {"rate": row.details["rate"]} if "rate" in row.details else {}


def _difference(rows: Sequence[Estimate], quantity: str, effect: Floats, column: str, **details: object) -> Estimate:
    """The same, for a difference between leagues."""
    row = replace(_together(rows, quantity, effect, column, **details), record=None)
    if row.scoring and row.scoring.midpoint is None:
        return replace(row, scoring=around(row.scoring, fmean(own.summary.mean for own in rows)))
    return row


def _each_league(rows: Sequence[Estimate], unit: float) -> Iterator[Estimate]:
    """Cochran's Q says whether they differ. One stands out if it is clearly off their mean, by Bonferroni's rule."""
    means, variances = np.array([(row.summary.mean, row.summary.sd**2) for row in rows]).T
    count = len(rows)
    p_value = float(chdtrc(count - 1, np.sum((means - np.average(means, weights=1 / variances)) ** 2 / variances)))
    verdict = {"differ": p_value < FALSE_ALARMS, "p_value": p_value, "only_these": True}
    z = (means - means.mean()) / np.sqrt(variances * (1 - 2 / count) + variances.sum() / count**2)
    mean_gain = fmean(row.gain.mean for row in rows)
    for row, own in zip(rows, z, strict=True):
        # It must lie the same way as a ratio and as a count a match.
        is_off = 2 * count * ndtr(-abs(own)) < FALSE_ALARMS and row.sign * own * (row.gain.mean - mean_gain) > 0
        stands_out = bool(is_off and p_value < FALSE_ALARMS and count > 2)
        level = _together([row], "league_level", row.effect, LEAGUE, **verdict, stands_out=stands_out)
        yield replace(level, level=row.league)
    if count == 2:
        difference = means[1] - means[0] + np.sqrt(variances.sum()) * normal_draws(len(rows[0].effect), 0)
        yield _difference(rows, "league_difference", difference, LEAGUE, **verdict)
    else:
        shrunken = zip(rows, _shrunken(rows, SCATTER, unit).values.T, strict=True)
        spread = np.std([replace(row, effect=draws).draws() for row, draws in shrunken], axis=0, ddof=1)
        yield replace(_together(rows, "league_spread", spread, LEAGUE, **verdict), scoring=None, record=None)


def kinds_of_league(rows: Sequence[Estimate], column: LeagueColumn, unit: float) -> Iterator[Estimate]:
    """The mean of leagues of each kind, allowing for their scatter. With one of each, those very leagues."""
    members = pd.get_dummies([column.values[row.league] for row in rows])
    only_these = members.shape[1] == len(rows)
    found = _shrunken(rows, NO_SCATTER if only_these else SCATTER, unit, members.to_numpy(float))
    assert found.slopes is not None
    means = (found.mean[:, None] + found.slopes).T
    p_value = wald_test(list(means[1:] - means[0])) or 0.0
    verdict = {"differ": p_value < FALSE_ALARMS, "p_value": p_value, "only_these": only_these}
    if len(means) == 2:
        difference = _difference(rows, "league_difference", means[1] - means[0], column.name)
        verdict["differ"] = difference.is_clear
        yield replace(difference, details={**difference.details, **verdict})
    for name, draws in zip(members, means, strict=True):
        own = [row for row, is_member in zip(rows, members[name], strict=True) if is_member]
        yield replace(_together(own, "league_level", draws, column.name, **verdict), level=name)


def _slope(rows: Sequence[Estimate], column: LeagueColumn, unit: float) -> Iterator[Estimate]:
    """A meta-regression on the column; and each league's own estimate, with the line's value there."""
    values = pd.Series([column.values[row.league] for row in rows], dtype=float)
    in_sds, only_these = ((values - values.mean()) / values.std()).to_numpy(), len(rows) == 2
    found = _shrunken(rows, NO_SCATTER if only_these else SCATTER, unit, in_sds[:, None])
    assert found.slopes is not None
    step = step_details(values)
    slope = _difference(rows, "league_slope", found.slopes[:, 0] * step["per"] / values.std(), column.name)
    verdict = {"differ": slope.is_clear, "p_value": wald_test([slope.effect]), "only_these": only_these}
    yield replace(slope, details={**slope.details, **step, **verdict})
    for row, value, place in zip(rows, values, in_sds, strict=True):
        level = _together([row], "league_level", row.effect, column.name, **verdict, value=value)
        yield replace(level, level=row.league)
        line = _together(rows, "league_line", found.mean + found.slopes[:, 0] * place, column.name)
        yield replace(line, level=row.league, matches=None, record=None)
