"""`--compare`: rank likelihoods by how well each predicts a match that it has not seen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.posterior import Posterior
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.defaults import LIKELIHOODS, unsuitable
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.model import Model
from soccer_ha.model.terms import pointwise_log_likelihood

LOO_DRAWS = 1200
HIGH_PARETO_K = 0.7


@dataclass(frozen=True)
class Ranked:
    """PSIS-LOO, per match. `difference` is from the best, and `unreliable` counts matches with Pareto k above 0.7."""

    likelihood: str
    elpd: float
    difference: float
    difference_se: float
    unreliable: int


def rivals(design: Design, model: Model, outcome: Outcome) -> list[Model]:
    """The models, this one included, that differ only in a likelihood for the same observations."""
    values, observes = np.concatenate([design.home_value, design.away_value]), FAMILIES[model.likelihood].observes
    names = [
        name for name in LIKELIHOODS if FAMILIES[name].observes == observes and not unsuitable(name, outcome, values)
    ]
    if len(names) < 2:
        raise SoccerhaError(f"--compare has nothing to rank: {model.likelihood} is the only likelihood for {observes}.")
    return [replace(model, likelihood=name) for name in names]


def rank(design: Design, fits: Mapping[Model, Posterior]) -> list[Ranked]:
    from soccer_ha.inference.arviz_bridge import leave_one_out

    scores = {
        model.likelihood: leave_one_out(pointwise_log_likelihood(design, model, posterior.thinned(LOO_DRAWS)))
        for model, posterior in fits.items()
    }
    best = max((elpd for elpd, _ in scores.values()), key=np.mean)
    ranked = [
        Ranked(
            name,
            float(elpd.mean()),
            float((elpd - best).mean()),
            float((elpd - best).std() / np.sqrt(len(elpd))),
            int((pareto_k > HIGH_PARETO_K).sum()),
        )
        for name, (elpd, pareto_k) in scores.items()
    ]
    return sorted(ranked, key=lambda entry: -entry.elpd)
