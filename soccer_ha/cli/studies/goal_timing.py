"""`soccerha study goal-timing`."""

from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.importing import reads_files
from soccer_ha.cli.options import Mirror
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()


@commands.command("goal-timing")
@reads_files
def goal_timing(
    options: ReadOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Your own results with odds, as `import` reads.")
    ] = None,
    goals: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Your own goals, one a row. Repeat it for more files.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write.")] = None,
    skip_faulty: Annotated[
        bool, typer.Option("--skip-faulty", help="List and leave out matches with no odds or contradictory goals.")
    ] = False,
    mirror: Mirror = None,
) -> None:
    """How the first goal changes the wait for the second."""
    from soccer_ha.cli.printing import print_table, print_wrapped
    from soccer_ha.progress import say, warn
    from soccer_ha.studies.goal_timing import goal_timing_study
    from soccer_ha.studies.goal_timing.report import shown

    study = goal_timing_study(paths or (), goals or (), out, options, skip_faulty, mirror)
    for note in study.notes:
        say(note)
    for warning in study.warnings:
        warn(warning)
    for table in map(shown, (study.coefficients, study.tests)):
        print_table(table.columns, table.to_numpy(), label_columns=2)
        print()
    for finding in study.findings:
        print_wrapped(finding, hanging=True)
    print(f"\n{'Already current' if study.reused else 'Wrote'}: {study.folder / 'report.html'}")
