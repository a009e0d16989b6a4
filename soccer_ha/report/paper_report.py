"""What the paper's report contains: the exhibits of each output folder, and the page that shows them."""

from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES
from soccer_ha.models.specification import PUBLISHED, REVISED
from soccer_ha.report import paper_findings as words
from soccer_ha.report.across_specs import pooled_changes, pooled_tables, specifications_chart
from soccer_ha.report.comparison import comparison_table, table_numbers
from soccer_ha.report.exhibits import source_name, spec_charts, spec_tables
from soccer_ha.report.figures.style import Chart
from soccer_ha.report.page import Block, Bullets, Folded, Page, Picture, Report, Section
from soccer_ha.report.results import Results, StudySummary
from soccer_ha.report.table import Table
from soccer_ha.report.text_numbers import text_numbers
from soccer_ha.workspace import ARCHIVE, DEMO

SIMULATED_BANNER = "Simulated data: these leagues are made up, and say nothing about real football."
NOT_ONLY_FANS = "These are changes at the restart, when substitution rules, training and travel changed too."


def build_report(results: Results) -> Report:
    folders: dict[str, list[Table | Chart]] = {
        name: [*spec_tables(results, spec), *spec_charts(results, spec)] for name, spec in results.specs.items()
    }
    pooled = pooled_changes(results)
    folders[REVISED.name] += [table.noted(f"Source: {source_name(results.source)}.") for table in pooled_tables(pooled)]
    exhibits: list[Block] = [
        Folded(f"{name}: {spec.spec.role}", list(folders[name]), open=name == REVISED.name)
        for name, spec in reversed(list(results.specs.items()))
        if folders[name]
    ]
    side_by_side = specifications_chart(results)
    folders[""] = [side_by_side] if side_by_side else []
    gaps, diagnostics = [*results.missing, *results.cautions], words.diagnostics_table(results)
    findings = list(words.findings(results, pooled))
    sections = [
        Section(
            "Findings", [Bullets(findings), f"From the revised specification. {NOT_ONLY_FANS}"] if findings else []
        ),
        Section("Missing or unchecked", [Bullets(gaps)] if gaps else []),
        Section(
            "Did the paper reproduce?",
            _reproduction(results, folders[PUBLISHED.name]) if results.source == ARCHIVE else [],
        ),
        Section("Three specifications", [Bullets(words.WHY_THEY_DIFFER), side_by_side] if side_by_side else []),
        Section("Tables and figures", exhibits),
        Section("Leagues", _leagues(results)),
        Section("Companion studies", [_study(study) for study in results.studies]),
        Section("Diagnostics", [diagnostics] if len(diagnostics.display) else []),
        Section("Provenance", [Bullets([f"Source: {source_name(results.source)}.", *words.provenance_lines(results)])]),
    ]
    subtitle = f"After Benz & Lopez (2021). Source: {source_name(results.source)}."
    banner = SIMULATED_BANNER if results.source == DEMO else ""
    return Report(folders, Page("Home advantage without fans", subtitle, sections, banner))


def _study(study: StudySummary) -> Folded:
    caption = f"All of this study's tables and figures are in studies/{study.name}/report.html."
    return Folded(study.title, [Bullets(study.findings), Picture(study.title, caption, study.png)], open=True)


def _leagues(results: Results) -> list[Block]:
    revised = results.specs[REVISED.name]
    blocks: list[Block] = []
    for league in sorted(results.leagues, key=lambda league: league.name):
        outcomes = [outcome for outcome in PAPER_OUTCOMES.values() if league in revised.fits(outcome)]
        sentences = [words.league_sentence(results, league, outcome) for outcome in outcomes]
        if len((table := words.league_table(results, league)).display):
            blocks.append(Folded(league.name, [*sentences, table]))
    return blocks


def _reproduction(results: Results, exhibits: list[Table | Chart]) -> list[Block]:
    """Also adds the whole comparison to the published `exhibits`."""
    published = results.specs[PUBLISHED.name]
    in_text = list(text_numbers(results, published))
    in_tables = [number for table in exhibits if isinstance(table, Table) for number in table_numbers(table)]
    notes = [words.SECTION_7] if any(number.where == "Section 7" for number in in_text) else []
    if len(published.variants[GOALS, True]) < len(results.leagues):
        notes.append("Section 6.1.2's sensitivity results need goals with λ3 > 0, which `make sensitivity` fits.")
    caption = (
        "Printed numbers beside those of the published specification. The Monte Carlo (MC) error is ours alone; the "
        "printed numbers carry their own. Tables 6 and 7 describe the sampler, and are not expected to match."
    )
    exhibits.append(comparison_table([*in_tables, *in_text], " ".join([caption, *notes, *results.cautions])))
    blocks: list[Block] = [Bullets([*words.reproduction_verdict(in_tables), *notes])]
    if in_text:
        blocks.append(Folded("The numbers in the text", [comparison_table(in_text, "Printed numbers beside ours.")]))
    return [*blocks, Folded("Every number in the tables", [comparison_table(in_tables, caption)])]
