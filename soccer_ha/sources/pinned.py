"""Download published data from GitHub or a mirror of it, and check by its SHA-256 that it has not changed."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import requests

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import say
from soccer_ha.sources.web import retry_after
from soccer_ha.store.artefacts import digest, write_bytes

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 30
BUSY = (429, 502, 503, 504)
PAUSES = (2, 15, 60, 60)
"""Seconds before each further try, where a busy server names no time itself."""
MAX_PAUSE = 300


@dataclass(frozen=True)
class PinnedFile:
    location: str
    """`<owner>/<repo>/<commit>/<path>`"""
    sha256: str


def parse_checksums(text: str, base: str) -> Mapping[str, PinnedFile]:
    """Read `sha256sum` output whose names are relative to `base`."""
    rows = (line.split(maxsplit=1) for line in text.splitlines())
    return {name: PinnedFile(f"{base}/{name}", sha256) for sha256, name in rows}


def fetch_pinned(file: PinnedFile, destination: Path, mirror: str | None = None) -> None:
    """Put the file at `destination`, unless an intact copy is there. Only checked content is ever written."""
    if is_intact(file, destination):
        return
    base = mirror or os.environ.get("SOCCERHA_MIRROR") or GITHUB
    content = _download(base, file) if "://" in base else _copy(Path(base).expanduser(), file)
    if digest(content) != file.sha256:
        raise SoccerhaError(
            f"{base.rstrip('/')}/{file.location} is corrupt or cut short: its SHA-256 is not the pinned one, so it "
            "was not kept. Try again, or name another --mirror."
        )
    write_bytes(destination, content)


def is_intact(file: PinnedFile, path: Path) -> bool:
    return path.is_file() and digest(path.read_bytes()) == file.sha256


def _copy(folder: Path, file: PinnedFile) -> bytes:
    if not (folder / file.location).is_file():
        raise SoccerhaError(
            f"The mirror {folder} has no file {file.location}. --mirror or SOCCERHA_MIRROR must name a folder or "
            "URL laid out as <owner>/<repo>/<commit>/<path>."
        )
    return (folder / file.location).read_bytes()


def _download(base: str, file: PinnedFile) -> bytes:
    url = f"{base.rstrip('/')}/{file.location}"
    response = _get(url, base)
    for usual_pause in PAUSES:
        if response.status_code not in BUSY:
            break
        asked = retry_after(response.headers)
        pause = usual_pause if asked is None else max(asked, 0)
        if pause > MAX_PAUSE:
            raise SoccerhaError(
                f"{base} limits downloads, and asks for none in the next {pause / 60:.0f} minutes. Run the command "
                "again then to resume, or name another --mirror."
            )
        say(f"{base} is busy (HTTP {response.status_code}); trying again in {pause:.0f} s.")
        time.sleep(pause)
        response = _get(url, base)
    if not response.ok:
        raise SoccerhaError(f"{url} answered with HTTP {response.status_code}. Try later, or name another --mirror.")
    return response.content


def _get(url: str, base: str) -> requests.Response:
    try:
        return requests.get(url, timeout=TIMEOUT_SECONDS)
    except requests.exceptions.ChunkedEncodingError as error:
        raise SoccerhaError(f"The download of {url} was cut short. Run the command again to resume.") from error
    except requests.RequestException as error:
        raise SoccerhaError(
            f"Cannot reach {base} to download the data. Check the network, name a copy with --mirror, "
            "or try `make demo` (`soccerha demo`), which needs no download."
        ) from error
