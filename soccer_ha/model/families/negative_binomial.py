"""Independent counts with variance λ + (noise × λ)²."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammaln

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.model.families.base import Derivatives, Family, Pair, Parameters
from soccer_ha.model.priors import HalfNormal, Hyperparameter

MAX_COUNT, MIN_MASS = 5000, 0.99


@dataclass(frozen=True)
class NegativeBinomial(Family):
    name = "negative-binomial"
    description = "The two counts were independent negative binomial, with the variance λ + (noise × λ)²."
    stan_number = 4
    approximates_well = True

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("noise", HalfNormal(1)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        size = _size(parameters)

        def of_side(count: Floats, log_rate: Floats) -> Floats:
            log_odds = log_rate - np.log(size)
            ways = gammaln(count + size) - gammaln(size) - gammaln(count + 1)
            return np.asarray(ways + count * log_odds - (count + size) * np.log1p(np.exp(log_odds)))

        return np.asarray(of_side(values[0], predictors[0]) + of_side(values[1], predictors[1]))

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        size, slopes, curvatures = _size(parameters), [], []
        for count, rate in zip(values, self.means(predictors, parameters), strict=True):
            share = rate / (size + rate)
            slopes.append(count - (count + size) * share)
            curvatures.append((count + size) * share * (1 - share))
        return Derivatives((slopes[0], slopes[1]), (curvatures[0], curvatures[1]))

    def variances(self, predictors: Pair, parameters: Parameters) -> Pair:
        home, away = (rate + rate**2 / _size(parameters) for rate in self.means(predictors, parameters))
        return home, away

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        noise, rates = parameters["noise"], self.means(predictors, parameters)
        home, away = (np.asarray(rng.poisson(rng.gamma(noise**-2.0, rate * noise**2))) for rate in rates)
        return home, away

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        """Sums over the lower count, until both counts are almost surely below it."""
        size = _size(parameters)
        odds = np.exp(predictors) / size
        log_mass, log_share = -size * np.log1p(odds), np.log(odds / (1 + odds))
        above, results = np.ones_like(odds), np.zeros((3, *odds.shape[1:]))
        for count in range(MAX_COUNT):
            mass = np.exp(log_mass)
            above -= mass
            results += [above[0] * mass[1], mass[0] * mass[1], mass[0] * above[1]]
            if np.mean(above[0] * above[1]) < 1e-7:
                break
            log_mass += log_share + np.log((count + size) / (count + 1))
        if results.sum(axis=0).mean() < MIN_MASS:
            raise SoccerhaError(f"Counts near {MAX_COUNT:,} or above are too high to compare. Use --likelihood normal.")
        return results

    def starting_point(self, values: Pair) -> list[float]:
        mean = np.mean(values) + 0.01
        excess = max(0.7 * (np.var(values) / mean - 1), 0.05)
        return [float(0.5 * np.log(excess / mean))]

    def stan_data(self, values: Pair) -> dict[str, Any]:
        sides = np.bincount(np.concatenate(values).astype(int), minlength=1)
        return {"max_value": len(sides) - 1, "sides_above": (sides.sum() - np.cumsum(sides))[:-1]}


def _size(parameters: Parameters) -> Floats:
    return np.asarray(np.maximum(parameters["noise"], 1e-4) ** -2.0)
