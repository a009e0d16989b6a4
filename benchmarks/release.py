"""This version beside release 0.2, as whole processes: python -m benchmarks.release [PART ...]

The release is installed from this repository's history, into a folder of its own, and runs on the same libraries.
"""

import compileall
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.calibration import schedules as make
from benchmarks.calibration.real_data import LONG_RUN
from benchmarks.measure import SOCCERHA, Cost, measure_command
from soccer_ha.cli.printing import print_table

RELEASE = "dd1fba0"
PROJECT = Path(__file__).parents[1]
TRAPS = LONG_RUN.parent / "traps"
SPLIT = ("--split", "2020-03-12")
MEGABYTES_A_GIGABYTE = 1000
PENALTYBLOG = """
import sys

import pandas as pd
from penaltyblog.models import PoissonGoalsModel

table = pd.concat(map(pd.read_csv, sys.argv[1:]))
model = PoissonGoalsModel(*(table[name].to_numpy(copy=True) for name in ("FTHG", "FTAG", "HomeTeam", "AwayTeam")))
model.fit()
print(model.get_params()["home_advantage"])
"""

Line = tuple[str, str, float, float, float | None]
"""The work, the measure, what it is set against, ours, and the largest ratio that meets the goal, if it has one."""


def install_release(folder: Path) -> list[str]:
    """Returns its command."""
    address = f"git+{PROJECT.as_uri()}@{RELEASE}"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, address], check=True
    )
    return ["env", f"PYTHONPATH={folder}", *SOCCERHA]


def run(program: Sequence[str], *commands: Sequence[object]) -> Cost:
    """One after another in an empty folder."""
    with TemporaryDirectory() as folder:
        costs = [measure_command([*program, *map(str, command)], folder) for command in commands]
    wall, cpu = sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs)
    return Cost(wall, cpu, max(cost.peak_megabytes for cost in costs), costs[0].until_answer)


def in_turns(commands: Sequence[Sequence[object]], turns: int) -> list[Cost]:
    """Each command's median cost. They take turns, because a machine's speed drifts."""
    costs = [[astuple(run([], command)) for command in commands] for _ in range(turns)]
    return [Cost(*medians) for medians in np.median(costs, axis=0)]


def beside(release: Sequence[str], arguments: Sequence[object], turns: int) -> list[Cost]:
    """The release's cost, and then ours."""
    return in_turns([[*program, *arguments] for program in (release, SOCCERHA)], turns)


def the_paper(release: Sequence[str]) -> Iterator[Line]:
    beside(release, ["demo"], turns=1)  # compiles the programs that `run` needs
    old, new = beside(release, ["run"], turns=2)
    yield "run", "wall s", old.wall, new.wall, 0.7
    yield "", "CPU s", old.cpu, new.cpu, None


def one_league(release: Sequence[str]) -> Iterator[Line]:
    files = [LONG_RUN / season / "E0.csv" for season in ("1516", "1617", "1718", "1819", "1920")]
    question = ["estimate", *files, *SPLIT]
    commands = [[*release, *question], [*SOCCERHA, *question], [sys.executable, "-c", PENALTYBLOG, *files]]
    old, new, peer = in_turns(commands, turns=7)
    yield "estimate, five seasons", "wall s until the answer", old.until_answer, new.until_answer, 0.7
    yield "", "the same, against penaltyblog's process", peer.wall, new.until_answer, 1
    yield "", "wall s, with its figures", old.wall, new.wall, 1


def thirty_years(release: Sequence[str]) -> Iterator[Line]:
    old, new = beside(release, ["import", LONG_RUN, "--out", "all.parquet"], turns=3)
    yield "import, 32 seasons", "wall s", old.wall, new.wall, 0.5
    old, new = beside(release, ["estimate", LONG_RUN, "--trend", "--event", "covid"], turns=3)
    yield "--trend --event covid", "wall s", old.wall, new.wall, 0.65


def many_teams(release: Sequence[str]) -> Iterator[Line]:
    """Once each, because the release takes five minutes."""
    commands: list[list[object]] = [["estimate", TRAPS / "hs3000.csv", "--out", "out"], ["predict", "out"]]
    old, new = run(release, *commands), run(SOCCERHA, *commands)
    yield "3,000 teams, and predict", "wall s", old.wall, new.wall, 0.1
    yield "", "peak MB, of 1 GB", MEGABYTES_A_GIGABYTE, new.peak_megabytes, 1


def many_levels(_: Sequence[str]) -> Iterator[Line]:
    """The same made-up matches, shared among 200 referees or among 2,000."""
    rng = np.random.default_rng(0)
    fixtures = make.round_robins(rng, make.drifting_strengths(rng, n_teams=32, seasons=20, sd=0.2))
    table = make.as_match_table(make.with_scores(fixtures, rng.poisson(make.rates(fixtures, advantage=0.25))))
    with TemporaryDirectory() as folder:
        paths = {count: Path(folder, f"{count}.parquet") for count in (200, 2000)}
        for count, path in paths.items():
            table.assign(referee=[f"Referee {number % count}" for number in rng.permutation(len(table))]).to_parquet(
                path
            )
        few, many = in_turns([[*SOCCERHA, "estimate", path, "--by", "referee"] for path in paths.values()], turns=3)
    yield "--by, 2,000 levels", "wall s, against 200", few.wall, many.wall, 4


def high_schools(_: Sequence[str]) -> Iterator[Line]:
    """The release refuses them. If this version does, the benchmark stops with its message."""
    cost = run(SOCCERHA, ["estimate", TRAPS / "high_schools.parquet", "--trend"])
    yield (
        f"high schools --trend, in {cost.wall:.0f} s",
        "peak MB, of 1 GB",
        MEGABYTES_A_GIGABYTE,
        cost.peak_megabytes,
        1,
    )


def main(names: Sequence[str] = ()) -> None:
    parts = [the_paper, one_league, thirty_years, many_teams, many_levels, high_schools]
    compileall.compile_dir(PROJECT / "soccer_ha", quiet=1)  # as pip does for the release
    with TemporaryDirectory() as folder:
        release = install_release(Path(folder))
        lines = [line for part in parts if part.__name__ in names or not names for line in part(release)]
    rows = [
        (work, measure, f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}", *_judged(new / old, goal))
        for work, measure, old, new, goal in lines
    ]
    print_table(("Work", "Measure", "Against", "Now", "Ratio", "Goal", ""), rows, label_columns=2)


def _judged(ratio: float, goal: float | None) -> tuple[str, str]:
    if goal is None:
        return "", ""
    return f"{goal:.2f}", "met" if ratio <= goal else "missed"


if __name__ == "__main__":
    main(sys.argv[1:])
