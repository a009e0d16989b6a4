"""Counts (A + C, B + C), for independent Poisson A, B and C. The mean of C is λ3 = exp(log_covariance)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.families.base import Family, Pair, Parameters
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.priors import Hyperparameter, Normal

MAX_COUNT = 150


@dataclass(frozen=True)
class BivariatePoisson(Family):
    name = "bivariate-poisson"
    description = "Each count was Poisson(λ) plus a shared count, which was Poisson(exp(log_covariance))."
    stan_number = 2
    tuned_program = "poisson_totals"

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("log_covariance", Normal(0, 1.5)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        (home, away), log_covariance = values, parameters["log_covariance"]
        ratio = np.exp(log_covariance - predictors[0] - predictors[1])
        total = np.ones(np.broadcast_shapes(np.shape(home), np.shape(away), ratio.shape))
        for k in range(int(np.minimum(home, away).max()), 0, -1):
            total = 1 + total * ratio * (np.maximum(home - k + 1, 0) * np.maximum(away - k + 1, 0) / k)
        return np.asarray(POISSON.log_density(values, predictors, {}) - np.exp(log_covariance) + np.log(total))

    def means(self, predictors: Pair, parameters: Parameters) -> Pair:
        shared = np.exp(parameters["log_covariance"])
        return np.exp(predictors[0]) + shared, np.exp(predictors[1]) + shared

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        home, away = POISSON.simulate(predictors, {}, rng)
        shared = rng.poisson(np.exp(parameters["log_covariance"]), home.shape)
        return home + shared, away + shared

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        return POISSON.result_chances(predictors, {})

    def unsuitable(self, values: Floats, label: str) -> str | None:
        if values.max() > MAX_COUNT:
            return f"{self.name} takes counts up to {MAX_COUNT}. Use --likelihood normal."
        return super().unsuitable(values, label)

    def starting_point(self, values: Pair) -> list[float]:
        return [float(np.log(rough_covariance(values)[0]))]

    def stan_data(self, values: Pair) -> dict[str, Any]:
        matches, data = shared_counts(values)
        return {**data, "shared_match": matches + 1}


def rough_covariance(values: Pair) -> tuple[float, float]:
    """λ3 and the standard error of its log, from the covariance of the two sides' counts."""
    home, away = values
    smaller_mean = min(home.mean(), away.mean()) + 0.01
    error = smaller_mean / np.sqrt(len(home))
    covariance = min(max(np.mean((home - home.mean()) * away), 2 * error), smaller_mean / 2)
    return float(covariance), float(min(error / covariance, 0.5))


def shared_counts(values: Pair) -> tuple[Ints, dict[str, Any]]:
    """The matches with min(x, y) > 0, sorted by it, and their coefficients choose(x, k) choose(y, k) k! from k = 1."""
    degree = np.minimum(*values).astype(int)
    matches = np.argsort(degree, kind="stable")[np.count_nonzero(degree == 0) :]
    x, y, k = values[0][matches, None], values[1][matches, None], np.arange(degree.max(initial=0))
    return matches, {
        "n_shared": len(matches),
        "max_degree": len(k),
        "degree_start": np.searchsorted(degree[matches], np.arange(1, len(k) + 2)) + 1,
        "polynomial": np.cumprod((x - k) * (y - k) / (k + 1), axis=1),
    }
