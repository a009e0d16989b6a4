import numpy as np
import pytest
from made_up import SPLIT, results

from soccer_ha.inference.laplace.curvature import Curvature
from soccer_ha.inference.laplace.many_teams import SparseLayout
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.latent import latent_form


@pytest.mark.parametrize("sides_are_tied", [False, True])
def test_the_entries_are_those_of_the_dense_product(sides_are_tied):
    rng = np.random.default_rng(0)
    table = results(rng, n_teams=24)
    periods = np.where(table["date"] < SPLIT, "before", "after")
    rows = table.assign(home_value=table["home_goals"], away_value=table["away_goals"], neutral=False, period=periods)
    form = latent_form(build_design(rows, default_model(rows, POISSON, Wanted(("before", "after")))))
    weights, between_sides = rng.random((2, len(rows))), rng.random(len(rows)) if sides_are_tied else None

    curvature = Curvature(form, SparseLayout(form.season))  # whose places are positions in the whole square
    entries, places = curvature.entries(weights, between_sides)

    columns, matrix = form.columns.toarray(), np.diag(weights.ravel())
    if sides_are_tied:
        matrix += np.diag(between_sides, len(rows)) + np.diag(between_sides, -len(rows))
    expected = columns.T @ matrix @ columns
    assert curvature.full_columns.size and curvature.thin_columns.size
    np.testing.assert_allclose(np.bincount(places, entries, expected.size), expected.ravel(), atol=1e-9)
