"""Options that several commands share."""

from typing import Annotated

import typer

from soccer_ha.errors import SoccerhaError

Leagues = Annotated[
    list[str] | None,
    typer.Option("--league", metavar="NAME", help="A league's slug, name or alias. Repeat it for more."),
]
Source = Annotated[
    str, typer.Option(metavar="NAME", help="Where the matches come from: archive, fbref or football-data.")
]
Mirror = Annotated[
    str | None,
    typer.Option(
        metavar="DIR|URL", help="A copy of the pinned files to use instead of GitHub; or set SOCCERHA_MIRROR."
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same draws.")]
Chains = Annotated[int | None, typer.Option(metavar="N", help="Chains per fit; 4 by default.")]
Draws = Annotated[int | None, typer.Option(metavar="N", help="Draws per chain, after warm-up.")]
PaperSettings = Annotated[
    bool,
    typer.Option("--paper-settings", help="Use the paper's chains and iterations, and flag a fit that misses a gate."),
]
Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use; all by default.")]
Seasons = Annotated[int, typer.Option(metavar="N", help="Simulated seasons per cell.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Print every table and sentence.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask cluster.")]
Events = Annotated[
    list[str] | None,
    typer.Option(
        "--event", metavar="covid|var|FILE", help="A dated event; a file has league,first. Repeat it for more."
    ),
]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="The first day to use.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="The last day to use.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Only rows with this value. Repeat it for other values or columns."),
]


def where_values(items: list[str] | None) -> dict[str, list[str]]:
    """The values that `--where` allows in each column."""
    values: dict[str, list[str]] = {}
    for item in items or ():
        column, _, value = (part.strip() for part in item.partition("="))
        if not column or not value:
            raise SoccerhaError(f"--where takes COLUMN=VALUE, not {item!r}.")
        values.setdefault(column, []).append(value)
    return values
