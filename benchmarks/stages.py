"""Each stage of `make all`, cold and up to date, as whole processes."""

from pathlib import Path

from benchmarks.measure import SOCCERHA, measure_command
from soccer_ha.cli.printing import print_table

PUBLISHED_STAGES = ("scrape", "clean", "fit --spec published", "simulate", "report")


def time_stages(folder: Path) -> float:
    """Fills `folder`. Returns the CPU seconds of everything published, with the report of all specifications."""
    stages = ("scrape", "clean", "fit --spec published", "fit", "simulate", "report")
    cold = {stage: measure_command([*SOCCERHA, *stage.split()], folder) for stage in stages}
    warm = {stage: measure_command([*SOCCERHA, *stage.split()], folder) for stage in (*stages, "run", "--help")}
    rows = [
        (stage, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_megabytes:.0f}", f"{warm[stage].wall:.2f}")
        for stage, cost in cold.items()
    ]
    wall, cpu = sum(cost.wall for cost in cold.values()), sum(cost.cpu for cost in cold.values())
    rows += [
        ("run", f"{wall:.1f}", f"{cpu:.1f}", "", f"{warm['run'].wall:.2f}"),
        ("--help", "", "", "", f"{warm['--help'].wall:.2f}"),
    ]
    print_table(("Command", "Wall s", "CPU s", "Peak MB", "Wall s, up to date"), rows)
    return sum(cold[stage].cpu for stage in PUBLISHED_STAGES)
