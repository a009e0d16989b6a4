"""Wall time, CPU time and peak memory."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SOCCERHA = (sys.executable, "-m", "soccer_ha")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_megabytes: float
    """Of the largest single process."""


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure_command(command: Sequence[str], folder: str | Path) -> Cost:
    """Through a small launcher, because a child's peak memory starts from its parent's."""
    output = subprocess.run([sys.executable, __file__, *command], cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    return Cost(*json.loads(output))


if __name__ == "__main__":
    start = time.perf_counter()
    result = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(result.stderr)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(json.dumps([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes]))
