"""The command, or the Python call, that is running. It is written beside each result, to give that result again."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path, PurePath
from typing import Any

OPTIONS = ("Focus", "Question", "ReadOptions", "RowFilter", "Sampling", "Workspace")
_current: ContextVar["Invocation | None"] = ContextVar("invocation", default=None)


@dataclass(frozen=True)
class Invocation:
    exact: str
    to_share: str
    """With only the last part of each absolute path, for a page that others will read."""


@contextmanager
def invoked(invocation: Invocation | None) -> Iterator[None]:
    token = _current.set(invocation)
    try:
        yield
    finally:
        _current.reset(token)


def current_invocation() -> Invocation | None:
    return _current.get()


def command_line(words: Sequence[str]) -> Invocation:
    """Quoted for a POSIX shell."""
    return Invocation(shlex.join(words), shlex.join(map(_without_folders, words)))


def python_call(function: str, arguments: Mapping[str, Any]) -> Invocation:
    """Data in memory, and earlier results, appear as variables that are named after their arguments."""
    return Invocation(*(f"api.{_call(function, arguments, to_share)}" for to_share in (False, True)))


def _call(function: str, arguments: Mapping[str, Any], to_share: bool) -> str:
    return f"{function}({', '.join(f'{name}={_literal(value, name, to_share)}' for name, value in arguments.items())})"


def _literal(value: Any, name: str, to_share: bool) -> str:
    if isinstance(value, str | PurePath | date):
        return repr(_without_folders(str(value)) if to_share else str(value))
    if value is None or isinstance(value, bool | int | float):
        return str(value)
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_literal(item, name, to_share)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple | set):
        items = (_literal(item, f"{name}[{index}]", to_share) for index, item in enumerate(value))
        return f"[{', '.join(items)}]"
    if type(value).__name__ in OPTIONS:
        given = {one.name: getattr(value, one.name) for one in fields(value) if _is_given(value, one)}
        return f"api.{_call(type(value).__name__, given, to_share)}"
    return name


def _is_given(options: Any, field: Any) -> bool:
    default = field.default_factory() if callable(field.default_factory) else field.default
    return bool(field.init) and repr(getattr(options, field.name)) != repr(default)


def _without_folders(word: str) -> str:
    """The word may be an option with its value, as in `--out=DIR`."""
    option = re.match(r"(--[a-z-]+=)?", word)
    start, value = (option[0], word[option.end() :]) if option else ("", word)
    return start + Path(value).name if Path(value).is_absolute() else word
