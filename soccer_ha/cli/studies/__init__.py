"""`soccerha study`: one module per companion analysis."""

import typer

from soccer_ha.cli.studies import factors, fans, goal_timing, xg

commands = typer.Typer(no_args_is_help=True, help="The four companion analyses.")
for study in (factors, xg, fans, goal_timing):
    commands.add_typer(study.commands)
