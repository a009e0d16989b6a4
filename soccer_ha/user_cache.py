"""The per-user folder for the toolchain, the compiled programs and the request clock."""

import os
import platform
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from soccer_ha.errors import SoccerhaError
from soccer_ha.store.artefacts import digest

SAFE_FOR_MAKE = re.compile(r"[A-Za-z0-9_./+-]+")
PLATFORM = f"{sys.platform}-{platform.machine()}"
"""In the name of whatever is compiled, because unlike machines can share a home folder."""


def cache_dir() -> Path:
    chosen = os.environ.get("SOCCERHA_CACHE_DIR") or platformdirs.user_cache_dir("soccerha")
    folder = Path(chosen).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SoccerhaError(
            f"Cannot create the cache folder {folder}: {error.strerror}. Set SOCCERHA_CACHE_DIR to one you can write."
        ) from error
    return folder


def build_dir() -> Path:
    """The cache by a path that make accepts. A path with a space, say, is reached through a private symlink."""
    folder = cache_dir()
    if SAFE_FOR_MAKE.fullmatch(str(folder)):
        return folder
    # Compiled programs record this path, so it must not follow TMPDIR from run to run.
    links = Path("/tmp") / f"soccerha-links-{os.getuid()}"
    links.mkdir(mode=0o700, exist_ok=True)
    status = links.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o077:
        raise SoccerhaError(f"{links} is not private to you. Set SOCCERHA_CACHE_DIR to a path without spaces.")
    link = links / digest(os.fsencode(folder))[:16]
    with suppress(FileExistsError):
        link.symlink_to(folder)
    return link
