"""Every command on a usual input and on one ten times as large: python -m benchmarks.commands [NAME ...]

Each runs as a whole process in an empty folder, once from the command line and once from Python. From Python the
results are a data frame wherever the function takes one, so that nothing is written or drawn.
"""

import inspect
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.made_up_files import Size, write_files
from benchmarks.measure import SOCCERHA, Cost, measure_command
from soccer_ha import api
from soccer_ha.cli.printing import print_table, print_wrapped
from soccer_ha.inference.stan.programs import compile_programs, program_names

MAX_GROWTH = 12
NOISE = Cost(wall=0.2, cpu=0.2, peak_megabytes=20)
"""Two runs of one command can differ by this much, so no growth is measured from less."""
API_START = "import pandas as pd; from soccer_ha import api"
FRAME = "pd.read_csv('results.csv')"

MORE_SEASONS = (Size(seasons=5), Size(seasons=50))
MORE_TEAMS = (Size(teams=20), Size(teams=62))  # 9.95 times the matches
MORE_LEAGUES = (Size(leagues=2, seasons=3), Size(leagues=20, seasons=3))
MORE_LONG_RUNS = (Size(leagues=2, seasons=12, teams=14), Size(leagues=20, seasons=12, teams=14))


@dataclass(frozen=True)
class Work:
    """In `command` and `arguments`, {since} is the day on which the last fifth of the seasons begins."""

    command: str
    function: str
    arguments: str
    sizes: tuple[Size, Size] | None
    """The usual input and the large one. None where the command has no input to choose."""
    preparation: str = ""
    """A command that runs first, and is not timed."""
    with_shots: bool = False


def _estimate(options: str, keywords: str, sizes: tuple[Size, Size] = MORE_SEASONS) -> Work:
    return Work(f"estimate results.csv {options}", "estimate", f"{FRAME}, {keywords}", sizes)


WORK = {
    "import": Work("import results.csv --out matches.parquet", "import_matches", FRAME, (Size(10), Size(100))),
    "estimate": _estimate("", ""),
    "estimate-more-teams": _estimate("", "", MORE_TEAMS),
    "estimate-split": _estimate("--split {since}", "splits=['{since}']"),
    "estimate-trend": _estimate("--trend", "trend=True", MORE_LONG_RUNS),
    "estimate-event": _estimate("--event events.csv", "events='events.csv'", MORE_LONG_RUNS),
    "estimate-by": _estimate("--by referee", "by=['referee']"),
    "estimate-team": _estimate("--team club-1-0", "team='Club 1-0'"),
    "estimate-covariate": _estimate("--covariate attendance", "covariates=['attendance']"),
    "estimate-wins": _estimate("--outcome wins", "outcome='wins'"),
    "estimate-by-league": _estimate("--by league", "by=['league']", MORE_LEAGUES),
    "power": Work(
        "power results.csv --split {since} --change -0.1",
        "power",
        f"{FRAME}, splits=['{{since}}'], change=-0.1",
        MORE_SEASONS,
    ),
    "predict": Work(
        "predict fit --whole", "predict", "'fit', whole=True", MORE_TEAMS, "estimate results.csv --out fit"
    ),
    "backtest": Work("backtest results.csv --since {since}", "backtest", f"{FRAME}, '{{since}}'", MORE_SEASONS),
    "report": Work("report --source demo", "report", "api.Workspace(source='demo')", None, "demo"),
    "study-factors": Work("study factors results.csv", "factors_study", "'results.csv'", MORE_SEASONS),
    "study-fans": Work(
        "study fans shots.csv --split 2020-03-01",
        "fans_study",
        "'shots.csv', split='2020-03-01'",
        (Size(seasons=1), Size(seasons=1, teams=62)),
        with_shots=True,
    ),
    "study-goal-timing": Work(
        "study goal-timing results.csv --goals goals.csv",
        "goal_timing_study",
        "'results.csv', goals='goals.csv'",
        (Size(seasons=2), Size(seasons=20)),
        with_shots=True,
    ),
    "study-xg": Work("study xg shots.csv", "xg_study", "'shots.csv'", (Size(1, 2), Size(10, 2)), with_shots=True),
}


def measure(work: Work, size: Size | None) -> dict[str, Cost]:
    """By interface. Each has its own copy of the inputs, so that neither finds the other's results."""
    since = f"{2020 - size.seasons // 5}-07-01" if size else ""
    commands = {
        "CLI": [*SOCCERHA, *work.command.format(since=since).split()],
        "API": [sys.executable, "-c", f"{API_START}; api.{work.function}({work.arguments.format(since=since)})"],
    }
    with TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs")
        inputs.mkdir()
        if size:
            write_files(inputs, size, work.with_shots)
        if work.preparation:
            measure_command([*SOCCERHA, *work.preparation.split()], inputs)
            Path(inputs, "outputs/demo/manifest.json").unlink(missing_ok=True)  # or the demo's report is current
        return {
            interface: measure_command(command, shutil.copytree(inputs, Path(folder, interface)))
            for interface, command in commands.items()
        }


def start_up(work: Work, interface: str) -> Cost:
    """Starting Python and importing the command's code."""
    if interface == "API":
        return _cost_of_python(f"{API_START}; api.{work.function}")
    module = inspect.unwrap(getattr(api, work.function)).__module__
    # The command line holds the garbage collector back in much the same way.
    return _cost_of_python(f"import gc; gc.disable(); import soccer_ha.cli, {module}; gc.freeze()")


@cache
def _cost_of_python(code: str) -> Cost:
    return measure_command([sys.executable, "-c", code], ".")


def growth(usual: Cost, large: Cost, start: Cost) -> list[float]:
    """Of wall time, CPU time and peak memory, each less its start-up."""
    measures = zip(*((cost.wall, cost.cpu, cost.peak_megabytes) for cost in (usual, large, start, NOISE)), strict=True)
    return [max(after - fixed, noise) / max(before - fixed, noise) for before, after, fixed, noise in measures]


def rows_of(name: str) -> Iterator[Sequence[str]]:
    work = WORK[name]
    if work.sizes is None:
        for interface, cost in measure(work, None).items():
            yield name, interface, "fixed", *_cells(cost), "", "", "", "not scaled"
        return
    usual, large = (measure(work, size) for size in work.sizes)
    matches = " → ".join(f"{size.matches:,}" for size in work.sizes)
    for interface in usual:
        factors = growth(usual[interface], large[interface], start_up(work, interface))
        verdict = "met" if max(factors) <= MAX_GROWTH else "MISSED"
        cells = _cells(usual[interface], large[interface])
        yield name, interface, matches, *cells, *(f"{factor:.1f}" for factor in factors), verdict


def _cells(*costs: Cost) -> tuple[str, str, str]:
    return (
        " → ".join(f"{cost.wall:.1f}" for cost in costs),
        " → ".join(f"{cost.cpu:.1f}" for cost in costs),
        " → ".join(f"{cost.peak_megabytes:.0f}" for cost in costs),
    )


def main(names: Sequence[str] = ()) -> None:
    if unknown := [name for name in names if name not in WORK]:
        sys.exit(f"Unknown name {unknown[0]!r}. Choose from: {', '.join(WORK)}.")
    compile_programs(program_names())  # or the first run that needs one would pay for it
    rows = [row for name in names or WORK for row in rows_of(name)]
    print_table(("Work", "From", "Matches", "Wall s", "CPU s", "Peak MB", "Wall ×", "CPU ×", "MB ×", "Goal"), rows, 2)
    print_wrapped(
        f"× is the growth after start-up is taken off, from no less than {NOISE.wall} s and {NOISE.peak_megabytes} MB. "
        f"The goal is at most {MAX_GROWTH}. `report` reads a fixed set of leagues, here the demo's, so it has one size."
    )


if __name__ == "__main__":
    main(sys.argv[1:])
