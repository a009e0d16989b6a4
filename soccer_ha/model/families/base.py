"""What every likelihood provides. docs/architecture.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Hyperparameter, Prior

Pair = tuple[Floats, Floats]
"""The home side's and the away side's."""
Parameters = Mapping[str, Any]
"""A family's own parameters by name, shaped to broadcast against the predictors."""

COUNTS, AMOUNTS, MARGINS, RESULTS = "counts", "amounts", "margins", "results"
STEP = 1e-3


@dataclass(frozen=True, eq=False)
class Derivatives:
    """Of a match's log density, by its two predictors. Curvatures are minus the second derivatives."""

    slope: Pair
    curvature: Pair
    cross_curvature: Floats | None = None


@dataclass(frozen=True)
class Family(ABC):
    """How a match's two values scatter, given its two linear predictors. The defaults suit counts with a log link."""

    name: ClassVar[str]
    description: ClassVar[str]
    """A sentence for a methods section, in terms of each side's λ or η."""
    stan_number: ClassVar[int]
    """Its number in stan/general.stan."""
    observes: ClassVar[str] = COUNTS
    """Only families that observe the same thing can be compared."""
    offered: ClassVar[bool] = True
    """Whether `--likelihood` takes it."""
    tuned_program: ClassVar[str | None] = None
    """A faster Stan program for the paper's terms."""
    approximates_well: ClassVar[bool] = False
    """Whether the approximation's own check of its accuracy is enough for this family."""

    parameters: tuple[Hyperparameter, ...] = ()

    @abstractmethod
    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats: ...

    @abstractmethod
    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair: ...

    @abstractmethod
    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        """The chances that the home side has more, the same and fewer, stacked on a new first axis."""

    def means(self, predictors: Pair, parameters: Parameters) -> Pair:
        return np.exp(predictors[0]), np.exp(predictors[1])

    def home_effect(self, predictors: Pair, parameters: Parameters) -> Floats:
        """Between equal teams: the log of the home side's whole mean over the away side's."""
        home, away = self.means(predictors, parameters)
        return np.asarray(np.log(home / away))

    def variances(self, predictors: Pair, parameters: Parameters) -> Pair:
        return self.means(predictors, parameters)

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        """By finite differences, unless a family knows better."""

        def at(home: float, away: float) -> Floats:
            return self.log_density(values, (predictors[0] + home * STEP, predictors[1] + away * STEP), parameters)

        here, ups, downs = at(0, 0), (at(1, 0), at(0, 1)), (at(-1, 0), at(0, -1))
        slope = [(up - down) / (2 * STEP) for up, down in zip(ups, downs, strict=True)]
        curvature = [(2 * here - up - down) / STEP**2 for up, down in zip(ups, downs, strict=True)]
        along_both = (2 * here - at(1, 1) - at(-1, -1)) / STEP**2
        cross = (along_both - curvature[0] - curvature[1]) / 2
        return Derivatives((slope[0], slope[1]), (curvature[0], curvature[1]), cross)

    def unsuitable(self, values: Floats, label: str) -> str | None:
        """Why it cannot describe these values, if it cannot."""
        if values.min() < 0:
            return f"{self.name} cannot describe negative {label}. Use --likelihood normal."
        if (values % 1).any():
            return f"{self.name} is for whole numbers, and these {label} are not. Use --likelihood gamma or normal."
        return None

    def adjusted(self, values: Floats) -> tuple[Floats, str | None]:
        """The values as it needs them, and a note if any was changed."""
        return values, None

    def starting_point(self, values: Pair) -> list[float]:
        """Its parameters roughly, each on the real line."""
        return [parameter.prior.typical for parameter in self.parameters]

    def stan_data(self, values: Pair) -> dict[str, Any]:
        """What its Stan function needs besides the values."""
        return {}

    @property
    def of_scores(self) -> "Family":
        """The family that a match's score follows."""
        return self

    @property
    def has_level(self) -> bool:
        """What both sides share cancels out of a margin, and of who won."""
        return self.observes not in (MARGINS, RESULTS)

    def with_priors(self, **priors: Prior) -> Self:
        """Priors of parameters that it does not have are ignored."""
        changed = (replace(own, prior=priors.get(own.variable, own.prior)) for own in self.parameters)
        return replace(self, parameters=tuple(changed))
