"""The one printer. The answer goes to standard output; remarks, warnings and failures go to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import typer

from soccer_ha.progress import printable, say, warn
from soccer_ha.render.terminal import Shown, Text, aligned, is_aside, plain_text, wrapped

if TYPE_CHECKING:
    from soccer_ha.render.result import Result


def print_result(
    result: "Result", *, as_json: bool = False, as_csv: bool = False, last_line: str = "", **view: bool
) -> None:
    """Print a command's result, and exit with status 1 if any part of it failed.

    `last_line` says where the files are. `view` goes to `Result.shown`, as in `verbose=True`.
    """
    for part in result.asides() if as_json or as_csv else result.shown(**view):
        _print_part(part)
    if as_json:
        print(json.dumps(result.as_json(), indent=1))
    elif as_csv and sys.stdout:  # where it is closed, `print` writes nothing either
        from soccer_ha.render.result import with_days
        from soccer_ha.text import csv_bytes

        sys.stdout.buffer.write(csv_bytes(with_days(result.table())))
    elif last_line:
        print(printable(last_line))
    exit_if_failed(result.failures)


def _print_part(part: Shown) -> None:
    if not (isinstance(part, Text) and is_aside(part)):
        print(plain_text(part))
        return
    print(end="", flush=True)  # so that the two streams keep their order in one log
    if part.style == "warning":
        warn(part.words)
    else:
        say(part.words)


def print_table(headings: Iterable[str], rows: Iterable[Sequence[object]], label_columns: int = 1) -> None:
    print(aligned(headings, rows, label_columns))


def print_wrapped(text: str, hanging: bool = False) -> None:
    print(wrapped(text, hanging))


def exit_if_failed(failures: Mapping[str, str]) -> None:
    for name, reason in failures.items():
        say(f"Error: {name}: {reason}")
    if failures:
        raise typer.Exit(1)
