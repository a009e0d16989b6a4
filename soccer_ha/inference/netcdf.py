"""Save a fit as a netCDF file that ArviZ opens, and load it. xarray would be many times slower at both."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference import format1
from soccer_ha.inference.datasets import Group, stored_groups
from soccer_ha.inference.diagnostics import Diagnostics
from soccer_ha.inference.fit import SAMPLE_STATS, Fit
from soccer_ha.inference.settings import Run
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import PLAYED
from soccer_ha.model.design import build_design
from soccer_ha.model.record import model_from_record, model_record
from soccer_ha.model.terms.base import Variable
from soccer_ha.store.artefacts import PROVENANCE_KEY, DamagedArtefact, Provenance, digest, parse_provenance

if TYPE_CHECKING:  # they are slow to import, and a small estimate answers before it stores anything
    import h5netcdf
    import h5py

SEAL = b"soccerha sha256 "
"""A file ends with this and the hash of all before it. HDF5 ignores what follows its own data."""
SEAL_LENGTH = len(SEAL) + 64
COMPRESSED: dict[str, Any] = {"compression": "gzip", "compression_opts": 1}


def fit_bytes(fit: Fit, provenance: Provenance) -> bytes:
    details = {
        "league": fit.league,
        "outcome": fit.outcome.name,
        "more_is_better": fit.outcome.more_is_better,
        "noun": fit.outcome.noun,
        "model": model_record(fit.model),
        "doubt": fit.doubt,
    }
    if fit.run:
        details |= {"run": asdict(fit.run), "diagnostics": asdict(fit.diagnostics)}
    record = replace(provenance, details=details, tools={"cmdstan": fit.stan_version} if fit.stan_version else {})
    return netcdf_bytes(stored_groups(fit), record, is_rounded=fit.run is None)


def netcdf_bytes(groups: dict[str, Group], provenance: Provenance, is_rounded: bool = False) -> bytes:
    """A sealed file of these groups. `is_rounded` says that team effects may be packed without loss."""
    import h5netcdf

    buffer = io.BytesIO()
    with h5netcdf.File(buffer, "w") as file:
        file.attrs[PROVENANCE_KEY] = provenance.stamped_json()
        for name, group in groups.items():
            stored = file.create_group(name)
            for variable, (dimensions, values) in group.items():
                _write(stored, variable, dimensions, values, is_rounded)
    content = buffer.getvalue()
    return content + SEAL + digest(content).encode()


def _write(group: "h5netcdf.Group", name: str, dimensions: tuple[str, ...], values: Floats, is_rounded: bool) -> None:
    """The matches are compressed, and team effects that the approximation has rounded are packed. Nothing is lost."""
    import h5py

    options: dict[str, Any] = {}
    attributes: dict[str, Any] = {}
    if dimensions == ("match",):
        options = dict(COMPRESSED)
        if values.dtype == object:  # as a row of bytes per match
            values = _byte_rows(values)
            dimensions, attributes = ("match", f"string{values.shape[1]}"), {"_Encoding": "utf-8"}
    elif is_rounded and values.dtype == np.float32 and (packed := _packed(values)):
        values, attributes["scale_factor"] = packed
        if values.itemsize > 1:  # in chunks of one team each, whose few distinct values compress to about a byte
            options = COMPRESSED | {"shuffle": True, "chunks": (*values.shape[:2], 1)}
    elif values.dtype == bool:
        values, attributes = values.astype(np.int8), {"dtype": "bool"}
    for dimension, size in zip(dimensions, values.shape, strict=True):
        if dimension not in group.dimensions:
            group.dimensions[dimension] = size
    kind = h5py.string_dtype() if values.dtype == object else values.dtype
    group.create_variable(name, dimensions, kind, values, **options).attrs.update(attributes)


def _byte_rows(texts: Floats) -> Floats:
    """A row of UTF-8 bytes for each. Most are repeats, which are encoded once."""
    codes, distinct = pd.factorize(texts)
    return np.asarray(np.strings.encode(distinct.astype(str), "utf-8")[codes][:, None].view("S1"))


def _packed(draws: Floats) -> tuple[Floats, np.float32] | None:
    """The draws as multiples of the step that they were rounded to, and that step, if the multiples are small."""
    step = np.diff(np.unique(draws[0, :50])).min(initial=np.inf)
    steps = draws / step
    largest = max(steps.max(initial=0), -steps.min(initial=0))
    for kind in (np.int8, np.int16):
        if np.isfinite(step) and largest < np.iinfo(kind).max:  # netCDF takes the negative of the limit for "missing"
            whole = steps.astype(kind)
            return (whole, np.float32(step)) if (whole == steps).all() else None
    return None


def read_provenance(path: Path) -> Provenance | None:
    """None if the file is missing or damaged."""
    try:
        with _opened(path) as (_, provenance):
            return provenance
    except DamagedArtefact:
        return None


def load_fit(path: Path, variables: Collection[str] | None = None) -> Fit:
    """With the draws of `variables`, or of all."""
    return load_with_provenance(path, variables)[0]


def load_with_provenance(path: Path, variables: Collection[str] | None = None) -> tuple[Fit, Provenance]:
    with _opened(path) as (file, provenance):
        stored, details = file["posterior"], provenance.details
        wanted = [name for name in stored if variables is None or name in variables]
        draws = {name: _draws(stored[name]) for name in wanted if stored[name].ndim > 1}
        matches, stats = _matches(file["constant_data"]), _sample_stats(file) if variables is None else {}
        design = build_design(matches, model_from_record(details["model"]))
        for name in draws.keys() & design.variables.keys():
            draws[name] = _in_order(draws[name], design.variables[name], stored)
    outcome = Outcome(details["outcome"], details["more_is_better"], details.get("noun", ""))
    fit = Fit(details["league"], outcome, matches, design, draws, doubt=details.get("doubt"))
    if "run" in details:
        diagnostics = Diagnostics(**details["diagnostics"] | {"missed": tuple(details["diagnostics"]["missed"])})
        version = provenance.tools.get("cmdstan")
        fit = replace(fit, run=Run(**details["run"]), diagnostics=diagnostics, sample_stats=stats, stan_version=version)
    return fit, provenance


@contextmanager
def _opened(path: Path) -> Iterator[tuple["h5py.File", Provenance]]:
    """From memory, because HDF5 will not open a file that ArviZ has open with other flags."""
    import h5py

    try:
        content = path.read_bytes()
        is_sealed = content[-SEAL_LENGTH:].startswith(SEAL)
        if is_sealed and digest(content[:-SEAL_LENGTH]).encode() != content[-64:]:
            raise DamagedArtefact(path)
        with h5py.File(io.BytesIO(content)) as file:
            provenance = parse_provenance(file.attrs[PROVENANCE_KEY], path)
            if provenance.format_version == 1:
                provenance = format1.upgraded(provenance, tuple(file["posterior/period"].asstr()[()]))
            elif not is_sealed:
                raise DamagedArtefact(path)
            yield file, provenance
    except (OSError, KeyError) as error:
        raise DamagedArtefact(path) from error


def _draws(stored: "h5py.Dataset") -> Floats:
    values = np.atleast_3d(stored[()])
    if "scale_factor" in stored.attrs:
        values = values * np.float32(stored.attrs["scale_factor"].item())
    return np.asarray(values)


def _in_order(draws: Floats, variable: Variable, stored: "h5py.Group") -> Floats:
    """The coding is learned again from the stored matches, and need not list its labels as the file does."""
    labels = tuple(stored[variable.dimension].asstr()[()])
    if labels == variable.labels:
        return draws
    place = {label: index for index, label in enumerate(labels)}
    return draws[:, :, [place[label] for label in variable.labels]]


def _matches(group: "h5py.Group") -> pd.DataFrame:
    columns = {name: _column(item) for name, item in group.items() if not item.is_scale}
    table = pd.DataFrame({"status": PLAYED} | columns)
    table = table.replace("", None).astype({"date": "datetime64[ms]", "neutral": bool})
    return table.astype({"used": bool}) if "used" in table else table


def _column(stored: "h5py.Dataset") -> Floats:
    """Text is a string per match in format 1, and since then a row of bytes per match, which compresses."""
    if stored.dtype == object:
        return np.asarray(stored.asstr()[()])
    if stored.ndim == 2:
        return np.strings.decode(stored[()].view(f"S{stored.shape[1]}")[:, 0], "utf-8")
    return np.asarray(stored[()])


def _sample_stats(file: "h5py.File") -> dict[str, Floats]:
    stored = file.get("sample_stats", {})
    return {column: stored[name][()] for column, (name, _) in SAMPLE_STATS.items() if name in stored}
