"""The calendar dates that an answer rests on, and what the user should know of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.estimate.plan.events import UNKNOWN_STATES, Event
from soccer_ha.estimate.plan.periods import by_restart
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.matches.calendars import CLOSED, COVID, USUAL_CLOSURE, Spell
from soccer_ha.model.design import used_rows
from soccer_ha.text import listed


@dataclass(frozen=True)
class Dates:
    """One spell of a calendar that was used."""

    league: str
    state: str
    first: str
    last: str | None
    confirmed: bool


def dates_used(plan: Plan) -> list[Dates]:
    """Each spell that began before a league's last match, if calendars have a part in the answer."""
    question = plan.question
    has_long_period = any(league.sets_changes_against_trend for league in plan.leagues)
    if not (question.trend or question.events or by_restart(question) or has_long_period):
        return []
    return [
        Dates(league.name, spell.state, str(spell.first), str(spell.last) if spell.last else None, spell.confirmed)
        for league in plan.leagues
        for event in plan.events
        for spell in sorted(event.spells[league.name] or (), key=lambda spell: spell.first)
        if _meets(spell, used_rows(league.matches)["date"])
    ]


def _meets(spell: Spell, dates: pd.Series) -> bool:
    days = dates.dt.normalize()
    return bool(days.max() >= pd.Timestamp(spell.first) and (not spell.last or days.min() <= pd.Timestamp(spell.last)))


def calendar_notes(plan: Plan, leagues: Sequence[Cells]) -> Iterator[str]:
    """Warn of dates that are unknown or unconfirmed, and of what a change between periods takes in."""
    events = plan.events if leagues else ()
    for event in events:
        yield from event.notes
        yield from _unknown_dates(plan, event, leagues)
        if doubted := [cells.league for cells in leagues if cells.league in event.unconfirmed_controls]:
            yield f"{listed(doubted)}: taken to be without {event.noun}, which is unconfirmed."
    question = plan.question
    if plan.events_allow_for_periods:
        yield (
            "A change between periods includes the effects of any events in them. An event's effect leaves out the "
            "change between periods."
        )
    is_only_split = plan.sets_changes_against_trend and not (by_restart(question) or question.events or question.team)
    if is_only_split and any((one.states[COVID] == CLOSED).any() for one in leagues):
        yield (
            "Some matches were behind closed doors, and count towards their period. To set the closure apart, ask "
            "with --event in place of --split."
        )


def _unknown_dates(plan: Plan, event: Event, leagues: Sequence[Cells]) -> Iterator[str]:
    key = "closed" if event.name == COVID else "var"
    if event.is_asked:
        if unknown := [cells.league for cells in leagues if cells.states[event.name].isin(UNKNOWN_STATES).any()]:
            yield (
                f"{listed(unknown, len(unknown))}: the dates of {event.noun} are not known, so the matches that it "
                f"may have touched are not used to measure it. Give the dates as `{key}` in leagues.toml."
            )
        return
    usual = Spell(CLOSED, *USUAL_CLOSURE)
    unknown = [
        league.name
        for league in plan.leagues
        if event.spells[league.name] is None and _meets(usual, used_rows(league.matches)["date"])
    ]
    if unknown:
        yield (
            f"{listed(unknown)}: no dates of closed doors in 2020 and 2021 are known, so the trend does not allow for "
            f"any. Give them as `{key}` in leagues.toml."
        )
