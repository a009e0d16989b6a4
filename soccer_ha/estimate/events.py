"""Each event's effect beyond the trend, with the leagues that did not have it as controls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.plan.events import Event, State
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.curves import Smoothed
from soccer_ha.estimate.trend import as_count, home_count, period_columns
from soccer_ha.estimate.trend_answers import EventEffect, LeagueEffect
from soccer_ha.matches.calendars import AFTER, CLOSED, COVID
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import probability_of_decline, summarise
from soccer_ha.text import listed

MIN_MATCHES = 10
SAME_DAYS = 0.05
"""In years: how far apart the middles of two leagues' seasons may be."""
MIN_SHARE = 0.05
"""Of what the data would say about a state alone, that must be left once the other states are allowed for."""


def event_steps(cells: Cells, events: Sequence[Event], with_periods: bool = False) -> pd.DataFrame:
    """A column for each state that the league was ever in; and for each period, so that no event takes its change."""
    columns = {state.label: cells.states[state.event] == state.name for event in events for state in event.its_states}
    steps = pd.DataFrame({label: column for label, column in columns.items() if column.any()}, cells.table.index)
    return pd.concat([steps, period_columns(cells)], axis=1) if with_periods else steps


def why_no_estimate(leagues: Sequence[Cells], events: Sequence[Event], with_periods: bool) -> dict[State, str]:
    """For each state that the data holds, but cannot tell from the leagues' own levels or from other steps."""
    columns = pd.concat([_centred(cells, event_steps(cells, events, with_periods)) for cells in leagues]).fillna(0)
    states = {state.label: state for event in events for state in event.its_states}
    reasons = {}
    for label in (label for label in columns if label in states):
        own, others = columns[label].to_numpy(), columns.drop(columns=label)
        mix = np.linalg.lstsq(others.to_numpy(), own)[0]
        left = own - others.to_numpy() @ mix
        if not any(_measures(cells, states[label]) for cells in leagues):
            reasons[states[label]] = "no league that had it has matches from before the event"
        elif own @ own < MIN_MATCHES / 2:  # with m matches in the state and many outside it, that is about m
            reasons[states[label]] = "no league has enough matches both with and without it"
        elif left @ left < max(MIN_SHARE * own @ own, MIN_MATCHES / 2):
            shares = np.abs(mix) * np.linalg.norm(others, axis=0)
            names = others.columns[shares > 0.2 * shares.max()]
            rivals = dict.fromkeys(states[name].noun if name in states else "the periods" for name in names)
            reasons[states[label]] = f"its dates cannot be told from those of {listed(list(rivals))}"
    return reasons


def _centred(cells: Cells, steps: pd.DataFrame) -> pd.DataFrame:
    """Less the league's mean, and weighted so that sums of squares count matches."""
    matches, values = cells.table["matches"], steps.astype(float)
    return (values - matches @ values / matches.sum()).mul(np.sqrt(matches), axis=0)


def state_draws(smoothed: Smoothed, state: State) -> dict[Cells, Floats]:
    """The effect in each league that was in the state, and has matches from before the event."""
    return {
        cells: draws[:, smoothed.position(state.label)]
        for cells, draws in zip(smoothed.leagues, smoothed.whole, strict=True)
        if _measures(cells, state)
    }


def _measures(cells: Cells, state: State) -> bool:
    return bool((cells.states[state.event] == state.name).any() and not cells.begun[state.event].all())


def event_effects(smoothed: Smoothed, states: Sequence[State], outcome: Outcome) -> list[EventEffect]:
    effects = {state: _effect(smoothed, state, outcome) for state in states}
    closed, after = State(COVID, CLOSED), State(COVID, AFTER)
    if closed in effects and after in effects:
        before, since = state_draws(smoothed, closed), state_draws(smoothed, after)
        if changes := [since[cells] - before[cells] for cells in since if cells in before]:
            recovered = 1 - probability_of_decline(np.mean(changes, axis=0), outcome)
            effects[after] = replace(effects[after], p_recovered=recovered)
    return list(effects.values())


def _effect(smoothed: Smoothed, state: State, outcome: Outcome) -> EventEffect:
    draws = state_draws(smoothed, state)
    chosen = {cells: cells.states[state.event] == state.name for cells in draws}
    leagues = [
        LeagueEffect(
            cells.league,
            int(cells.table.loc[own, "matches"].sum()),
            summarise(draws[cells]),
            summarise(as_count(draws[cells], home_count([cells], [own]))),
        )
        for cells, own in chosen.items()
    ]
    began = min(cells.table.loc[own, "time"].min() for cells, own in chosen.items())
    untouched = [cells for cells in smoothed.leagues if not cells.begun[state.event].any()]
    average = np.mean(list(draws.values()), axis=0)
    return EventEffect(
        state.event,
        state.name,
        sum(league.matches for league in leagues),
        summarise(average),
        probability_of_decline(average, outcome),
        summarise(as_count(average, home_count(list(chosen), list(chosen.values())))),
        summarise(smoothed.shared[:, smoothed.position(state.label)]),
        leagues,
        [cells.league for cells in untouched if cells.table["time"].max() > began - SAME_DAYS],
    )
