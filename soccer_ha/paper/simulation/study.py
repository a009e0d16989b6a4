"""Simulate seasons and apply every estimator."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from soccer_ha.inference.settings import derived_seed
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import program_digest
from soccer_ha.inference.stan.toolchain import toolchain
from soccer_ha.paper.simulation.estimators import (
    linear_regression,
    paired_comparisons,
    poisson_regression,
    sampled_poisson_regression,
)
from soccer_ha.paper.simulation.processes import POISSON_MODEL, Cell, simulate_season
from soccer_ha.store.staleness import CODE, PROGRAM, code_digest

POISSON_ESTIMATOR = "bivariate-poisson"
PAIRED = "paired-comparisons"
REGRESSION = "linear-regression"
SUM_TO_ZERO = "sum-to-zero-regression"
PAPER_ESTIMATORS = (POISSON_ESTIMATOR, PAIRED, REGRESSION)
CELL_COLUMNS = ["process", "true_advantage", "rho"]


@dataclass(frozen=True)
class Batch:
    cell: Cell
    seasons: tuple[int, ...]
    seed: int
    stan: bool = False


def simulation_inputs(stan: bool) -> dict[str, str]:
    """Hashes of all that its estimates depend on, but for the seed."""
    inputs = {CODE: code_digest(__name__)}
    if stan:
        inputs[PROGRAM] = program_digest(program_name(POISSON_MODEL))
    return inputs


def run_batch(batch: Batch) -> pd.DataFrame:
    """One row per season and estimator. A season's rows depend on its cell, number and seed alone."""
    rows = []
    for number in batch.seasons:
        seed = derived_seed(batch.seed, asdict(batch.cell), number)
        season = simulate_season(batch.cell, np.random.default_rng(seed))
        poisson = sampled_poisson_regression(season.design, seed) if batch.stan else poisson_regression(season.design)
        estimates = {
            POISSON_ESTIMATOR: asdict(poisson),
            PAIRED: {"estimate": paired_comparisons(season.design)},
            REGRESSION: {"estimate": linear_regression(season.design, sum_to_zero=False)},
            SUM_TO_ZERO: {"estimate": linear_regression(season.design, sum_to_zero=True)},
        }
        shared = {**asdict(batch.cell), "season": number, "expected_margin": season.expected_margin}
        rows += [{**shared, "estimator": name, **values} for name, values in estimates.items()]
    table = pd.DataFrame(rows)
    table.attrs["tools"] = {"cmdstan": toolchain().version} if batch.stan else {}
    return table


def was_sampled(estimates: pd.DataFrame) -> bool:
    """Whether Stan made the Poisson estimates."""
    return bool(estimates["r_hat"].notna().any())


def mean_absolute_bias(estimates: pd.DataFrame) -> pd.Series:
    """By estimator, against T*, over all cells."""
    return (estimates["estimate"] - estimates["true_advantage"]).abs().groupby(estimates["estimator"]).mean()
