"""Print a table of every case, and fail if one misses. Name modules to run only theirs."""

import os
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from types import ModuleType

from benchmarks.calibration import (
    any_schedule,
    comparisons,
    forecasts,
    one_club,
    placebo_events,
    placebos,
    referees,
    sampler,
    trends,
    unassumed,
    wins,
)
from benchmarks.calibration.cases import Row
from benchmarks.calibration.real_data import LONG_RUN
from soccer_ha.cli.printing import print_table
from soccer_ha.parallel import available_cores, worker_processes
from soccer_ha.progress import say

MADE_UP = [sampler, any_schedule, trends, one_club, unassumed, wins, comparisons]
REAL = [placebos, placebo_events, referees, forecasts]


def _calibrated(name: str, module: ModuleType, executor: Executor) -> list[Row]:
    rows: list[Row] = module.rows(executor)
    missed = [f"{row.case}: {row.figures}" for row in rows if not row.passed]
    say(f"Calibrated {name}; missed: {'; '.join(missed) or 'none'}")
    return rows


def main() -> None:
    has_real_data = LONG_RUN.exists()
    if not has_real_data and os.environ.get("CI") and not os.environ.get("SOCCERHA_WITHOUT_SHARED"):
        sys.exit(f"The cases on real data need {LONG_RUN}.")
    if not has_real_data:
        say(f"The cases on real data are left out, for lack of {LONG_RUN}.")
    modules = {module.__name__.rpartition(".")[2]: module for module in (MADE_UP + REAL if has_real_data else MADE_UP)}
    # Two modules at a time feed the workers, so that none idles while a module prepares or awaits its last fit.
    with worker_processes(available_cores()) as executor, ThreadPoolExecutor(2) as feeders:
        finished = feeders.map(lambda name: _calibrated(name, modules[name], executor), sys.argv[1:] or modules)
        rows = [row for own in finished for row in own]
    shown = [(row.case, row.figures, f"{row.runs:,}", row.verdict) for row in rows]
    print_table(("Case", "Found", "Data sets", "Verdict"), shown, label_columns=2)
    sys.exit("A case is not calibrated." if any(row.fails_the_run for row in rows) else 0)


if __name__ == "__main__":
    main()
