"""The one printer. The answer goes to standard output; remarks, warnings and failures go to standard error."""

import json
import signal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

import typer

from soccer_ha.progress import printable, say, warn
from soccer_ha.render.announcing import listening
from soccer_ha.render.terminal import Shown, Text, aligned, is_aside, plain_text, wrapped

if TYPE_CHECKING:
    from soccer_ha.render.result import Result

Written = TypeVar("Written", bound="Result")


def print_result(
    result: "Result", *, as_json: bool = False, as_csv: bool = False, last_line: str = "", **view: bool
) -> None:
    """Print a command's result, and exit with status 1 if any part of it failed.

    `last_line` says where the files are. `view` goes to `Result.shown`, as in `verbose=True`.
    """
    _print_parts(result.asides() if as_json or as_csv else result.shown(**view))
    if as_json:
        print(json.dumps(result.as_json(), indent=1))
    elif as_csv and sys.stdout:  # where it is closed, `print` writes nothing either
        from soccer_ha.render.result import with_days
        from soccer_ha.text import csv_bytes

        sys.stdout.buffer.write(csv_bytes(with_days(result.table())))
    elif last_line:
        print(printable(last_line))
    exit_if_failed(result.failures)


def print_then_write(
    work: Callable[[], Written],
    last_line: Callable[[Written], str],
    *,
    as_json: bool = False,
    as_csv: bool = False,
    **view: bool,
) -> None:
    """As `print_result`, for `work` that announces its answer and then writes files: the answer is printed at once.

    From then on, neither a closed pipe nor one Ctrl-C stops the command until the files are there. JSON and CSV wait
    for the files, because a program that reads them may open the folder straight away.
    """
    if as_json or as_csv:
        print_result(work(), as_json=as_json, as_csv=as_csv)
        return
    postponed: list[BaseException] = []

    def postpone_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        postponed.append(KeyboardInterrupt())

    def print_answer(result: "Result") -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
            signal.signal(signal.SIGINT, postpone_ctrl_c)
            restoring.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        try:
            _print_parts(result.shown(**view))
        except OSError as error:
            postponed.append(error)

    with ExitStack() as restoring, listening(print_answer):
        result = work()
    print(printable(last_line(result)), flush=True)
    exit_if_failed(result.failures)
    if postponed:
        raise postponed[0]


def _print_parts(parts: Iterable[Shown]) -> None:
    for part in parts:
        _print_part(part)
    print(end="", flush=True)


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
