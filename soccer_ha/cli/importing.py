"""The `import` command, and the reading options that it shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from soccer_ha.cli.options import Where, where_values
from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()

Paths = Annotated[list[Path], typer.Argument(metavar="PATH", help="Results files, FBref pages, or folders of them.")]


def _read_options(
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="NAME=HEADER",
            help="Say which header holds a column, as in home=Hosts. The main names are date, home, away, home_goals "
            "and away_goals.",
        ),
    ] = None,
    ignored: Annotated[
        list[str] | None, typer.Option("--ignore-column", metavar="HEADER", help="Leave a column out.")
    ] = None,
    renames: Annotated[
        list[str] | None, typer.Option("--rename", metavar="OLD=NEW", help="Rename a team or league.")
    ] = None,
    league_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="Treat all the matches as this one league.")
    ] = None,
    season_start: Annotated[
        str | None,
        typer.Option(metavar="MM-DD", help="The day on which seasons start, if the file does not name them."),
    ] = None,
    date_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="How dates are written: day-first, month-first, year-first, excel, days-since-1970, or like %d/%m/%Y.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The text's encoding, if it is not UTF-8, UTF-16 or Windows-1252."),
    ] = None,
    hosts: Annotated[
        list[str] | None,
        typer.Option(
            "--host",
            metavar="TEAM",
            help="A tournament's host; matches without one are on neutral ground. Repeat it for joint hosts.",
        ),
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Set unreadable rows aside, and list them.")
    ] = False,
) -> ReadOptions:
    mapped, renamed = pairs("--column", "NAME=HEADER", columns), pairs("--rename", "OLD=NEW", renames)
    return ReadOptions(
        columns=mapped,
        ignore_columns=ignored or (),
        renames=renamed,
        league_name=league_name,
        season_start=season_start,
        date_format=date_format,
        encoding=encoding,
        hosts=hosts or (),
        skip_bad_rows=skip_bad_rows,
    )


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the reading options in place of the command's parameter `options`."""
    shared = inspect.signature(_read_options).parameters
    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        options = _read_options(**{name: arguments.pop(name) for name in shared})
        command(options=options, **arguments)

    with_options.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    with_options.__annotations__ = command.__annotations__ | _read_options.__annotations__
    return with_options


def pairs(option: str, form: str, items: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in items or ():
        left, _, right = (part.strip() for part in item.partition("="))
        if not left or not right:
            raise SoccerhaError(f"{option} takes {form}, not {item!r}.")
        if found.setdefault(left, right) != right:
            raise SoccerhaError(f"{option} is given twice for {left}, as {found[left]!r} and {right!r}. Keep one.")
    return found


@commands.command("import")
@reads_files
def import_(
    options: ReadOptions,
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .parquet or .csv file to write.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Write FILE even if it exists. The old one is kept as FILE.kept.")
    ] = False,
    where: Where = None,
    keep_outliers: Annotated[bool, typer.Option("--keep-outliers", help="Count a long run of 0–0 as played.")] = False,
) -> None:
    """Turn your files of results into one tidy table of matches.

    They may be CSV, TSV, Excel, parquet, JSON, zip or gz files, R or Stata data, or saved FBref pages.
    """
    from soccer_ha.cli.printing import print_result
    from soccer_ha.sources.import_matches import import_matches

    imported = import_matches(
        paths, out=out, options=options, overwrite=overwrite, where=where_values(where), keep_outliers=keep_outliers
    )
    print_result(imported, last_line=f"Wrote {len(imported.matches):,} rows to {out}.")
