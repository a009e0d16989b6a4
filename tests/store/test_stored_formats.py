"""Files of format version 1, made from simulated data. Every later release must open them: never regenerate them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.store.manifest import read_manifest

STORED = Path(__file__).parents[1] / "format1"


@pytest.fixture
def workspace(tmp_path):
    return api.Workspace(shutil.copytree(STORED, tmp_path / "copy"), "demo")


def test_the_stored_fits_and_simulation_are_reported(workspace):
    api.clean(workspace)
    missing = api.report(workspace, workers=1).missing
    assert not [line for line in missing if line.startswith(("Out of date", "Damaged", "Table 2"))]
    for number, outcome in ((4, "goals"), (5, "yellow-cards")):
        stored = arviz.from_netcdf(workspace.fit("revised", "simulated-north", outcome)).posterior["home_advantage"]
        reported = pd.read_csv(workspace.outputs / "revised" / f"table{number}.csv")
        assert reported.loc[0, "post"] == pytest.approx(float(stored.sel(period="post").mean()))


def test_a_stored_estimate_predicts(workspace):
    folder = workspace.root / "estimate"
    assert "simulated-north.nc" in read_manifest(folder).details["files"]
    assert {"club_home_effect", "season_home_effect", "home_slope"} < load_fit(
        folder / "simulated-north.nc"
    ).draws.keys()
    assert len(api.predict(folder, "Club 1", "Club 2").forecasts) == 3
    assert len(api.import_matches(workspace.matches("simulated-north")).matches) == 60
