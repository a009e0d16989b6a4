"""Keep downloaded files, each beside a record of its URL, time and hash, so that they need not be fetched again."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from soccer_ha.store.artefacts import digest, write_bytes

SETTLED_DAYS, ABANDONED_DAYS = 30, 365


@dataclass(frozen=True)
class Stored:
    content: bytes
    fetched: date


def store(path: Path, content: bytes, url: str, fetched: datetime | None = None) -> None:
    when = (fetched or datetime.now(UTC)).isoformat(timespec="seconds")
    write_bytes(path, content)
    write_bytes(_record(path), json.dumps({"url": url, "fetched": when, "sha256": digest(content)}).encode())


def stored(path: Path) -> Stored | None:
    """None unless the file is whole."""
    with suppress(FileNotFoundError, ValueError, KeyError):
        record, content = json.loads(_record(path).read_bytes()), path.read_bytes()
        if record["sha256"] == digest(content):
            return Stored(content, datetime.fromisoformat(record["fetched"]).date())
    return None


def season_was_over(fetched: date, last_fixture: date, fixtures_pending: bool) -> bool:
    """Play-offs are listed late, so a copy must be some weeks younger than its last fixture."""
    return (fetched - last_fixture).days > (ABANDONED_DAYS if fixtures_pending else SETTLED_DAYS)


def _record(path: Path) -> Path:
    return path.with_name(f".{path.name}.json")
