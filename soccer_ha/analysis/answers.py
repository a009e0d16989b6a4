"""What a posterior says about the question, for one league and pooled."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from soccer_ha.analysis.effects import Worth, extra_count, neutral_level, period_worth
from soccer_ha.analysis.likelihood_ranking import Ranked
from soccer_ha.analysis.planning import Prepared
from soccer_ha.analysis.pooling import pool
from soccer_ha.analysis.predictive_checks import Check, predictive_checks
from soccer_ha.arrays import Floats
from soccer_ha.inference.posterior import Posterior
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.design import covariate_column
from soccer_ha.summaries import Summary, probability_of_decline, summarise

WORTH_DRAWS, CHECK_DRAWS = 2000, 200


@dataclass(frozen=True)
class Period:
    period: str
    matches: int
    home_advantage: Summary
    worth: Worth


@dataclass(frozen=True)
class Change:
    """Later minus earlier."""

    earlier: str
    later: str
    estimate: Summary
    p_decline: float
    per_match: Summary
    """At the earlier period's scoring level, so that a fall in both sides' counts is no part of it."""


@dataclass(frozen=True)
class Slope:
    """The change in home advantage for each `per` units of the covariate, whose mean is `centre`."""

    covariate: str
    per: float
    centre: float
    estimate: Summary


@dataclass(frozen=True)
class LeagueAnswer:
    league: str
    periods: list[Period]
    changes: list[Change]
    first_to_last: Change | None
    seasons: dict[str, Summary]
    teams: dict[str, Summary]
    team_spread: Summary | None
    slopes: list[Slope]
    checks: list[Check]
    comparison: list[Ranked] = field(default_factory=list)


@dataclass(frozen=True)
class PooledValue:
    """A period's home advantage or, with `earlier`, the change to it."""

    period: str
    earlier: str | None
    mean: Summary
    p_decline: float | None
    spread: Summary
    new_league: Summary
    shrunken: dict[str, Summary]
    per_match: Summary | None
    """`mean` as a count, at the leagues' average scoring level. None for a margin, which is one already."""


def league_answer(league: Prepared, posterior: Posterior, outcome: Outcome, comparison: list[Ranked]) -> LeagueAnswer:
    design, model = league.design, league.model
    advantage = posterior.pooled("home_advantage")
    # A margin is its own worth per match, so the two must come from the same draws.
    some = (
        posterior.thinned(WORTH_DRAWS)
        if model.has_level
        else {"home_advantage": advantage, "noise": posterior.pooled("noise")}
    )
    indices = range(len(design.periods))
    levels = [neutral_level(design, model, some, index) for index in indices]
    worth = [period_worth(design, model, some, outcome, index, levels[index]) for index in indices]
    periods = [
        Period(name, int((design.period == index).sum()), summarise(advantage[:, index]), worth[index])
        for index, name in enumerate(design.periods)
    ]

    def change(earlier: int, later: int) -> Change:
        draws = advantage[:, later] - advantage[:, earlier]
        before, after = (extra_count(model, levels[earlier], some["home_advantage"][:, i]) for i in (earlier, later))
        names = design.periods[earlier], design.periods[later]
        return Change(*names, summarise(draws), probability_of_decline(draws, outcome), summarise(after - before))

    def by_group(variable: str, names: Sequence[str], group: Floats, alike: bool) -> dict[str, Summary]:
        """Each group's own effect, on top of the periods': those in which it played or, if `alike`, all."""
        if variable not in posterior.draws:
            return {}
        hosted = np.zeros((len(design.periods), len(names)))
        np.add.at(hosted, (design.period, group), design.at_home)
        mix = hosted.sum(axis=1, keepdims=True) if alike else hosted
        total = advantage @ (mix / np.maximum(mix.sum(axis=0), 1)) + posterior.pooled(variable)
        return {name: summarise(total[:, index]) for index, name in enumerate(names) if hosted[:, index].any()}

    return LeagueAnswer(
        league.name,
        periods,
        [change(*pair) for pair in pairwise(indices)],
        change(0, indices[-1]) if len(indices) > 2 else None,
        by_group("season_home_effect", design.seasons, design.season, alike=False),
        by_group("club_home_effect", design.clubs, design.team_club[design.home], alike=True),
        summarise(posterior.pooled("home_sigma")[:, -1]) if model.by_team else None,
        [_slope(league, posterior, index) for index in range(len(model.covariates))],
        predictive_checks(design, model, posterior.thinned(CHECK_DRAWS)),
        comparison,
    )


def _slope(league: Prepared, posterior: Posterior, index: int) -> Slope:
    values = league.matches.loc[league.matches["used"], covariate_column(index)]
    per = np.ptp(values) if values.nunique() == 2 else 10 ** np.round(np.log10(values.std(ddof=0)))
    draws = posterior.pooled("home_slope")[:, index] * per / values.std(ddof=0)
    return Slope(league.model.covariates[index], float(per), float(values.mean()), summarise(draws))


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
        """A home effect multiplies the neutral count, and a change the earlier period's count at home."""
        worths = [periods[league, earlier or period].worth for league in leagues]
        counts = [w.neutral_count.mean + bool(earlier) * w.per_match.mean for w in worths if w.neutral_count]
        return fmean(counts) if counts else None

    return [
        pooled_value(*key, leagues, outcome, unit, count(*key, leagues))
        for key, leagues in groups.items()
        if len(leagues) > 1
    ]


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
        summarise(pooled.mean),
        None if earlier is None else probability_of_decline(pooled.mean, outcome),
        summarise(pooled.spread),
        summarise(pooled.new_league),
        {name: summarise(draws) for name, draws in zip(leagues, pooled.leagues.T, strict=True)},
        None if count is None else summarise(count * np.expm1(pooled.mean)),
    )


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    likelihood: str
    quick: bool
    leagues: list[LeagueAnswer]
    pooled: list[PooledValue]
    set_aside: dict[str, int]
    notes: list[str]
    failures: dict[str, str]
    periods_overlap: bool
    """Whether the periods are groups of matches, such as weekdays, and not stretches of time."""

    @property
    def scale(self) -> str:
        return "margin" if self.likelihood == "normal" else "log"

    def as_json(self) -> dict[str, Any]:
        """docs/estimate.md describes the keys."""
        return {
            "outcome": self.outcome.name,
            "better": "more" if self.outcome.more_is_better else "fewer",
            "likelihood": self.likelihood,
            "method": "quick" if self.quick else "stan",
            "scale": self.scale,
            "leagues": [_league_json(league) for league in self.leagues],
            "pooled": self._pooled_json(),
            "set_aside": self.set_aside,
            "notes": self.notes,
            "failures": self.failures,
        }

    def _pooled_json(self) -> dict[str, Any] | None:
        periods, changes, first_to_last = [], [], None
        successive = {(change.earlier, change.later) for league in self.leagues for change in league.changes}
        for value in self.pooled:
            shared = {name: asdict(value)[name] for name in ("per_match", "spread", "new_league", "shrunken")}
            if value.earlier is None:
                periods.append({"period": value.period, "home_advantage": asdict(value.mean), **shared})
                continue
            change = {"from": value.earlier, "to": value.period, **asdict(value.mean), "p_decline": value.p_decline}
            if (value.earlier, value.period) in successive:
                changes.append(change | shared)
            else:
                first_to_last = change | shared
        return {"periods": periods, "changes": changes, "first_to_last": first_to_last} if self.pooled else None


def _league_json(league: LeagueAnswer) -> dict[str, Any]:
    def change_json(change: Change) -> dict[str, Any]:
        rest = {"p_decline": change.p_decline, "per_match": asdict(change)["per_match"]}
        return {"from": change.earlier, "to": change.later, **asdict(change.estimate), **rest}

    first_to_last = league.first_to_last and change_json(league.first_to_last)
    return asdict(league) | {"changes": list(map(change_json, league.changes)), "first_to_last": first_to_last}
