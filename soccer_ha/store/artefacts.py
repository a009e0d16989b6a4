"""Stored results, each with a record of what produced it. The other layers store things through this module."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from soccer_ha.store.ledger import has_changed
from soccer_ha.store.provenance import (
    FORMAT_VERSION,
    PROVENANCE_KEY,
    DamagedArtefact,
    Provenance,
    digest,
    file_digest,
    file_digests,
    parse_provenance,
    table_digest,
    tool_versions,
)
from soccer_ha.store.staleness import is_current
from soccer_ha.store.writing import remove_file, write_bytes, write_files

__all__ = [
    "FORMAT_VERSION",
    "PROVENANCE_KEY",
    "DamagedArtefact",
    "Provenance",
    "current_table",
    "digest",
    "file_digest",
    "file_digests",
    "parquet_bytes",
    "parse_provenance",
    "read_table",
    "remove_file",
    "table_digest",
    "tool_versions",
    "write_bytes",
    "write_files",
    "write_table",
]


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
        with path.open("rb") as stream, pq.ParquetFile(stream) as file:
            record = (file.metadata.metadata or {}).get(PROVENANCE_KEY.encode())
            return file.read().to_pandas(), parse_provenance(record, path) if record else Provenance()
    except (pa.ArrowException, OSError) as error:
        raise DamagedArtefact(path) from error


def current_table(path: Path, provenance: Provenance) -> pd.DataFrame | None:
    """The stored table, unless it is missing, damaged, edited, or made from other inputs or settings."""
    try:
        table, stored = read_table(path)
    except DamagedArtefact:
        return None
    return table if is_current(stored, provenance) and not has_changed(path) else None
