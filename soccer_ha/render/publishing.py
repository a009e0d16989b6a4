"""Write a report's tables, charts and page into a folder, in place of those written before."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from soccer_ha.errors import SoccerhaError
from soccer_ha.invocation import current_invocation
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.render.page import Bullets, Report, Section, render_page
from soccer_ha.render.style import Chart
from soccer_ha.render.table import table_files
from soccer_ha.store.artefacts import Provenance, digest, file_digest, remove_file, write_bytes, write_files
from soccer_ha.store.ledger import real_path, recorded_digests
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.manifest import MANIFEST, PAPER_REPORT, read_manifest
from soccer_ha.store.ownership import is_replaceable
from soccer_ha.text import path_text

PAGE, COMMAND = "report.html", "command.txt"
DRAWING = "soccer_ha.render.drawing"
"""The module that loads matplotlib."""


def check_destination(folder: Path, kind: str) -> None:
    """Refuse, before the work, a folder that the results of the command `kind` could not be written into."""
    check_replaceable(folder, kind)
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise SoccerhaError(f"Cannot write into {folder}: {nearest} is not a folder. Move it away.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise SoccerhaError(f"Cannot write into {folder}: {nearest} is read-only. Give --out another folder.")


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse to write the results of the command `kind` over another's, or into a folder of the user's own."""
    if folder.is_file():
        raise SoccerhaError(f"--out must name a folder, and {folder} is a file.")
    if earlier := read_manifest(folder):
        _check_same_command(folder, earlier, kind)
        return
    # An interrupted run leaves posteriors, or part of a report.
    visible = [path for path in folder.glob("[!.]*") if path.suffix not in (".nc", ".kept")]
    if visible and not recorded_digests(folder / PAGE):
        raise SoccerhaError(f"{folder} holds other files. Give --out a new or empty folder.")


def _check_same_command(folder: Path, earlier: Provenance, kind: str) -> None:
    if earlier.details["kind"] != kind:
        step = "Move them to another folder." if kind == PAPER_REPORT else "Give --out a new or empty folder."
        raise SoccerhaError(f"{folder} holds other results, those of `soccerha {earlier.details['kind']}`. {step}")


def publish(
    folder: Path,
    report: Report,
    provenance: Provenance,
    pool: Pool = ALONE,
    extra: Mapping[str, bytes] | None = None,
    kept: Iterable[Path] = (),
    *,
    kind: str,
) -> Provenance:
    """Draw and write a report, as the results of the command `kind`.

    `extra` holds further files to write, and `kept` names some that are already in place.
    """
    items = [(name, item) for name, items in report.folders.items() for item in items]
    charts = [item for _, item in items if isinstance(item, Chart)]
    charts.sort(key=lambda chart: -chart.height)  # the slowest first, so that the cores finish together
    drawn = dict(zip(charts, pool.map(_drawn, charts, "Drawing figures"), strict=True))
    files: dict[str, bytes] = {}
    for subfolder, item in items:
        formats = drawn[item] if isinstance(item, Chart) else table_files(item, folder / subfolder, provenance)
        files |= {str(PurePosixPath(subfolder, name)): content for name, content in formats.items()}
    images = {chart: formats[f"{chart.name}.png"] for chart, formats in drawn.items()}
    page = report.page
    if invocation := current_invocation():
        files[COMMAND] = f"{invocation.exact}\n".encode(errors="surrogateescape")
        again = Section("Do it again", [Bullets([path_text(invocation.to_share)])])
        page = replace(page, sections=[*page.sections, again])
    files = {PAGE: render_page(page, images), **files, **(extra or {})}
    return publish_files(folder, files, provenance, kind, kept)


def _drawn(chart: Chart) -> dict[str, bytes]:
    from soccer_ha.render.drawing import chart_files

    return chart_files(chart)


def publish_files(
    folder: Path, files: Mapping[str, bytes], provenance: Provenance, kind: str, kept: Iterable[Path] = ()
) -> Provenance:
    """Write files with a manifest of them, by which the next call removes those that no longer apply, unless edited."""
    with folder_lock(folder):
        earlier = read_manifest(folder)
        if earlier:
            _check_same_command(folder, earlier, kind)
        listed = {name: digest(content) for name, content in files.items()} | _vouched_for(kept, folder)
        record = replace(provenance, details={**provenance.details, "kind": kind, "files": listed})
        obsolete = earlier.details["files"].keys() - listed.keys() if earlier else set()
        write_files({folder / name: content for name, content in files.items()})
        for name in sorted(obsolete):
            if real_path(folder / name).is_relative_to(real_path(folder)):
                remove_file(folder / name)
        write_bytes(folder / MANIFEST, record.stamped_json().encode())
    return record


def _vouched_for(paths: Iterable[Path], folder: Path) -> dict[str, str]:
    """An edited file is listed without its hash, which would pass it off as soccerha's."""
    return {
        path.relative_to(folder).as_posix(): file_digest(path) if is_replaceable(path) else ""
        for path in sorted(paths)
        if path.is_file()
    }
