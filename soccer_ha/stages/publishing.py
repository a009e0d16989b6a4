"""Turn tables, charts and a page into files."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from soccer_ha.artefacts import Provenance
from soccer_ha.parallel import as_they_finish, available_cores, local_executor
from soccer_ha.progress import progress
from soccer_ha.report.figures.style import Chart, chart_files
from soccer_ha.report.page import Page, render_page
from soccer_ha.report.table import Table, table_files

CHARTS_PER_WORKER = 6


def exhibit_files(
    folders: Mapping[str, Sequence[Table | Chart]], page: Page, provenance: Provenance, workers: int | None = None
) -> dict[str, bytes]:
    """The content of each file, by its path below the output folder."""
    drawn = _draw([item for items in folders.values() for item in items if isinstance(item, Chart)], workers)
    files = {
        str(PurePosixPath(folder, name)): content
        for folder, items in folders.items()
        for item in items
        for name, content in (drawn[item] if isinstance(item, Chart) else table_files(item, provenance)).items()
    }
    images = {chart: formats[f"{chart.name}.png"] for chart, formats in drawn.items()}
    return files | {"report.html": render_page(page, images)}


def _draw(charts: Sequence[Chart], workers: int | None) -> dict[Chart, dict[str, bytes]]:
    workers = min(workers or available_cores(), len(charts) // CHARTS_PER_WORKER)
    if workers < 2:
        return {chart: chart_files(chart) for chart in charts}
    drawn = {}
    with local_executor(workers) as executor, progress("Drawing figures", len(charts)) as advance:
        for chart, files in as_they_finish(executor, chart_files, charts):
            drawn[chart] = files
            advance()
    return drawn
