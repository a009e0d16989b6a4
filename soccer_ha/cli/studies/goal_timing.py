"""`soccerha study goal-timing`."""

from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.importing import reads_files
from soccer_ha.cli.options import Mirror, Since, Until, Verbose, Where, where_values
from soccer_ha.cli.study_options import Out, print_study
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()


@commands.command("goal-timing")
@reads_files
def goal_timing(
    options: ReadOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Your own files of results, instead of the paper's.")
    ] = None,
    goals: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Your own file of goals, with a row for each. Repeat it for more files."),
    ] = None,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    out: Out = None,
    skip_faulty: Annotated[
        bool,
        typer.Option(
            "--skip-faulty", help="Go on however many matches lack odds, or have goals that contradict the score."
        ),
    ] = False,
    mirror: Mirror = None,
    verbose: Verbose = False,
) -> None:
    """How the first goal changes the wait for the second."""
    from soccer_ha.matches.row_filter import RowFilter
    from soccer_ha.studies.goal_timing.study import goal_timing_study

    rows = RowFilter(since=since, until=until, where=where_values(where))
    study = goal_timing_study(
        paths or (), goals=goals or (), out=out, options=options, skip_faulty=skip_faulty, mirror=mirror, rows=rows
    )
    print_study(study, verbose)
