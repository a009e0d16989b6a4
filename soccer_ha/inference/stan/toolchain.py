"""Find CmdStan and a C++ compiler, or install both from conda-forge."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import console, say, warn
from soccer_ha.store.disk import write_to_cache
from soccer_ha.user_cache import PLATFORM, SAFE_FOR_MAKE, build_dir

MINIMUM_VERSION = (2, 37)
INSTALLED_VERSION = "2.39"
ACTIVATION_SCRIPT = "activate.sh"


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    version: str
    activation: Path | None = None
    """A script that puts the toolchain's own compiler on the path."""

    def make(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = ["make", *arguments]
        if self.activation:
            command = ["bash", "-c", 'source "$0" && exec "$@"', str(self.activation), *command]
        # An enclosing `make all` must not pass its own flags on.
        environment = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MAKELEVEL")}
        return subprocess.run(
            command, cwd=self.cmdstan, env=environment, capture_output=True, text=True, errors="replace", check=False
        )


@cache
def toolchain() -> Toolchain:
    """The user's own CmdStan if it works, and otherwise ours, installed on first use."""
    if sys.platform == "win32":
        raise SoccerhaError("soccerha compiles Stan on Linux and macOS. On Windows, run it in WSL.")
    return _users_own() or _managed()


def _users_own() -> Toolchain | None:
    if named := os.environ.get("CMDSTAN"):
        found = _inspect(Path(named))
        if isinstance(found, Toolchain):
            return found
        warn(f"CMDSTAN names {named}, which {found}. Using soccerha's own copy of Stan.")
        return None
    candidates = (_inspect(folder) for folder in sorted(Path.home().glob(".cmdstan/cmdstan-*"), reverse=True))
    return next((found for found in candidates if isinstance(found, Toolchain)), None)


def _inspect(cmdstan: Path) -> Toolchain | str:
    """A toolchain, or the reason why `cmdstan` is not one."""
    version = _version(cmdstan)
    if version is None or not os.access(cmdstan / "bin" / "stanc", os.X_OK):
        return "is not a built CmdStan"
    if tuple(int(part) for part in version.split(".")[:2]) < MINIMUM_VERSION:
        return f"is CmdStan {version}, older than {MINIMUM_VERSION[0]}.{MINIMUM_VERSION[1]}"
    if not SAFE_FOR_MAKE.fullmatch(str(cmdstan.resolve())):
        return "has a space or another character in its path that make cannot handle"
    compilers = (os.environ.get("CXX", "").split(" ")[0], "g++", "clang++")
    if not shutil.which("make") or not any(shutil.which(compiler) for compiler in compilers):
        return "needs make and a C++ compiler, and one is missing"
    return Toolchain(cmdstan.resolve(), version)


def _version(cmdstan: Path) -> str | None:
    makefile = cmdstan / "makefile"
    text = makefile.read_text("utf-8") if makefile.is_file() else ""
    found = re.search(r"^CMDSTAN_VERSION := (\d+\.\d+\.\d+)", text, re.MULTILINE)
    return found and found[1]


def _managed() -> Toolchain:
    prefix = build_dir() / f"cmdstan-{INSTALLED_VERSION}-{PLATFORM}"
    if found := _installed_at(prefix):
        return found
    with FileLock(prefix.with_name("install.lock")):
        return _installed_at(prefix) or _install(prefix)


def _installed_at(prefix: Path) -> Toolchain | None:
    """The script is written last, and names the folder or where it links to: a moved or half-made one fails this."""
    activation = prefix / ACTIVATION_SCRIPT
    script = activation.read_text("utf-8", "replace") if activation.is_file() else ""
    for folder in (prefix, prefix.resolve()):
        cmdstan = folder / "bin" / "cmdstan"
        if f"{folder}/bin" in script and (version := _version(cmdstan)):
            return Toolchain(cmdstan, version, activation)
    return None


def _install(prefix: Path) -> Toolchain:
    import rattler
    from rattler.shell import ActivationVariables, Shell, activate

    channel = os.environ.get("SOCCERHA_CONDA_CHANNEL") or "conda-forge"

    async def solve_and_install() -> None:
        records = await rattler.solve(
            # By default rattler notes the working folder, and fails if the locale cannot spell its name.
            [rattler.Channel(channel, rattler.ChannelConfig(root_dir=str(prefix.parent)))],
            [f"cmdstan={INSTALLED_VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        say(f"Downloading {len(records)} packages, {sum(record.size or 0 for record in records) / 1e6:.0f} MB.")
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=console.is_terminal)

    say(f"Installing CmdStan {INSTALLED_VERSION} and a C++ compiler in {prefix.resolve()}. This happens once.")
    downloads = prefix.with_name("downloads")
    for leftover in (prefix, downloads):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        # In a thread of its own, because a notebook's main thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors have no common base
        raise SoccerhaError(
            f"Cannot install Stan: {str(error).splitlines()[0]}. Check the network and that 1 GB is free, then run "
            "`soccerha doctor`. Or set SOCCERHA_CONDA_CHANNEL to the URL of a mirror of conda-forge, or CMDSTAN to a "
            "CmdStan of your own."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
    # Given no path or an empty one, rattler would write today's PATH into the script.
    script = activate(prefix, ActivationVariables(current_path=[prefix / "bin"]), Shell.bash).script
    os.sync()  # the script says that all is installed, so all must be on the disk first
    write_to_cache(prefix / ACTIVATION_SCRIPT, script.encode())
    cmdstan = prefix / "bin" / "cmdstan"
    return Toolchain(cmdstan, str(_version(cmdstan)), prefix / ACTIVATION_SCRIPT)
