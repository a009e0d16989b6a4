"""Summaries of posterior draws."""

import math
from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.matches.outcomes import Outcome

Z_95 = 1.96


@dataclass(frozen=True)
class Summary:
    """`lower` and `upper` bound the central 95% interval."""

    mean: float
    sd: float
    lower: float
    upper: float

    def times(self, factor: float) -> "Summary":
        lower, upper = sorted((factor * self.lower, factor * self.upper))
        return Summary(factor * self.mean, abs(factor) * self.sd, lower, upper)


def summarise(draws: Floats, prob: float = 0.95) -> Summary:
    """The mean, the sd and the central interval that holds `prob` of the draws."""
    tail = round((1 - prob) / 2, 12)
    lower, upper = np.quantile(draws, [tail, 1 - tail])
    return Summary(float(draws.mean()), float(draws.std(ddof=1)), float(lower), float(upper))


def probability_of_decline(change: Floats, outcome: Outcome) -> float:
    """`change` is later minus earlier. For cards, home advantage declines when the home side's rate rises."""
    return float(np.mean(change < 0 if outcome.more_is_better else change > 0))


def normal_summary(mean: float, sd: float) -> Summary:
    return Summary(mean, float(sd), mean - Z_95 * float(sd), mean + Z_95 * float(sd))


def normal_draws(count: int, stream: int = 0) -> Floats:
    """Evenly spaced quantiles of the standard normal, in a random order. Different streams are independent."""
    from scipy.special import ndtri

    return np.random.default_rng(stream).permutation(ndtri((np.arange(count) + 0.5) / count))


def systematic_sample(log_weights: Floats, count: int) -> Ints:
    """Systematic resampling: positions in proportion to their weights, taken at evenly spaced quantiles."""
    mass = np.cumsum(np.exp(log_weights - log_weights.max()))
    return np.asarray(np.searchsorted(mass, (np.arange(count) + 0.5) / count * mass[-1]))


def in_percent(effect: Summary) -> Summary:
    """An effect on the log scale as a change in percent. The sd is by the delta method."""
    centre, lower, upper = (100 * math.expm1(value) for value in (effect.mean, effect.lower, effect.upper))
    return Summary(centre, (100 + centre) * effect.sd, lower, upper)
