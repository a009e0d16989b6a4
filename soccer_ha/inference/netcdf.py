"""A posterior as a netCDF file that ArviZ opens."""

from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path

import h5py
import numpy as np

from soccer_ha.artefacts import PROVENANCE_KEY, DamagedArtefact, Provenance, parse_provenance
from soccer_ha.inference.diagnostics import TEAM_EFFECTS, Diagnostics
from soccer_ha.inference.posterior import Posterior
from soccer_ha.inference.settings import Run

DIMENSION = {
    "intercept": "season",
    "home_advantage": "period",
    "period_level": "level_period",
    "sigma": "effect",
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


def netcdf_bytes(posterior: Posterior, provenance: Provenance) -> bytes:
    import xarray as xr

    chains, draws, _ = posterior.draws["home_advantage"].shape
    axes = {"chain": np.arange(chains), "draw": np.arange(draws)}
    variables = {
        name: ([*axes, DIMENSION[name]], values.astype(np.float32) if name in TEAM_EFFECTS else values)
        if name in DIMENSION
        else ([*axes], values[:, :, 0])
        for name, values in posterior.draws.items()
    }
    labels = {
        name: ("team_season" if name in ALONG_TEAM_SEASON else name, np.array(values, object))
        for name, values in posterior.labels.items()
        if values
    }
    stats = {
        name: ([*axes], posterior.sample_stats[column].astype(kind))
        for column, (name, kind) in SAMPLE_STATS.items()
        if column in posterior.sample_stats
    }
    details = {**provenance.details, "run": asdict(posterior.run), "diagnostics": asdict(posterior.diagnostics)}
    tree = xr.DataTree.from_dict(
        {
            "/": xr.Dataset(attrs={PROVENANCE_KEY: replace(provenance, details=details).stamped_json()}),
            "posterior": xr.Dataset(variables, {**axes, **labels}),
            "sample_stats": xr.Dataset(stats, axes),
        }
    )
    return bytes(tree.to_netcdf(engine="h5netcdf"))


def read_provenance(path: Path) -> Provenance | None:
    """None if the file is missing or damaged."""
    try:
        with h5py.File(path, locking=False) as file:
            return parse_provenance(file.attrs[PROVENANCE_KEY], path)
    except (OSError, KeyError):
        return None


def read_posterior(path: Path, variables: Collection[str] | None = None) -> Posterior:
    """Read `variables`, or all. A netCDF-4 file is an HDF5 file, and h5py opens it many times faster than xarray."""
    try:
        with h5py.File(path, locking=False) as file:
            details = parse_provenance(file.attrs[PROVENANCE_KEY], path).details
            stored = dict(file["posterior"].items())
            wanted = [name for name in (stored if variables is None else variables) if name in stored]
            draws = {name: np.atleast_3d(stored[name][()]).astype(float) for name in wanted if stored[name].ndim > 1}
            labels = {name: tuple(item.asstr()[()]) for name, item in stored.items() if item.dtype == object}
    except (OSError, KeyError) as error:
        raise DamagedArtefact(path) from error
    diagnostics = Diagnostics(**details["diagnostics"] | {"missed": tuple(details["diagnostics"]["missed"])})
    return Posterior(draws, labels, diagnostics, Run(**details["run"]), sample_stats={})
