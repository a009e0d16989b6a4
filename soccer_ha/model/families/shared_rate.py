"""The λ3 > 0 likelihood in the code released with Benz & Lopez: independent counts, each with λ3 added to its mean."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import Family, Pair, Parameters
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.priors import Hyperparameter, Normal


@dataclass(frozen=True)
class SharedRate(Family):
    name = "shared-rate"
    description = "The two counts were independent Poisson(λ + exp(log_covariance))."
    stan_number = 7
    offered = False
    tuned_program = "shared_rate"

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("log_covariance", Normal(0, 1)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        return POISSON.log_density(values, _whole_log_rates(predictors, parameters), {})

    def means(self, predictors: Pair, parameters: Parameters) -> Pair:
        return POISSON.means(_whole_log_rates(predictors, parameters), {})

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        return POISSON.simulate(_whole_log_rates(predictors, parameters), {}, rng)

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        return POISSON.result_chances(_whole_log_rates(predictors, parameters), {})

    def starting_point(self, values: Pair) -> list[float]:
        return [float(np.log(0.2 * np.mean(values) + 0.01))]


def _whole_log_rates(predictors: Pair, parameters: Parameters) -> Pair:
    shared = parameters["log_covariance"]
    return np.logaddexp(predictors[0], shared), np.logaddexp(predictors[1], shared)
