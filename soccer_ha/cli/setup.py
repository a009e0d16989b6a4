"""The commands that describe the installation."""

from itertools import zip_longest

import typer

from soccer_ha.matches.leagues import League, all_leagues, paper_leagues
from soccer_ha.store.workspace import ARCHIVE, FBREF, FOOTBALL_DATA, Workspace

commands = typer.Typer()


@commands.command()
def leagues() -> None:
    """List the known leagues, and their dates without fans."""
    from soccer_ha.cli.printing import print_table

    archived = {league.slug for league in paper_leagues()}
    rows: list[tuple[str, ...]] = []
    for league in all_leagues(Workspace().leagues_file):
        sources = {ARCHIVE: league.slug in archived, FBREF: league.fbref, FOOTBALL_DATA: league.football_data}
        own = [league.slug], [league.name], *_calendar_cells(league), [", ".join(filter(sources.get, sources))]
        rows += zip_longest(*own, fillvalue="")
    print_table(("Slug", "Name", "Closed doors", "Limited crowds", "VAR", "Sources"), rows, label_columns=6)
    print("\nA question mark follows unconfirmed dates. Give your own in leagues.toml.")


def _calendar_cells(league: League) -> list[list[str]]:
    """The lines under Closed doors, Limited crowds and VAR."""
    from soccer_ha.matches import calendars

    crowds, var = calendars.crowd_spells(league), calendars.var_spells(league)
    columns = []
    for state, spells in ((calendars.CLOSED, crowds), (calendars.LIMITED, crowds), (calendars.VAR, var)):
        lines = [str(spell).replace(" (unconfirmed)", "?") for spell in spells or () if spell.state == state]
        is_confirmed = state != calendars.VAR or calendars.lack_of_var_is_confirmed(league)
        columns.append(lines or ["unknown" if spells is None else "none" if is_confirmed else "none?"])
    return columns


@commands.command()
def doctor() -> None:
    """Check or install Stan, and print versions for a bug report."""
    from soccer_ha.cli.printing import print_table
    from soccer_ha.inference.doctor import doctor

    print_table(("Part", "Found"), doctor().items(), label_columns=2)
    print("\nStan compiles and samples.")
