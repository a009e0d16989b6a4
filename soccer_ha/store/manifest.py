"""The record of which files a report consists of, and what they were made from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from soccer_ha.store.ledger import has_changed
from soccer_ha.store.provenance import DamagedArtefact, Provenance, digest, file_digests, parse_provenance
from soccer_ha.store.staleness import is_current
from soccer_ha.store.workspace import ARCHIVE, Workspace

MANIFEST = "manifest.json"
PAPER_REPORT, OTHER_REPORT = "paper", "other"
"""The values of a manifest's `kind`."""


def read_manifest(folder: Path) -> Provenance | None:
    """None if it is missing, damaged or another program's. Its `details` have the `kind` and the `files`' hashes."""
    with suppress(OSError, DamagedArtefact):
        record = parse_provenance((folder / MANIFEST).read_bytes(), folder / MANIFEST)
        if isinstance(record.details, dict) and isinstance(record.details.get("files"), dict):
            # Release 0.1 recorded no kind, and only the paper's report listed what was missing.
            kind = PAPER_REPORT if "missing" in record.details else OTHER_REPORT
            return replace(record, details={"kind": kind, **record.details})
    return None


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


def code_digest() -> str:
    """A report is made again after an upgrade."""
    package = Path(__file__).parent.parent
    return digest(file_digests((path for path in package.rglob("*") if path.suffix != ".pyc"), package))


def study_manifests(workspace: Workspace) -> list[Path]:
    """The companion studies that have been run on their own data. They belong in the archive's report."""
    return sorted(workspace.studies.glob(f"*/{MANIFEST}")) if workspace.source == ARCHIVE else []
