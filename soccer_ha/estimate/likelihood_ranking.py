"""`--compare`: rank likelihoods by how well each predicts a match that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.league import LeaguePlan
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.schema import VALUES
from soccer_ha.model.design import used_rows
from soccer_ha.model.families import OFFERED
from soccer_ha.model.model import Model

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


def rivals(league: LeaguePlan) -> list[Model]:
    """The league's terms with each likelihood for the same observations, and no allowance for dispersion."""
    own, values = league.model.family, used_rows(league.matches)[VALUES].to_numpy()
    families = [
        own if name == own.name else family
        for name, family in OFFERED.items()
        if family.observes == own.observes and not family.unsuitable(values, league.outcome.label)
    ]
    if len(families) < 2:
        raise SoccerhaError(f"--compare has nothing to rank: {own.name} is the only likelihood for {own.observes}.")
    return [replace(league.model, family=family, dispersion=1) for family in families]


def rank(fits: Sequence[Fit]) -> list[Ranked]:
    from soccer_ha.inference.arviz_bridge import leave_one_out

    scores = {fit.family.name: leave_one_out(fit.thinned(LOO_DRAWS).log_likelihood()) for fit in fits}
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
