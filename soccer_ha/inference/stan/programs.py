"""Compile each Stan program once per user, source, flags and toolchain."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from filelock import FileLock

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.stan.toolchain import toolchain
from soccer_ha.parallel import available_cores
from soccer_ha.progress import say
from soccer_ha.store.artefacts import digest
from soccer_ha.user_cache import PLATFORM, build_dir

PACKAGE = Path(__file__).parents[2]
# A wheel has the programs inside the package, and a clone has them beside it.
STAN_DIR = PACKAGE / "stan" if (PACKAGE / "stan").is_dir() else PACKAGE.parent / "stan"
# With --allow-undefined, CmdStan includes a `user_header.hpp` that lies beside the program.
USER_HEADER = (STAN_DIR / "fast_output.hpp").read_text("utf-8")
# The data blocks bound every index. As a make variable, STAN_NO_RANGE_CHECKS would rebuild CmdStan's main too.
# These go in the preprocessor's flags, to come after conda's -O2.
CXX_FLAGS = "-O3 -DSTAN_NO_RANGE_CHECKS -fno-stack-protector -fno-math-errno -fvisibility=hidden"
# Precompiled headers would be built once per parallel compile, and cost more than they save.
MAKE_FLAGS = ("STANCFLAGS=--O1 --allow-undefined", "PRECOMPILED_HEADERS=false", f"CPPFLAGS_OPTIM={CXX_FLAGS}")


def program_names() -> list[str]:
    return sorted(path.stem for path in STAN_DIR.glob("*.stan"))


@cache
def program_source(name: str) -> str:
    """The program with its includes written out."""
    lines = (STAN_DIR / f"{name}.stan").read_text("utf-8").splitlines()
    return "\n".join(
        (STAN_DIR / line.split()[1]).read_text("utf-8") if line.lstrip().startswith("#include") else line
        for line in lines
    )


def program_digest(name: str) -> str:
    """Whatever its comments and layout."""
    return digest(re.findall(r"\w+|\S", re.sub(r"//.*", "", program_source(name))))


def compile_programs(names: Iterable[str]) -> None:
    """Compile side by side those that are not cached yet."""
    toolchain()
    with ThreadPoolExecutor(available_cores()) as threads:
        list(threads.map(lambda name: executable(name, program_source(name)), sorted(set(names))))


@cache
def executable(name: str, source: str, flags: tuple[str, ...] = MAKE_FLAGS) -> Path:
    tools = toolchain()
    folder = build_dir() / f"programs-{PLATFORM}"
    target = folder / f"{name}-{digest([source, USER_HEADER, flags, str(tools.cmdstan), tools.version])[:16]}"
    if not _is_built(target):
        folder.mkdir(exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not _is_built(target):
                _compile(name, source, flags, target)
    return target


def _is_built(target: Path) -> bool:
    """A power cut can leave an empty file."""
    return target.is_file() and target.stat().st_size > 0


def _compile(name: str, source: str, flags: tuple[str, ...], target: Path) -> None:
    say(f"Compiling the Stan program {name}. This happens once.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        built = Path(scratch) / name
        built.with_suffix(".stan").write_text(source, "utf-8")
        built.with_name("user_header.hpp").write_text(USER_HEADER, "utf-8")
        result = toolchain().make(*flags, str(built))
        if result.returncode != 0:
            log = target.with_suffix(".log")
            log.write_text(result.stdout + result.stderr, "utf-8")
            raise SoccerhaError(
                f"CmdStan at {toolchain().cmdstan} could not compile {name}. {_diagnosis(result.stderr)} "
                f"The whole output is in {log}."
            )
        with built.open("rb") as file:
            os.fsync(file.fileno())
        built.replace(target)


def _diagnosis(errors: str) -> str:
    """The cause that make's error output shows, and the next step."""
    if re.search("No space left|quota exceeded", errors):
        return "The disk is full. Make room in the cache and in TMPDIR, or set SOCCERHA_CACHE_DIR to another disk."
    if re.search("Killed|out of memory|memory exhausted", errors):
        return "The compiler was stopped, most likely for want of memory. Close other programs, and try again."
    lines = [line for line in errors.strip().splitlines() if "warning:" not in line] or ["nothing"]
    # make's own last line says only that a step failed.
    cause = next((line for line in lines if re.search(r"error|^ld:|/ld:|not found|No such file", line)), lines[-1])
    if toolchain().activation and sys.platform == "darwin":
        step = (
            "soccerha's own linker may be older than Xcode's SDK. Set SDKROOT to an earlier SDK, such as one in "
            "/Library/Developer/CommandLineTools/SDKs. Failing that, build a CmdStan yourself, and set CMDSTAN to it."
        )
    elif toolchain().activation:
        step = "soccerha's own compiler may not suit this system. Build a CmdStan with yours, and set CMDSTAN to it."
    else:
        step = "Rebuild that CmdStan, or unset CMDSTAN or move ~/.cmdstan away to let soccerha install its own."
    return f"It said: {cause.strip()[:200]!r}. {step}"
