"""The one rule: a file may be replaced or removed only if soccerha wrote it and it has not changed since."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from soccer_ha.errors import SoccerhaError
from soccer_ha.store.ledger import recorded_digests
from soccer_ha.store.manifest import MANIFEST, read_manifest
from soccer_ha.store.provenance import PROVENANCE_KEY, Provenance, file_digest, parse_provenance

REPORT_DEPTH = 2
"""A report's files lie in its folder, or one below."""


def is_replaceable(path: Path) -> bool:
    """Whether the existing file at `path` is soccerha's, and as it was written.

    The ledger decides. Release 0.1 kept none, and a copy can lose it; then the other records do.
    """
    if recorded := recorded_digests(path) or {*_in_manifests(path), *_in_fetch_record(path)}:
        return file_digest(path) in recorded
    if path.name == MANIFEST:
        return read_manifest(path.parent) is not None and _is_as_dumped(path.read_bytes())
    if path.name.startswith("."):
        return _fetch_record(path) is not None
    stamp = _stamp(path)
    if stamp is None:
        return False
    reported = set(_as_reported(path, stamp))
    return not reported or file_digest(path) in reported


def _is_as_dumped(content: bytes) -> bool:
    """No manifest holds its own hash, but one that an editor saved is laid out otherwise."""
    return json.dumps(json.loads(content)).encode() == content


def _in_manifests(path: Path) -> Iterator[str]:
    path = path.absolute()
    for folder in path.parents[:REPORT_DEPTH]:
        name = path.relative_to(folder).as_posix()
        if (manifest := read_manifest(folder)) and name in manifest.details["files"]:
            yield manifest.details["files"][name]


def _in_fetch_record(path: Path) -> Iterator[str]:
    if fetched := _fetch_record(path.with_name(f".{path.name}.json")):
        yield str(fetched["sha256"])


def _fetch_record(path: Path) -> dict[str, object] | None:
    """The hidden note beside a downloaded page."""
    with suppress(OSError, ValueError):
        note = json.loads(path.read_bytes())
        if isinstance(note, dict) and note.keys() == {"url", "fetched", "sha256"}:
            return note
    return None


def _stamp(path: Path) -> Provenance | None:
    """The provenance inside a table or a posterior."""
    with suppress(OSError, KeyError, pa.ArrowException, SoccerhaError):
        if path.suffix.lower() == ".parquet":
            with path.open("rb") as file:
                return parse_provenance((pq.read_metadata(file).metadata or {})[PROVENANCE_KEY.encode()], path)
        if path.suffix == ".nc":
            import h5py

            with path.open("rb") as stream, h5py.File(stream) as file:
                return parse_provenance(file.attrs[PROVENANCE_KEY], path)
    return None


def _as_reported(path: Path, stamp: Provenance) -> Iterator[str]:
    """A stamp can outlive an edit. But the paper's report, if made since, has the hash of each file that it read."""
    path = path.absolute()
    for root in (folder.parent for folder in path.parents if folder.name in ("data", "outputs")):
        name = path.relative_to(root).as_posix()
        for found in (root / "outputs" / MANIFEST, *root.glob(f"outputs/*/{MANIFEST}")):
            manifest = read_manifest(found.parent)
            if manifest and manifest.created >= stamp.created and name in manifest.inputs:
                yield manifest.inputs[name]
