"""The figures of periods, seasons and covariates, in units that a fan knows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from soccer_ha.estimate.answers import Answer, LeagueAnswer
from soccer_ha.estimate.report import overview
from soccer_ha.estimate.report import period_findings as periods
from soccer_ha.estimate.report.overview import AVERAGE, in_order
from soccer_ha.estimate.report.sentences import about_league, chosen_rows, gain, shown, years
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.render.intervals import Panel, draw_intervals, draw_seasons, intervals_height
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.summaries import Summary, in_percent
from soccer_ha.text import counted

MAX_ROWS = 40
MAX_PANELS = 3
MAX_SERIES = 6
MAX_SEASON_PANELS = 20


def data_note(answer: Answer, leagues: Sequence[LeagueAnswer] = ()) -> str:
    """Of these leagues, or of all."""
    leagues = leagues or answer.leagues
    where = counted(len(leagues), "league") if len(leagues) > 1 else leagues[0].only_club or leagues[0].league
    span = years(min(league.span[0] for league in leagues), max(league.span[1] for league in leagues))
    matches = counted(sum(league.matches for league in leagues), "match", "matches")
    return f"{where}{chosen_rows(answer)}, {span}: {matches}."


def for_fans(effect: Summary, answer: Answer) -> Summary:
    """A home effect as a percentage, or a margin as it is. Either way, more is more home advantage."""
    return gain(in_percent(effect) if answer.scale == "log" else effect, answer.outcome)


def fans_unit(answer: Answer) -> str:
    if answer.scale == "log":
        return f"% {'more' if answer.outcome.more_is_better else 'fewer'} {answer.outcome.label} at home than away"
    return f"Home advantage, in {answer.outcome.unit}"


def interval_chart(
    name: str, title: str, caption: str, note: str, panels: Sequence[Panel], bold: str = AVERAGE
) -> Chart:
    rows = list(dict.fromkeys(row for panel in panels for series in panel.series.values() for row in series))
    height = intervals_height(len(rows), max(len(panel.series) for panel in panels))
    draw = partial(draw_intervals, rows=rows, panels=panels, bold=bold)
    return Chart(name, title, caption, draw, height, note=f"{note} Lines are 95% intervals.")


def by_column(rows: Mapping[str, Mapping[str, Summary]]) -> dict[str, dict[str, Summary]]:
    """The first rows of a table, column by column."""
    columns: dict[str, dict[str, Summary]] = {}
    for row, cells in list(rows.items())[:MAX_ROWS]:
        for heading, value in cells.items():
            columns.setdefault(heading, {})[row] = value
    return columns


def _cut(answer: Answer) -> str:
    return f" The first {MAX_ROWS} rows are shown." if len(answer.leagues) >= MAX_ROWS else ""


def periods_chart(answer: Answer, title: str) -> Chart:
    rows = {AVERAGE: {one.period: one.mean for one in answer.pooled if one.earlier is None}}
    rows |= {one.league: {own.period: own.home_advantage for own in one.periods} for one in in_order(answer)}
    rows = {row: {shown(name, answer): for_fans(one, answer) for name, one in own.items()} for row, own in rows.items()}
    series = by_column(rows)
    if len(answer.leagues) == 1:
        series = {"": rows[answer.leagues[0].league]}
    elif len(series) > MAX_SERIES and rows[AVERAGE]:
        series = {"": rows[AVERAGE]}
    panel = Panel("", direction_label(fans_unit(answer), more_is_better=True), series)
    return interval_chart(
        "home-advantage", title, f"Home advantage in each period.{_cut(answer)}", data_note(answer), [panel]
    )


def changes_chart(answer: Answer, title: str) -> Chart:
    outcome, quantity = answer.outcome, f"Change in {answer.outcome.unit}"
    rows = {
        row: {name: gain(one, outcome) for name, one in own.items()} for row, own in overview.changes(answer).items()
    }
    columns, axis = by_column(rows), direction_label(quantity, more_is_better=True)
    if len(answer.leagues) == 1:
        panels = [Panel("", axis, {"": rows[answer.leagues[0].league]})]
    elif len(columns) > MAX_SERIES:
        panels = [Panel("", axis, {"": rows[AVERAGE]})] if rows[AVERAGE] else [Panel("", axis, columns)]
    elif len(columns) == 1:
        panels = [Panel("", axis, columns)]
    else:
        names = sorted(columns, key=lambda name: LIMITED in name)[:MAX_PANELS]
        panels = [Panel(name, axis, {"": columns[name]}) for name in names]
    caption = f"The change in what playing at home is worth.{_cut(answer)}"
    return interval_chart("changes", title, caption, data_note(answer), panels)


def seasons_chart(answer: Answer) -> Chart:
    leagues = [league for league in in_order(answer) if league.seasons][:MAX_SEASON_PANELS]
    seasons = {one.league: {name: for_fans(own, answer) for name, own in one.seasons.items()} for one in leagues}
    lowest = Counter(min(own, key=lambda name: own[name].mean) for own in seasons.values())
    ((season, count),) = lowest.most_common(1)
    where = f" in {count} of {len(leagues)} leagues" if len(leagues) > 1 else ""
    title = f"Home advantage in {answer.outcome.label} is estimated lowest in {season}{where}, but seasons are noisy"
    return Chart(
        "seasons",
        title,
        "Home advantage in each season on its own.",
        partial(draw_seasons, leagues=seasons, axis=fans_unit(answer)),
        1.8 + 1.9 * math.ceil(len(seasons) / 2),
        note=f"{data_note(answer, leagues)} The band holds each season's 95% interval.",
    )


def covariates_chart(answer: Answer) -> Chart:
    slopes = {AVERAGE: answer.pooled_slopes} | {league.league: league.slopes for league in answer.leagues}
    quoted = answer.pooled_slopes or answer.leagues[0].slopes
    steps = [
        f"With {one.covariate}" if one.is_yes_or_no else f"{one.per:,.6g} more of {one.covariate}" for one in quoted
    ]
    rows = {
        row: {step: gain(slope.per_match, answer.outcome) for step, slope in zip(steps, own, strict=False)}
        for row, own in slopes.items()
    }
    axis = direction_label(f"Change in {answer.outcome.unit}", more_is_better=True)
    panels = [Panel(step, axis, {"": own}) for step, own in list(by_column(rows).items())[:MAX_PANELS]]
    title = next(periods.slope_findings(about_league(answer.leagues[0], answer), quoted, answer)).title
    caption = "How home advantage moves with a covariate. That is an association, and need not be a cause."
    return interval_chart("covariates", title, caption, data_note(answer), panels)
