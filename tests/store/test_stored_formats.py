"""What releases 0.1 and 0.2 stored, made from simulated data. Every later release must open it: never regenerate it.

`format2/predictions.json` holds what release 0.2 printed for each `soccerha predict ... --json`, for both formats.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import results
from typer.testing import CliRunner

from soccer_ha import api
from soccer_ha.cli import app
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.store.manifest import read_manifest

TESTS = Path(__file__).parents[1]
FORMATS = ("format1", "format2")
PREDICTIONS = json.loads((TESTS / "format2" / "predictions.json").read_text())
ADDED_KEYS = {"evidence", "positions", "top", "bottom"}


@pytest.fixture(params=FORMATS)
def workspace(request, tmp_path):
    return api.Workspace(shutil.copytree(TESTS / request.param, tmp_path / "copy"), "demo")


def leaves(value, path=()):
    """Nested JSON as one mapping, from each value's place to the value."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in leaves(item, (*path, key)).items()}


def test_the_stored_fits_and_simulation_are_reported(workspace):
    api.clean(workspace)
    missing = api.report(workspace, workers=1).missing
    assert not [line for line in missing if line.startswith(("Out of date", "Damaged", "Table 2"))]
    for number, outcome in ((4, "goals"), (5, "yellow-cards")):
        stored = arviz.from_netcdf(workspace.fit("revised", "simulated-north", outcome)).posterior["home_advantage"]
        reported = pd.read_csv(workspace.outputs / "revised" / f"table{number}.csv")
        assert reported.loc[0, "post"] == pytest.approx(float(stored.sel(period="post").mean()))


def test_every_stored_draw_and_match_is_read(workspace):
    posteriors = list(workspace.root.rglob("*.nc"))
    assert len(posteriors) == 3
    for path in posteriors:
        fit, stored = load_fit(path), arviz.from_netcdf(path)["posterior"]
        assert fit.draws.keys() == set(stored.data_vars) and len(fit.matches) == 60
        for name, draws in fit.draws.items():
            assert np.array_equal(draws.ravel(), stored[name].values.ravel()), name
    assert "simulated-north.nc" in read_manifest(workspace.root / "estimate").details["files"]
    assert len(api.import_matches(workspace.matches("simulated-north")).matches) == 60


@pytest.mark.parametrize("arguments", PREDICTIONS)
def test_a_stored_fit_predicts_what_it_did(arguments):
    stored, *options = arguments.split()
    printed = CliRunner().invoke(app, ["predict", str(TESTS / stored), *options, "--json"], catch_exceptions=False)
    now, then = leaves(json.loads(printed.stdout)), leaves(PREDICTIONS[arguments])
    assert {place for place in now if place[0] not in ADDED_KEYS} == then.keys()
    for place, value in then.items():
        assert now[place] == (pytest.approx(value, rel=1e-4, abs=1e-6) if isinstance(value, float) else value), place


def test_a_stored_estimate_is_replaced(workspace):
    folder = workspace.root / "estimate"
    api.estimate(results(np.random.default_rng(0), n_teams=6), quick=True, out=folder)
    assert api.predict(folder).league == "Toy"
    assert not (folder / "teams.csv").exists() and not list(folder.glob("*.kept"))


def test_a_stored_backtest_is_replaced(tmp_path):
    folder = shutil.copytree(TESTS / "format2" / "backtest", tmp_path / "backtest")
    api.backtest(results(np.random.default_rng(0), n_teams=6), "2020-04-20", out=folder)
    assert set(pd.read_csv(folder / "forecasts.csv")["league"]) == {"Toy"}
    assert not list(folder.glob("*.kept"))
