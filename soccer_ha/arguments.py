"""Check a Python caller's arguments against their annotations, so that a wrong one is named before any work is done."""

import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass, replace
from datetime import date
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from soccer_ha.errors import SoccerhaError

IN_WORDS = {
    str: "text",
    Path: "a path",
    date: "a date",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
}


class _Unsuitable(Exception):
    """The value is not of the annotated type."""


def checked(name: str, value: Any, annotation: Any) -> Any:
    """The value as the annotated type.

    A lone value will do for a list, an array for a list, a NumPy scalar for Python's own, and a polars or Arrow frame
    for a pandas one.
    """
    try:
        return _converted(_plain(value), annotation)
    except _Unsuitable:
        given = f"a {type(value).__name__}" if hasattr(value, "columns") else reprlib.repr(value)
        raise SoccerhaError(f"`{name}` takes {_in_words(annotation)}, not {given}.") from None


def _plain(value: Any) -> Any:
    library = type(value).__module__.partition(".")[0]
    if library == "numpy" and not value.ndim:
        return value.astype("datetime64[s]").item() if value.dtype.kind == "M" else value.item()
    if library != "pandas" and hasattr(value, "__arrow_c_stream__") and hasattr(type(value), "schema"):
        import pyarrow

        return pyarrow.table(value).to_pandas()
    if library == "pyarrow" and hasattr(value, "to_pylist"):
        return value.to_pylist()
    return value


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping) and not _is_frame(value)


def _is_frame(value: Any) -> bool:
    return hasattr(type(value), "columns")


def _converted(value: Any, annotation: Any) -> Any:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        if _is_list(value) and iter(value) is value:
            value = list(value)  # since each alternative looks through it
        for alternative in inner:
            with suppress(_Unsuitable):
                return _converted(value, alternative)
        raise _Unsuitable
    if origin in (Mapping, dict):
        if not hasattr(value, "items") or _is_frame(value):
            raise _Unsuitable
        # What a value may be depends on its key, so the function itself judges that.
        return {_converted(_plain(key), inner[0]): _listed(_plain(item)) for key, item in value.items()}
    if isinstance(origin, type) and issubclass(origin, Iterable):
        items = value if _is_list(value) else [] if isinstance(value, str) and not value else [value]
        converted = [_converted(_plain(item), inner[0]) for item in items]
        return tuple(converted) if isinstance(value, tuple) or origin is tuple else converted
    return _single(value, annotation)


def _listed(value: Any) -> Any:
    return [_plain(item) for item in value] if _is_list(value) and not isinstance(value, tuple) else value


def _single(value: Any, kind: Any) -> Any:
    if kind is Path and isinstance(value, str | PathLike):
        return Path(value)
    if kind is bool and isinstance(value, int) and value in (0, 1):
        return bool(value)
    if kind in (int, float) and isinstance(value, Integral if kind is int else Real):
        return value
    if not isinstance(kind, type) or kind is Any or getattr(kind, "_is_protocol", False):
        return value
    if not isinstance(value, kind):
        raise _Unsuitable
    return _with_checked_fields(value) if is_dataclass(value) else value


def _with_checked_fields(options: Any) -> Any:
    """As for a function's arguments, None stands for a field that was not given."""
    changed = {}
    for field in fields(options):
        value = getattr(options, field.name)
        if value is None and field.default_factory is not MISSING:
            changed[field.name] = field.default_factory()
        elif value is None and field.default is not MISSING:
            changed[field.name] = field.default
        else:
            changed[field.name] = checked(f"{type(options).__name__}.{field.name}", value, field.type)
    return replace(options, **changed)


def _in_words(annotation: Any) -> str:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        has_list = any(get_origin(one) not in (None, Mapping, dict) for one in inner)
        singles = [_in_words(one) for one in inner if one is not NoneType and get_origin(one) in (None, Mapping, dict)]
        if not singles:
            return _in_words(inner[0])
        return " or ".join(singles) + (", or a list of such" if has_list else "")
    if origin in (Mapping, dict):
        return "a dictionary with names as its keys"
    if origin is not None:
        return f"{_in_words(inner[0])}, or a list of such"
    return IN_WORDS.get(annotation, f"a {annotation.__name__}")
