"""This version beside release 0.2, as whole processes: python -m benchmarks.release [PART ...]

The release is installed from this repository's history, into a folder of its own, and runs on the same libraries.
"""

import compileall
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.calibration.real_data import LONG_RUN
from benchmarks.measure import SOCCERHA, Cost, measure_command
from soccer_ha.cli.printing import print_table
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, RESTART, simulate_league

RELEASE = "dd1fba0"
PROJECT = Path(__file__).parents[1]
TRAPS = LONG_RUN.parent / "traps"
SPLIT = ("--split", "2020-03-12")
MEGABYTES_A_GIGABYTE = 1000

Line = tuple[str, str, float, float, float | None]
"""The work, the measure, what it is set against, ours, and the largest ratio that meets the goal, if it has one."""


@dataclass(frozen=True)
class Done:
    cost: Cost
    megabytes_written: float


def install_release(folder: Path) -> list[str]:
    """Returns its command."""
    address = f"git+{PROJECT.as_uri()}@{RELEASE}"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, address], check=True
    )
    return ["env", f"PYTHONPATH={folder}", *SOCCERHA]


def run(program: Sequence[str], *commands: Sequence[object], repeats: int = 1) -> Done:
    """One after another in an empty folder. Of several repeats, the quickest counts."""
    results = []
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            costs = [measure_command([*program, *map(str, command)], folder) for command in commands]
            written = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        wall, cpu = sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs)
        results.append(Done(Cost(wall, cpu, max(cost.peak_megabytes for cost in costs)), written / 1e6))
    return min(results, key=lambda done: done.cost.wall)


def the_paper(release: Sequence[str]) -> Iterator[Line]:
    """The two take turns, twice, because a machine's speed drifts. Their times are averaged."""
    for program in (release, SOCCERHA):
        run(program, ["demo"])  # compiles the programs that `run` needs
    turns = [[run(program, ["run"]).cost for program in (release, SOCCERHA)] for _ in range(2)]
    old_wall, new_wall = np.mean([[cost.wall for cost in turn] for turn in turns], axis=0)
    old_cpu, new_cpu = np.mean([[cost.cpu for cost in turn] for turn in turns], axis=0)
    yield "run", "wall s", old_wall, new_wall, 0.7
    yield "", "CPU s", old_cpu, new_cpu, None


def thirty_years(release: Sequence[str]) -> Iterator[Line]:
    old, new = (
        run(program, ["import", LONG_RUN, "--out", "all.parquet"], repeats=2) for program in (release, SOCCERHA)
    )
    yield "import, 32 seasons", "wall s", old.cost.wall, new.cost.wall, None
    yield "", "peak MB", old.cost.peak_megabytes, new.cost.peak_megabytes, None
    old, new = (run(program, ["estimate", LONG_RUN, *SPLIT]) for program in (release, SOCCERHA))
    yield "estimate --split", "wall s", old.cost.wall, new.cost.wall, None
    yield "", "MB written", old.megabytes_written, new.megabytes_written, None
    old, new = (run(program, ["estimate", LONG_RUN, "--trend", "--event", "covid"]) for program in (release, SOCCERHA))
    yield "--trend --event covid", "wall s", old.cost.wall, new.cost.wall, None
    yield "", "peak MB, of 1 GB", MEGABYTES_A_GIGABYTE, new.cost.peak_megabytes, 1


def one_league(release: Sequence[str]) -> Iterator[Line]:
    files = [LONG_RUN / season / "E0.csv" for season in ("1516", "1617", "1718", "1819", "1920")]
    old = run(release, ["estimate", *files, *SPLIT], repeats=3)
    with TemporaryDirectory() as empty:
        new = run(["env", f"SOCCERHA_CACHE_DIR={empty}", *SOCCERHA], ["estimate", *files, *SPLIT], repeats=3)
    yield "five seasons, no Stan", "wall s", old.cost.wall, new.cost.wall, None


def many_teams(release: Sequence[str]) -> Iterator[Line]:
    def commands(name: str) -> list[list[object]]:
        return [["estimate", TRAPS / name, "--out", "out"], ["predict", "out"]]

    old, new = run(release, *commands("hs1000.csv")), run(SOCCERHA, *commands("hs1000.csv"))
    yield "1,000 teams, and predict", "wall s", old.cost.wall, new.cost.wall, None
    yield "", "peak MB, of 1 GB", MEGABYTES_A_GIGABYTE, new.cost.peak_megabytes, 1
    more = run(SOCCERHA, *commands("hs3000.csv"))
    yield "3,000 teams", "wall s, against 1,000", new.cost.wall, more.cost.wall, 15
    yield "", "peak MB, of 2 GB", 2 * MEGABYTES_A_GIGABYTE, more.cost.peak_megabytes, 1


def many_seasons(_: Sequence[str]) -> Iterator[Line]:
    """Start-up is the cost of two seasons."""
    (league, truth), costs = next(iter(DEMO_LEAGUES.items())), []
    with TemporaryDirectory() as folder:
        for seasons in (2, 15, 150):
            table = simulate_league(league, truth, np.random.default_rng(0), n_teams=18, n_seasons=seasons)
            table.to_parquet(path := Path(folder, f"{seasons}.parquet"))
            costs.append(run(SOCCERHA, ["estimate", path, "--split", RESTART], repeats=2).cost)
    start, few, many = costs
    yield "150 seasons", "wall s, against 15", few.wall - start.wall, many.wall - start.wall, 12
    base = start.peak_megabytes
    yield "", "peak MB, against 15", few.peak_megabytes - base, many.peak_megabytes - base, 12


def main(names: Sequence[str] = ()) -> None:
    parts = [the_paper, thirty_years, one_league, many_teams, many_seasons]
    compileall.compile_dir(PROJECT / "soccer_ha", quiet=1)  # as pip does for the release
    with TemporaryDirectory() as folder:
        release = install_release(Path(folder))
        lines = [line for part in parts if part.__name__ in names or not names for line in part(release)]
    rows = [
        (work, measure, f"{old:.1f}", f"{new:.1f}", f"{new / old:.2f}", *_judged(new / old, goal))
        for work, measure, old, new, goal in lines
    ]
    print_table(("Work", "Measure", "Against", "Now", "Ratio", "Goal", ""), rows, label_columns=2)


def _judged(ratio: float, goal: float | None) -> tuple[str, str]:
    if goal is None:
        return "", ""
    return f"{goal:.2f}", "met" if ratio <= goal else "missed"


if __name__ == "__main__":
    main(sys.argv[1:])
