"""The parts of an answer about groups of matches and about one club, and their JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any

from soccer_ha.summaries import Summary


@dataclass(frozen=True)
class Level:
    level: str
    matches: int
    difference: Summary
    """From the league's mean, partially pooled."""
    per_match: Summary
    """The difference as a count."""
    home_advantage: Summary | None
    """The league's plus the difference. None within a period."""
    best_rank: int
    worst_rank: int
    """The ends of a 95% range, in which 1 is the most home advantage."""
    singled_out: bool


@dataclass(frozen=True)
class Groups:
    """The levels of one column, in one league."""

    differ: bool
    p_value: float
    spread: Summary
    """The sd between the levels' true home effects."""
    spread_per_match: Summary
    levels: list[Level]
    within: dict[str, "Groups"] = field(default_factory=dict)
    """The same in each period or event state, where there are several."""


@dataclass(frozen=True)
class Gap:
    """A club's home advantage less that of the other clubs in its league, or a change in that."""

    effect: Summary
    per_match: Summary
    points_per_season: Summary | None


@dataclass(frozen=True)
class ClubPeriod:
    period: str
    matches: int
    """At home and away."""
    own_per_match: Summary
    league_per_match: Summary
    gap: Gap


@dataclass(frozen=True)
class ClubChange:
    earlier: str
    later: str
    gap: Gap
    p_decline: float


@dataclass(frozen=True)
class Club:
    name: str
    leagues: list[str]
    overall: ClubPeriod
    periods: list[ClubPeriod]
    changes: list[ClubChange]


def groups_json(groups: Groups) -> dict[str, Any]:
    levels = [_flat(asdict(level), "difference") for level in groups.levels]
    within = [{"period": name} | groups_json(part) for name, part in groups.within.items()]
    return asdict(groups) | {"levels": levels, "within": within}


def club_json(club: Club) -> dict[str, Any]:
    def period(one: ClubPeriod) -> dict[str, Any]:
        return _flat(_flat(asdict(one), "gap"), "effect")

    changes = [
        {"from": one.earlier, "to": one.later, **_flat(asdict(one.gap), "effect"), "p_decline": one.p_decline}
        for one in club.changes
    ]
    parts = {"overall": period(club.overall), "periods": list(map(period, club.periods)), "changes": changes}
    return asdict(club) | parts


def _flat(fields: dict[str, Any], key: str) -> dict[str, Any]:
    """With the keys of one part moved up among the others."""
    return {name: value for name, value in fields.items() if name != key} | dict(fields[key])
