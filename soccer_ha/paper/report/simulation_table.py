"""Table 2: how far each estimator lands from the true home advantage."""

import pandas as pd

from soccer_ha.paper.simulation.processes import NORMAL, POISSON
from soccer_ha.paper.simulation.study import (
    CELL_COLUMNS,
    PAPER_ESTIMATORS,
    POISSON_ESTIMATOR,
    SUM_TO_ZERO,
    was_sampled,
)
from soccer_ha.render.table import Table
from soccer_ha.text import counted, signed

TABLE2_KEYS = [*CELL_COLUMNS, "estimator"]


def bias_data(estimates: pd.DataFrame, truth: pd.Series, estimators: tuple[str, ...]) -> pd.DataFrame:
    bias = estimates["estimate"] - truth
    data = (
        estimates.assign(bias=bias, abs_bias=bias.abs())[estimates["estimator"].isin(estimators)]
        .groupby(TABLE2_KEYS, as_index=False)
        .agg(
            mean_abs_bias=("abs_bias", "mean"),
            mean_bias=("bias", "mean"),
            mean_abs_bias_mcse=("abs_bias", "sem"),
            mean_bias_mcse=("bias", "sem"),
            seasons=("bias", "size"),
        )
    )
    order = data.assign(
        process=data["process"].map((POISSON, NORMAL).index), estimator=data["estimator"].map(estimators.index)
    ).sort_values(["true_advantage", "process", "estimator", "rho"])
    return data.loc[order.index].reset_index(drop=True)


def published_bias_table(estimates: pd.DataFrame) -> Table:
    data = bias_data(estimates, estimates["true_advantage"], PAPER_ESTIMATORS)
    return _table(data, estimates, "Bias is the estimate minus T*, and the regression uses treatment coding.")


def revised_bias_table(estimates: pd.DataFrame) -> Table:
    is_poisson = estimates["estimator"] == POISSON_ESTIMATOR
    truth = estimates["true_advantage"].where(is_poisson, estimates["expected_margin"])
    convention = (
        "Each estimator is scored on its own scale: the Poisson one, which is for average teams, against T*, and the "
        "others against the season's expected margin."
    )
    return _table(bias_data(estimates, truth, (*PAPER_ESTIMATORS, SUM_TO_ZERO)), estimates, convention)


def _table(data: pd.DataFrame, estimates: pd.DataFrame, convention: str) -> Table:
    rows = [
        {"Process": _words(process), "Estimator": _words(estimator), "T*": f"{advantage:.2f}"}
        | {
            f"{measure}, ρ {signed(cell.rho, 1)}": signed(value)
            for cell in cells.itertuples()
            for measure, value in (("MAB", cell.mean_abs_bias), ("MB", cell.mean_bias))
        }
        for (advantage, process, estimator), cells in data.groupby(
            ["true_advantage", "process", "estimator"], sort=False
        )
    ]
    caption = (
        "Table 2. Mean absolute bias (MAB) and mean bias (MB) of home advantage, in goals per match, over "
        f"{counted(data['seasons'].iloc[0], 'simulated season')} per cell. T* is the true advantage, and ρ the "
        f"correlation of attack and defence. {convention} The Poisson model is fitted by "
        f"{'Stan' if was_sampled(estimates) else 'the Laplace approximation'}."
    )
    return Table("table2", caption, data, pd.DataFrame(rows), label_columns=2)


def _words(slug: str) -> str:
    return " ".join(slug.rsplit("-", 1)).capitalize().replace("poisson", "Poisson")
