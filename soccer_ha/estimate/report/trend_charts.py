"""The figures of the trend and events."""

import math
from functools import partial
from statistics import median

import pandas as pd

from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.charts import MAX_SEASON_PANELS, data_note, fans_unit, for_fans
from soccer_ha.estimate.report.overview import in_order
from soccer_ha.estimate.report.sentences import CLEAR, PROBABLE, direction, years
from soccer_ha.estimate.report.trend_findings import (
    RECOVERED,
    TREND,
    against_trend,
    fails_its_check,
    had_left_its_trend,
    leading_effects,
)
from soccer_ha.estimate.trend_answers import Dates, EventStudy, Trend
from soccer_ha.matches.calendars import CLOSED, COVID, LIMITED
from soccer_ha.render.style import Chart
from soccer_ha.render.timeline import Mark, Timeline, draw_event_study, draw_timeline, draw_timelines
from soccer_ha.text import slug


def trend_title(answer: Answer) -> str | None:
    """The trend and its events in one sentence, if there are any."""
    parts = []
    if answer.trend and answer.question.trend:
        parts.append(f"{direction(answer.trend.p_decline, TREND)} from {years(*answer.trend.years)}")
    for effect in leading_effects(answer)[:3]:
        words, when = against_trend(effect, answer)
        if words is RECOVERED:
            parts.append(f"{'partly ' if effect.p_decline >= PROBABLE else ''}came back with the crowds")
        else:
            parts.append(f"{direction(effect.p_decline, words)} {when}")
    if not parts:
        return None
    said = ", ".join(parts[:-1]) + (", and " if len(parts) > 1 else "") + parts[-1]
    is_doubted = any(had_left_its_trend(effect, answer) for effect in answer.events.effects)
    return (
        f"Home advantage in {answer.outcome.label} {said}{'; but it had left its trend before' if is_doubted else ''}"
    )


def trend_chart(answer: Answer, trend: Trend, title: str) -> Chart:
    others = [season for league in answer.leagues if league.trend for season in league.trend.seasons]
    points = [(one.time, for_fans(one.raw, answer).mean) for one in others] if len(answer.leagues) > 1 else []
    return Chart(
        "trend",
        title,
        "Each season's own home advantage, and the smooth trend, which leaves out events and the seasons' wobble.",
        partial(draw_timeline, timeline=_timeline(trend, answer.dates, answer), others=points, axis=fans_unit(answer)),
        height=4.3,
        note=data_note(answer),
    )


def league_trends_chart(answer: Answer) -> Chart:
    leagues = [league for league in in_order(answer) if league.trend][:MAX_SEASON_PANELS]
    timelines = {
        league.league: _timeline(league.trend, [one for one in answer.dates if one.league == league.league], answer)
        for league in leagues
        if league.trend
    }
    fell = sum(league.trend.p_decline >= CLEAR for league in leagues if league.trend)
    rose = sum(league.trend.p_decline <= 1 - CLEAR for league in leagues if league.trend)
    return Chart(
        "league-trends",
        f"Taken one at a time, home advantage in {answer.outcome.label} clearly fell in {fell or 'none'} of "
        f"{len(leagues)} leagues, and clearly rose in {rose or 'none'}",
        "Each league's trend, from its own matches alone.",
        partial(draw_timelines, timelines=timelines, axis=fans_unit(answer)),
        height=1.3 + 1.6 * math.ceil(len(timelines) / 2),
        note=data_note(answer, leagues),
    )


def _timeline(trend: Trend, dates: list[Dates], answer: Answer) -> Timeline:
    return Timeline(
        [season.time for season in trend.seasons],
        [for_fans(season.raw, answer).mean for season in trend.seasons],
        [for_fans(season.smooth, answer) for season in trend.seasons],
        [*_event_marks(dates), *(Mark(str(split), _in_years(split)) for split in _split_dates(answer))],
    )


def _split_dates(answer: Answer) -> list[str]:
    return [str(split)[:10] for split in answer.question.splits if str(split)[:1].isdigit()]


def _event_marks(dates: list[Dates]) -> list[Mark]:
    """Where leagues' dates differ, the median of their longest spells is marked."""
    marks = []
    for state in dict.fromkeys(one.state for one in dates if one.state != LIMITED):
        spells = [
            (one.league, _in_years(one.first), _in_years(one.last) if one.last else math.inf)
            for one in dates
            if one.state == state
        ]
        longest = {league: (first, last) for league, first, last in sorted(spells, key=lambda one: one[2] - one[1])}
        first, last = (median(ends) for ends in zip(*longest.values(), strict=True))
        label = "Closed doors" if state == CLOSED else State(state, state).noun
        is_typical = len(set(longest.values())) > 1
        marks.append(
            Mark(f"{label}, typical dates" if is_typical else label, first, None if last == math.inf else last)
        )
    return marks


def _in_years(day: str) -> float:
    date = pd.Timestamp(day)
    return float(date.year + date.day_of_year / 365)


def event_study_chart(study: EventStudy, number: int, answer: Answer) -> Chart:
    noun = "the pandemic" if study.event == COVID else State(study.event, study.event).noun
    verdict = "had already left its trend" if fails_its_check(study) else "showed no clear departure from its trend"
    title = f"In the seasons before {noun}, home advantage in {answer.outcome.label} {verdict}"
    if study.p_earlier is None:
        title = f"There are too few seasons before {noun} to check that home advantage kept to its trend"
    effects = {season: for_fans(effect, answer) for season, effect in study.seasons.items()}
    unit = f"% of the home side's {answer.outcome.label}" if answer.scale == "log" else answer.outcome.unit
    is_plain = slug(study.event) == study.event
    return Chart(
        f"event-study-{study.event if is_plain and not study.event.isdigit() else number}",
        title,
        "Home advantage less its trend, by season from the event's first. The earlier seasons should be near 0.",
        partial(draw_event_study, effects=effects, axis=f"Home advantage beyond its trend,\nin {unit}"),
        height=3.6,
        note=f"{data_note(answer)} Lines are 95% intervals.",
    )
