"""What the paper's report contains: the exhibits of each output folder, and the page that shows them."""

from collections.abc import Sequence

from soccer_ha.matches.outcomes import PAPER_OUTCOMES
from soccer_ha.paper.exhibits import Exhibit
from soccer_ha.paper.report import findings as words
from soccer_ha.paper.report.across_specs import (
    pooled_by_specification,
    pooled_changes,
    pooled_tables,
    specifications_chart,
)
from soccer_ha.paper.report.fit_records import diagnostics_table, provenance_lines
from soccer_ha.paper.report.opening import headline_table, opening, whole_rates
from soccer_ha.paper.report.reproduction import Reproduction, reproduction
from soccer_ha.paper.report.results import Results, StudySummary
from soccer_ha.paper.report.spec_outputs import source_name, spec_charts, spec_tables
from soccer_ha.paper.report.verdict import exhibits_table, list_exhibits, verdict
from soccer_ha.paper.specifications import PUBLISHED, REVISED
from soccer_ha.render.page import Block, Bullets, Folded, Page, Picture, Report, Section
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.store.workspace import ARCHIVE, DEMO

READING_ORDER = (
    *("pooled", "figure1", "table4", "figure4", "figure2", "table5", "figure5", "figure6", "shrunken"),
    *("table3", "figure3", "table2", "table6", "table7"),
)
SIMULATED_BANNER = "Simulated data: these leagues are made up, and say nothing about real football."


def build_report(results: Results) -> tuple[Report, list[Exhibit]]:
    """The report, and where in it each of the paper's main tables and figures is."""
    tables = {name: spec_tables(results, spec) for name, spec in results.specs.items()}
    folders: dict[str, list[Table | Chart]] = {
        name: [*tables[name], *spec_charts(results, spec)] for name, spec in results.specs.items()
    }
    pooled = {name: pooled_changes(spec) for name, spec in results.specs.items()}
    rates = whole_rates(results.quoted)
    folders[results.quoted.spec.name] += pooled_tables(results, pooled[results.quoted.spec.name], rates)
    by_specification: list[Block] = [
        Folded(f"{name.capitalize()}: {spec.spec.role}", _in_reading_order(folders[name]), open=spec is results.quoted)
        for name, spec in reversed(list(results.specs.items()))
        if folders[name]
    ]
    exhibits = list_exhibits(results, folders)
    reproduced = Reproduction()
    lead: list[Block] = []
    if results.source == ARCHIVE:
        reproduced = reproduction(results, tables[PUBLISHED.name])
        folders[PUBLISHED.name] += reproduced.files
        lead = [verdict(results, exhibits), exhibits_table(exhibits)]
    side_by_side = specifications_chart(results)
    folders[""] = [side_by_side] if side_by_side else []
    compared: list[Block] = [Bullets(words.WHY_THEY_DIFFER), *pooled_by_specification(pooled), *folders[""]]
    gaps, diagnostics = [*results.missing, *results.cautions], diagnostics_table(results)
    findings = list(words.findings(results, pooled, rates))
    first = opening(results, rates)
    if lead and first and results.quoted.spec == REVISED:
        lead.append("Our own answer, from the revised specification:")
    headline = [headline_table(results, rates)] if rates else []
    folders[""] += [*headline, *([first.chart] if first and first.chart else [])]
    sections = [
        Section("Findings", [Bullets(findings), *words.how_to_read(results), *headline]),
        Section("Missing or unchecked", [Bullets(gaps)] if gaps else [], open=True),
        Section("More of the paper's numbers", reproduced.summary),
        Section("Three specifications", compared if len(results.specs) > 1 else []),
        Section("Tables and figures", by_specification),
        Section("Leagues", _leagues(results)),
        Section("Companion studies", [_study(study) for study in results.studies]),
        Section("Diagnostics", [diagnostics] if len(diagnostics.display) else []),
        Section("Provenance", [Bullets(list(provenance_lines(results)))]),
        Section("Appendix", reproduced.appendix),
    ]
    subtitle = f"{words.setting(results)} After Benz & Lopez (2021). Source: {source_name(results.source)}."
    banner = SIMULATED_BANNER if results.source == DEMO else ""
    return Report(folders, Page("Home advantage without fans", subtitle, sections, banner, first, lead)), exhibits


def _in_reading_order(exhibits: Sequence[Table | Chart]) -> list[Table | Chart]:
    """Goals, then cards, then both; the data, the simulation and the sampler come last."""
    return sorted(exhibits, key=lambda exhibit: READING_ORDER.index(exhibit.name))


def _study(study: StudySummary) -> Folded:
    caption = f"All of this study's tables and figures are in studies/{study.name}/report.html."
    return Folded(study.title, [Bullets(study.findings), Picture(study.title, caption, study.png)], open=True)


def _leagues(results: Results) -> list[Block]:
    blocks: list[Block] = []
    for league in sorted(results.leagues, key=lambda league: league.name):
        outcomes = [outcome for outcome in PAPER_OUTCOMES.values() if league in results.quoted.fits(outcome)]
        sentences = [words.league_sentence(results, league, outcome) for outcome in outcomes]
        if len((table := words.league_table(results, league)).display):
            blocks.append(Folded(league.name, [*sentences, table]))
    return blocks
