"""Stored results: written atomically, each with a record of what produced it."""

import hashlib
import json
import platform
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from soccer_ha.errors import SoccerhaError

FORMAT_VERSION = 1
PROVENANCE_KEY = "soccerha"


class DamagedArtefact(SoccerhaError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, or is not soccerha's. Delete it, and run again the command that wrote it."
        )


@dataclass(frozen=True)
class Provenance:
    """`inputs` (hashes) and `settings` decide whether an artefact is current; the rest is for the record."""

    inputs: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict)
    tools: Mapping[str, str] = field(default_factory=dict)
    created: str = ""
    format_version: int = FORMAT_VERSION

    @property
    def fingerprint(self) -> str:
        return digest([self.inputs, self.settings])

    def stamped_json(self) -> str:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return json.dumps(asdict(replace(self, tools={**tool_versions(), **self.tools}, created=now)))


@cache
def tool_versions() -> dict[str, str]:
    packages = ("soccerha", "numpy", "scipy", "pandas", "pyarrow", "xarray", "cmdstanpy", "arviz", "matplotlib")
    return {"python": platform.python_version()} | {package: version(package) for package in packages}


def digest(value: object) -> str:
    """SHA-256 of bytes, or of anything that JSON can hold."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_digests(paths: Iterable[Path], base: Path) -> dict[str, str]:
    """The hashes of those that exist, by their path below `base`."""
    return {path.relative_to(base).as_posix(): file_digest(path) for path in sorted(paths) if path.is_file()}


def table_digest(table: pd.DataFrame) -> str:
    """A hash of the values, the same whichever library version wrote or read them."""
    parts = []
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy("<f8", na_value=float("inf")).tobytes()
        elif pd.api.types.is_datetime64_any_dtype(column):
            values = column.to_numpy("<M8[ms]").tobytes()
        else:
            values = "\0".join(map(str, column.to_numpy(object, na_value=""))).encode()
        parts.append((str(name), digest(values)))
    return digest(parts)


def parse_provenance(text: str | bytes, path: Path) -> Provenance:
    record = json.loads(text)
    if record["format_version"] > FORMAT_VERSION:
        raise SoccerhaError(
            f"{path} has format version {record['format_version']}, and this soccerha reads up to {FORMAT_VERSION}. "
            "Upgrade soccerha, or move the file away."
        )
    return Provenance(**record)


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all, then move all into place, so that a failure leaves the earlier files as they were."""
    scratch = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            scratch[path].write_bytes(content)
        for path in files:
            scratch[path].replace(path)
    except OSError as error:
        raise SoccerhaError(
            f"Cannot write {path}: {error.strerror}. Earlier results are intact; "
            "check the folder's free space and permissions, then run the command again."
        ) from error
    finally:
        for leftover in scratch.values():
            with suppress(OSError):
                leftover.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    write_files({path: content})


def parquet_bytes(table: pd.DataFrame, provenance: Provenance) -> bytes:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    arrow = arrow.replace_schema_metadata({**arrow.schema.metadata, PROVENANCE_KEY: provenance.stamped_json()})
    buffer = pa.BufferOutputStream()
    pq.write_table(arrow, buffer)
    return bytes(buffer.getvalue())


def write_table(path: Path, table: pd.DataFrame, provenance: Provenance) -> None:
    write_bytes(path, parquet_bytes(table, provenance))


def read_table(path: Path) -> tuple[pd.DataFrame, Provenance]:
    """A table that was saved again by another program has an empty provenance."""
    try:
        with pq.ParquetFile(path) as file:
            record = (file.metadata.metadata or {}).get(PROVENANCE_KEY.encode())
            return file.read().to_pandas(), parse_provenance(record, path) if record else Provenance()
    except (pa.ArrowException, OSError) as error:
        raise DamagedArtefact(path) from error


def current_table(path: Path, provenance: Provenance) -> pd.DataFrame | None:
    """The stored table, unless it is missing, damaged, or made from other inputs or settings."""
    try:
        table, stored = read_table(path)
    except DamagedArtefact:
        return None
    return table if stored.fingerprint == provenance.fingerprint else None


def update_bytes(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_bytes(path, content)
