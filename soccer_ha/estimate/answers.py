"""The parts of an answer, and its JSON. docs/estimate.md describes the keys."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from soccer_ha.estimate.group_answers import Club, Groups, club_json, groups_json
from soccer_ha.estimate.likelihood_ranking import Ranked
from soccer_ha.estimate.predictive_checks import Check
from soccer_ha.estimate.question import TEAM, Question
from soccer_ha.estimate.trend_answers import BeyondTrend, Dates, EventAnswers, Trend
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary


@dataclass(frozen=True)
class Worth:
    """Between two average teams. The counts are None for a margin, and the rest where the outcome decides no result."""

    per_match: Summary
    """The home side's count less the away side's."""
    neutral_count: Summary | None = None
    home_win: Summary | None = None
    win_probability: Summary | None = None
    """How much likelier the home side is to win than on neutral ground."""
    points_per_season: Summary | None = None
    """Over a team's home matches, against playing them on neutral ground."""
    away_count: Summary | None = None
    """The count that the home effect multiplies."""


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
    beyond_trend: BeyondTrend | None = None


@dataclass(frozen=True)
class Slope:
    """The change in home advantage for each `per` units of the covariate, whose mean is `centre`."""

    covariate: str
    per: float
    centre: float
    estimate: Summary
    per_match: Summary
    is_yes_or_no: bool


@dataclass(frozen=True)
class LeagueAnswer:
    league: str
    periods: list[Period]
    changes: list[Change]
    first_to_last: Change | None
    seasons: dict[str, Summary]
    slopes: list[Slope]
    checks: list[Check]
    likelihood: str
    dispersion: float
    method: str
    parameters: dict[str, Summary]
    """The likelihood's own."""
    span: tuple[str, str]
    """The first and last year or, without dates, season."""
    only_club: str | None
    """The club whose matches these are, if they are not a league's."""
    groups: dict[str, Groups] = field(default_factory=dict)
    trend: Trend | None = None
    comparison: list[Ranked] = field(default_factory=list)

    @property
    def matches(self) -> int:
        return sum(period.matches for period in self.periods)

    @property
    def all_changes(self) -> list[Change]:
        return [*self.changes, *filter(None, [self.first_to_last])]

    @property
    def teams(self) -> dict[str, Summary]:
        """Each club's whole home effect, if clubs were asked about."""
        levels = self.groups[TEAM].levels if TEAM in self.groups else []
        return {level.level: level.home_advantage for level in levels if level.home_advantage}

    @property
    def team_spread(self) -> Summary | None:
        return self.groups[TEAM].spread if TEAM in self.groups else None


@dataclass(frozen=True)
class PooledValue:
    """A period's home advantage or, with `earlier`, the change to it."""

    period: str
    earlier: str | None
    mean: Summary
    """The average of these leagues."""
    p_decline: float | None
    in_general: Summary
    """The average of all leagues like them."""
    spread: Summary
    new_league: Summary
    shrunken: dict[str, Summary]
    per_match: Summary | None
    """`mean` as a count, at the leagues' average scoring level. None for a margin, which is one already."""
    beyond_trend: BeyondTrend | None = None


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    scale: str
    """`log` or `margin`."""
    leagues: list[LeagueAnswer]
    pooled: list[PooledValue]
    set_aside: dict[str, int]
    notes: list[str]
    failures: dict[str, str]
    periods_overlap: bool
    """Whether the periods are groups of matches, such as weekdays, and not stretches of time."""
    question: Question = Question()
    pooled_slopes: list[Slope] = field(default_factory=list)
    trend: Trend | None = None
    events: EventAnswers = field(default_factory=EventAnswers)
    dates: list[Dates] = field(default_factory=list)
    club: Club | None = None

    @property
    def likelihood(self) -> str:
        """The one that most leagues have."""
        return Counter(league.likelihood for league in self.leagues).most_common(1)[0][0]

    @property
    def quick(self) -> bool:
        """Whether every league was fitted by the approximation."""
        return all(league.method == "quick" for league in self.leagues)

    @property
    def span(self) -> tuple[str, str]:
        return min(league.span[0] for league in self.leagues), max(league.span[1] for league in self.leagues)

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.name,
            "better": "more" if self.outcome.more_is_better else "fewer",
            "likelihood": self.likelihood,
            "method": "quick" if self.quick else "stan",
            "scale": self.scale,
            "leagues": [_league_json(league, self.club) for league in self.leagues],
            "pooled": self._pooled_json() if self.pooled else None,
            "trend": self.trend and asdict(self.trend),
            "events": [_with_estimate(asdict(effect)) for effect in self.events.effects],
            "event_studies": list(map(asdict, self.events.studies)),
            "dates": list(map(asdict, self.dates)),
            "set_aside": self.set_aside,
            "notes": self.notes,
            "failures": self.failures,
        }

    def _pooled_json(self) -> dict[str, Any]:
        """Every pooled contrast is in `changes`, but for `first_to_last` where no league has it as a single step."""
        changes = {(value.earlier, value.period): value for value in self.pooled if value.earlier is not None}
        steps = {(change.earlier, change.later) for league in self.leagues for change in league.changes}
        spans = Counter((span.earlier, span.later) for league in self.leagues if (span := league.first_to_last))
        widest = next((span for span, _ in spans.most_common() if span in changes), None)
        return {
            "periods": [_pooled_value_json(value) for value in self.pooled if value.earlier is None],
            "changes": [_pooled_value_json(value) for key, value in changes.items() if key in steps or key != widest],
            "first_to_last": _pooled_value_json(changes[widest]) if widest else None,
            "slopes": list(map(asdict, self.pooled_slopes)),
        }


def _pooled_value_json(value: PooledValue) -> dict[str, Any]:
    fields = asdict(value)
    shared = {name: fields[name] for name in ("per_match", "spread", "in_general", "new_league", "shrunken")}
    if value.earlier is None:
        return {"period": value.period, "home_advantage": fields["mean"], **shared}
    rest = {"p_decline": value.p_decline, "beyond_trend": _with_estimate(fields["beyond_trend"])}
    return {"from": value.earlier, "to": value.period, **fields["mean"], **rest, **shared}


def _change_json(change: Change) -> dict[str, Any]:
    fields = _with_estimate(asdict(change))
    return {"from": fields.pop("earlier"), "to": fields.pop("later"), **fields}


def _with_estimate(fields: Any) -> Any:
    """With the keys of each `estimate`, at any depth, moved up beside their neighbours."""
    if isinstance(fields, list):
        return list(map(_with_estimate, fields))
    if not isinstance(fields, dict):
        return fields
    others = {name: _with_estimate(value) for name, value in fields.items() if name != "estimate"}
    return fields.get("estimate", {}) | others


def _league_json(league: LeagueAnswer, club: Club | None) -> dict[str, Any]:
    return asdict(league) | {
        "changes": list(map(_change_json, league.changes)),
        "first_to_last": league.first_to_last and _change_json(league.first_to_last),
        "teams": {name: asdict(effect) for name, effect in league.teams.items()},
        "team_spread": league.team_spread and asdict(league.team_spread),
        "groups": {name: groups_json(groups) for name, groups in league.groups.items()},
        "team": club_json(club) if club and league.league in club.leagues else None,
    }
