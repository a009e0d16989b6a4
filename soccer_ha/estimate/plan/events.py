"""The events of a question, with each league's own dates, and the state that they put each match in."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches import calendars
from soccer_ha.matches.calendars import (
    AFTER,
    CLOSED,
    COVID,
    LIMITED,
    NO_EVENT,
    USUAL_CLOSURE,
    VAR,
    Spell,
    Spells,
    states_on,
)
from soccer_ha.matches.leagues import League, league_by_alias
from soccer_ha.sources.event_file import Entry, read_event_file
from soccer_ha.text import listed, slug

EVENT_STATE = "event_state"
"""With `--event`, the column of a league's rows, and so of a fit's, that names each match's state."""
MAX_EVENTS = 10
MIN_SEASONS = 3
"""For a trend."""
UNKNOWN_STATES = MAYBE_CLOSED, MAYBE_AFTER, MAYBE_VAR = (
    "perhaps without crowds",
    "since the pandemic",
    "perhaps with VAR",
)
NOUNS = {COVID: "the pandemic", VAR: "VAR"}
COVID_NOUNS = {CLOSED: "closed doors", LIMITED: "limited crowds", AFTER: "the crowds' return"}
WHEN_IT_MIGHT_HOLD = {
    COVID: (Spell(MAYBE_CLOSED, *USUAL_CLOSURE), Spell(MAYBE_AFTER, USUAL_CLOSURE[1] + timedelta(1))),
    VAR: (Spell(MAYBE_VAR, date(2017, 7, 1)),),
}
"""Where a league's dates are unknown, its matches of these days are neither cases nor controls."""


@dataclass(frozen=True)
class State:
    """`covid` has three states. Any other event has one, which has the event's name."""

    event: str
    name: str

    @property
    def label(self) -> str:
        return f"{self.event}: {self.name}" if self.event == COVID else self.event

    @property
    def noun(self) -> str:
        return COVID_NOUNS[self.name] if self.event == COVID else NOUNS.get(self.event, f"“{self.event}”")


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    spells: Mapping[str, Spells | None]
    """For every league of the data, by name. None where its dates are unknown."""
    is_asked: bool = True
    """If not, it is only allowed for."""
    unconfirmed_controls: frozenset[str] = frozenset()
    notes: list[str] = field(default_factory=list)

    @property
    def noun(self) -> str:
        return NOUNS.get(self.name, f"“{self.name}”")

    @property
    def its_states(self) -> list[State]:
        return [State(self.name, name) for name in (COVID_NOUNS if self.name == COVID else [self.name])]

    def states(self, league: str, dates: pd.Series) -> pd.Series:
        spells = self.spells[league]
        if spells is None:
            return states_on(dates, WHEN_IT_MIGHT_HOLD[self.name] if self.is_asked else ())
        return states_on(dates, calendars.with_return(spells) if self.name == COVID else spells)

    def has_begun(self, league: str, dates: pd.Series) -> pd.Series:
        return dates >= pd.Timestamp(min((spell.first for spell in self.spells[league] or ()), default=date.max))


def find_events(asked: Sequence[str | Path], leagues: Sequence[str], registry: Sequence[League]) -> list[Event]:
    """Those asked for, and always the pandemic's closures. `leagues` are all those of the data."""
    known = {name: next((league for league in registry if league.name == name), None) for name in leagues}
    doubted = [name for name, league in known.items() if league and not calendars.lack_of_var_is_confirmed(league)]
    built_in = {
        COVID: Event(COVID, {name: calendars.crowd_spells(league) for name, league in known.items()}),
        VAR: Event(VAR, {name: calendars.var_spells(one) for name, one in known.items()}, True, frozenset(doubted)),
    }
    by_event: dict[str, list[Entry]] = {}
    for one in dict.fromkeys(map(str, asked)):
        if one.strip().lower() in built_in:
            by_event.setdefault(one.strip().lower(), [])
        elif Path(one).is_file():
            for entry in read_event_file(Path(one)):
                same = (name for name in (*built_in, *by_event) if name.casefold() == entry.event.casefold())
                name = next(same, entry.event)
                by_event.setdefault(name, []).append(entry)
        else:
            raise SoccerhaError(
                f"--event takes covid, var or a file with the columns league,first; and there is no file {one}."
            )
    if len(by_event) > MAX_EVENTS:
        raise SoccerhaError(f"There are {len(by_event):,} differently named events, and {MAX_EVENTS} is the limit.")
    events = [
        _with_entries(built_in.get(name) or Event(name, dict.fromkeys(leagues, ())), entries, registry)
        for name, entries in by_event.items()
    ]
    return events if COVID in by_event else [*events, replace(built_in[COVID], is_asked=False)]


def event_states(events: Sequence[Event], league: str, dates: pd.Series) -> pd.Series:
    """One name for each match's state in all the events that were asked for, such as `closed doors, var`."""
    asked = [event for event in events if event.is_asked]
    names = [event.name for event in asked]
    neither = "before" if names == [COVID] else f"without {' or '.join(names)}"
    states = zip(*(event.states(league, dates) for event in asked), strict=True)
    joined = [", ".join(state for state in own if state != NO_EVENT) or neither for own in states]
    return pd.Series(joined, dates.index, "str").mask(dates.isna())


def _with_entries(event: Event, entries: Sequence[Entry], registry: Sequence[League]) -> Event:
    """A file's rows replace the dates of the leagues that they name."""
    own: dict[str, list[Spell]] = {}
    strangers = {}
    for entry in entries:
        league = _league_meant(entry.league, list(event.spells), registry)
        if league is not None and league in event.spells:
            spells = own.setdefault(league, [])
            if entry.spell:
                spells.append(replace(entry.spell, state=CLOSED if event.name == COVID else event.name))
        else:
            strangers[entry.league] = entry.where, league is not None
    unlisted = [name for name in event.spells if name not in own]
    for name, (where, is_registered) in strangers.items():
        if not is_registered and (near := difflib.get_close_matches(name, unlisted, 1, 0.6 if own else 0)):
            raise SoccerhaError(
                f"{where}: the data has no league {name!r}. Did you mean {near[0]}? Correct or remove the row."
            )
    notes = []
    if strangers:
        start = f"{next(iter(strangers.values()))[0]}: the data has no league called {listed(list(strangers))}"
        if not own and event.name not in NOUNS:
            raise SoccerhaError(f"{start}. Name the event's leagues as the data does: {listed(unlisted)}.")
        others = f", and {listed(unlisted)} did not have it" if unlisted and event.name not in NOUNS else ""
        notes.append(f"{start}. So for {event.noun} those rows are not used{others}.")
    return replace(event, spells={**event.spells, **{name: tuple(one) for name, one in own.items()}}, notes=notes)


def _league_meant(name: str, leagues: Sequence[str], registry: Sequence[League]) -> str | None:
    """One of the data's if that can be, since several leagues go by names such as Bundesliga."""
    if name in leagues:
        return name
    as_named = [League(slug(league), league) for league in leagues]
    found = league_by_alias(name, [*as_named, *sorted(registry, key=lambda league: league.name not in leagues)])
    return found.name if found else None
