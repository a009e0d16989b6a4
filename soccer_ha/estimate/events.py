"""Each event's effect beyond the trend, with the leagues that did not have it as controls. See docs/methods.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from soccer_ha.arrays import Floats
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.events import UNKNOWN_STATES, Event, State
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.second_stage.cells import Cells, cells_effect, cells_record, cells_scoring
from soccer_ha.estimate.second_stage.curves import Smoothed, smooth
from soccer_ha.estimate.trend import period_columns
from soccer_ha.estimate.worth import around
from soccer_ha.matches.calendars import AFTER, CLOSED, COVID
from soccer_ha.matches.schema import PLAYED
from soccer_ha.summaries import probability_of_decline
from soccer_ha.text import counted, listed

MIN_MATCHES = 10
SAME_DAYS = 0.05
"""In years: how far apart the middles of two leagues' seasons may be."""
MIN_SHARE = 0.05
"""Of what the data would say about a state alone, that must be left once the other states are allowed for."""
EARLIER, LATER, BASELINE = 3, 4, 3
"""Seasons: those checked before the event, those shown after its first, and those that must be left for the trend."""


def with_known_dates(leagues: Sequence[Cells]) -> list[Cells]:
    """Without the matches that may or may not have had an event, which are neither cases nor controls."""
    known = (cells.only(~cells.states.isin(UNKNOWN_STATES).any(axis=1)) for cells in leagues)
    return [cells for cells in known if len(cells.table)]


def states_played(leagues: Sequence[Cells], event: Event) -> list[State]:
    """Those of the event's states in which any match was played."""
    played = {state for cells in leagues for state in cells.states[event.name]}
    return [state for state in event.its_states if state.name in played]


def event_steps(cells: Cells, events: Sequence[Event], with_periods: bool = False) -> pd.DataFrame:
    """A column for each state that the league was ever in; and for each period, so that no event takes its change."""
    columns = {state.label: cells.states[state.event] == state.name for event in events for state in event.its_states}
    steps = pd.DataFrame({label: column for label, column in columns.items() if column.any()}, cells.table.index)
    return pd.concat([steps, period_columns(cells)], axis=1) if with_periods else steps


def judge_events(smoothed: Smoothed | None, plan: Plan, league: str) -> tuple[list[Estimate], list[str]]:
    """The effects of the events that were asked about, and a sentence for each that has no estimate.

    `smoothed` has the `event_steps`, and is None if none of the events was played. `league` labels the averages.
    """
    asked, leagues = [event for event in plan.events if event.is_asked], smoothed.leagues if smoothed else []
    rows: list[Estimate] = []
    not_estimated = [_why_not_in_the_data(event, plan) for event in asked if not states_played(leagues, event)]
    if smoothed is None:
        return rows, not_estimated
    reasons = _why_no_estimate(leagues, plan.events, plan.events_allow_for_periods)
    for event in asked:
        estimable = []
        for state in states_played(leagues, event):
            if state in reasons:
                not_estimated.append(f"The effect of {state.noun} is not estimated: {reasons[state]}.")
            else:
                estimable.append(state)
        if estimable:
            rows += event_estimates(smoothed, estimable, league)
            rows += _event_study(leagues, event, plan, league)
    return rows, not_estimated


def events_alone(cells: Cells, plan: Plan) -> list[Estimate]:
    """The effects in one league among several, from its own matches alone, so that leagues can be compared."""
    known, with_periods = with_known_dates([cells]), plan.events_allow_for_periods
    played = [state for event in plan.events if event.is_asked for state in states_played(known, event)]
    reasons = _why_no_estimate(known, plan.events, with_periods) if played else {}
    if not (states := [state for state in played if state not in reasons]):
        return []
    smoothed = smooth(known, [event_steps(known[0], plan.events, with_periods)])
    rows = event_estimates(smoothed, states, cells.league)
    return [replace(row, quantity="event_alone") for row in rows if row.quantity == "event"]


def _why_not_in_the_data(event: Event, plan: Plan) -> str:
    start = f"The effect of {event.noun} is not estimated: "
    if all(spells is None for spells in event.spells.values()):
        keys = "`closed`" if event.name == COVID else "`var`"
        return f"{start}its dates are not known for any of these leagues. Give them as {keys} in leagues.toml."
    its_states, played = [state.name for state in event.its_states], 0
    for league in plan.leagues:
        dates = league.matches.loc[league.matches["status"] == PLAYED, "date"]
        played += int(event.states(league.name, dates).isin(its_states).sum())
    if played:
        return (
            f"{start}its dates cover only {counted(played, 'match', 'matches')}, too few in any league to measure it."
        )
    return f"{start}no match was played on its dates."


def _why_no_estimate(leagues: Sequence[Cells], events: Sequence[Event], with_periods: bool) -> dict[State, str]:
    """The reason for each state that the data holds, but cannot tell from the leagues' levels or from other steps."""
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


def _measures(cells: Cells, state: State) -> bool:
    """Whether the league was in the state, and has matches from before the event."""
    return bool((cells.states[state.event] == state.name).any() and not cells.begun[state.event].all())


def _state_draws(smoothed: Smoothed, state: State) -> dict[Cells, Floats]:
    """The state's partially pooled effect in each league that measures it."""
    by_league = zip(smoothed.leagues, smoothed.steps[state.label], strict=True)
    return {cells: draws for cells, draws in by_league if _measures(cells, state)}


def event_estimates(smoothed: Smoothed, states: Sequence[State], league: str) -> Iterator[Estimate]:
    """For each state: the average of the leagues that measure it, that of leagues in general, and each one's own."""
    for state in states:
        draws = _state_draws(smoothed, state)
        began = min(cells.table.loc[cells.states[state.event] == state.name, "time"].min() for cells in draws)
        untouched = [cells for cells in smoothed.leagues if not cells.begun[state.event].any()]
        details = {
            "leagues": [cells.league for cells in draws],
            "controls": [cells.league for cells in untouched if cells.table["time"].max() > began - SAME_DAYS],
            "p_recovered": _p_recovered(smoothed, state, states),
        }
        average = replace(_average_effect(state, draws, league), details=details)
        shared = smoothed.shared_steps[state.label]
        yield average
        yield replace(average, quantity="event_in_general", effect=shared)
        if league == AVERAGE:
            yield from (_average_effect(state, {cells: own}, cells.league) for cells, own in draws.items())


def _average_effect(state: State, draws: dict[Cells, Floats], league: str) -> Estimate:
    leagues, effect = list(draws), np.mean(list(draws.values()), axis=0)
    in_state = [cells.states[state.event] == state.name for cells in leagues]
    return Estimate(
        "event",
        leagues[0].outcome,
        effect,
        around(cells_scoring(leagues, in_state), cells_effect(leagues, in_state) - effect.mean() / 2),
        league=league,
        event=state.event,
        state=state.name,
        matches=sum(int(cells.table.loc[own, "matches"].sum()) for cells, own in zip(leagues, in_state, strict=True)),
        record=cells_record(leagues, in_state),
    )


def _p_recovered(smoothed: Smoothed, state: State, estimable: Sequence[State]) -> float | None:
    """For the crowds' return: the probability that home advantage is higher than it was behind closed doors."""
    closed = State(COVID, CLOSED)
    if state != State(COVID, AFTER) or closed not in estimable:
        return None
    before, since = _state_draws(smoothed, closed), _state_draws(smoothed, state)
    changes = [since[cells] - before[cells] for cells in since if cells in before]
    return 1 - probability_of_decline(np.mean(changes, axis=0), smoothed.leagues[0].outcome) if changes else None


def _event_study(leagues: Sequence[Cells], event: Event, plan: Plan, league: str) -> Iterator[Estimate]:
    """The effect season by season, counted from the event's first, with the seasons before it as a check.

    It is the second stage again, with a step for each such season in place of the event's own.
    """
    first_years = {cells: cells.table.loc[cells.begun[event.name], "year"].min() for cells in leagues}
    if event.name == COVID:
        # It came everywhere at once, though some leagues did not play on until the next season.
        first_years = dict.fromkeys(leagues, pd.Series(first_years.values()).min())
    event_times = [_seasons_from(cells, event, first_years[cells]) for cells in leagues]
    earliest = int(max(-EARLIER, min(pd.concat(event_times).min() + BASELINE, 0)))
    other_events = [other for other in plan.events if other is not event]
    steps = []
    for cells, times in zip(leagues, event_times, strict=True):
        of_seasons = {int(number): times == number for number in times.dropna().unique() if number >= earliest}
        of_others = event_steps(cells, other_events, plan.events_allow_for_periods)
        steps.append(pd.concat([pd.DataFrame(of_seasons, times.index), of_others], axis=1))

    smoothed, draws = smooth(leagues, steps), {}
    for number in range(earliest, LATER + 1):
        if having := [index for index, own in enumerate(steps) if number in own]:
            draws[number] = smoothed.steps[number][having].mean(axis=0)
    details = {"p_earlier": wald_test([values for number, values in draws.items() if number < 0])}
    every = [cells.table["matches"] > 0 for cells in leagues]
    scoring = around(cells_scoring(leagues, every), cells_effect(leagues, every))
    for number, effect in draws.items():
        yield Estimate(
            "event_study",
            leagues[0].outcome,
            effect,
            scoring,
            league=league,
            event=event.name,
            season=str(number),
            details=details,
        )


def _seasons_from(cells: Cells, event: Event, first_year: float) -> pd.Series:
    """Each cell's event time, which is null for a control. The last one shown stands for all later seasons too."""
    year, begun = cells.table["year"], cells.begun[event.name]
    if not begun.any():
        return pd.Series(np.nan, year.index)
    seasons_since = (year - first_year).clip(upper=LATER)
    seasons_before = year - year[~begun].max() - 1  # the last untreated season, or part of one, is −1
    return seasons_since.where(begun, seasons_before).astype(float)


def wald_test(effects: list[Floats]) -> float | None:
    """The p-value of the hypothesis that all these effects are 0, or None if there are none."""
    if not effects:
        return None
    means, covariance = np.mean(effects, axis=1), np.atleast_2d(np.cov(effects))
    return float(chdtrc(len(means), means @ np.linalg.solve(covariance, means)))
