"""Progress and warnings, on standard error."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

QUIET_SECONDS = 2

console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Without the control characters by which a name could command a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(message: str) -> None:
    console.print(printable(message))


def warn(message: str) -> None:
    console.print(printable(f"Warning: {message}"), style="yellow")


@contextmanager
def progress(description: str, total: int, after: float = 0) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step. A terminal gets a bar, and a log gets a line per tenth.

    Nothing is shown for work that ends within `after` seconds.
    """
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    logging = not console.is_terminal
    done, shown_from = 0, time.monotonic() + after
    shown = ExitStack()
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task = bar.add_task(description, total=total)

    def show_bar() -> None:
        if not bar.live.is_started:
            shown.enter_context(bar)

    def advance() -> None:
        nonlocal done
        done += 1
        bar.advance(task)
        if time.monotonic() < shown_from:
            return
        if not logging:
            show_bar()
        elif 10 * done // total > 10 * (done - 1) // total:
            say(f"{description}: {done}/{total}")

    with shown:
        if total and not logging and not after:
            show_bar()
        yield advance
