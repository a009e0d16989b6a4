"""Independent positive amounts, such as expected goals, with mean λ and sd noise × λ."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import AMOUNTS, Derivatives, Family, Pair, Parameters
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.priors import HalfNormal, Hyperparameter
from soccer_ha.text import counted

MAX_ZERO_SHARE = 0.2


@dataclass(frozen=True)
class Gamma(Family):
    name = "gamma"
    description = "The two amounts were independent gamma, with the sd noise × λ."
    stan_number = 5
    observes = AMOUNTS
    approximates_well = True

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("noise", HalfNormal(1)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        shape = parameters["noise"] ** -2.0
        home, away = (
            shape * np.log(scaled) - scaled - np.log(value) - gammaln(shape)
            for value, scaled in zip(values, _scaled(values, predictors, shape), strict=True)
        )
        return np.asarray(home + away)

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        shape = parameters["noise"] ** -2.0
        home, away = _scaled(values, predictors, shape)
        return Derivatives((home - shape, away - shape), (home, away))

    def variances(self, predictors: Pair, parameters: Parameters) -> Pair:
        home, away = ((parameters["noise"] * mean) ** 2 for mean in self.means(predictors, parameters))
        return home, away

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        noise, means = parameters["noise"], self.means(predictors, parameters)
        home, away = (np.asarray(rng.gamma(noise**-2.0, mean * noise**2)) for mean in means)
        return home, away

    @property
    def of_scores(self) -> Family:
        """Expected goals are taken as the means of Poisson goals."""
        return POISSON

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        return self.of_scores.result_chances(predictors, {})

    def unsuitable(self, values: Floats, label: str) -> str | None:
        if values.min() < 0:
            return super().unsuitable(values, label)
        if np.mean(values == 0) > MAX_ZERO_SHARE:
            return f"gamma is for positive amounts, and {np.mean(values == 0):.0%} are 0. Use another --likelihood."
        return None

    def adjusted(self, values: Floats) -> tuple[Floats, str | None]:
        """A 0 was rounded down, so it becomes half of the smallest positive value."""
        if values.all():
            return values, None
        small, zeros = values[values > 0].min() / 2, counted(int((values == 0).sum()), "value")
        note = f"{zeros} of 0 became {small:.3g}, half the smallest positive one."
        return np.where(values == 0, small, values), note

    def starting_point(self, values: Pair) -> list[float]:
        return [float(np.log(max(0.85 * np.std(values) / np.mean(values), 0.01)))]


def _scaled(values: Pair, predictors: Pair, shape: Floats) -> Pair:
    return shape * values[0] * np.exp(-predictors[0]), shape * values[1] * np.exp(-predictors[1])
