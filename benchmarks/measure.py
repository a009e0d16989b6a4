"""Wall time, CPU time and peak memory, and how soon a command answers."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from tempfile import TemporaryFile

SOCCERHA = (sys.executable, "-m", "soccer_ha")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_megabytes: float
    """Of the largest single process."""
    until_answer: float = 0
    """Wall seconds until it first wrote to standard output."""


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure_command(command: Sequence[str], folder: str | Path) -> Cost:
    """Through a small launcher, because a child's peak memory starts from its parent's."""
    output = subprocess.run([sys.executable, __file__, *command], cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    return Cost(*json.loads(output))


def _launch(command: Sequence[str]) -> Cost:
    """Its output is not buffered, so that it arrives when it would in a terminal."""
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as process:
            assert process.stdout
            process.stdout.read(1)
            until_answer = time.perf_counter() - start
            process.stdout.read()
        wall = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read() or process.returncode)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes, until_answer)


if __name__ == "__main__":
    print(json.dumps(astuple(_launch(sys.argv[1:]))))
