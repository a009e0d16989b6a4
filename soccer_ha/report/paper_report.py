"""What the paper's report contains: the exhibits of each output folder, and the page that shows them."""

from dataclasses import dataclass

from soccer_ha.models.specification import PUBLISHED
from soccer_ha.report.comparison import comparison_table, table_numbers
from soccer_ha.report.exhibits import source_name, spec_charts, spec_tables
from soccer_ha.report.figures.style import Chart
from soccer_ha.report.page import Block, Bullets, Folded, Page, Section
from soccer_ha.report.results import Results
from soccer_ha.report.table import Table
from soccer_ha.report.text_numbers import text_numbers
from soccer_ha.workspace import ARCHIVE, DEMO

SIMULATED_BANNER = "Simulated data: these leagues are made up, and say nothing about real football."


@dataclass(frozen=True)
class Report:
    folders: dict[str, list[Table | Chart]]
    page: Page


def build_report(results: Results) -> Report:
    folders: dict[str, list[Table | Chart]] = {
        name: [*spec_tables(results, spec), *spec_charts(results, spec)] for name, spec in results.specs.items()
    }
    sections = [Section("Not in this report", [Bullets(results.missing)] if results.missing else [])]
    sections += [
        Section(f"The {name} specification", [f"Its purpose is {spec.spec.purpose}.", *folders[name]])
        for name, spec in results.specs.items()
    ]
    if results.source == ARCHIVE:
        comparison, blocks = _comparison(results, folders[PUBLISHED.name])
        folders[PUBLISHED.name].append(comparison)
        sections.append(Section("Did the paper reproduce?", blocks))
    page = Page(
        "Home advantage without fans",
        f"After Benz & Lopez (2021). Source: {source_name(results.source)}.",
        sections,
        banner=SIMULATED_BANNER if results.source == DEMO else "",
    )
    return Report(folders, page)


def _comparison(results: Results, exhibits: list[Table | Chart]) -> tuple[Table, list[Block]]:
    in_text = list(text_numbers(results, results.specs[PUBLISHED.name]))
    in_tables = [number for table in exhibits if isinstance(table, Table) for number in table_numbers(table)]
    caption = (
        "Printed numbers beside those of the published specification. The Monte Carlo (MC) error is ours alone; the "
        "printed numbers carry their own. Tables 6 and 7 describe the sampler, and are not expected to match."
    )
    blocks: list[Block] = [comparison_table(in_text, "The numbers in the paper's text.")] if in_text else []
    blocks.append(Folded("Every number in the tables", [comparison_table(in_tables, caption)]))
    return comparison_table([*in_tables, *in_text], caption), blocks
