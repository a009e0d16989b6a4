"""A normal margin, whose mean is the home side's predictor less the away side's."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import MARGINS, Derivatives, Family, Pair, Parameters
from soccer_ha.model.priors import HalfNormal, Hyperparameter


@dataclass(frozen=True)
class NormalMargin(Family):
    name = "normal"
    description = "The margin was normal, with the difference of the two η as its mean and noise as its sd."
    stan_number = 6
    observes = MARGINS
    approximates_well = True

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("noise", HalfNormal(2)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        noise = parameters["noise"]
        return np.asarray(-0.5 * (_residual(values, predictors) / noise) ** 2 - np.log(noise * np.sqrt(2 * np.pi)))

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        slope = _residual(values, predictors) / parameters["noise"] ** 2
        curvature = np.ones_like(slope) / parameters["noise"] ** 2
        return Derivatives((slope, -slope), (curvature, curvature), -curvature)

    def means(self, predictors: Pair, parameters: Parameters) -> Pair:
        """Only their difference means anything."""
        return predictors

    def home_effect(self, predictors: Pair, parameters: Parameters) -> Floats:
        """The margin itself."""
        return np.asarray(predictors[0] - predictors[1])

    def variances(self, predictors: Pair, parameters: Parameters) -> Pair:
        half = np.ones_like(predictors[0]) * parameters["noise"] ** 2 / 2
        return half, half

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        margin = rng.normal(predictors[0] - predictors[1], parameters["noise"])
        return margin, np.zeros_like(margin)

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        more = ndtr((predictors[0] - predictors[1]) / parameters["noise"])
        return np.array([more, np.zeros_like(more), 1 - more])

    def unsuitable(self, values: Floats, label: str) -> str | None:
        return None

    def starting_point(self, values: Pair) -> list[float]:
        return [float(np.log(0.9 * np.std(values[0] - values[1]) or 1))]


def _residual(values: Pair, predictors: Pair) -> Floats:
    return np.asarray(values[0] - values[1] - (predictors[0] - predictors[1]))
