"""A command announces its answer before it draws and writes, so that the command line can print it at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from soccer_ha.render.result import Result

Saved = TypeVar("Saved", bound="Result")

_listener: ContextVar[Callable[["Result"], None] | None] = ContextVar("listener", default=None)


def announce(result: "Result") -> None:
    """The result is whole, and only its files remain to be written."""
    if listener := _listener.get():
        listener(result)


def announced_and_saved(result: Saved, folder: Path) -> Saved:
    announce(result)
    result.save(folder)
    return result


@contextmanager
def listening(listener: Callable[["Result"], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
