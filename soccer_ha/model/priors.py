"""Prior distributions. Those of scales and shares also map the whole real line onto their range, for the engines."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from soccer_ha.arrays import Floats


@dataclass(frozen=True)
class Normal:
    mean: float
    sd: float

    def __str__(self) -> str:
        return f"normal({self.mean:g}, {self.sd:.3g})"

    @property
    def typical(self) -> float:
        """A place to start a search, on the real line."""
        return self.mean

    def value(self, free: Floats) -> Floats:
        return free

    def log_density(self, free: Floats) -> Floats:
        """On the real line, and up to a constant."""
        return np.asarray(-0.5 * ((free - self.mean) / self.sd) ** 2)


@dataclass(frozen=True)
class HalfNormal:
    scale: float

    def __str__(self) -> str:
        return f"half-normal({self.scale:.3g})"

    @property
    def typical(self) -> float:
        return float(np.log(0.25 * self.scale))

    def value(self, free: Floats) -> Floats:
        return np.exp(free)

    def log_density(self, free: Floats) -> Floats:
        return np.asarray(free - 0.5 * (np.exp(free) / self.scale) ** 2)


@dataclass(frozen=True)
class InverseGamma:
    shape: float
    scale: float

    def __str__(self) -> str:
        return f"inverse-gamma({self.shape:g}, {self.scale:g})"

    @property
    def typical(self) -> float:
        return float(np.log(0.5 * self.scale / (self.shape + 1)))

    def value(self, free: Floats) -> Floats:
        return np.exp(free)

    def log_density(self, free: Floats) -> Floats:
        return np.asarray(-self.shape * free - self.scale * np.exp(-free))


@dataclass(frozen=True)
class Beta:
    a: float
    b: float

    def __str__(self) -> str:
        return f"beta({self.a:g}, {self.b:g})"

    @property
    def typical(self) -> float:
        return float(np.log(self.a / self.b)) + 1

    def value(self, free: Floats) -> Floats:
        return np.asarray(expit(free))

    def log_density(self, free: Floats) -> Floats:
        return np.asarray(self.a * log_expit(free) + self.b * log_expit(-free))


Prior = Normal | HalfNormal | InverseGamma | Beta


@dataclass(frozen=True)
class Hyperparameter:
    """A number that is no coefficient of the predictors: a scale, a persistence, or a family's own parameter."""

    variable: str
    prior: Prior
    dimension: str = ""
    label: str = ""
    """Its place along `dimension`, where several share a variable."""
