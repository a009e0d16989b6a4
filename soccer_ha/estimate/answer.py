"""The answer to a question: its estimates, and the facts about the data and the fits that go with them."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from soccer_ha.estimate import nested
from soccer_ha.estimate.calendar_notes import Dates
from soccer_ha.estimate.estimates import AVERAGE, Estimates
from soccer_ha.estimate.fitted_league import FittedLeague
from soccer_ha.estimate.nested import Node
from soccer_ha.estimate.question import Question
from soccer_ha.matches.outcomes import Outcome


@dataclass(frozen=True, eq=False)
class Answer:
    """`leagues`, `pooled`, `trend`, `events` and `club` show the estimates nested as in the JSON."""

    question: Question
    outcome: Outcome
    scale: str
    """`log` or `margin`."""
    estimates: Estimates
    fitted: dict[str, FittedLeague]
    """By league."""
    dates: list[Dates]
    set_aside: dict[str, int]
    notes: list[str]
    not_estimated: list[str]
    """The notes that say why something that was asked for has no estimate."""
    failures: dict[str, str]
    league_columns: tuple[str, ...] = ()
    """What the leagues were to be compared by. `question` holds only what was asked within each league."""
    has_bends: bool = False
    """Whether a curve over the years was allowed to bend around a split."""

    @property
    def subject(self) -> str:
        """The `league` of the rows that are about all the data."""
        return AVERAGE if len(self.fitted) > 1 else next(iter(self.fitted))

    @property
    def likelihood(self) -> str:
        """The one that most leagues have."""
        return Counter(league.likelihood for league in self.fitted.values()).most_common(1)[0][0]

    @cached_property
    def leagues(self) -> list[Node]:
        return [nested.league(self.estimates, league, self.question.trend) for league in self.fitted.values()]

    @cached_property
    def pooled(self) -> list[Node]:
        return nested.pooled(self.estimates)

    @cached_property
    def pooled_slopes(self) -> list[Node]:
        return nested.slopes(self.estimates, AVERAGE)

    @cached_property
    def trend(self) -> Node | None:
        return nested.trend(self.estimates, self.subject)

    @cached_property
    def events(self) -> Node:
        effects, studies = nested.events(self.estimates, self.subject), nested.event_studies(self.estimates)
        return Node(effects=effects, studies=studies, not_estimated=self.not_estimated)

    @cached_property
    def club(self) -> Node | None:
        return nested.club(self.estimates)

    def as_json(self) -> dict[str, Any]:
        """docs/reference.md describes the keys."""
        return {
            "outcome": self.outcome.name,
            "better": "more" if self.outcome.more_is_better else "fewer",
            "likelihood": self.likelihood,
            "method": "quick" if all(league.method == "quick" for league in self.fitted.values()) else "stan",
            "scale": self.scale,
            "leagues": [nested.league_json(league, self.club) for league in self.leagues],
            "pooled": nested.pooled_json(self.estimates),
            "across_leagues": nested.as_json(nested.across_leagues(self.estimates)),
            "trend": nested.as_json(self.trend),
            "events": nested.as_json(self.events.effects),
            "event_studies": nested.as_json(self.events.studies),
            "dates": list(map(asdict, self.dates)),
            "set_aside": self.set_aside,
            "notes": self.notes,
            "failures": self.failures,
        }
