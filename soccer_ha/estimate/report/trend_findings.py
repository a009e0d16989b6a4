"""Sentences about the trend and events."""

from collections import defaultdict

from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.sentences import (
    CLEAR,
    Finding,
    Wording,
    about_average,
    change_finding,
    describe_change,
    direction,
    years,
)
from soccer_ha.estimate.trend_answers import EventEffect, EventStudy, Trend
from soccer_ha.matches.calendars import AFTER, CLOSED, COVID, LIMITED
from soccer_ha.summaries import Summary
from soccer_ha.text import listed

DECADE = 10
WARNING_P = 0.05
AGAINST_TREND = Wording(
    "was {}below its trend", "was {}above its trend", "was not clearly off its trend", "of that", "of that"
)
TREND = Wording("{}had a falling trend", "{}had a rising trend", "had no clear trend", "", "")
RECOVERED = Wording(
    "rose again with the crowds, but {}stayed below",
    "came back with the crowds, to {}above",
    "came back with the crowds, and was no longer clearly off",
    "of that",
    "of that",
)
WHEN = {CLOSED: "behind closed doors", LIMITED: "with limited crowds", AFTER: "once crowds were back"}


def trend_rate(trend: Trend) -> tuple[Summary, str]:
    """As a count, and for how long. A few seasons are not stretched to a decade."""
    if trend.seasons[-1].time - trend.seasons[0].time > DECADE - 1.5:
        return trend.per_match, "decade"
    return trend.per_match.times(1 / DECADE), "year"


def trend_finding(trend: Trend, answer: Answer) -> Finding:
    (rate, per), outcome, when = trend_rate(trend), answer.outcome, f"from {years(*trend.years)}"
    title = f"Home advantage in {outcome.label} {direction(trend.p_decline, TREND)} {when}"
    if trend.allows_for:
        when += f", allowing for {listed(trend.allows_for)}"
    sentence = describe_change(rate, trend.p_decline, outcome, f"{outcome.unit} per {per}", when)
    return Finding(about_average(trend.leagues, answer) + sentence, title)


def against_trend(effect: EventEffect, answer: Answer) -> tuple[Wording, str]:
    """The verb and what follows it. It has come back only if it clearly fell, and then clearly rose."""
    fell = any(one.state == CLOSED and one.p_decline >= CLEAR for one in answer.events.effects)
    if fell and (effect.p_recovered or 0) >= CLEAR:
        return RECOVERED, "its trend"
    when = WHEN[effect.state] if effect.event == COVID else f"with {State(effect.event, effect.state).noun}"
    return AGAINST_TREND, when


def event_finding(effect: EventEffect, answer: Answer) -> Finding:
    start = about_average([league.league for league in effect.leagues], answer)
    words, when = against_trend(effect, answer)
    found = change_finding(start, effect.per_match, effect.p_decline, answer.outcome, when, words)
    if had_left_its_trend(effect, answer):
        caution = "; but it had left its trend in the seasons before, so this may not be the event's doing."
        return Finding(found.sentence[:-1] + caution, f"{found.title}, but had left it before")
    return found


def leading_effects(answer: Answer) -> list[EventEffect]:
    """Limited crowds are a mixed state, and are left to the table where there is more to say."""
    effects = answer.events.effects
    return [one for one in effects if (one.event, one.state) != (COVID, LIMITED)] or effects


def had_left_its_trend(effect: EventEffect, answer: Answer) -> bool:
    return any(study.event == effect.event and fails_its_check(study) for study in answer.events.studies)


def fails_its_check(study: EventStudy) -> bool:
    return study.p_earlier is not None and study.p_earlier < WARNING_P


def check_verdict(study: EventStudy) -> str:
    if study.p_earlier is None:
        return f"Check of {study.event}: there are too few seasons before it to check that they kept to the trend."
    p = (
        f"p = {study.p_earlier:.2f}"
        if 0.01 <= study.p_earlier <= 0.99
        else f"p {'< 0.01' if study.p_earlier < 0.5 else '> 0.99'}"
    )
    if fails_its_check(study):
        return f"Check of {study.event}: the seasons before it had already left the trend ({p}), so doubt its effect."
    return f"Check of {study.event}: the seasons before it show no clear departure from the trend ({p})."


def controls_lines(answer: Answer) -> list[str]:
    controls = {effect.event: effect.controls for effect in answer.events.effects if effect.controls}
    return [f"Controls for {event}: {listed(leagues)}." for event, leagues in controls.items()]


def dates_lines(answer: Answer) -> list[str]:
    """One for each league."""
    spells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in answer.dates:
        days = f"{one.first} to {one.last}" if one.last else f"from {one.first}"
        spells[one.league][one.state].append(days if one.confirmed else f"{days} (unconfirmed)")
    return [
        f"{league}: " + "; ".join(f"{state} {', '.join(days)}" for state, days in states.items())
        for league, states in spells.items()
    ]
