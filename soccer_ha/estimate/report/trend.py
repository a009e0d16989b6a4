"""The sentences, tables and figures of the long-run trend."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.calendar_notes import Dates
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.events import (
    RECOVERED,
    against_trend,
    had_left_its_trend,
    leading_effects,
    overall_effects,
)
from soccer_ha.estimate.report.exhibits import MAX_LEAGUE_PANELS, data_note, percent_axis, table_of
from soccer_ha.estimate.report.overview import (
    DECADE,
    changes_by_weight,
    in_order,
    trend_years,
    with_average,
)
from soccer_ha.estimate.report.phrases import (
    CLEAR,
    OVER_TIME,
    PROBABLE,
    Finding,
    Verbs,
    about,
    amount,
    beside_plain_margin,
    change_finding,
    comparison,
    describe_change,
    direction,
    on_its_scale,
    years,
)
from soccer_ha.matches.calendars import CLOSED, LIMITED
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table, enough_digits
from soccer_ha.render.timeline import Mark, Timeline, draw_timeline, draw_timelines
from soccer_ha.text import interval, listed, signed

TREND = Verbs("{}had a falling trend", "{}had a rising trend", "had no clear trend", "", "")
MAX_IN_TITLE = 3
DIGITS = 0


def findings(answer: Answer) -> list[Finding]:
    trends = answer.estimates.select("trend") if answer.question.trend else []
    return [one for trend in trends for one in (_eras_finding(trend, answer), _finding(trend, answer)) if one]


def _eras_finding(trend: Estimate, answer: Answer) -> Finding | None:
    levels, dates = (answer.estimates.select(name, league=trend.league) for name in ("era", "era_year"))
    if not levels:
        return None
    (start, peak, low, now), (peak_year, began, ended) = levels, dates
    first = amount(start.percent_gain, percent_axis(answer) if start.is_log_ratio else trend.outcome.unit, DIGITS)
    parts = [f"{first.replace(' %', '%', 1)} in {start.season}"]
    turns = {}
    if peak.season not in (start.season, now.season):
        turns[peak.season] = f"{_level(peak)} at its peak in {peak.season} ({_interval_of_years(peak_year)})"
    if low.percent_gain.mean < min(start.percent_gain.lower, now.percent_gain.lower):
        turns[low.season] = f"{_level(low)} at its lowest in {low.season}"
    parts += [turns[season] for season in sorted(turns)]
    parts.append(f"{_level(now)} in {now.season}")
    move = f"Most of the {'fall' if began.details['is_fall'] else 'rise'} came between"
    sentence = (
        f"{about(trend, answer)}home advantage in {trend.outcome.label} did not move in a straight line. It was "
        f"{listed(parts)}. {move} {began.summary.mean:.0f} ({_interval_of_years(began)}) and "
        f"{ended.summary.mean:.0f} ({_interval_of_years(ended)})."
    )
    title = (
        f"Home advantage in {trend.outcome.label} did not move in a straight line: {move.lower()} about "
        f"{began.summary.mean:.0f} and {ended.summary.mean:.0f}"
    )
    leads = trend.league == answer.subject
    return Finding(sentence, title, [*levels, *dates], "trend" if leads else "league-trends", leads)


def _level(era: Estimate) -> str:
    size = era.percent_gain
    digits = enough_digits(size, DIGITS)
    return f"{signed(size.mean, digits)}{'%' if era.is_log_ratio else ''} ({interval(size.lower, size.upper, digits)})"


def _interval_of_years(year: Estimate) -> str:
    return years(round(year.summary.lower), round(year.summary.upper))


def _finding(trend: Estimate, answer: Answer) -> Finding:
    (count, per), outcome, when = trend_years(trend, answer), trend.outcome, f"from {years(*trend.details['years'])}"
    title = f"Home advantage in {outcome.label} {direction(trend.p_decline, TREND)} {when}"
    if answer.estimates.find("era", league=trend.league):
        when = f"overall {when}"
    if trend.details["allows_for"]:
        when += f", allowing for {listed(trend.details['allows_for'])}"
    if trend.details["includes_closure"]:
        when += ", with any closed doors of 2020 and 2021 still in it"
    rate, unit, leads = trend.gain.times(count / DECADE), f"{outcome.unit} per {per}", trend.league == answer.subject
    sentence = about(trend, answer) + describe_change(rate, trend.p_decline, outcome, unit, when)
    finding = Finding(sentence, title, [trend], "trend" if leads else "league-trends", leads)
    margin, total = (slope * count / DECADE for slope in trend.details["plain"])
    return beside_plain_margin(finding, rate, (margin, total), unit)


def beyond_trend_finding(change: Estimate, answer: Answer) -> Finding:
    compared = f"{years(*change.details['later_years'])} against {years(*change.details['earlier_years'])}"
    periods, verbs = comparison(change, answer)
    when = f"beyond its long-run trend {periods}" if verbs is OVER_TIME else f"{periods}, beyond its long-run trend"
    return change_finding(change, answer, f"{when} ({compared})", verbs, "trend")


def title_over_time(answer: Answer) -> str:
    """The trend and its events in one sentence."""
    parts, start = [], f"Home advantage in {answer.outcome.label}"
    trend = answer.estimates.find("trend", league=answer.subject)
    if trend and (answer.question.trend or not overall_effects(answer)):
        parts.append(f"{direction(trend.p_decline, TREND)} from {years(*trend.details['years'])}")
    for effect in leading_effects(answer)[:MAX_IN_TITLE]:
        when, verbs = against_trend(effect, answer)
        if verbs is not RECOVERED:
            parts.append(f"{direction(effect.p_decline, verbs)} {when}")
        elif effect.p_decline >= PROBABLE:
            parts.append("partly came back with the crowds")
        else:
            parts.append("came back with the crowds")
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    is_doubted = any(had_left_its_trend(effect.event, answer) for effect in overall_effects(answer))
    return f"{start} {', '.join(parts)}{'; but it had left its trend before' if is_doubted else ''}"


def tables(answer: Answer) -> list[Table]:
    estimates, scale = answer.estimates, on_its_scale(answer)
    slopes, seasons = [], []
    for trend in (row for league in with_average(answer) for row in estimates.select("trend", league=league)):
        points = list(_points(trend, answer))
        slopes.append(
            {
                "league": trend.league,
                "seasons": len(points),
                "per_decade": trend.summary,
                "per_match": trend.per_match,
                "p_decline": trend.p_decline,
                "plain_margin": trend.details["plain"][0],
            }
        )
        seasons += [
            {
                "league": trend.league,
                "season": curve.season,
                "raw": raw and raw.summary,
                "smooth": curve.summary,
                "record": curve.record,
            }
            for raw, curve in points
        ]
    return [
        table_of(
            "trend",
            f"The home effect's change per decade, {scale}, with 95% intervals.",
            slopes,
        ),
        table_of("trend-seasons", f"Each season's own home effect, and the smooth curve, {scale}.", seasons),
    ]


def _points(trend: Estimate, answer: Answer) -> Iterator[tuple[Estimate | None, Estimate]]:
    """Each season's own estimate, if it has one, and the curve in that season."""
    for curve in answer.estimates.select("trend_curve", league=trend.league):
        yield answer.estimates.beside(curve, "trend_season"), curve


def short_table(answer: Answer) -> Table:
    """The numbers of the leading sentences about the trend and events."""
    named = [(State(effect.event, effect.state).label, effect, effect.gain) for effect in overall_effects(answer)]
    if answer.question.trend and (trend := answer.estimates.find("trend", league=answer.subject)):
        count, per = trend_years(trend, answer)
        named.insert(0, (f"trend per {per}", trend, trend.gain.times(count / DECADE)))
    rows = (
        {
            "what": what,
            "leagues": len(row.details["leagues"]),
            "matches": row.matches,
            "change": gain,
            "p_decline": row.p_decline,
        }
        for what, row, gain in named
    )
    caption = f"Changes in home advantage, in {answer.outcome.unit}, with 95% intervals. A fall is negative."
    return table_of("short", caption, rows, 2)


def charts(answer: Answer) -> list[Chart]:
    overall = answer.estimates.find("trend", league=answer.subject)
    own = [row for league in in_order(answer) for row in answer.estimates.select("trend", league=league)]
    found = [_trend_chart(overall, answer)] if overall else []
    if len(own) > 1:
        found.append(_league_trends_chart(own[:MAX_LEAGUE_PANELS], answer))
    return found


def _trend_chart(trend: Estimate, answer: Answer) -> Chart:
    title = title_over_time(answer)
    changes = changes_by_weight(answer, answer.subject)
    if changes and changes[0].quantity == "change_beyond_trend":
        title = beyond_trend_finding(changes[0], answer).title
    elif not overall_effects(answer):
        title = (_eras_finding(trend, answer) or _finding(trend, answer)).title
    of_leagues = [row for row in answer.estimates.select("trend_season") if row.league != trend.league]
    others = [(row.details["time"], row.percent_gain.mean) for row in of_leagues]
    return Chart(
        "trend",
        title,
        "Each season's own home advantage, and the smooth trend, which leaves out events and passing ups and downs.",
        partial(draw_timeline, timeline=_timeline(trend, answer), others=others, axis=percent_axis(answer)),
        height=4.3,
        note=data_note(answer),
    )


def _league_trends_chart(trends: Sequence[Estimate], answer: Answer) -> Chart:
    fell = sum(trend.p_decline >= CLEAR for trend in trends)
    rose = sum(trend.p_decline <= 1 - CLEAR for trend in trends)
    timelines = {trend.league: _timeline(trend, answer) for trend in trends}
    return Chart(
        "league-trends",
        f"Taken one at a time, home advantage in {answer.outcome.label} clearly fell in {fell or 'none'} of "
        f"{len(trends)} leagues, and clearly rose in {rose or 'none'}",
        "Each league's trend, from its own matches alone.",
        partial(draw_timelines, timelines=timelines, axis=percent_axis(answer)),
        height=1.3 + 1.6 * math.ceil(len(timelines) / 2),
        note=data_note(answer, list(timelines)),
    )


def _timeline(trend: Estimate, answer: Answer) -> Timeline:
    points = list(_points(trend, answer))
    dates = [one for one in answer.dates if trend.league in (one.league, AVERAGE)]
    splits = [str(split)[:10] for split in answer.question.splits if str(split)[:1].isdigit()]
    return Timeline(
        [curve.details["time"] for _, curve in points],
        [raw.percent_gain.mean if raw else math.nan for raw, _ in points],
        [curve.percent_gain for _, curve in points],
        [*_event_marks(dates), *(Mark(split, _in_years(split)) for split in splits)],
    )


def _event_marks(dates: list[Dates]) -> Iterator[Mark]:
    """Where leagues' dates differ, the median of their longest spells is marked."""
    for state in dict.fromkeys(one.state for one in dates if one.state != LIMITED):
        spells = [
            (one.league, _in_years(one.first), _in_years(one.last) if one.last else math.inf)
            for one in dates
            if one.state == state
        ]
        longest = {league: (first, last) for league, first, last in sorted(spells, key=lambda one: one[2] - one[1])}
        first, last = (median(ends) for ends in zip(*longest.values(), strict=True))
        label = "Closed doors" if state == CLOSED else State(state, state).noun
        if len(set(longest.values())) > 1:
            label += ", typical dates"
        yield Mark(label, first, None if last == math.inf else last)


def _in_years(day: str) -> float:
    date = pd.Timestamp(day)
    return float(date.year + date.day_of_year / 365)
