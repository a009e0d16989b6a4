import numpy as np
import pandas as pd
import pytest

from benchmarks.baseline import baseline_program, paired_data
from soccer_ha import api
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.sampler import sample_executable
from soccer_ha.paper.simulation.estimators import linear_regression, paired_comparisons
from soccer_ha.paper.simulation.processes import NORMAL, POISSON, Cell, simulate_season
from soccer_ha.store.artefacts import write_bytes


def margin(design):
    return np.subtract(*design.values)


@pytest.mark.parametrize("process", [POISSON, NORMAL])
def test_seasons_average_their_expected_margin(process):
    rng = np.random.default_rng(0)
    seasons = [simulate_season(Cell(process, 0.5, -0.4), rng) for _ in range(400)]
    errors = [margin(season.design).mean() - season.expected_margin for season in seasons]
    assert abs(np.mean(errors)) < 3 * np.std(errors) / 20 < 0.02
    assert all(season.design.values[1].min() >= 0 for season in seasons)
    inflation = np.exp(0.35**2) if process == POISSON else 1
    assert np.mean([season.expected_margin for season in seasons]) == pytest.approx(0.5 * inflation, abs=0.01)


def test_the_regressions_are_what_their_codings_imply():
    design = simulate_season(Cell(POISSON, 0.25, 0), np.random.default_rng(1)).design
    assert linear_regression(design, sum_to_zero=True) == pytest.approx(margin(design).mean())
    columns = np.hstack([np.eye(20)[side] for side in design.teams.playing(design.rows)])
    effects = np.linalg.lstsq(columns, margin(design))[0]
    assert linear_regression(design, sum_to_zero=False) == pytest.approx(effects[0] + effects[20])


def test_paired_comparisons_equals_its_stan_fit():
    design = simulate_season(Cell(POISSON, 0.5, -0.8), np.random.default_rng(2)).design
    program = baseline_program("paired_comparisons")
    draws = sample_executable(program, paired_data(design), Run(4, 500, 2500, adapt_metric=True), seed=1)[
        "home_advantage"
    ]
    assert paired_comparisons(design) == pytest.approx(draws.mean(), abs=4 * draws.std() / np.sqrt(draws.size))


def test_a_resumed_study_equals_an_uninterrupted_one(finished_demo, demo_workspace):
    whole = finished_demo[1].simulated.estimates
    assert len(api.simulate(demo_workspace, seasons=4).estimates) == 18 * 4 * 4
    spare = demo_workspace.simulation.with_name("spare.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(spare), whole)
    write_bytes(spare, demo_workspace.simulation.read_bytes())
    demo_workspace.simulation.unlink()
    pd.testing.assert_frame_equal(api.simulate(demo_workspace, seasons=5, workers=1).estimates, whole)
    assert whole["monte_carlo_error"].max() <= 0.005
    assert [path.name for path in demo_workspace.simulation.parent.glob("[!.]*")] == ["estimates.parquet"]
