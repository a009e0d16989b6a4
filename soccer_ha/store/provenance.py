"""The record of what produced a stored result, and the hashes that it is made of."""

import hashlib
import json
import platform
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from soccer_ha.errors import SoccerhaError

FORMAT_VERSION = 2
PROVENANCE_KEY = "soccerha"


class DamagedArtefact(SoccerhaError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not soccerha's. Run again the command that wrote it.")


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
    """The record that `stamped_json` wrote into the file at `path`."""
    try:
        record = json.loads(text)
        if "soccerha" not in record["tools"]:
            raise DamagedArtefact(path)
        if record["format_version"] > FORMAT_VERSION:
            raise SoccerhaError(
                f"{path} has format version {record['format_version']}, and this soccerha reads up to "
                f"{FORMAT_VERSION}. Upgrade soccerha, or move the file away."
            )
        return Provenance(**record)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedArtefact(path) from error
