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
    percent_axis,
    table_of,
    with_scale,
)
from soccer_ha.estimate.report.overview import compares_periods, has_many_groups, in_order, quoted_changes
from soccer_ha.estimate.report.phrases import (
    Finding,
    about,
    amount,
    asked_changes,
    beside_plain_margin,
    change_finding,
    comparison,
    largest_clear_first,
    on_its_scale,
    periods_overlap,
    shown,
)
from soccer_ha.estimate.report.trend import beyond_trend_finding, title_over_time
from soccer_ha.estimate.worth import Record, combined
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.matches.outcomes import SCORES, WINS
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table
from soccer_ha.text import interval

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
    return not (any(map(estimates.select, narrower)) or answer.not_estimated or answer.league_columns)


def _findings_of(league: str, answer: Answer) -> list[Finding]:
    periods = answer.estimates.select("home_advantage", league=league)
    has_changes = answer.estimates.select("change") if league == AVERAGE else len(periods) > 1
    if has_changes:
        found = [_change_finding(change, answer) for change in overview.changes_by_weight(answer, league)]
        if found and found[0].rows[0].quantity == "change_beyond_trend":
            found[1:1] = _with_the_trend_in(found[0].rows[0], answer)
    else:
        found = [_worth_finding(period, answer) for period in periods]
    if covariates := " and ".join(dict.fromkeys(answer.question.covariates)):
        held = f", with {covariates} held at the league's mean."
        return [replace(finding, sentence=finding.sentence[:-1] + held) for finding in found]
    return found


def _with_the_trend_in(beyond_trend: Estimate, answer: Answer) -> list[Finding]:
    """The plain contrast, if it is clear. Without it, "no change beyond the trend" would read as "no change"."""
    change = answer.estimates.beside(beyond_trend, "change")
    if change is None or not change.is_clear or beyond_trend.is_clear:
        return []
    return [_change_finding(change, answer, ", with that trend included")]


def _pointer_to_groups(answer: Answer) -> Finding:
    column = answer.question.period_column
    return Finding(
        f"The values of {column} overlap in time, and among so many some pairs will differ by chance alone. To ask "
        f"whether they really differ, use --by {column} in place of --period-column.",
        f"Home advantage in {answer.outcome.label} for each {column}, each on its own and so with much noise",
        figure="home-advantage",
        leads=True,
    )


def _change_finding(change: Estimate, answer: Answer, aside: str = "") -> Finding:
    if change.quantity == "change_beyond_trend":
        return beyond_trend_finding(change, answer)
    # One league's periods show their own change, and several leagues' do not.
    figure = "changes" if len(answer.fitted) > 1 else "home-advantage"
    when, verbs = comparison(change, answer)
    finding = change_finding(change, answer, when + aside, verbs, "home-advantage" if aside else figure)
    return beside_plain_margin(finding, change.gain, overview.plain_change(change, answer), answer.outcome.unit)


def _worth_finding(period: Estimate, answer: Answer) -> Finding:
    outcome, gain = period.outcome, period.gain
    unit = outcome.unit if outcome.more_is_better else f"fewer {outcome.unit}"
    if not period.is_clear:
        said = f"there is no clear difference between home and away: {amount(gain, unit)}"
        title = f"There is no clear home advantage in {outcome.label}"
    elif outcome == WINS:
        chance = replace(gain, mean=50 + gain.mean, lower=50 + gain.lower, upper=50 + gain.upper)
        has_draws = period.record and period.record.draws
        said = (
            f"between equal teams, the home side wins {chance.mean:.1f}% of matches (95% interval "
            f"{interval(chance.lower, chance.upper, 1)}){', with a draw as half' if has_draws else ''}: "
            f"{abs(gain.mean):.1f} points {'above' if gain.mean > 0 else 'below'} an even chance"
        )
        title = f"Between equal teams, the home side {'wins' if gain.mean > 0 else 'loses'} more often"
    elif gain.mean > 0:
        said = f"playing at home, against away, is worth {amount(gain, unit)}"
        title = f"There is a clear home advantage in {outcome.label}"
    else:
        unit = outcome.unit if outcome.more_is_better else f"more {outcome.unit}"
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
    if len({len(row.details["leagues"]) for row in averages}) > 1:
        caption += " Rows with different leagues need not add up."
    found = pooled_table(named, caption, answer.scale == "margin"), _periods_table(answer), _changes_table(answer)
    return [with_scale(table, answer) for table in found]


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
                "per_match": row.per_match,
                "win_chance": win_chance.times(100) if win_chance else None,
                "points_a_season": estimates.summary_beside(row, "points_per_season"),
                "record": row.record,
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
            "per_match": row.per_match,
            "p_decline": row.p_decline,
            "shrunken": answer.estimates.summary_beside(row, "change_shrunken"),
            **_beyond_trend_cells(answer.estimates, row),
        }
        for row in _rows(answer, "change")
    )
    order = "“To” minus “From”" if periods_overlap(answer) else "later minus earlier"
    caption = f"Changes in the home effect, {order}, {on_its_scale(answer)}, with 95% intervals."
    if answer.estimates.find("trend", league=answer.subject):
        caption += " “Change” is the plain difference between the periods, which includes any long-run trend."
    return table_of("changes", caption, rows)


def _beyond_trend_cells(estimates: Estimates, change: Estimate) -> dict[str, object]:
    row = estimates.beside(change, "change_beyond_trend")
    return {"beyond_trend": row.summary if row else None, "p_decline_beyond_trend": row.p_decline if row else None}


def pooled_table(averages: Mapping[str, tuple[Estimate, Estimates]], caption: str, on_margins: bool = False) -> Table:
    """A row for each of these averages over leagues, by its name in the table. Each comes with its fellow rows."""
    rows = (
        {
            "quantity": name,
            "leagues": len(row.details["leagues"]),
            "mean": row.summary,
            "per_match": row.per_match if row.scoring or on_margins else None,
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
    """The leagues are in the order of their first period."""
    by_league = {
        league: answer.estimates.select("home_advantage", league=league) for league in (AVERAGE, *answer.fitted)
    }
    leagues = sorted(answer.fitted, key=lambda league: -by_league[league][0].percent_gain.mean)
    rows = {league: {shown(row.period, answer): row for row in by_league[league]} for league in (AVERAGE, *leagues)}
    series = by_column(rows)
    if len(answer.fitted) == 1 or (len(series) > MAX_SERIES and rows[AVERAGE]):
        series = {"": rows[answer.subject]}
    panel = Panel(
        "",
        direction_label(percent_axis(answer), more_is_better=True),
        {name: {label: row.percent_gain for label, row in own.items()} for name, own in series.items()},
        {name: {label: row.plain_percent_gain for label, row in own.items()} for name, own in series.items()},
    )
    caption = f"Home advantage in each period.{cut_note(answer)}"
    return interval_chart("home-advantage", _periods_title(answer), caption, data_note(answer), [panel])


def _periods_title(answer: Answer) -> str:
    """The figure draws the periods as they were, so its title is about their plain contrast, trend and all."""
    if has_many_groups(answer):
        return _pointer_to_groups(answer).title
    changes = answer.estimates.select("change", league=answer.subject)
    if compares_periods(answer) and changes:
        change = largest_clear_first(asked_changes(changes, answer))[0]
        title = _change_finding(change, answer).title
        return f"{title}, not allowing for the trend" if answer.estimates.select("change_beyond_trend") else title
    if answer.estimates.select("change"):
        return f"Home advantage in {answer.outcome.label} in each period, not allowing for the trend"
    if periods := answer.estimates.select("home_advantage", league=answer.subject):
        return _worth_finding(periods[0], answer).title
    return f"Home advantage in {answer.outcome.label} in each league"


def _changes_chart(answer: Answer) -> Chart:
    rows, plain = overview.changes(answer), _plain_changes(answer)
    columns, axis = by_column(rows), direction_label(f"Change in {answer.outcome.unit}", more_is_better=True)
    quoted = overview.changes_by_weight(answer, answer.subject)
    if len(answer.fitted) == 1 or (len(columns) > MAX_SERIES and rows[AVERAGE]):
        panels = [Panel("", axis, {"": rows[answer.subject]}, {"": plain[answer.subject]} if plain else {})]
    elif len(columns) == 1 or len(columns) > MAX_SERIES:
        panels = [Panel("", axis, columns, by_column(plain))]
    else:
        first = overview.change_heading(quoted[0], answer) if quoted else ""
        names = sorted(columns, key=lambda name: (name != first, LIMITED in name))[:MAX_PANELS]
        of_plain = by_column(plain)
        panels = [
            Panel(name, axis, {"": columns[name]}, {"": of_plain[name]} if name in of_plain else {}) for name in names
        ]
    if quoted:
        title = _change_finding(quoted[0], answer).title
    elif compares_periods(answer):
        title = f"Each league's changes in home advantage in {answer.outcome.label}"
    else:
        title = title_over_time(answer)
    caption = f"The change in what playing at home is worth.{cut_note(answer)}"
    return interval_chart("changes", title, caption, data_note(answer), panels)


def _plain_changes(answer: Answer) -> dict[str, dict[str, float]]:
    """The change in the plain margin, beside each contrast that does not allow for the trend."""
    rows = {
        league: {
            overview.change_heading(change, answer): change.sign * overview.plain_change(change, answer)[0]
            for change in quoted_changes(answer, league)
            if change.quantity == "change"
        }
        for league in overview.with_average(answer)
    }
    return rows if any(rows.values()) else {}


def record_lines(answer: Answer) -> list[str]:
    """The plain record of each period, over all the leagues, where the periods are few."""
    by_period: dict[str, list[Record | None]] = {}
    for row in answer.estimates.select("home_advantage"):
        if row.league != AVERAGE:
            by_period.setdefault(row.period, []).append(row.record)
    if len(by_period) > overview.MAX_PERIODS:
        return []
    lines, outcome, whose = [], answer.outcome, " of the whole league" if answer.question.team else ""
    for period, records in by_period.items():
        if record := combined(records):
            when = f", {shown(period, answer)}" if len(by_period) > 1 else ""
            counts = f"had more in {record.home_wins:,}, as many in {record.draws:,} and fewer in {record.away_wins:,}"
            if outcome.name in (*SCORES, WINS.name):
                drew = f", drew {record.draws:,}" if record.draws else ""
                counts = f"won {record.home_wins:,}{drew} and lost {record.away_wins:,}"
            means = f"{record.home_mean:.2f}–{record.away_mean:.2f} {outcome.unit}"
            if outcome == WINS:
                means = f"that is {record.home_mean:.1%}" + (", with a draw as half" if record.draws else "")
            lines.append(f"Plain record{whose}{when}: hosts {counts}; {means}.")
    return lines
