"""Pool one quantity over leagues: estimate ~ normal(league's value, its sd), and values ~ normal(mean, spread)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from soccer_ha.analysis.answers import LeagueAnswer, PooledValue
from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary, probability_of_decline, summarise

MEAN_PRIOR_SD, SPREAD_PRIOR_SCALE = 1.0, 0.1
GRID_POINTS, DRAWS = 2000, 40_000


@dataclass(frozen=True, eq=False)
class Pooled:
    """Draws."""

    mean: Floats
    spread: Floats
    leagues: Floats
    """Shrunken towards the mean, with the axes draw and league."""
    new_league: Floats

    @property
    def average(self) -> Floats:
        """Of these very leagues. `mean` is that of leagues in general, and is vaguer."""
        return np.asarray(self.leagues.mean(axis=1))


def pool(estimates: Sequence[Summary], unit: float = 1.0, draws: int = DRAWS) -> Pooled:
    """Given the spread, all is normal. So the spread is drawn from a fine grid, and the rest exactly."""
    value, variance = np.array([(estimate.mean, estimate.sd**2) for estimate in estimates]).T
    reach = max(5 * SPREAD_PRIOR_SCALE * unit, 2 * value.std())
    grid = (np.arange(GRID_POINTS) + 0.5) / GRID_POINTS * reach
    weight = 1 / (variance + grid[:, None] ** 2)
    precision = weight.sum(axis=1) + (MEAN_PRIOR_SD * unit) ** -2
    centre = weight @ value / precision
    log_mass = 0.5 * (np.log(weight).sum(axis=1) - np.log(precision) - weight @ value**2 + precision * centre**2)
    log_mass -= 0.5 * (grid / (SPREAD_PRIOR_SCALE * unit)) ** 2
    mass = np.cumsum(np.exp(log_mass - log_mass.max()))
    point = np.searchsorted(mass, (np.arange(draws) + 0.5) / draws * mass[-1])

    rng = np.random.default_rng(0)
    spread = grid[point]
    mean = rng.normal(centre[point], precision[point] ** -0.5)
    trust = spread[:, None] ** 2 * weight[point]
    leagues = rng.normal(trust * value + (1 - trust) * mean[:, None], np.sqrt(trust * variance))
    return Pooled(mean, spread, leagues, rng.normal(mean, spread))


def pooled_value(
    period: str,
    earlier: str | None,
    leagues: dict[str, Summary],
    outcome: Outcome,
    unit: float = 1,
    count: float | None = None,
) -> PooledValue:
    """`count` is what the effect multiplies."""
    pooled = pool(list(leagues.values()), unit)
    return PooledValue(
        period,
        earlier,
        summarise(pooled.average),
        None if earlier is None else probability_of_decline(pooled.average, outcome),
        summarise(pooled.mean),
        summarise(pooled.spread),
        summarise(pooled.new_league),
        {name: summarise(draws) for name, draws in zip(leagues, pooled.leagues.T, strict=True)},
        None if count is None else summarise(count * np.expm1(pooled.average)),
    )


def pooled_values(answers: Sequence[LeagueAnswer], outcome: Outcome, unit: float) -> list[PooledValue]:
    """Each period, then each change, that two leagues or more have."""
    groups: dict[tuple[str, str | None], dict[str, Summary]] = {}
    for answer in answers:
        for period in answer.periods:
            groups.setdefault((period.period, None), {})[answer.league] = period.home_advantage
    for answer in answers:
        for change in filter(None, (*answer.changes, answer.first_to_last)):
            groups.setdefault((change.later, change.earlier), {})[answer.league] = change.estimate
    periods = {(answer.league, period.period): period for answer in answers for period in answer.periods}

    def count(period: str, earlier: str | None, leagues: Iterable[str]) -> float | None:
        """A home effect multiplies the away side's count, and a change the home side's in the earlier period."""
        worths = [periods[league, earlier or period].worth for league in leagues]
        away = [worth.away_count.mean for worth in worths if worth.away_count]
        if not away:
            return None
        return fmean(away) + (fmean(worth.per_match.mean for worth in worths) if earlier else 0)

    return [
        pooled_value(*key, leagues, outcome, unit, count(*key, leagues))
        for key, leagues in groups.items()
        if len(leagues) > 1
    ]
