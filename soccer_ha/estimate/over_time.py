"""All that a question needs of the second stage: the trend, its events, and changes beyond the trend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from soccer_ha.estimate.event_study import event_study
from soccer_ha.estimate.events import event_effects, event_steps, why_no_estimate
from soccer_ha.estimate.plan.events import MIN_SEASONS, UNKNOWN_STATES, Event
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.curves import smooth
from soccer_ha.estimate.trend import beyond_trend, closure_steps, period_steps, trend_of
from soccer_ha.estimate.trend_answers import BeyondTrend, EventAnswers, Trend
from soccer_ha.matches.calendars import COVID

Step = tuple[str, str]
"""The earlier period and the later."""


@dataclass(frozen=True)
class OverTime:
    """Of one league alone, or of several together."""

    trend: Trend | None = None
    changes: Mapping[Step, BeyondTrend] = field(default_factory=dict)
    events: EventAnswers = field(default_factory=EventAnswers)


def over_time(leagues: Sequence[Cells], plan: Plan, steps: Sequence[Step] = (), with_events: bool = True) -> OverTime:
    """`steps` are the changes to set against the trend. Without `with_events`, events are only allowed for."""
    changes, events, trend = {}, EventAnswers(), None
    if steps and _has_enough_seasons(leagues):
        smoothed = smooth(leagues, list(map(period_steps, leagues)))
        changes = {step: change for step in steps if (change := beyond_trend(smoothed, *step, plan.outcome))}
        trend = trend_of(smoothed, plan.outcome, ["the change between the periods"])
    if plan.question.events and (with_events or plan.question.trend):
        events, of_events = _with_events(leagues, plan, with_events)
        trend = of_events or trend
    if plan.question.trend and not trend and _has_enough_seasons(leagues):
        trend = trend_of(smooth(leagues, list(map(closure_steps, leagues))), plan.outcome)
    return OverTime(trend, changes, events)


def _has_enough_seasons(leagues: Sequence[Cells]) -> bool:
    return len({year for cells in leagues for year in cells.table["year"]}) >= MIN_SEASONS


def _with_events(leagues: Sequence[Cells], plan: Plan, judged: bool) -> tuple[EventAnswers, Trend | None]:
    """And the trend that allows for them, if any was played."""
    known = [own for cells in leagues if len((own := _with_known_dates(cells)).table)]
    with_periods = plan.events_allow_for_periods
    steps = [event_steps(cells, plan.events, with_periods) for cells in known]
    labels = {label for own in steps for label in own}
    played = [event for event in plan.events if any(state.label in labels for state in event.its_states)]
    absent = [_why_not_in_the_data(event) for event in plan.events if event.is_asked and event not in played]
    answers = EventAnswers(not_estimated=absent)
    if not any(event.is_asked for event in played):
        return answers, None
    smoothed, reasons = smooth(known, steps), why_no_estimate(known, plan.events, with_periods)
    for event in (event for event in played if event.is_asked and judged):
        states = [state for state in event.its_states if state.label in labels]
        answers.not_estimated.extend(
            f"The effect of {state.noun} is not estimated: {reasons[state]}." for state in states if state in reasons
        )
        if estimable := [state for state in states if state not in reasons]:
            answers.effects.extend(event_effects(smoothed, estimable, plan.outcome))
            answers.studies.append(event_study(known, event, plan.events, with_periods))
    allows_for = [event.noun for event in played] + ["the change between the periods"] * with_periods
    return answers, trend_of(smoothed, plan.outcome, allows_for) if _has_enough_seasons(known) else None


def _with_known_dates(cells: Cells) -> Cells:
    """Matches that may or may not have had an event are neither cases nor controls."""
    return cells.only(~cells.states.isin(UNKNOWN_STATES).any(axis=1))


def _why_not_in_the_data(event: Event) -> str:
    start = f"The effect of {event.noun} is not estimated: "
    if all(spells is None for spells in event.spells.values()):
        keys = "`closed`" if event.name == COVID else "`var`"
        return f"{start}its dates are not known for any of these leagues. Give them as {keys} in leagues.toml."
    return f"{start}no match was played on its dates."
