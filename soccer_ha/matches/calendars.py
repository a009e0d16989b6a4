"""When each league played without crowds, and with video referees. docs/reference.md gives the rules."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

import pandas as pd

from soccer_ha.matches.leagues import League

COVID, VAR = "covid", "var"
CLOSED, LIMITED, AFTER = "closed doors", "limited crowds", "after"
NO_EVENT = ""
USUAL_CLOSURE = date(2020, 3, 7), date(2021, 6, 30)
"""For a league whose own dates are not known."""


@dataclass(frozen=True)
class Spell:
    """Days on which a league was in one state of an event. Both ends are included."""

    state: str
    first: date
    last: date | None = None
    """None if it has not ended."""
    confirmed: bool = True

    def __str__(self) -> str:
        days = f"{self.first} to {self.last}" if self.last else f"from {self.first}"
        return days if self.confirmed else f"{days} (unconfirmed)"


Spells = tuple[Spell, ...]
"""A league's calendar of one event. It is empty if the league never had the event."""


def states_on(dates: pd.Series, spells: Sequence[Spell]) -> pd.Series:
    """The state on each date, or NO_EVENT. Where spells overlap, the one that is listed later holds."""
    days, states = dates.dt.normalize(), pd.Series(NO_EVENT, dates.index, "str")
    for spell in spells:
        states[days.between(pd.Timestamp(spell.first), pd.Timestamp(spell.last or date.max))] = spell.state
    return states


def crowd_spells(league: League | None) -> Spells | None:
    """Its spells of closed doors and limited crowds, the user's own before the built-in; None if they are unknown."""
    if league is None:
        return None
    rows = [row for row in _packaged("crowds.csv") if row["league"] == league.slug]
    if not rows and league.closed is None and league.limited is None:
        return None
    spells = []
    for key, state, own in (("limited", LIMITED, league.limited), ("closed", CLOSED, league.closed)):
        built_in = [_spell(state, row) for row in rows if row["state"] == key]
        spells += built_in if own is None else [Spell(state, *window) for window in own]
    return tuple(spells)


def neutral_spells(league: League) -> Spells:
    """The days on which all its matches were on neutral ground."""
    rows = (row for row in _packaged("crowds.csv") if row["league"] == league.slug and row["state"] == "neutral")
    return tuple(_spell("neutral", row) for row in rows)


def with_return(crowds: Spells) -> Spells:
    """Once the restrictions have begun, every day outside them is AFTER."""
    return (Spell(AFTER, min(spell.first for spell in crowds)), *crowds) if crowds else ()


def var_spells(league: League | None) -> Spells | None:
    """None if it is unknown whether the league has VAR."""
    if league is None:
        return None
    if league.var is not None:
        return (Spell(VAR, league.var),) if isinstance(league.var, date) else ()
    row = _var_row(league)
    if row is None:
        return None
    return (_spell(VAR, row),) if row["first"] else ()


def lack_of_var_is_confirmed(league: League) -> bool:
    row = _var_row(league)
    return league.var is not None or row is None or row["evidence"] != "unconfirmed"


def _var_row(league: League) -> dict[str, str] | None:
    return next((row for row in _packaged("var.csv") if row["league"] == league.slug), None)


def _spell(state: str, row: dict[str, str]) -> Spell:
    last = date.fromisoformat(row["last"]) if row.get("last") else None
    return Spell(state, date.fromisoformat(row["first"]), last, row["evidence"] != "unconfirmed")


@cache
def _packaged(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(files(__package__).joinpath(name).read_text("utf-8").splitlines()))
