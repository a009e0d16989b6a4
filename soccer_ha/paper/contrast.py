"""The paper's one comparison: T before the restart, against T′ after it."""

from dataclasses import dataclass

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary, probability_of_decline, summarise


@dataclass(frozen=True)
class Contrast:
    pre: Summary
    post: Summary
    change: Summary
    p_decline: float


def contrast(home_advantage: Floats, outcome: Outcome) -> Contrast:
    """From draws whose last axis holds T and T′."""
    pre, post = home_advantage[..., 0], home_advantage[..., 1]
    return Contrast(summarise(pre), summarise(post), summarise(post - pre), probability_of_decline(post - pre, outcome))
