"""Independent Poisson counts."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chndtr, gammaln, i0e

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import Derivatives, Family, Pair, Parameters


@dataclass(frozen=True)
class Poisson(Family):
    name = "poisson"
    description = "The two counts were independent Poisson(λ)."
    stan_number = 1
    tuned_program = "poisson_totals"
    approximates_well = True

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        home, away = (
            count * log_rate - np.exp(log_rate) - gammaln(count + 1)
            for count, log_rate in zip(values, predictors, strict=True)
        )
        return np.asarray(home + away)

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        home, away = self.means(predictors, parameters)
        return Derivatives((values[0] - home, values[1] - away), (home, away))

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        home, away = self.means(predictors, parameters)
        return np.asarray(rng.poisson(home)), np.asarray(rng.poisson(away))

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        """The difference has Skellam's distribution, whose tail is a noncentral chi-squared's."""
        home, away = self.means(predictors, parameters)
        more = chndtr(2 * home, 2, 2 * away)
        level = i0e(2 * np.sqrt(home * away)) * np.exp(-((np.sqrt(home) - np.sqrt(away)) ** 2))
        return np.array([more, level, np.maximum(1 - more - level, 0)])


POISSON = Poisson()
