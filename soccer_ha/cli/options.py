"""Options that several commands share."""

from typing import Annotated

import typer

from soccer_ha.errors import SoccerhaError

Leagues = Annotated[
    list[str] | None,
    typer.Option("--league", metavar="NAME", help="Only this league, such as EPL. Repeat it for more."),
]
Source = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="Where the matches come from: archive (the paper's data), fbref or football-data."
    ),
]
Mirror = Annotated[
    str | None,
    typer.Option(metavar="DIR|URL", help="Fetch the data from this copy, and not from GitHub."),
]
Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the random numbers, to repeat a result exactly.")]
Chains = Annotated[int | None, typer.Option(metavar="N", help="How many chains Stan runs for each fit; 4 by default.")]
Draws = Annotated[int | None, typer.Option(metavar="N", help="How many draws each of Stan's chains keeps.")]
PaperSettings = Annotated[
    bool,
    typer.Option(
        "--paper-settings",
        help="Sample for as long as the paper did. A fit that has not converged is flagged, not retried.",
    ),
]
Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="Processor cores to use; all by default.")]
Seasons = Annotated[
    int, typer.Option(metavar="N", help="Seasons to simulate for each setting of the simulation study.")
]
Verbose = Annotated[bool, typer.Option("--verbose", help="Print every table and sentence.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on the Dask cluster at this address.")
]
Events = Annotated[
    list[str] | None,
    typer.Option(
        "--event",
        metavar="covid|var|FILE",
        help="Measure an event against the trend: covid (empty grounds), var (video referees), or your own, in a "
        "file with the columns league and first (its first day). Repeat it for more.",
    ),
]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out matches before this day (YYYY-MM-DD).")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out matches after this day (YYYY-MM-DD).")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE", help="Use only the rows with this value. Repeat it for more values or columns."
    ),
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
