"""The numbers that answer the question, league by league: one wide table, and the order in which leagues are shown."""

import math
from statistics import fmean

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.plan.periods import by_events
from soccer_ha.estimate.report.exhibits import keys_for, table_of
from soccer_ha.estimate.report.phrases import asked_changes, largest_clear_first, periods_overlap, shown
from soccer_ha.matches.outcomes import WINS
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary

MAX_PERIODS = 4
MAX_GROUPS = 3
"""With more periods than this that overlap in time, some pair will differ by chance."""
DECADE = 10


def has_many_groups(answer: Answer) -> bool:
    return periods_overlap(answer) and max(len(league.periods) for league in answer.fitted.values()) > MAX_GROUPS


def compares_periods(answer: Answer) -> bool:
    """Whether its periods' changes are an answer. An event's are judged against the trend instead."""
    return bool(answer.estimates.select("change")) and not has_many_groups(answer) and not by_events(answer.question)


def quoted_changes(answer: Answer, league: str) -> list[Estimate]:
    """Each change between periods that was asked about, beyond the trend where that is known."""
    changes = answer.estimates.select("change", league=league) if compares_periods(answer) else []
    return [answer.estimates.beside(one, "change_beyond_trend") or one for one in asked_changes(changes, answer)]


def changes_by_weight(answer: Answer, league: str) -> list[Estimate]:
    """The largest clear change first. If none is clear beyond the trend, that which is largest with the trend in it."""
    quoted = quoted_changes(answer, league)
    plain = {answer.estimates.beside(change, "change") or change: change for change in quoted}
    return largest_clear_first([plain[change] for change in largest_clear_first(list(plain))])


def plain_change(change: Estimate, answer: Answer) -> tuple[float, float]:
    """The change in the plain margin and in the plain total, averaged over the change's leagues."""
    changes = []
    for league in change.details.get("leagues", [change.league]):
        records = {row.period: row.record for row in answer.estimates.select("home_advantage", league=league)}
        if (earlier := records[change.earlier]) and (later := records[change.period]):
            changes.append((later.margin - earlier.margin, later.total - earlier.total))
    margins, totals = zip(*changes, strict=True)
    return fmean(margins) * answer.outcome.margin_scale, fmean(totals)


def trend_years(trend: Estimate, answer: Answer) -> tuple[int, str]:
    """How many years a trend is quoted for, and the word for that. A few seasons are not stretched to a decade."""
    times = [season.details["time"] for season in answer.estimates.select("trend_curve", league=trend.league)]
    return (DECADE, "decade") if times[-1] - times[0] > DECADE - 1.5 else (1, "year")


def in_order(answer: Answer) -> list[str]:
    """The leagues by the estimate that was asked for: the largest fall first, or else the largest advantage."""
    estimates, event = answer.estimates, answer.estimates.find("event")

    def place(league: str) -> float:
        if changes := quoted_changes(answer, league):
            return changes[0].gain.mean
        if event and not answer.question.trend:
            own = estimates.find("event", league=league, event=event.event, state=event.state)
            return own.gain.mean if own else math.inf
        if trend := estimates.find("trend", league=league):
            return trend.gain.mean
        return -estimates.select("home_advantage", league=league)[0].gain.mean

    return sorted(answer.fitted, key=place)


def with_average(answer: Answer) -> list[str]:
    """The rows of an overview: the average, where there are several leagues, and then the leagues in order."""
    return [AVERAGE, *in_order(answer)] if len(answer.fitted) > 1 else in_order(answer)


def changes(answer: Answer) -> dict[str, dict[str, Summary]]:
    """Each change, trend and event that was asked about, by league and then by heading. A fall is negative."""
    estimates, rows = answer.estimates, {}
    overall_trend = estimates.find("trend", league=answer.subject) if answer.question.trend else None
    for league in with_average(answer):
        cells = {change_heading(change, answer): change.gain for change in quoted_changes(answer, league)}
        if overall_trend and (trend := estimates.find("trend", league=league)):
            count, per = trend_years(overall_trend, answer)
            cells[f"Trend per {per}"] = trend.gain.times(count / DECADE)
        for effect in estimates.select("event", league=league):
            cells[State(effect.event, effect.state).label] = effect.gain
        rows[league] = cells
    return rows


def change_heading(change: Estimate, answer: Answer) -> str:
    earlier, later = shown(change.earlier, answer), shown(change.period, answer)
    if periods_overlap(answer):
        return f"{later}, less {earlier}"
    pairs = {(one.earlier, one.period) for one in answer.estimates.select("change")}
    is_only = len(pairs) == 1
    heading = "Change" if is_only else f"{earlier} → {later}"
    return f"{heading} beyond trend" if change.quantity == "change_beyond_trend" else heading


def overview_table(answer: Answer, with_periods: bool = True) -> Table:
    """A row for each league and for their average, in the outcome's own units."""
    of_changes = changes(answer)
    has_changes = any(of_changes.values())
    worths = {league: answer.estimates.select("home_advantage", league=league) for league in of_changes}
    periods = list(dict.fromkeys(row.period for rows in worths.values() for row in rows))
    if has_changes and (not with_periods or len(periods) > MAX_PERIODS or not compares_periods(answer)):
        periods = []
    worth_headings = {name: "Worth" if len(periods) == 1 else f"Worth: {shown(name, answer)}" for name in periods}
    change_headings = [heading for cells in of_changes.values() for heading in cells]
    keys = keys_for(["League", "Matches", *worth_headings.values(), *change_headings])

    rows = []
    for league, cells in of_changes.items():
        cells = {worth_headings[row.period]: row.gain for row in worths[league] if row.period in periods} | cells
        if cells:
            values = {key: cells.get(heading) for heading, key in keys.items()}
            rows.append(values | _league_cells(answer, league))
    caption = f"Home advantage in {answer.outcome.unit}, with 95% intervals."
    if periods and answer.outcome == WINS:
        caption += " “Worth” is how far the home side's chance is above 50% between equal teams, with a draw as half."
    elif periods:
        caption += " “Worth” is the home side's expected edge when two average teams meet."
    if has_changes and not periods_overlap(answer):
        caption += " A fall is negative."
    if has_changes and periods and answer.scale == "log":
        caption += " A rise or fall that both sides share does not count as a change."
    return table_of("overview", caption, rows, 2, {key: heading for heading, key in keys.items()})


def _league_cells(answer: Answer, name: str) -> dict[str, object]:
    if name == AVERAGE:
        return {"league": name, "matches": sum(league.matches for league in answer.fitted.values())}
    league = answer.fitted[name]
    return {"league": f"{league.only_club} in {name}" if league.only_club else name, "matches": league.matches}
