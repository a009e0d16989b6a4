"""Each stage of `make all`, cold and up to date, as whole processes."""

import tempfile
from pathlib import Path

from benchmarks.measure import SOCCERHA, Cost, measure_command
from soccer_ha.cli.printing import print_table

STAGES = ("scrape", "clean", "fit", "simulate", "report")
PUBLISHED_STAGES = ("scrape", "clean", "fit --spec published", "simulate", "report")


def time_stages(folder: Path) -> float:
    """Fills `folder`. Returns the CPU seconds of everything published, which is run in a folder of its own."""
    cold = {stage: measure_command([*SOCCERHA, *stage.split()], folder) for stage in STAGES}
    warm = {stage: measure_command([*SOCCERHA, *stage.split()], folder) for stage in (*STAGES, "run", "--help")}
    rows = [
        (stage, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_megabytes:.0f}", f"{warm[stage].wall:.2f}")
        for stage, cost in cold.items()
    ]
    with tempfile.TemporaryDirectory() as other:
        published = [measure_command([*SOCCERHA, *stage.split()], other) for stage in PUBLISHED_STAGES]
    rows += [
        ("run", *_totals(list(cold.values())), "", f"{warm['run'].wall:.2f}"),
        ("published alone", *_totals(published), "", ""),
        ("--help", "", "", "", f"{warm['--help'].wall:.2f}"),
    ]
    print_table(("Command", "Wall s", "CPU s", "Peak MB", "Wall s, up to date"), rows)
    return sum(cost.cpu for cost in published)


def _totals(costs: list[Cost]) -> tuple[str, str]:
    return f"{sum(cost.wall for cost in costs):.1f}", f"{sum(cost.cpu for cost in costs):.1f}"
