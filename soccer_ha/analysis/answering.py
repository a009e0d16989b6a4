"""From a plan's fits to the whole answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from soccer_ha.analysis.answers import Answer, LeagueAnswer, Slope
from soccer_ha.analysis.effects import league_answer
from soccer_ha.analysis.likelihood_ranking import rank
from soccer_ha.analysis.planning import Plan
from soccer_ha.analysis.pooling import pooled_values
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit


def whole_answer(plan: Plan, fits: Mapping[str, Fit], rivals: Mapping[str, Sequence[Fit]]) -> Answer:
    """`fits` are by league, and so are the `rivals` to rank."""
    leagues = [
        replace(league_answer(fit), comparison=rank(rivals[name]) if rivals.get(name) else [])
        for name, fit in fits.items()
    ]
    unit = float(np.median([effect_unit(fit.design.rows, fit.family) for fit in fits.values()]))
    return Answer(
        plan.outcome,
        plan.scale,
        _with_common_steps(leagues),
        pooled_values(leagues, plan.outcome, unit),
        plan.set_aside,
        [*plan.notes, *(_engine_note(fit) for fit in fits.values() if fit.doubt)],
        plan.failures,
        plan.periods_overlap,
    )


def _engine_note(fit: Fit) -> str:
    if fit.run:
        return f"{fit.league}: Stan took over from the approximation, as {fit.doubt}."
    return (
        f"{fit.league}: the approximation may be inaccurate, as {fit.doubt}. Leave out --quick to let Stan take over."
    )


def _with_common_steps(leagues: list[LeagueAnswer]) -> list[LeagueAnswer]:
    """Every league's slope on a covariate is for the same step of it."""
    steps = [median_low(slope.per for slope in same) for same in zip(*(one.slopes for one in leagues), strict=True)]
    return [replace(league, slopes=list(map(_per, league.slopes, steps))) for league in leagues]


def _per(slope: Slope, step: float) -> Slope:
    return replace(slope, per=step, estimate=slope.estimate.times(step / slope.per))
