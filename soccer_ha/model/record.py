"""A model as plain data, to store beside a fit and to hash.

A field at its default is left out, so adding one changes no stored record. A default must therefore never change, and
nor may the name of a term, a prior or a field.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, get_args

from soccer_ha.errors import SoccerhaError
from soccer_ha.model import terms
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.families.base import Family
from soccer_ha.model.model import Model
from soccer_ha.model.priors import Prior
from soccer_ha.model.terms.base import Term


def model_record(model: Model) -> dict[str, Any]:
    record: dict[str, Any] = _plain(model)
    return record


def model_from_record(record: Mapping[str, Any]) -> Model:
    for module in iter_modules(terms.__path__):
        import_module(f"{terms.__name__}.{module.name}")
    model: Model = _built(record, {kind.__name__: kind for kind in (Model, *get_args(Prior), *_subclasses(Term))})
    return model


def _plain(value: Any) -> Any:
    if isinstance(value, Family):
        return {"likelihood": value.name, "priors": {own.variable: _plain(own.prior) for own in value.parameters}}
    if is_dataclass(value):
        given = [field.name for field in fields(value) if field.compare and getattr(value, field.name) != field.default]
        return {"kind": type(value).__name__, **{name: _plain(getattr(value, name)) for name in given}}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _built(value: Any, kinds: Mapping[str, type]) -> Any:
    if isinstance(value, list):
        return tuple(_built(item, kinds) for item in value)
    if not isinstance(value, Mapping):
        return value
    try:
        if "likelihood" in value:
            priors = {name: _built(prior, kinds) for name, prior in value["priors"].items()}
            return FAMILIES[value["likelihood"]].with_priors(**priors)
        return kinds[value["kind"]](**{name: _built(item, kinds) for name, item in value.items() if name != "kind"})
    except (KeyError, TypeError) as error:
        raise SoccerhaError("This fit has a model that this soccerha does not know. Upgrade soccerha.") from error


def _subclasses(kind: type[Any]) -> Iterator[type[Term]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
