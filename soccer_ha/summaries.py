"""Summaries of posterior draws."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import Outcome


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


def summarise(draws: Floats) -> Summary:
    lower, upper = np.quantile(draws, [0.025, 0.975])
    return Summary(float(draws.mean()), float(draws.std(ddof=1)), float(lower), float(upper))


def probability_of_decline(change: Floats, outcome: Outcome) -> float:
    """`change` is later minus earlier. For cards, home advantage declines when the home side's rate rises."""
    return float(np.mean(change < 0 if outcome.more_is_better else change > 0))
