"""The figures and page of an estimate."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from soccer_ha.analysis.answers import Answer
from soccer_ha.analysis.wording.sentences import findings, misfits
from soccer_ha.analysis.wording.tables import by_strength, estimate_tables
from soccer_ha.render.intervals import Panel, draw_intervals, draw_seasons, intervals_height
from soccer_ha.render.page import Bullets, Folded, Page, Report, Section
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.summaries import Summary

POOLED = "All leagues, pooled"
METHODS = {"quick": "the Laplace approximation", "stan": "Stan"}
MAX_ROWS = 60
MAX_CHANGE_PANELS = 3


def estimate_report(answer: Answer, provenance: Sequence[str]) -> Report:
    tables = estimate_tables(answer)
    charts = [replace(chart, vector_format="svg") for chart in estimate_charts(answer)]
    main = [table for name, table in tables.items() if name != "checks"]
    left_out = [f"{name}: {reason}" for name, reason in answer.failures.items()]
    left_out += [f"{count:,} matches {reason}." for reason, count in answer.set_aside.items()]
    checks = [Folded("Every check", [tables["checks"]])] if "checks" in tables else []
    sections = [
        Section("Findings", [Bullets(findings(answer))]),
        Section("Figures", charts),
        Section("Tables", main),
        Section(
            "Does the model fit?", [*(misfits(answer) or ["No predictive check casts doubt on the answer."]), *checks]
        ),
        Section("Left out, and notes", [Bullets([*left_out, *answer.notes])] if left_out or answer.notes else []),
        Section("Provenance", [Bullets(provenance)]),
    ]
    page = Page(f"Home advantage in {answer.outcome.label}", method_line(answer), sections)
    return Report({"": [*tables.values(), *charts]}, page)


def method_line(answer: Answer) -> str:
    likelihoods = " or ".join(dict.fromkeys(league.likelihood for league in answer.leagues))
    if any(league.dispersion != 1 for league in answer.leagues):
        likelihoods += ", with the data's own dispersion"
    methods = " or ".join(dict.fromkeys(METHODS[league.method] for league in answer.leagues))
    return f"Likelihood: {likelihoods}, fitted with {methods}."


def _axis(answer: Answer, quantity: str) -> str:
    scale = "log scale" if answer.scale == "log" else answer.outcome.label
    return direction_label(f"{quantity} ({scale})", answer.outcome.more_is_better)


def _interval_chart(answer: Answer, name: str, title: str, caption: str, panels: list[Panel]) -> Chart:
    rows = list(dict.fromkeys(row for panel in panels for series in panel.series.values() for row in series))
    rows.sort(key=lambda row: row == POOLED)
    height = intervals_height(len(rows), max(len(panel.series) for panel in panels))
    draw = partial(draw_intervals, rows=rows, panels=panels, bold=POOLED)
    return Chart(name, title, f"{caption} Lines are 95% intervals.", draw, height, note=method_line(answer))


def estimate_charts(answer: Answer) -> list[Chart]:
    shown, label = answer.leagues[:MAX_ROWS], answer.outcome.label
    periods: dict[str, dict[str, Summary]] = {}
    changes: dict[str, dict[str, Summary]] = {}
    for league in shown:
        for period in league.periods:
            periods.setdefault(period.period, {})[league.league] = period.home_advantage
        for change in league.changes:
            changes.setdefault(f"{change.earlier} → {change.later}", {})[league.league] = change.estimate
    for value in answer.pooled:
        series = changes.get(f"{value.earlier} → {value.period}") if value.earlier else periods.get(value.period)
        if series is not None:
            series[POOLED] = value.mean
    title = f"Home advantage in {label}"
    if len(answer.leagues) == 1:
        panel = Panel(
            shown[0].league,
            _axis(answer, "Home effect"),
            {"": {name: rows[shown[0].league] for name, rows in periods.items()}},
        )
    else:
        panel = Panel("", _axis(answer, "Home effect"), periods)
    cut = f" The first {MAX_ROWS} leagues are shown." if len(answer.leagues) > MAX_ROWS else ""
    charts = [_interval_chart(answer, "home-advantage", title, f"The home effect in each period.{cut}", [panel])]
    if changes:
        axis = (
            _axis(answer, "Change")
            if len(changes) == 1
            else f"Change\n{'←' if answer.outcome.more_is_better else '→'} less home advantage"
        )
        panels = [
            Panel(name.replace(" → ", " →\n") if len(name) > 30 else name, axis, {"": rows})
            for name, rows in changes.items()
        ]
        if len(shown) == 1:
            by_step = {name: rows[shown[0].league] for name, rows in changes.items()}
            panels = [Panel(shown[0].league, _axis(answer, "Change"), {"": by_step})]
        elif len(changes) > MAX_CHANGE_PANELS:
            panels = [Panel("", _axis(answer, "Change"), changes)]
        order = "The second group minus the first." if answer.periods_overlap else "Later minus earlier."
        charts.append(_interval_chart(answer, "changes", f"Change in home advantage in {label}", order, panels))
    if seasons := {league.league: league.seasons for league in shown if league.seasons}:
        axis = f"Home effect ({'←' if answer.outcome.more_is_better else '→'} less home advantage)"
        draw = partial(draw_seasons, leagues=seasons, axis=axis)
        caption = "The home effect in each season on its own, with a 95% band."
        charts.append(
            Chart(
                "seasons",
                f"{title}, by season",
                caption,
                draw,
                1.8 + 1.9 * math.ceil(len(seasons) / 2),
                note=method_line(answer),
            )
        )
    for number, league in enumerate((league for league in shown if league.teams), start=1):
        teams = list(by_strength(league.teams, answer).items())
        extremes = dict(teams if len(teams) <= MAX_ROWS else teams[: MAX_ROWS // 2] + teams[-MAX_ROWS // 2 :])
        caption = "Each team's home effect, partially pooled" + (
            "." if len(extremes) == len(teams) else f"; the {MAX_ROWS} most extreme."
        )
        panel = Panel(league.league, _axis(answer, "Home effect"), {"": extremes})
        charts.append(_interval_chart(answer, f"teams-{number}", f"{title}, by team", caption, [panel]))
    return charts
