"""Packing makes a stored posterior smaller, and changes nothing that is read back."""

import io

import h5py
import numpy as np
import pytest
import xarray

from soccer_ha.inference.netcdf import netcdf_bytes
from soccer_ha.store.artefacts import Provenance

STEP = 2.0**-6


@pytest.mark.parametrize(
    ("last", "stored_as"),
    [(126, "int8"), (-126, "int8"), (-127, "int16"), (128, "int16"), (40_000, "float32"), (0.5, "float32")],
)
def test_team_effects_are_read_back_exactly(last, stored_as):
    draws = (STEP * np.random.default_rng(0).integers(-20, 20, (2, 100, 3))).astype(np.float32)
    draws[-1, -1, -1] = last * STEP
    teams = np.array(["Łódź", "", "Birch", "Łódź"], object)
    group = {"attack": (("chain", "draw", "team"), draws), "home": (("match",), teams)}
    content = netcdf_bytes({"posterior": group}, Provenance(), is_rounded=True)
    with h5py.File(io.BytesIO(content)) as file:
        assert file["posterior/attack"].dtype == stored_as
    with xarray.open_dataset(io.BytesIO(content), group="posterior", engine="h5netcdf") as read:
        assert np.array_equal(read["attack"], draws) and list(read["home"].values) == list(teams)
