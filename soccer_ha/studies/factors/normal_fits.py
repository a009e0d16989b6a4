"""The paper's normal models (7) to (9), sampled by stan/normal_totals.stan.

The program reads sufficient statistics, not matches, so a fit costs the same for a league of any size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import CHANGE_GATE, diagnose, mean_error
from soccer_ha.inference.settings import Sampling, derived_seed
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.inference.stan.retries import StanProblem, sample_until_good
from soccer_ha.parallel import Pool, attempted
from soccer_ha.store.artefacts import digest

MIN_VALUES = 6
MIN_SEASONS = 5
"""With flat priors, the league mean has a finite variance only from five seasons on."""
MIN_MATCHES_PER_TERM = 5
ROUNDING = 1e-9

Totals = dict[str, Any]
PROGRAM = "normal_totals"


def modelled_seasons(rows: pd.DataFrame, metric: str) -> list[str]:
    """Those that can have a variance of their own; none if they are too few for a hierarchy."""
    seasons = rows.groupby("season")[metric].agg(["count", "std"])
    usable = seasons.index[(seasons["count"] >= MIN_VALUES) & (seasons["std"] > ROUNDING)].tolist()
    return list(usable) if len(usable) >= MIN_SEASONS else []


def season_totals(rows: pd.DataFrame, metric: str, seasons: Sequence[str]) -> Totals:
    """For models (7) and (8), in which each season has its own mean and sd, and the means are partially pooled."""
    totals = rows.groupby("season")[metric].agg(["count", "mean", "var"]).loc[list(seasons)]
    return {
        "S": len(totals),
        "K": 0,
        "count": totals["count"].tolist(),
        "mean_y": totals["mean"].tolist(),
        "yy": (totals["var"] * (totals["count"] - 1)).tolist(),
        "mean_x": [],
        "xy": [],
        "xx": [],
    }


def regression_totals(rows: pd.DataFrame, metric: str, factors: Sequence[str]) -> Totals:
    """For model (9), a linear regression. With no factors, it is one normal distribution for all the seasons."""
    values = rows[[metric, *factors]].to_numpy(float)
    if len(values) < (needed := max(MIN_VALUES, MIN_MATCHES_PER_TERM * values.shape[1])):
        raise SoccerhaError(f"it needs {needed} complete values and has {len(values)}")
    means, sd = values.mean(axis=0), values.std(axis=0)
    if sd.min() < ROUNDING or _are_collinear(values):
        raise SoccerhaError("a quantity in it never varies, or follows exactly from the others")
    products = (values - means).T @ (values - means)
    return {
        "S": 1,
        "K": len(factors),
        "count": [len(values)],
        "mean_y": [means[0]],
        "yy": [products[0, 0]],
        "mean_x": means[1:].tolist(),
        "xy": products[0, 1:].tolist(),
        "xx": products[1:, 1:].tolist(),
    }


@dataclass(frozen=True, eq=False)
class Task:
    identity: str
    totals: Totals
    labels: Sequence[str]
    """The seasons, or the factors."""


@dataclass(frozen=True, eq=False)
class Fit:
    draws: dict[str, Floats]
    """By variable, with the axes chain, draw and element."""
    labels: Sequence[str]
    count: int
    r_hat: float
    """The largest."""
    ess: dict[str, list[float]]
    divergences: int

    @property
    def level(self) -> Floats:
        return self.draws["level"][:, :, 0]

    def labelled(self, variable: str) -> dict[str, Floats]:
        if variable not in self.draws:
            return {}
        return dict(zip(self.labels, np.moveaxis(self.draws[variable], 2, 0), strict=True))


def _are_collinear(columns: Floats) -> bool:
    correlations = np.atleast_2d(np.corrcoef(columns, rowvar=False))
    return bool(np.linalg.eigvalsh(correlations).min() < ROUNDING)


def fit(task: Task, sampling: Sampling) -> Fit:
    """Sample ever more carefully until the chains converge. Slopes need as many effective draws as a change does."""
    attempts = [(run, derived_seed(sampling.seed, task.identity, number)) for number, run in enumerate(sampling.runs())]
    judge = partial(diagnose, gates={"slope": CHANGE_GATE})
    sampled = sample_until_good(StanProblem(PROGRAM, task.totals), attempts, judge)
    found = sampled.diagnostics
    worst = max(map(max, found.r_hat.values()))
    return Fit(sampled.draws, task.labels, sum(task.totals["count"]), worst, dict(found.ess), found.divergences)


def fit_all(tasks: Sequence[Task], sampling: Sampling, workers: int | None) -> dict[Task, Fit | SoccerhaError]:
    """A model whose data is the same under both conventions is fitted once."""
    if not tasks:
        return {}
    keys = {task: digest([task.identity, task.totals]) for task in tasks}
    distinct = list({key: task for task, key in keys.items()}.values())
    compile_programs([PROGRAM])
    with Pool(workers) as pool:
        fits = pool.map(attempted(partial(fit, sampling=sampling)), distinct, "Fitting the metrics", runs_stan=True)
    results = {keys[task]: result for task, result in zip(distinct, fits, strict=True)}
    return {task: results[key] for task, key in keys.items()}


def chance_positive(draws: Floats) -> tuple[float, float]:
    """From the axes chain and draw: the probability, and its Monte Carlo error."""
    positive = (draws > 0).astype(float)
    if positive.min() == positive.max():
        return float(positive.mean()), 0.0
    return float(positive.mean()), float(mean_error(positive[:, :, None])[0])


def chance_greater(first: Fit, second: Fit) -> tuple[float, float]:
    """That the first league's mean is above the second's. Their fits are independent, so draws can be paired."""
    draws = min(first.level.shape[1], second.level.shape[1])
    return chance_positive(first.level[:, :draws] - second.level[:, :draws])
