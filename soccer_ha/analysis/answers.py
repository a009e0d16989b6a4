"""The parts of an answer, and its JSON. docs/estimate.md describes the keys."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from soccer_ha.analysis.likelihood_ranking import Ranked
from soccer_ha.analysis.predictive_checks import Check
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
    likelihood: str
    dispersion: float
    method: str
    comparison: list[Ranked] = field(default_factory=list)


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

    @property
    def likelihood(self) -> str:
        """The one that most leagues have."""
        return Counter(league.likelihood for league in self.leagues).most_common(1)[0][0]

    @property
    def quick(self) -> bool:
        """Whether every league was fitted by the approximation."""
        return all(league.method == "quick" for league in self.leagues)

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.name,
            "better": "more" if self.outcome.more_is_better else "fewer",
            "likelihood": self.likelihood,
            "method": "quick" if self.quick else "stan",
            "scale": self.scale,
            "leagues": [_league_json(league) for league in self.leagues],
            "pooled": self._pooled_json() if self.pooled else None,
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
        }


def _pooled_value_json(value: PooledValue) -> dict[str, Any]:
    fields = asdict(value)
    shared = {name: fields[name] for name in ("per_match", "spread", "in_general", "new_league", "shrunken")}
    if value.earlier is None:
        return {"period": value.period, "home_advantage": fields["mean"], **shared}
    return {"from": value.earlier, "to": value.period, **fields["mean"], "p_decline": value.p_decline, **shared}


def _change_json(change: Change) -> dict[str, Any]:
    rest = {"p_decline": change.p_decline, "per_match": asdict(change.per_match)}
    return {"from": change.earlier, "to": change.later, **asdict(change.estimate), **rest}


def _league_json(league: LeagueAnswer) -> dict[str, Any]:
    first_to_last = league.first_to_last and _change_json(league.first_to_last)
    return asdict(league) | {"changes": list(map(_change_json, league.changes)), "first_to_last": first_to_last}
