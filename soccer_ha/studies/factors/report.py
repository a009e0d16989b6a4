"""Arrange the findings, tables and figures of `study factors` as a page, for the paper's data or a user's own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from soccer_ha.render.comparison import comparison_table
from soccer_ha.render.page import Bullets, Folded, Opening, Section
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.studies.factors import figures, findings, paper_tables, printed, tables
from soccer_ha.studies.factors.analysis import (
    MEANS,
    OWN,
    PUBLISHED,
    REGRESSION,
    REVISED,
    WITH_FANS,
    Leagues,
    Result,
    Results,
)
from soccer_ha.studies.factors.crowds import Crowds
from soccer_ha.studies.factors.metrics import HA_GAME, HA_SEASON
from soccer_ha.studies.factors.paper_leagues import BASKETBALL, FOOTBALL
from soccer_ha.studies.factors.pinned_files import CREDIT
from soccer_ha.studies.frame.study_report import Remarks, StudyReport

TITLE = "Crowds, referees and travel"
SPORTS = {BASKETBALL: "points", FOOTBALL: "goals"}
FIGURE_NUMBERS = {BASKETBALL: (1, 2, 3, 4, 9, 10, 11, 12), FOOTBALL: (5, 6, 7, 8, 13, 14, 15, 16)}
FIGURE_NAMES = (*(f"{metric.lower()}{part}" for metric in MEANS for part in ("", "_seasons")), "factors", "slopes")
LEAGUES_PER_FIGURE = 8

Exhibit = TypeVar("Exhibit", Table, Chart)


def paper_report(
    results: Results, crowds: Crowds, recorded: Mapping[str, pd.DataFrame], omissions: Sequence[str]
) -> StudyReport:
    published, revised = results[PUBLISHED], results[REVISED]
    numbered = [
        paper_tables.season_games_table("table2", _scoring(published, "points")),
        paper_tables.total_games_table("table3", _scoring(published, "goals")),
        *_numbered_tables(published, as_printed=True),
    ]
    numbered = _captioned(numbered)
    numbers = [number for table in numbered for number in printed.table_numbers(table)]
    numbers += [*printed.text_numbers(published), *printed.season_claims(published)]
    comparison = comparison_table(numbers, "The printed numbers beside ours, under the published conventions.")
    charts = [
        chart.noted(f"{sport.capitalize()}, {chart.note}")
        for sport, score in SPORTS.items()
        for chart in _figures(
            {convention: _scoring(leagues, score) for convention, leagues in results.items()},
            [f"figure{number}" for number in FIGURE_NUMBERS[sport]],
        )
    ]
    charts.sort(key=lambda chart: int(chart.name.removeprefix("figure")))
    charts = [replace(chart, title=f"Figure {chart.name[6:]}. {chart.title}") for chart in charts]
    sentences = [
        *findings.crowd_findings(crowds),
        *findings.league_findings(revised),
        *findings.revision_findings(results),
        *findings.paper_findings(numbers),
        *omissions,
        f"These findings use the corrected data, unless they say otherwise. {findings.READING}",
    ]
    key_chart = figures.crowds_chart(crowds, _scoring(revised, "goals"))
    corrections, changes = tables.corrections_table(recorded), tables.changes_table(results)
    caption = "The slopes among matches with a crowd before March 2020."
    with_fans = _present([tables.slopes_table(revised, WITH_FANS, "slopes_with_fans", caption)])
    summaries, diagnostics = _summaries(published), tables.diagnostics_table(results)
    corrected = [*_summaries(revised), *with_fans, *_captioned(_numbered_tables(revised, as_printed=False))]
    corrected = [replace(table, name=f"{REVISED}/{table.name}") for table in corrected]
    return StudyReport(
        title=TITLE,
        subtitle="Kulenović and Demšar (2024), in five football and five basketball leagues.",
        opening=Opening(findings.paper_opening(crowds, revised), key_chart),
        findings=sentences,
        sections=[
            Section("When fans left and returned", [tables.crowds_in_percent(crowds), tables.crowds_table(crowds)]),
            Section("The paper's tables", [*numbered, Folded("The printed numbers beside ours", [comparison])]),
            Section("The paper's figures", charts),
            Section("Published and revised", [corrections, changes, Folded("The published summaries", summaries)]),
            Section("Revised tables", [Folded("Every table from the corrected data", corrected)]),
            Section("Left out, and checks", [Bullets(_notes(results)), Folded("Sampler diagnostics", [diagnostics])]),
        ],
        summary=["crowds_percent"],
        details=["leagues", f"{REVISED}/slopes"],
        remarks=Remarks(
            ["The table of plain means uses the data as the paper did, without our corrections."], omissions
        ),
        credits=[CREDIT],
        failures=_failures(results) | crowds.failures,
    )


def own_report(results: Results, remarks: Remarks) -> StudyReport:
    leagues = results[OWN]
    charts: list[Chart] = []
    compared: list[Table | None] = []
    for score in SPORTS.values():
        group = _scoring(leagues, score)
        labelled = list(zip(figures.short_names(list(group)), group.values(), strict=True))
        for start in range(0, len(group), LEAGUES_PER_FIGURE):
            some = dict(labelled[start : start + LEAGUES_PER_FIGURE])
            suffix = f"_{start // LEAGUES_PER_FIGURE + 1}" if start else ""
            charts += _figures({OWN: some}, [f"{score}_{name}{suffix}" for name in FIGURE_NAMES])
        for metric in (HA_SEASON, HA_GAME):
            compared.append(paper_tables.greater_table(f"{score}_{metric.lower()}_greater", group, metric, False))
    compared.append(paper_tables.correlation_table("correlations", leagues, as_printed=False))
    compared.append(paper_tables.regression_table("regression", leagues, as_printed=False))
    checks = Folded("Sampler diagnostics", [tables.diagnostics_table(results)])
    sentences = list(findings.league_findings(leagues))
    key = max(charts, key=lambda chart: ("slopes" in chart.name, chart.name.endswith("ha_game")), default=None)
    return StudyReport(
        title=TITLE,
        subtitle="The method of Kulenović and Demšar (2024), on matches of your choice.",
        opening=Opening(findings.own_opening(leagues), key),
        findings=[*sentences, findings.READING] if sentences else [],
        sections=[Section("Figures", charts), Section("Tables", [*_summaries(leagues), *_present(compared), checks])],
        summary=["league_means"],
        details=["leagues", "slopes"],
        remarks=replace(remarks, notes=[*remarks.notes, *_own_notes(leagues)]),
        failures=_failures(results),
    )


def _failures(results: Results) -> dict[str, str]:
    return {
        f"{league}, {model} ({convention})": why
        for convention, leagues in results.items()
        for league, result in leagues.items()
        for model, why in result.failures.items()
    }


def _scoring(leagues: Leagues, score: str) -> Leagues:
    return {name: result for name, result in leagues.items() if result.metrics.score == score}


def _present(exhibits: Iterable[Exhibit | None]) -> list[Exhibit]:
    return [item for item in exhibits if item is not None and (isinstance(item, Chart) or len(item.data))]


def _summaries(leagues: Leagues) -> list[Table]:
    slopes = tables.slopes_table(leagues, REGRESSION, "slopes", "The slopes of HA_GAME on the factors.")
    means = [tables.leagues_table(leagues), tables.league_means_table(leagues)]
    return _present([*means, slopes, tables.season_means_table(leagues)])


def _numbered_tables(leagues: Leagues, as_printed: bool) -> list[Table]:
    basketball, football = (_scoring(leagues, score) for score in SPORTS.values())
    found = [
        paper_tables.greater_table("table4", basketball, HA_SEASON, as_printed),
        paper_tables.greater_table("table5", basketball, HA_GAME, as_printed),
        paper_tables.greater_table("table6", football, HA_SEASON, as_printed),
        paper_tables.greater_table("table7", football, HA_GAME, as_printed),
        paper_tables.correlation_table("table8", leagues, as_printed),
        paper_tables.regression_table("table9", basketball, as_printed),
        paper_tables.regression_table("table10", football, as_printed),
    ]
    return _present(found)


def _captioned(numbered: Iterable[Table]) -> list[Table]:
    return [replace(table, caption=f"Table {table.name[5:]}. {table.caption}") for table in numbered]


def _figures(results: Results, names: Sequence[str]) -> list[Chart]:
    """`names` is in the order of FIGURE_NAMES."""
    name = iter(names)
    found = [
        chart(next(name), results, metric)
        for metric in MEANS
        for chart in (figures.distribution_chart, figures.seasons_chart)
    ]
    found += [chart(next(name), results) for chart in (figures.factors_chart, figures.slopes_chart)]
    return _present(found)


def _notes(results: Results) -> list[str]:
    return [
        f"{league}, {convention}: {note}"
        for convention, leagues in results.items()
        for league, result in leagues.items()
        for note in _left_out(result)
    ]


def _own_notes(leagues: Leagues) -> list[str]:
    """What holds for every league is said once."""
    notes = {league: _left_out(result) for league, result in leagues.items()}
    shared = [note for note in next(iter(notes.values())) if all(note in own for own in notes.values())]
    particular = [f"{league}: {note}" for league, own in notes.items() for note in own if note not in shared]
    return [f"Each league: {note}" if len(leagues) > 1 else note for note in shared] + particular


def _left_out(result: Result) -> list[str]:
    return [*result.notes, *(f"{model} failed: {why}" for model, why in result.failures.items())]
