"""One wide table, with a row per league and a pooled row, in the outcome's own units."""

import math
from collections.abc import Iterable

from soccer_ha.estimate.answers import Answer, Change, LeagueAnswer
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.period_findings import compares_periods, pooled_changes
from soccer_ha.estimate.report.sentences import gain, shown
from soccer_ha.estimate.report.trend_findings import trend_rate
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary

AVERAGE = "Average of the leagues"
MAX_PERIODS = 4


def in_order(answer: Answer) -> list[LeagueAnswer]:
    """By the estimate that was asked for: the largest fall first, or else the largest advantage."""

    def place(league: LeagueAnswer) -> float:
        if compares_periods(answer) and league.changes:
            return gain(quoted_change(league.changes[0]), answer.outcome).mean
        effects = [one for effect in answer.events.effects[:1] for one in effect.leagues if one.league == league.league]
        if answer.events.effects and not answer.question.trend:
            return gain(effects[0].per_match, answer.outcome).mean if effects else math.inf
        if league.trend:
            return gain(league.trend.per_match, answer.outcome).mean
        return -gain(league.periods[0].worth.per_match, answer.outcome).mean

    return sorted(answer.leagues, key=place)


def quoted_change(change: Change) -> Summary:
    """As a count a match, and beyond the trend where that is known."""
    return (change.beyond_trend or change).per_match


def change_heading(change: Change, answer: Answer) -> str:
    if answer.periods_overlap:
        return f"{shown(change.later, answer)}, less {shown(change.earlier, answer)}"
    is_only = len({(one.earlier, one.later) for league in answer.leagues for one in league.changes}) == 1
    heading = "Change" if is_only else f"{shown(change.earlier, answer)} → {shown(change.later, answer)}"
    return f"{heading} beyond trend" if change.beyond_trend else heading


def worths(answer: Answer) -> dict[str, dict[str, Summary]]:
    """What playing at home is worth, by row and then by period."""
    pooled = {one.period: one.per_match or one.mean for one in answer.pooled if one.earlier is None}
    rows = {AVERAGE: pooled} if pooled else {}
    rows |= {one.league: {own.period: own.worth.per_match for own in one.periods} for one in in_order(answer)}
    return {row: {shown(period, answer): value for period, value in own.items()} for row, own in rows.items()}


def changes(answer: Answer) -> dict[str, dict[str, Summary]]:
    """Each change, trend and event that was asked about, by row and then by heading."""

    def of_periods(own: Iterable[Change]) -> dict[str, Summary]:
        return {change_heading(one, answer): quoted_change(one) for one in own} if compares_periods(answer) else {}

    is_alone = len(answer.leagues) == 1
    rows = {} if is_alone else {AVERAGE: of_periods(change for _, change in pooled_changes(answer))}
    rows |= {league.league: of_periods(league.all_changes) for league in in_order(answer)}
    if answer.question.trend and answer.trend:
        per = trend_rate(answer.trend)[1]
        trends = {AVERAGE: answer.trend} | {league.league: league.trend for league in answer.leagues if league.trend}
        for row in rows.keys() & trends.keys():
            rows[row][f"Trend per {per}"] = trends[row].per_match.times(1 if per == "decade" else 0.1)
    for effect in answer.events.effects:
        values = {AVERAGE: effect.per_match} | {league.league: league.per_match for league in effect.leagues}
        for row in rows.keys() & values.keys():
            rows[row][State(effect.event, effect.state).label] = values[row]
    return rows


def overview_table(answer: Answer, with_periods: bool = True) -> Table:
    matches = {AVERAGE: sum(league.matches for league in answer.leagues)}
    matches |= {league.league: league.matches for league in answer.leagues}
    of_periods, of_changes = worths(answer), changes(answer)
    has_changes = any(of_changes.values())
    periods = list(dict.fromkeys(period for own in of_periods.values() for period in own))
    if has_changes and (not with_periods or len(periods) > MAX_PERIODS or not compares_periods(answer)):
        periods = []
    clubs = {one.league: f"{one.only_club} in {one.league}" for one in answer.leagues if one.only_club}
    rows: list[dict[str, Cell]] = []
    for row in dict.fromkeys([*of_changes, *of_periods]):
        values = {
            "Worth" if len(periods) == 1 else f"Worth: {name}": of_periods.get(row, {}).get(name) for name in periods
        }
        values |= of_changes.get(row, {})
        if any(values.values()):
            gains = {heading: value and gain(value, answer.outcome) for heading, value in values.items()}
            rows.append({"League": clubs.get(row, row), "Matches": matches[row], **gains})
    caption = f"Home advantage in {answer.outcome.unit}, with 95% intervals."
    if periods:
        caption += " Its worth is that of playing at home, against away, between average teams."
    if has_changes and not answer.periods_overlap:
        caption += " A fall is negative."
    if has_changes and periods and answer.scale == "log":
        caption += " A change leaves out any shift in both sides' counts."
    return summary_table("overview", caption, rows, 1, digits=2)
