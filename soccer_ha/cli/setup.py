"""The commands that describe the installation."""

import typer

from soccer_ha.workspace import Workspace

commands = typer.Typer()


@commands.command()
def leagues() -> None:
    """List the leagues."""
    from soccer_ha.cli.printing import print_table
    from soccer_ha.stages.catalogue import leagues_of

    rows = [
        (league.slug, league.name, league.country, league.tier, league.restart) for league in leagues_of(Workspace())
    ]
    print_table(("Slug", "Name", "Country", "Tier", "Restart"), rows, label_columns=3)


@commands.command()
def doctor() -> None:
    """Check or install the Stan toolchain, and print versions."""
    from soccer_ha import api
    from soccer_ha.cli.printing import print_table

    print_table(("Part", "Found"), api.doctor().items(), label_columns=2)
    print("\nStan compiles and samples.")
