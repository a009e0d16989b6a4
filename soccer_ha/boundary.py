"""What happens between a Python caller and the library, for every public function alike."""

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import is_dataclass
from functools import wraps
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from soccer_ha.arguments import checked
from soccer_ha.errors import SoccerhaError
from soccer_ha.invocation import Invocation, invoked, python_call
from soccer_ha.python_names import PythonNames

if TYPE_CHECKING:
    import pandas as pd

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

MESSAGE_FIELDS = ("notes", "warnings", "failures", "findings", "answer", "not_estimated")

_names_in_data: ContextVar[set[str] | None] = ContextVar("names_in_data", default=None)


class Reworded:
    """A result that words some messages only when they are asked for, and so must know who is asking."""

    python_names = PythonNames()
    invocation: Invocation | None = None
    """The Python call that made it."""


def public(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Fit a function for Python callers.

    Arguments are checked, and None stands for one that was not given. Errors and notes name Python's arguments in
    place of flags.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def called_from_python(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        _check_keywords(function.__name__, kwargs, signature.parameters)
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise SoccerhaError(f"`{function.__name__}`: {error}.") from None
        for name, value in call.arguments.items():
            parameter = signature.parameters[name]
            if value is None and parameter.default is not parameter.empty:
                call.arguments[name] = parameter.default
            elif parameter.annotation is not parameter.empty:
                call.arguments[name] = checked(name, value, parameter.annotation)
        users_text = set(_texts(list(call.arguments.values())))
        token = _names_in_data.set(users_text)
        # A result's own method, such as `save`, goes on with the call that made the result.
        invocation = getattr(call.arguments.get("self"), "invocation", None)
        invocation = invocation or python_call(function.__name__, call.arguments)
        try:
            with invoked(invocation):
                result = function(*call.args, **call.kwargs)
        except SoccerhaError as error:
            names = PythonNames(frozenset(signature.parameters), frozenset(users_text))
            error.in_python = names.reword(error.with_flags)
            raise
        finally:
            _names_in_data.reset(token)
        _reword_messages(result, PythonNames(frozenset(signature.parameters), frozenset(users_text)))
        if isinstance(result, Reworded):
            object.__setattr__(result, "invocation", invocation)
        return result

    if function.__name__ == function.__qualname__:
        called_from_python.__module__ = "soccer_ha.api"  # where pickle finds it
    return called_from_python


def is_python_call() -> bool:
    """Whether the caller is Python, and not the command line."""
    return _names_in_data.get() is not None


def keep_as_written(table: "pd.DataFrame") -> None:
    """Tell the current Python call about the user's data, so that a team called "--split" is not taken for a flag."""
    names = _names_in_data.get()
    if names is None:
        return
    for _, column in table.select_dtypes("str").items():
        names.update(column[column.str.contains("--", regex=False)].unique())


def _check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            step = f"Did you mean {near[0]!r}?" if near else f"It has: {', '.join(known)}."
            raise SoccerhaError(f"`{function}` has no argument {name!r}. {step}")


def _texts(value: Any) -> Iterator[str]:
    """The strings and paths in an argument."""
    if isinstance(value, str | PurePath):
        yield str(value)
    elif isinstance(value, Reworded):
        yield from value.python_names.users_text
    elif isinstance(value, Mapping):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from _texts(item)
    elif is_dataclass(value):
        yield from _texts(list(vars(value).values()))


def _reword_messages(result: Any, names: PythonNames) -> None:
    """In place, in a result that was just made and in its parts."""
    if not is_dataclass(result) or isinstance(result, type):
        return
    if isinstance(result, Reworded):
        object.__setattr__(result, "python_names", names)
    for name, value in list(vars(result).items()):
        if name in MESSAGE_FIELDS and isinstance(value, dict):
            value.update({key: names.reword(text) for key, text in value.items() if isinstance(text, str)})
        elif name in MESSAGE_FIELDS and isinstance(value, list):
            value[:] = map(names.reword, value)
        else:
            _reword_messages(value, names)
