"""The commands that describe the installation."""

import typer

from soccer_ha.store.workspace import ARCHIVE, FBREF, FOOTBALL_DATA, Workspace

commands = typer.Typer()


@commands.command()
def leagues() -> None:
    """List the leagues."""
    from soccer_ha.cli.printing import print_table
    from soccer_ha.matches.leagues import all_leagues, paper_leagues

    archived = {league.slug for league in paper_leagues()}
    rows = []
    for league in all_leagues(Workspace().leagues_file):
        sources = {ARCHIVE: league.slug in archived, FBREF: league.fbref, FOOTBALL_DATA: league.football_data}
        dates = f"{league.restart} to {league.closed_until}" if league.restart else ""
        rows.append((league.slug, league.name, dates, ", ".join(name for name, has in sources.items() if has)))
    print_table(("Slug", "Name", "Closed doors", "Sources"), rows, label_columns=4)


@commands.command()
def doctor() -> None:
    """Check or install the Stan toolchain, and print versions."""
    from soccer_ha.cli.printing import print_table
    from soccer_ha.workflows.doctor import doctor

    print_table(("Part", "Found"), doctor().items(), label_columns=2)
    print("\nStan compiles and samples.")
