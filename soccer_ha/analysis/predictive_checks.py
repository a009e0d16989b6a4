"""A predictive check: do data sets simulated from the fit look like the real one?"""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.model import Model
from soccer_ha.model.terms import Parameters, simulate_values

SCORELINES = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2))


@dataclass(frozen=True)
class Check:
    """`lower` and `upper` hold 95% of the simulated values."""

    statistic: str
    observed: float
    lower: float
    upper: float

    @property
    def fits(self) -> bool:
        return self.lower <= self.observed <= self.upper


def predictive_checks(design: Design, model: Model, parameters: Parameters) -> list[Check]:
    observes = FAMILIES[model.likelihood].observes
    observed = _statistics(design.home_value[None], design.away_value[None], observes)
    simulated = _statistics(*simulate_values(design, model, parameters, np.random.default_rng(0)), observes)
    return [
        Check(name, float(observed[name][0]), *map(float, np.quantile(values, [0.025, 0.975])))
        for name, values in simulated.items()
        if observed[name].any() or values.any()
    ]


def _statistics(home: Floats, away: Floats, observes: str) -> dict[str, Floats]:
    if observes == "margins":
        margin = home - away
        return {"home wins": (margin > 0).mean(axis=1), "sd of the margin": margin.std(axis=1)}
    both = np.hstack([home, away])
    covariance = (home * away).mean(axis=1) - home.mean(axis=1) * away.mean(axis=1)
    statistics = {
        "dispersion (variance / mean)": both.var(axis=1) / np.maximum(both.mean(axis=1), 1e-12),
        "home-away correlation": covariance / np.maximum(home.std(axis=1) * away.std(axis=1), 1e-12),
    }
    if observes == "counts":
        statistics["draws"] = (home == away).mean(axis=1)
        statistics |= {f"share of {x}–{y}": ((home == x) & (away == y)).mean(axis=1) for x, y in SCORELINES}
    return statistics
