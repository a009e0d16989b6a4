"""The sentences, tables and figures about periods and the changes between them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.question import SEASON
from soccer_ha.estimate.report import overview
from soccer_ha.estimate.report.exhibits import (
    MAX_PANELS,
    by_column,
    cut_note,
    data_note,
    interval_chart,
    per_match_cell,
    percent_axis,
    table_of,
)
from soccer_ha.estimate.report.overview import compares_periods, has_many_groups, in_order, quoted_changes
from soccer_ha.estimate.report.phrases import (
    OVER_TIME,
    Finding,
    about,
    amount,
    between,
    change_finding,
    comparison,
    on_its_scale,
    periods_overlap,
    shown,
    years,
)
from soccer_ha.estimate.report.trend import title_over_time
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table

MAX_LEADING = 3
MAX_SERIES = 6


def findings(answer: Answer) -> list[Finding]:
    """The average's lead where there is one, and else the leagues' own."""
    if has_many_groups(answer):
        return [_pointer_to_groups(answer)]
    of_average = _findings_of(AVERAGE, answer)
    of_leagues = [finding for league in answer.fitted for finding in _findings_of(league, answer)]
    leading = (of_average or of_leagues)[:MAX_LEADING] if _leads(answer) else []
    if answer.question.trend and not compares_periods(answer):
        of_leagues = [finding for finding in of_leagues if finding in leading]
    return [replace(finding, leads=finding in leading) for finding in (*of_average, *of_leagues)]


def _leads(answer: Answer) -> bool:
    """Periods are the answer if they were asked about, or if nothing narrower was."""
    estimates = answer.estimates
    if estimates.select("club"):
        return False
    if compares_periods(answer) or SEASON in answer.question.by:
        return True
    narrower = ("group", "covariate", "trend", "event")
    return not (any(map(estimates.select, narrower)) or answer.not_estimated)


def _findings_of(league: str, answer: Answer) -> list[Finding]:
    periods = answer.estimates.select("home_advantage", league=league)
    has_changes = answer.estimates.select("change") if league == AVERAGE else len(periods) > 1
    if has_changes:
        found = [_change_finding(change, answer) for change in quoted_changes(answer, league)]
    else:
        found = [_worth_finding(period, answer) for period in periods]
    if covariates := " and ".join(dict.fromkeys(answer.question.covariates)):
        held = f", with {covariates} held at the league's mean."
        return [replace(finding, sentence=finding.sentence[:-1] + held) for finding in found]
    return found


def _pointer_to_groups(answer: Answer) -> Finding:
    column = answer.question.period_column
    return Finding(
        f"The values of {column} overlap in time, and among so many some pairs will differ by chance alone. To ask "
        f"whether they really differ, use --by {column} in place of --period-column.",
        f"Home advantage in {answer.outcome.label} for each {column}, each on its own and so with much noise",
        figure="home-advantage",
        leads=True,
    )


def _change_finding(change: Estimate, answer: Answer) -> Finding:
    if change.quantity == "change":
        # One league's periods show their own change, and several leagues' do not.
        figure = "changes" if len(answer.fitted) > 1 else "home-advantage"
        return change_finding(change, answer, *comparison(change, answer), figure)
    compared = f"{years(*change.details['later_years'])} against {years(*change.details['earlier_years'])}"
    periods = between(shown(change.earlier, answer), shown(change.period, answer))
    return change_finding(change, answer, f"beyond its long-run trend {periods} ({compared})", OVER_TIME, "trend")


def _worth_finding(period: Estimate, answer: Answer) -> Finding:
    outcome, gain = period.outcome, period.gain
    unit = outcome.unit if outcome.more_is_better else f"fewer {outcome.unit}"
    if not period.is_clear:
        said = f"there is no clear difference between home and away: {amount(gain, unit)}"
        title = f"There is no clear home advantage in {outcome.label}"
    elif gain.mean > 0:
        said = f"playing at home, against away, is worth {amount(gain, unit)}"
        title = f"There is a clear home advantage in {outcome.label}"
    else:
        unit = f"{'fewer' if outcome.more_is_better else 'more'} {outcome.unit}"
        said = f"playing at home, against away, is a disadvantage of {amount(gain.times(-1), unit)}"
        title = f"Playing at home is a disadvantage in {outcome.label}"
    return Finding(f"{about(period, answer)}{said}.", title, [period], "home-advantage")


def tables(answer: Answer) -> list[Table]:
    averages = [
        *answer.estimates.select("home_advantage", league=AVERAGE),
        *answer.estimates.select("change", league=AVERAGE),
    ]
    named = {
        " → ".join(shown(name, answer) for name in (row.earlier, row.period) if name): (row, answer.estimates)
        for row in averages
    }
    caption = f"Pooled over leagues, {on_its_scale(answer)}, with 95% intervals."
    return [pooled_table(named, caption), _periods_table(answer), _changes_table(answer)]


def _rows(answer: Answer, quantity: str) -> Iterator[Estimate]:
    return (row for league in in_order(answer) for row in answer.estimates.select(quantity, league=league))


def _periods_table(answer: Answer) -> Table:
    estimates, rows = answer.estimates, []
    for row in _rows(answer, "home_advantage"):
        win_chance = estimates.summary_beside(row, "win_probability")
        rows.append(
            {
                "league": row.league,
                "period": shown(row.period, answer),
                "matches": row.matches,
                "home_effect": row.summary,
                "per_match": per_match_cell(row),
                "win_chance": win_chance.times(100) if win_chance else None,
                "points_a_season": estimates.summary_beside(row, "points_per_season"),
            }
        )
    label, scale = answer.outcome.label, on_its_scale(answer)
    caption = f"The effect on {label} of playing at home, against away, {scale}, with 95% intervals."
    if not answer.outcome.more_is_better:
        caption += " A negative effect favours the home side."
    if estimates.select("covariate"):
        caption += " Each covariate is held at its overall mean."
    caption += " Its worth is for two average teams."
    if estimates.select("win_probability"):
        caption += " Wins and points are against playing on neutral ground."
    return table_of("periods", caption, rows)


def _changes_table(answer: Answer) -> Table:
    rows = (
        {
            "league": row.league,
            "from": shown(row.earlier, answer),
            "to": shown(row.period, answer),
            "change": row.summary,
            "per_match": per_match_cell(row),
            "p_decline": row.p_decline,
            "shrunken": answer.estimates.summary_beside(row, "change_shrunken"),
            **_beyond_trend_cells(answer.estimates, row),
        }
        for row in _rows(answer, "change")
    )
    order = "“To” minus “From”" if periods_overlap(answer) else "later minus earlier"
    caption = f"Changes in the home effect, {order}, {on_its_scale(answer)}, with 95% intervals."
    if answer.estimates.find("trend", league=answer.subject):
        caption += " “Change” is the plain contrast, which takes in any long-run trend."
    return table_of("changes", caption, rows)


def _beyond_trend_cells(estimates: Estimates, change: Estimate) -> dict[str, object]:
    row = estimates.beside(change, "change_beyond_trend")
    return {"beyond_trend": row.summary if row else None, "p_decline_beyond_trend": row.p_decline if row else None}


def pooled_table(averages: Mapping[str, tuple[Estimate, Estimates]], caption: str) -> Table:
    """A row for each of these averages over leagues, by its name in the table. Each comes with its fellow rows."""
    rows = (
        {
            "quantity": name,
            "leagues": len(row.details["leagues"]),
            "mean": row.summary,
            "per_match": per_match_cell(row),
            "p_decline": row.p_decline if row.earlier else None,
            "leagues_in_general": estimates.summary_beside(row, f"{row.quantity}_in_general"),
            "spread": estimates.summary_beside(row, f"{row.quantity}_spread"),
            "new_league": estimates.summary_beside(row, f"{row.quantity}_new_league"),
            **_beyond_trend_cells(estimates, row),
        }
        for name, (row, estimates) in averages.items()
    )
    return table_of(
        "pooled", f"{caption} The mean is of these leagues, and the spread is the sd between leagues.", rows
    )


def charts(answer: Answer) -> list[Chart]:
    found = [_periods_chart(answer)]
    if any(overview.changes(answer).values()):
        found.append(_changes_chart(answer))
    return found


def _periods_chart(answer: Answer) -> Chart:
    rows = {
        league: {
            shown(row.period, answer): row.percent_gain
            for row in answer.estimates.select("home_advantage", league=league)
        }
        for league in overview.with_average(answer)
    }
    series = by_column(rows)
    if len(answer.fitted) == 1 or (len(series) > MAX_SERIES and rows[AVERAGE]):
        series = {"": rows[answer.subject]}
    title = f"Home advantage in {answer.outcome.label} in each period, not allowing for the trend"
    if has_many_groups(answer):
        title = _pointer_to_groups(answer).title
    elif said := _findings_of(AVERAGE, answer) or _findings_of(next(iter(answer.fitted)), answer):
        title = said[0].title
    panel = Panel("", direction_label(percent_axis(answer), more_is_better=True), series)
    caption = f"Home advantage in each period.{cut_note(answer)}"
    return interval_chart("home-advantage", title, caption, data_note(answer), [panel])


def _changes_chart(answer: Answer) -> Chart:
    rows = overview.changes(answer)
    columns, axis = by_column(rows), direction_label(f"Change in {answer.outcome.unit}", more_is_better=True)
    if len(answer.fitted) == 1 or (len(columns) > MAX_SERIES and rows[AVERAGE]):
        panels = [Panel("", axis, {"": rows[answer.subject]})]
    elif len(columns) == 1 or len(columns) > MAX_SERIES:
        panels = [Panel("", axis, columns)]
    else:
        names = sorted(columns, key=lambda name: LIMITED in name)[:MAX_PANELS]
        panels = [Panel(name, axis, {"": columns[name]}) for name in names]
    title = findings(answer)[0].title if compares_periods(answer) else title_over_time(answer)
    caption = f"The change in what playing at home is worth.{cut_note(answer)}"
    return interval_chart("changes", title, caption, data_note(answer), panels)
