import numpy as np
import pandas as pd
import pytest

from benchmarks.baseline import baseline_program, paired_data
from soccer_ha import api
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.sampler import run_chains, sample
from soccer_ha.paper.simulation.estimators import (
    MAX_MONTE_CARLO_ERROR,
    linear_regression,
    paired_comparisons,
    poisson_regression,
)
from soccer_ha.paper.simulation.processes import CELLS, NORMAL, POISSON, Cell, simulate_season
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


@pytest.mark.stan
def test_paired_comparisons_equals_its_stan_fit():
    design = simulate_season(Cell(POISSON, 0.5, -0.8), np.random.default_rng(2)).design
    program = baseline_program("paired_comparisons")
    draws = run_chains(program, paired_data(design), Run(4, 500, 2500, adapt_metric=True), seed=1)[0]["home_advantage"]
    assert paired_comparisons(design) == pytest.approx(draws.mean(), abs=4 * draws.std() / np.sqrt(draws.size))


@pytest.mark.parametrize("number", range(len(CELLS)))
@pytest.mark.stan
def test_the_approximation_is_within_the_monte_carlo_gate_of_stan(number):
    design = simulate_season(CELLS[number], np.random.default_rng(number)).design
    problem = stan_problem(design)
    draws = sample(problem.program, problem.data, Run(2, 75, 2000, adapt_delta=0.65), seed=1)
    level, advantage = draws["intercept"].mean(), draws["home_advantage"].mean()
    ours = poisson_regression(design)
    assert ours.log_advantage == pytest.approx(advantage, abs=MAX_MONTE_CARLO_ERROR)
    assert ours.estimate == pytest.approx(np.exp(level) * np.expm1(advantage), abs=MAX_MONTE_CARLO_ERROR)


@pytest.mark.stan
def test_stan_samples_the_same_seasons_when_asked_and_meets_its_gates(tmp_path):
    workspace = api.Workspace(tmp_path)
    quick, sampled = (api.simulate(workspace, 1, workers=1, stan=stan).estimates for stan in (False, True))
    assert quick["r_hat"].isna().all() and sampled["r_hat"].count() == len(CELLS)
    assert sampled["monte_carlo_error"].max() <= MAX_MONTE_CARLO_ERROR and sampled["r_hat"].max() <= 1.05
    assert quick["expected_margin"].equals(sampled["expected_margin"])
    assert (quick["log_advantage"] - sampled["log_advantage"]).abs().max() < 4 * MAX_MONTE_CARLO_ERROR


def test_a_resumed_study_equals_an_uninterrupted_one(finished_demo, demo_workspace):
    whole = finished_demo[1].simulated.estimates
    assert len(api.simulate(demo_workspace, seasons=4).estimates) == 18 * 4 * 4
    spare = demo_workspace.simulation.with_name("spare.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(spare), whole)
    write_bytes(spare, demo_workspace.simulation.read_bytes())
    demo_workspace.simulation.unlink()
    pd.testing.assert_frame_equal(api.simulate(demo_workspace, seasons=5, workers=1).estimates, whole)
    assert [path.name for path in demo_workspace.simulation.parent.glob("[!.]*")] == ["estimates.parquet"]
