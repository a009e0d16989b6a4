"""All that a question needs of the second stage: the trend, its events, and changes beyond the trend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from soccer_ha.analysis.planning import Plan
from soccer_ha.analysis.trend.answers import BeyondTrend, EventAnswers, Trend
from soccer_ha.analysis.trend.cells import Cells
from soccer_ha.analysis.trend.curves import beyond_trend, closure_steps, period_steps, trend_of
from soccer_ha.analysis.trend.event_effects import event_effects, event_steps, why_no_estimate
from soccer_ha.analysis.trend.event_study import event_study
from soccer_ha.analysis.trend.events import MIN_SEASONS, UNKNOWN_STATES, Event
from soccer_ha.analysis.trend.second_stage import Smoothed, smooth
from soccer_ha.matches.calendars import COVID
from soccer_ha.matches.outcomes import Outcome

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
    answer, smoothed = OverTime(), None
    has_enough = len({year for cells in leagues for year in cells.table["year"]}) >= MIN_SEASONS
    if steps and has_enough:
        smoothed = smooth(leagues, list(map(period_steps, leagues)))
        changes = {step: beyond_trend(smoothed, *step, plan.outcome) for step in steps}
        answer = replace(answer, changes={step: change for step, change in changes.items() if change})
    if plan.question.events and (with_events or plan.question.trend):
        known = [own for cells in leagues if len((own := _with_known_dates(cells)).table)]
        smoothed = smooth(known, [event_steps(cells, plan.events) for cells in known]) if known else None
        if with_events:
            answer = replace(answer, events=_events(smoothed, plan.events, plan.outcome))
    elif plan.question.trend and not smoothed:
        smoothed = smooth(leagues, list(map(closure_steps, leagues)))
    # The page of an event, or of a change beyond the trend, shows the trend too.
    if smoothed and len(smoothed.parts.years) >= MIN_SEASONS and (plan.question.trend or with_events):
        answer = replace(answer, trend=trend_of(smoothed, plan.outcome))
    return answer


def _with_known_dates(cells: Cells) -> Cells:
    """Matches that may or may not have had an event are neither cases nor controls."""
    return cells.only(~cells.states.isin(UNKNOWN_STATES).any(axis=1))


def _events(smoothed: Smoothed | None, events: Sequence[Event], outcome: Outcome) -> EventAnswers:
    leagues = smoothed.leagues if smoothed else []
    reasons = why_no_estimate(leagues, events) if smoothed else {}
    answers = EventAnswers()
    for event in (event for event in events if event.is_asked):
        states = [state for state in event.its_states if smoothed and state.label in smoothed.parts.steps]
        if not states:
            answers.not_estimated.append(_why_not_in_the_data(event))
        answers.not_estimated.extend(
            f"The effect of {state.noun} is not estimated: {reasons[state]}." for state in states if state in reasons
        )
        if smoothed and (estimable := [state for state in states if state not in reasons]):
            answers.effects.extend(event_effects(smoothed, estimable, outcome))
            answers.studies.append(event_study(leagues, event, events))
    return answers


def _why_not_in_the_data(event: Event) -> str:
    start = f"The effect of {event.noun} is not estimated: "
    if all(spells is None for spells in event.spells.values()):
        keys = "`closed`" if event.name == COVID else "`var`"
        return f"{start}its dates are not known for any of these leagues. Give them as {keys} in leagues.toml."
    return f"{start}no match was played on its dates."
