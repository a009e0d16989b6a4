"""Pool one quantity over leagues: estimate ~ normal(league's value, its sd), and values ~ normal(mean, spread)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median_low

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.estimate.answers import LeagueAnswer, PooledValue, Slope
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary, evenly_drawn, probability_of_decline, summarise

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
    point = evenly_drawn(log_mass, draws)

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


def comparable(leagues: Sequence[LeagueAnswer]) -> list[LeagueAnswer]:
    """One club's matches say nothing of its league, so they are pooled only where there is nothing else."""
    return [league for league in leagues if not league.only_club] or list(leagues)


def pooled_values(answers: Sequence[LeagueAnswer], outcome: Outcome, unit: float) -> list[PooledValue]:
    """Each period, then each change, that two leagues or more have."""
    groups: dict[tuple[str, str | None], dict[str, Summary]] = {}
    for answer in answers:
        for period in answer.periods:
            groups.setdefault((period.period, None), {})[answer.league] = period.home_advantage
    for answer in answers:
        for change in answer.all_changes:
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


def with_common_steps(leagues: Sequence[LeagueAnswer]) -> list[LeagueAnswer]:
    """Every league's slope on a covariate is for the same step of it."""
    steps = [median_low(slope.per for slope in same) for same in zip(*(one.slopes for one in leagues), strict=True)]
    return [replace(league, slopes=list(map(_per, league.slopes, steps))) for league in leagues]


def _per(slope: Slope, step: float) -> Slope:
    ratio = step / slope.per
    return replace(slope, per=step, estimate=slope.estimate.times(ratio), per_match=slope.per_match.times(ratio))


def pooled_slopes(leagues: Sequence[LeagueAnswer], unit: float) -> list[Slope]:
    """Each is the average of these leagues', which have common steps."""
    pooled = []
    for same in zip(*(league.slopes for league in leagues), strict=True) if len(leagues) > 1 else ():
        average = summarise(pool([slope.estimate for slope in same], unit).average)
        count = fmean(slope.per_match.sd / slope.estimate.sd for slope in same)
        centre, is_yes_or_no = fmean(slope.centre for slope in same), all(slope.is_yes_or_no for slope in same)
        pooled.append(Slope(same[0].covariate, same[0].per, centre, average, average.times(count), is_yes_or_no))
    return pooled
