"""Write a report's tables, charts and page into a folder, in place of those written before."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import progress
from soccer_ha.render.page import Report, render_page
from soccer_ha.render.style import Chart, chart_files
from soccer_ha.render.table import table_files
from soccer_ha.store.artefacts import Provenance, digest, file_digest, file_digests, write_files
from soccer_ha.store.manifest import MANIFEST, read_manifest

CHARTS_PER_WORKER = 6


def check_replaceable(folder: Path) -> None:
    """A user's own files are never overwritten. Posteriors alone are what an interrupted run leaves."""
    if folder.is_file():
        raise SoccerhaError(f"--out must name a folder, and {folder} is a file.")
    earlier = read_manifest(folder)
    foreign = not earlier and any(path.suffix != ".nc" and not path.name.startswith(".") for path in folder.glob("*"))
    if foreign or (earlier and "missing" in earlier.details):  # only the paper's report lists missing fits
        raise SoccerhaError(
            f"{folder} holds other files, which might be overwritten. Give --out a new or empty folder."
        )


def publish(
    folder: Path,
    report: Report,
    provenance: Provenance,
    workers: int | None = None,
    extra: Mapping[str, bytes] | None = None,
    kept: Iterable[Path] = (),
) -> Provenance:
    """The manifest lists the files, so that the next call can remove those that no longer apply, unless edited.

    `extra` holds further files to write, and `kept` names some that are already in place.
    """
    items = [(name, item) for name, items in report.folders.items() for item in items]
    drawn = _draw([item for _, item in items if isinstance(item, Chart)], workers)
    files = {
        str(PurePosixPath(subfolder, name)): content
        for subfolder, item in items
        for name, content in (drawn[item] if isinstance(item, Chart) else table_files(item, provenance)).items()
    }
    images = {chart: formats[f"{chart.name}.png"] for chart, formats in drawn.items()}
    files |= {"report.html": render_page(report.page, images), **(extra or {})}
    listed = {name: digest(content) for name, content in files.items()} | file_digests(kept, folder)
    record = replace(provenance, details={**provenance.details, "files": listed})
    earlier = read_manifest(folder)
    written = earlier.details["files"] if earlier else {}
    write_files({folder / name: content for name, content in files.items()})
    for name in written.keys() - listed.keys():
        path = folder / name
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()) and file_digest(path) == written[name]:
            path.unlink(missing_ok=True)
    write_files({folder / MANIFEST: record.stamped_json().encode()})
    return record


def _draw(charts: Sequence[Chart], workers: int | None) -> dict[Chart, dict[str, bytes]]:
    if len(charts) < 2 * CHARTS_PER_WORKER or workers == 1:
        return {chart: chart_files(chart) for chart in charts}

    from soccer_ha.parallel import as_they_finish, available_cores, local_executor

    drawn = {}
    workers = min(workers or available_cores(), len(charts) // CHARTS_PER_WORKER)
    with local_executor(workers) as executor, progress("Drawing figures", len(charts)) as advance:
        for chart, files in as_they_finish(executor, chart_files, charts):
            drawn[chart] = files
            advance()
    return drawn
