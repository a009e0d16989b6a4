"""The tables and figures of one specification."""

from dataclasses import replace

import pandas as pd

from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.paper.report.arrows import arrows_chart, league_arrows
from soccer_ha.paper.report.league_tables import advantage_table, sample_size_table, sample_table
from soccer_ha.paper.report.printed import beside_printed
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.ridges import change_chart, periods_chart
from soccer_ha.paper.report.simulation_table import TABLE2_KEYS, published_bias_table, revised_bias_table
from soccer_ha.paper.report.strengths import strengths_chart
from soccer_ha.paper.specifications import PUBLISHED, REVISED
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.store.workspace import ARCHIVE, DEMO, FBREF, FOOTBALL_DATA
from soccer_ha.text import counted

SOURCE_NAMES = {
    ARCHIVE: "the authors' FBref archive",
    FBREF: "FBref",
    FOOTBALL_DATA: "football-data.co.uk",
    DEMO: "SIMULATED DATA, not real matches",
}


def source_name(source: str) -> str:
    return SOURCE_NAMES[source]


def spec_tables(results: Results, spec: SpecResults) -> list[Table]:
    tables = [sample_table(spec)] if spec.matches[GOALS] else []
    for outcome in PAPER_OUTCOMES.values():
        if fits := spec.fits(outcome):
            tables += [advantage_table(fits, outcome), sample_size_table(fits, outcome)]
    tables = [table.noted(_label(results, spec)) for table in tables]
    if results.simulation is not None and spec.spec == PUBLISHED:
        tables.append(published_bias_table(results.simulation))
    if results.source == ARCHIVE:
        tables = [_with_printed(table) for table in tables]
    if results.simulation is not None and spec.spec == REVISED:
        tables.append(revised_bias_table(results.simulation))
    return sorted(tables, key=lambda table: table.name)


def spec_charts(results: Results, spec: SpecResults) -> list[Chart]:
    charts = []
    for outcome in PAPER_OUTCOMES.values():
        if fits := spec.fits(outcome):
            both = periods_chart(fits, outcome), change_chart(fits, outcome)
            charts += [chart.noted(data_label(results, spec, outcome)) for chart in both]
    if goals := spec.fits(GOALS):
        first = next(iter(goals))
        strengths = strengths_chart(first, goals[first].posterior)
        charts.append(strengths.noted(f"{strengths.note} {_label(results, spec)}"))
    if arrows := league_arrows(spec):
        charts.append(arrows_chart(arrows).noted(data_label(results, spec, GOALS)))
    return sorted(charts, key=lambda chart: chart.name)


def data_label(results: Results, spec: SpecResults, outcome: Outcome) -> str:
    return f"{data_span(spec, outcome)} {_label(results, spec)}"


def data_span(spec: SpecResults, outcome: Outcome) -> str:
    """The matches in an outcome's fits."""
    leagues = [spec.matches[outcome][league] for league in spec.fits(outcome)]
    if not leagues:
        return ""
    dates = pd.concat(leagues)["date"]
    years = f"{dates.min().year} to {dates.max().year}"
    return f"{counted(len(dates), 'match', 'matches')} in {counted(len(leagues), 'league')}, {years}."


def _label(results: Results, spec: SpecResults) -> str:
    unchecked = any(fit.posterior.diagnostics.missed for fits in spec.variants.values() for fit in fits.values())
    role = "" if len(results.specs) == 1 else f" ({spec.spec.role})"
    label = f"Specification: {spec.spec.name}{role}. Source: {source_name(results.source)}."
    return f"{label} Some fits are unchecked." if unchecked else label


def _with_printed(table: Table) -> Table:
    number = int(table.name.removeprefix("table"))
    return replace(table, data=beside_printed(table.data, number, TABLE2_KEYS if number == 2 else ["league"]))
