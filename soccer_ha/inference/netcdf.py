"""A posterior as a netCDF file that ArviZ opens. h5netcdf and h5py write and read it many times faster than xarray."""

import io
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path

import h5netcdf
import h5py
import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.diagnostics import TEAM_EFFECTS, Diagnostics
from soccer_ha.inference.posterior import Posterior
from soccer_ha.inference.settings import Run
from soccer_ha.store.artefacts import PROVENANCE_KEY, DamagedArtefact, Provenance, parse_provenance

Variables = dict[str, tuple[tuple[str, ...], Floats]]

DIMENSION = {
    "intercept": "season",
    "home_advantage": "period",
    "period_level": "level_period",
    "sigma": "effect",
    "home_slope": "covariate",
    "level_slope": "covariate",
    "strength_slope": "effect_covariate",
    "season_home_effect": "season",
    "club_home_effect": "club",
    "home_sigma": "home_effect",
    "attack": "team_season",
    "defence": "team_season",
}
ALONG_TEAM_SEASON = ("team", "season_of_team")
SAMPLE_STATS = {
    "divergent__": ("diverging", bool),
    "lp__": ("lp", float),
    "energy__": ("energy", float),
    "accept_stat__": ("acceptance_rate", float),
    "stepsize__": ("step_size", float),
    "treedepth__": ("tree_depth", np.int16),
    "n_leapfrog__": ("n_steps", np.int16),
}


def netcdf_bytes(posterior: Posterior, provenance: Provenance, matches: pd.DataFrame) -> bytes:
    """`matches` goes into the group `constant_data`, so that predictions need no other file."""
    details = dict(provenance.details)
    if posterior.run:
        details |= {"run": asdict(posterior.run), "diagnostics": asdict(posterior.diagnostics)}
    chains, draws, _ = posterior.draws["home_advantage"].shape
    axes = ("chain", "draw")
    coordinates: Variables = {"chain": (axes[:1], np.arange(chains)), "draw": (axes[1:], np.arange(draws))}
    labels: Variables = {
        name: (("team_season" if name in ALONG_TEAM_SEASON else name,), np.array(values, object))
        for name, values in posterior.labels.items()
        if values
    }
    variables: Variables = {
        name: ((*axes, DIMENSION[name]), values.astype(np.float32, copy=False) if name in TEAM_EFFECTS else values)
        if name in DIMENSION
        else (axes, values[:, :, 0])
        for name, values in posterior.draws.items()
    }
    stats: Variables = {
        name: (axes, posterior.sample_stats[column].astype(kind))
        for column, (name, kind) in SAMPLE_STATS.items()
        if column in posterior.sample_stats
    }
    buffer = io.BytesIO()
    with h5netcdf.File(buffer, "w") as file:
        file.attrs[PROVENANCE_KEY] = replace(provenance, details=details).stamped_json()
        _write_group(file, "posterior", coordinates | labels | variables)
        _write_group(file, "constant_data", {name: (("match",), _storable(column)) for name, column in matches.items()})
        if stats:
            _write_group(file, "sample_stats", coordinates | stats)
    return buffer.getvalue()


def _write_group(file: h5netcdf.File, name: str, variables: Variables) -> None:
    """With xarray's attributes for booleans and for labels that are not a dimension's own."""
    group = file.create_group(name)
    group.dimensions = {
        axis: size for axes, values in variables.values() for axis, size in zip(axes, values.shape, strict=True)
    }
    for key, (axes, values) in variables.items():
        kind = h5py.string_dtype() if values.dtype == object else np.int8 if values.dtype == bool else values.dtype
        variable = group.create_variable(key, axes, kind, data=values)
        if values.dtype == bool:
            variable.attrs["dtype"] = "bool"
        if key in TEAM_EFFECTS:
            variable.attrs["coordinates"] = " ".join(ALONG_TEAM_SEASON)


def _storable(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(column.astype("float64"))
    return np.asarray(column.astype("str").fillna(""), object)


def read_matches(path: Path) -> pd.DataFrame:
    try:
        with h5py.File(path, locking=False) as file:
            items = {name: item for name, item in file["constant_data"].items() if name != "match"}
            table = pd.DataFrame(
                {name: (item.asstr() if item.dtype == object else item)[()] for name, item in items.items()}
            )
    except (OSError, KeyError) as error:
        raise DamagedArtefact(path) from error
    return table.astype({"date": "datetime64[ms]", "neutral": bool})


def read_provenance(path: Path) -> Provenance | None:
    """None if the file is missing or damaged."""
    try:
        with h5py.File(path, locking=False) as file:
            return parse_provenance(file.attrs[PROVENANCE_KEY], path)
    except (OSError, KeyError, DamagedArtefact):
        return None


def read_posterior(path: Path, variables: Collection[str] | None = None) -> Posterior:
    """Read `variables`, or all."""
    try:
        with h5py.File(path, locking=False) as file:
            details = parse_provenance(file.attrs[PROVENANCE_KEY], path).details
            stored = dict(file["posterior"].items())
            wanted = [name for name in (stored if variables is None else variables) if name in stored]
            draws = {name: np.atleast_3d(stored[name][()]) for name in wanted if stored[name].ndim > 1}
            labels = {name: tuple(item.asstr()[()]) for name, item in stored.items() if item.dtype == object}
    except (OSError, KeyError) as error:
        raise DamagedArtefact(path) from error
    if "run" not in details:
        return Posterior(draws, labels)
    diagnostics = Diagnostics(**details["diagnostics"] | {"missed": tuple(details["diagnostics"]["missed"])})
    return Posterior(draws, labels, diagnostics, Run(**details["run"]))
