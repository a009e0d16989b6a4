"""The parts of an answer about the trend and events."""

from dataclasses import dataclass, field

from soccer_ha.summaries import Summary


@dataclass(frozen=True)
class Season:
    season: str
    time: float
    """Its middle, in years."""
    raw: Summary
    smooth: Summary
    """Without events or the ordinary wobble of seasons."""


@dataclass(frozen=True)
class Trend:
    """Its slope is that of the straight line that comes nearest to the smooth curve."""

    per_decade: Summary
    p_decline: float
    per_match: Summary
    """`per_decade` as a count, at the average scoring level."""
    leagues: list[str]
    matches: int
    years: tuple[int, int]
    """The first and the last."""
    allows_for: list[str]
    """The lasting steps that are no part of it."""
    seasons: list[Season]


@dataclass(frozen=True)
class BeyondTrend:
    """A change between two periods, less what the trend was doing anyway."""

    estimate: Summary
    p_decline: float
    per_match: Summary
    earlier_years: tuple[int, int]
    later_years: tuple[int, int]
    """The first and the last."""


@dataclass(frozen=True)
class LeagueEffect:
    """Partially pooled."""

    league: str
    matches: int
    estimate: Summary
    per_match: Summary


@dataclass(frozen=True)
class EventEffect:
    """Of one state of an event, beyond the trend. It is the average of the leagues that were in that state."""

    event: str
    state: str
    matches: int
    estimate: Summary
    p_decline: float
    per_match: Summary
    in_general: Summary
    leagues: list[LeagueEffect]
    controls: list[str]
    """The leagues that never had the event, and played on after it began."""
    p_recovered: float | None = None
    """After the crowds' return: that home advantage is higher than it was behind closed doors."""


@dataclass(frozen=True)
class EventStudy:
    event: str
    seasons: dict[int, Summary]
    """The effect by season, counted from the event's first, which is 0. The last holds all later ones too."""
    p_earlier: float | None
    """The p-value of the earlier seasons' departures from the trend. None if there are too few to check."""


@dataclass(frozen=True)
class Dates:
    """One spell of a calendar that was used."""

    league: str
    state: str
    first: str
    last: str | None
    confirmed: bool


@dataclass(frozen=True)
class EventAnswers:
    effects: list[EventEffect] = field(default_factory=list)
    studies: list[EventStudy] = field(default_factory=list)
    not_estimated: list[str] = field(default_factory=list)
    """A sentence for each state that has no estimate."""
