"""Progress and warnings, on standard error."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Without the control characters by which a name could command a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(message: str) -> None:
    console.print(printable(message))


def warn(message: str) -> None:
    console.print(printable(f"Warning: {message}"), style="yellow")


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step. A terminal gets a bar, and a log gets a line per tenth."""
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    logging = not console.is_terminal
    done = 0
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task = bar.add_task(description, total=total)

    def advance() -> None:
        nonlocal done
        done += 1
        bar.advance(task)
        if logging and 10 * done // total > 10 * (done - 1) // total:
            say(f"{description}: {done}/{total}")

    if logging or total == 0:
        yield advance
    else:
        with bar:
            yield advance
