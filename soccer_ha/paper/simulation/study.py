"""Simulate seasons and apply every estimator."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from soccer_ha.inference.settings import derived_seed
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import program_digest
from soccer_ha.inference.stan.toolchain import toolchain
from soccer_ha.paper.simulation.estimators import linear_regression, paired_comparisons, poisson_regression
from soccer_ha.paper.simulation.processes import POISSON_MODEL, Cell, simulate_season
from soccer_ha.store.staleness import CODE, PROGRAM, source_digest

POISSON_ESTIMATOR = "bivariate-poisson"
PAIRED = "paired-comparisons"
REGRESSION = "linear-regression"
SUM_TO_ZERO = "sum-to-zero-regression"
PAPER_ESTIMATORS = (POISSON_ESTIMATOR, PAIRED, REGRESSION)
CELL_COLUMNS = ["process", "true_advantage", "rho"]
HIGH_R_HAT = 1.05


@dataclass(frozen=True)
class Batch:
    cell: Cell
    seasons: tuple[int, ...]
    seed: int


def simulation_inputs() -> dict[str, str]:
    """Hashes of all that its estimates depend on, but for the seed."""
    code = source_digest("paper/simulation/processes", "paper/simulation/estimators", "inference/stan/tuned")
    return {PROGRAM: program_digest(program_name(POISSON_MODEL)), CODE: code}


def run_batch(batch: Batch) -> pd.DataFrame:
    """One row per season and estimator. A season's rows depend on its cell, number and seed alone."""
    rows = []
    for number in batch.seasons:
        seed = derived_seed(batch.seed, asdict(batch.cell), number)
        season = simulate_season(batch.cell, np.random.default_rng(seed))
        estimates = {
            POISSON_ESTIMATOR: asdict(poisson_regression(season.design, seed)),
            PAIRED: {"estimate": paired_comparisons(season.design)},
            REGRESSION: {"estimate": linear_regression(season.design, sum_to_zero=False)},
            SUM_TO_ZERO: {"estimate": linear_regression(season.design, sum_to_zero=True)},
        }
        shared = {**asdict(batch.cell), "season": number, "expected_margin": season.expected_margin}
        rows += [{**shared, "estimator": name, **values} for name, values in estimates.items()]
    table = pd.DataFrame(rows)
    table.attrs["cmdstan"] = toolchain().version
    return table


def high_r_hat_share(estimates: pd.DataFrame) -> float:
    return float((estimates["r_hat"].dropna() > HIGH_R_HAT).mean())


def mean_absolute_bias(estimates: pd.DataFrame) -> pd.Series:
    """By estimator, against T*, over all cells."""
    return (estimates["estimate"] - estimates["true_advantage"]).abs().groupby(estimates["estimator"]).mean()
