"""From sufficient statistics to draws that have passed the gates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import CHANGE_GATE, diagnose, mean_error
from soccer_ha.inference.settings import Sampling, derived_seed
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.inference.stan.retries import StanProblem, sample_until_good
from soccer_ha.parallel import Pool, attempted
from soccer_ha.store.artefacts import digest
from soccer_ha.studies.factors.sufficient_statistics import Totals

PROGRAM = "normal_totals"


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


def fit(task: Task, sampling: Sampling) -> Fit:
    """Sample ever more carefully until the gates are met. Slopes need as many effective draws as a change does."""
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
    positive = (draws > 0) * 1.0
    return float(positive.mean()), float(mean_error(positive[:, :, None])[0]) if np.ptp(positive) else 0.0


def chance_greater(first: Fit, second: Fit) -> tuple[float, float]:
    """Of two leagues' means, whose fits are independent."""
    draws = min(first.level.shape[1], second.level.shape[1])
    return chance_positive(first.level[:, :draws] - second.level[:, :draws])
