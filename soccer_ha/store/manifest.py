"""The record of which files a report consists of, and what they were made from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from soccer_ha.store.ledger import has_changed
from soccer_ha.store.provenance import DamagedArtefact, Provenance, file_digests, parse_provenance
from soccer_ha.store.staleness import is_current
from soccer_ha.store.workspace import ARCHIVE, Workspace

MANIFEST = "manifest.json"
PAPER_REPORT = "report"
"""A manifest's `kind` is the command that wrote it, such as this, `estimate` or `study xg`."""


def read_manifest(folder: Path) -> Provenance | None:
    """None if it is missing, damaged or another program's. Its `details` have the `kind` and the `files`' hashes."""
    with suppress(OSError, DamagedArtefact):
        record = parse_provenance((folder / MANIFEST).read_bytes(), folder / MANIFEST)
        if isinstance(record.details, dict) and isinstance(record.details.get("files"), dict):
            return replace(record, details={**record.details, "kind": _kind(record)})
    return None


def _kind(record: Provenance) -> str:
    """Releases 0.1 and 0.2 did not record the command, but it shows in what they did record."""
    details, settings = record.details, record.settings
    if details.get("kind") not in (None, "paper", "other"):
        return str(details["kind"])
    if "missing" in details:
        return PAPER_REPORT
    if "findings" not in details:
        return "backtest" if "forecasts.csv" in details["files"] else "estimate"
    if "skip_faulty" in settings:
        return "study goal-timing"
    if "focus" in settings or details.get("figure") == "ranking.png":
        return "study xg"
    return "study fans" if details.get("figure") == "effects.png" else "study factors"


def current_manifest(folder: Path, provenance: Provenance) -> Provenance | None:
    """The manifest, if it was made from the same inputs and its files are as they were written."""
    record = read_manifest(folder)
    if (
        record is None
        or record.inputs.keys() != provenance.inputs.keys()
        or not is_current(record, provenance)
        or has_changed(folder / MANIFEST)
    ):
        return None
    intact = file_digests((folder / name for name in record.details["files"]), folder) == record.details["files"]
    return record if intact else None


def study_manifests(workspace: Workspace) -> list[Path]:
    """The companion studies that have been run on their own data. They belong in the archive's report."""
    return sorted(workspace.studies.glob(f"*/{MANIFEST}")) if workspace.source == ARCHIVE else []
