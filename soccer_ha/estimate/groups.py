"""`--by COLUMN`: whether a column's levels differ in home advantage, and each one's partially pooled difference."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, ndtri

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import hosted_rows, one_match
from soccer_ha.estimate.group_answers import Groups, Level
from soccer_ha.estimate.plan.groups import row_columns
from soccer_ha.estimate.plan.periods import stretches
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.second_stage.information import Information, Surprises, home_effects_of, surprises
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.summaries import evenly_drawn, summarise

FALSE_ALARMS = 0.025
"""How often levels that are all alike are said to differ: one tail of a 95% interval."""
SPREAD_PRIOR_SCALE = 0.15
GRID_POINTS, DRAWS = 1000, 4000
MIN_INFORMATION = 1e-3
"""Below this, in matches' worth, the levels cannot be told from team strength or from the seasons."""


@dataclass(frozen=True, eq=False)
class _League:
    fit: Fit
    surprises: Surprises
    own_effects: sparse.csr_array
    """A column for its home effect in each season and period, so that a change over time is put down to no level."""
    home_count: float
    """What an effect multiplies."""


def league_groups(fit: Fit, question: Question) -> dict[str, Groups]:
    """By column."""
    columns, rows = row_columns(question), fit.design.rows
    if not columns:
        return {}
    stretch, average = stretches(rows), one_match(fit, hosted_rows(fit))
    count = float(average.means[0].mean()) if fit.family.has_level else 1.0
    league = _League(fit, surprises(fit), home_effects_of(rows, rows["season"], stretch), count)
    order, answers = rows["date"].groupby(stretch).median().sort_values(kind="stable").index, {}
    for name, column in columns.items():
        levels = rows[column].mask(rows["neutral"])
        parts = {part: levels.where(stretch == part) for part in order} if len(order) > 1 else {}
        within = {
            part: _compare(league, own, None, FALSE_ALARMS / len(parts))
            for part, own in parts.items()
            if own.nunique() > 1
        }
        answers[name] = replace(_compare(league, levels, average.effect[:, 0], FALSE_ALARMS), within=within)
    return answers


def _compare(league: _League, levels: pd.Series, mean: Floats | None, alarms: float) -> Groups:
    """`levels` is null for matches to leave out, and `mean` has draws of the league's own home effect."""
    fit, found, matches = league.fit, league.surprises, levels.value_counts().sort_index()
    members = indicators(positions(matches.index.tolist(), levels), len(matches))
    # Neutral matches still tell of strength.
    is_counted = levels.notna() | fit.design.rows["neutral"]
    information = found.only(is_counted).about(members, league.own_effects)
    if information.precision.trace() < MIN_INFORMATION * found.weight.mean():
        information = Information(np.zeros(len(matches)), np.zeros((len(matches), len(matches))))

    spread, effects = _posterior(information, effect_unit(fit.design.rows, fit.family))
    differences = effects - np.average(effects, axis=1, weights=matches)[:, None]
    chance = chance_if_alike(information)
    stands_out = _stand_out(information) & (chance < alarms)
    ranks = (-effects if fit.outcome.more_is_better else effects).argsort(axis=1).argsort(axis=1) + 1
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    answers = []
    for index, (name, played) in enumerate(matches.items()):
        difference = summarise(differences[:, index])
        own = None if mean is None else summarise(np.resize(mean, DRAWS) + differences[:, index])
        is_clear = bool(stands_out[index]) and not difference.lower <= 0 <= difference.upper
        per_match = difference.times(league.home_count)
        answers.append(Level(name, played, difference, per_match, own, int(best[index]), int(worst[index]), is_clear))
    return Groups(chance < alarms, chance, summarise(spread), summarise(spread * league.home_count), answers)


def chance_if_alike(information: Information) -> float:
    """The score test of a spread of 0. Its statistic is a sum of chi-squares, here matched on three moments."""
    sizes = np.linalg.eigvalsh(information.precision).clip(0)
    if not sizes.any():
        return 1.0
    first, second, third = (np.sum(sizes**power) for power in (1, 2, 3))
    freedom = second**3 / third**2
    statistic = (information.score @ information.score - first) * np.sqrt(freedom / second) + freedom
    return float(chdtrc(freedom, max(statistic, 0)))


def _stand_out(information: Information) -> Floats:
    """Whether each level's own matches set it apart from the rest, at 5% for all the levels together."""
    needed = -ndtri(0.025 / len(information.score))
    return np.asarray(np.abs(information.score) > needed * np.sqrt(information.precision.diagonal().clip(0)))


def _posterior(information: Information, unit: float) -> tuple[Floats, Floats]:
    """Draws of the spread, from a fine grid, and of effects ~ normal(0, spread), which are normal given it."""
    sizes, axes = np.linalg.eigh(information.precision)
    score = axes.T @ information.score
    grid = ((np.arange(GRID_POINTS) + 0.5) / GRID_POINTS) * 10 * SPREAD_PRIOR_SCALE * unit
    variance = 1 / (sizes.clip(0) + grid[:, None] ** -2)
    log_mass = 0.5 * (variance @ score**2 + np.log(variance / grid[:, None] ** 2).sum(axis=1))
    log_mass -= 0.5 * (grid / (SPREAD_PRIOR_SCALE * unit)) ** 2
    point = evenly_drawn(log_mass, DRAWS)
    return grid[point], np.random.default_rng(0).normal(variance[point] * score, np.sqrt(variance[point])) @ axes.T
