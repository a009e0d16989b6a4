"""Progress and warnings, on standard error."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

LOG_SECONDS = 5
"""The least time between two lines of one task in a log."""
QUIET_SECONDS = 2

IN_NOTEBOOK = Console().is_jupyter


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit, perhaps with files still to be written."""
        self.quiet = True


console = _Console(stderr=True, force_jupyter=False, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Without the control characters by which a name could command a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(message: str) -> None:
    console.print(printable(message))


def warn(message: str) -> None:
    console.print(printable(f"Warning: {message}"), style="yellow")


@contextmanager
def progress(description: str, total: int, after: float = 0) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step. A terminal gets a bar, a notebook one line, and a log a few.

    Nothing is shown for work that ends within `after` seconds. Longer work is shown even during its first step.
    """
    with (_in_notebook if IN_NOTEBOOK else _on_standard_error)(description, total, after) as advance:
        yield advance


@contextmanager
def _in_notebook(description: str, total: int, after: float) -> Iterator[Callable[[], None]]:
    """One output, which is rewritten at each step and emptied at the end."""
    from IPython.display import DisplayHandle

    line, done, is_shown = DisplayHandle(), 0, threading.Event()

    def show() -> None:
        line.display({"text/plain": f"{description}: {done}/{total}"}, raw=True)
        is_shown.set()

    def advance() -> None:
        nonlocal done
        done += 1
        if is_shown.is_set():
            line.update({"text/plain": f"{description}: {done}/{total}"}, raw=True)

    timer = threading.Timer(max(after, QUIET_SECONDS), show)
    timer.start()
    try:
        yield advance
    finally:
        timer.cancel()
        timer.join()
        if is_shown.is_set():
            line.update({"text/plain": ""}, raw=True)


@contextmanager
def _on_standard_error(description: str, total: int, after: float) -> Iterator[Callable[[], None]]:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task, done, shown_from = bar.add_task(description, total=total), 0, time.monotonic() + after

    def show() -> None:
        if console.is_terminal:
            bar.start()
        elif not done:
            say(f"{description}: 0/{total}")

    def advance() -> None:
        nonlocal done, shown_from
        done += 1
        bar.advance(task)
        is_new_tenth = 10 * done // total > 10 * (done - 1) // total
        if is_new_tenth and not console.is_terminal and time.monotonic() >= shown_from:
            say(f"{description}: {done}/{total}")
            shown_from = time.monotonic() + LOG_SECONDS

    timer = threading.Timer(after if console.is_terminal else max(after, QUIET_SECONDS), show)
    if total:
        timer.start()
    try:
        yield advance
    finally:
        timer.cancel()
        if total:
            timer.join()
        if bar.live.is_started:
            bar.stop()
