"""The hidden list, in each folder, of the files that soccerha wrote there: a hash and a name to a line.

It lies with the files, so it holds for a copied or moved folder. Lines are only ever added, and before the file takes
its place, so it holds after a crash and for two runs at once.
"""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from soccer_ha.store.provenance import file_digest

LEDGER = ".soccerha-written"


def real_path(path: Path) -> Path:
    """Where symbolic links lead. Unlike `Path.resolve` before Python 3.13, it leaves a loop to fail as an OSError."""
    return Path(os.path.realpath(path))


def recorded_digests(path: Path) -> set[str]:
    """The hash of everything that was written under this name, or to the file that it links to."""
    digests = set()
    for place in {path, real_path(path)}:
        ending = f" {_spelt(place)}"
        with suppress(OSError):
            lines = place.with_name(LEDGER).read_text("latin-1").splitlines()
            digests |= {line.removesuffix(ending) for line in lines if line.endswith(ending)}
    return digests


def has_changed(path: Path) -> bool:
    """Whether soccerha wrote a file of this name, and something else is there now."""
    recorded = recorded_digests(path)
    return bool(recorded) and file_digest(path) not in recorded


def record(digests: Mapping[Path, str]) -> None:
    """Add the files that are about to be written."""
    lines: dict[Path, list[str]] = defaultdict(list)
    for path, sha256 in digests.items():
        if sha256 not in recorded_digests(path):
            lines[path.parent].append(f"{sha256} {_spelt(path)}")
    for folder, new in lines.items():
        folder.mkdir(parents=True, exist_ok=True)
        # In a shared folder the ledger may be another user's. An unrecorded file is merely kept when next replaced.
        with suppress(PermissionError), (folder / LEDGER).open("ab") as ledger:
            ledger.write("".join(f"\n{line}" for line in new).encode())  # a line that a crash cut short spoils no other
            ledger.flush()
            os.fsync(ledger.fileno())


def _spelt(path: Path) -> str:
    return quote(os.fsencode(path.name))
