"""Predictive checks: do data sets simulated from the fit look like the real one?"""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.model.families.base import COUNTS, MARGINS, RESULTS, Pair

DRAWS, FEWER_DRAWS, MANY_MATCHES = 200, 80, 5000
SCORELINES = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2))
SPREAD = "sd of home minus away"
"""The one statistic on which the width of the home effect's interval depends."""
MATTERS = 1.1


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


def predictive_checks(fit: Fit) -> list[Check]:
    few = fit.thinned(DRAWS if len(fit.design.rows) < MANY_MATCHES else FEWER_DRAWS)
    predictors = few.predictors(fit.design.rows)
    expected = np.subtract(*fit.family.means(predictors, few.parameters))
    real = fit.design.values[0][None], fit.design.values[1][None]
    new = fit.family.simulate(predictors, few.parameters, np.random.default_rng(0))
    observed = _statistics(real, fit.family.observes) | {SPREAD: _spread(real, expected).mean(keepdims=True)}
    simulated = _statistics(new, fit.family.observes) | {SPREAD: _spread(new, expected) * fit.model.dispersion**0.5}
    return [
        Check(name, float(observed[name][0]), *map(float, np.quantile(values, [0.025, 0.975])))
        for name, values in simulated.items()
        if observed[name].any() or values.any()
    ]


def width_needed(checks: list[Check]) -> float | None:
    """How many times as wide the intervals should be, where that is clearly not about 1."""
    for check in (check for check in checks if check.statistic == SPREAD and not check.fits):
        ratio = 2 * check.observed / (check.lower + check.upper)
        if not 1 / MATTERS <= ratio <= MATTERS:
            return ratio
    return None


def _spread(values: Pair, expected: Floats) -> Floats:
    return np.asarray(np.sqrt(np.mean((values[0] - values[1] - expected) ** 2, axis=1)))


def _statistics(values: Pair, observes: str) -> dict[str, Floats]:
    home, away = values
    if observes == RESULTS:
        return {"home wins": (home > away).mean(axis=1), "draws": (home == away).mean(axis=1)}
    if observes == MARGINS:
        margin = home - away
        return {"home wins": (margin > 0).mean(axis=1), "sd of the margin": margin.std(axis=1)}
    both = np.hstack([home, away])
    covariance = (home * away).mean(axis=1) - home.mean(axis=1) * away.mean(axis=1)
    statistics = {
        "dispersion (variance / mean)": both.var(axis=1) / np.maximum(both.mean(axis=1), 1e-12),
        "home-away correlation": covariance / np.maximum(home.std(axis=1) * away.std(axis=1), 1e-12),
    }
    if observes == COUNTS:
        statistics["draws"] = (home == away).mean(axis=1)
        statistics |= {f"share of {x}–{y}": ((home == x) & (away == y)).mean(axis=1) for x, y in SCORELINES}
    return statistics
