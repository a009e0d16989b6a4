"""Home advantage in the paper's football leagues before the closures, behind closed doors and after fans returned.

The paper does not ask this. It is answered by `estimate`, on the corrected match tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtri

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.command import estimate
from soccer_ha.estimate.question import Question
from soccer_ha.inference.settings import Sampling
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.corrections import PERIOD_COLUMN
from soccer_ha.studies.factors.paper_leagues import LEAGUES
from soccer_ha.summaries import Summary

POOLED, POOLED_COMMON = "Pooled", "Pooled, common effect"


@dataclass(frozen=True)
class Crowds:
    estimates: dict[str, dict[str, Summary]]
    """By period or change, then by league."""
    matches: dict[tuple[str, str], int]
    """By period and league."""
    limited: int
    failures: dict[str, str]


def change_name(earlier: str, later: str) -> str:
    return f"{later} − {earlier}"


def estimate_crowds(tables: Sequence[Path], sampling: Sampling, workers: int | None, workspace: Workspace) -> Crowds:
    question, out = Question(period_column=PERIOD_COLUMN), workspace.root / "outputs" / "estimates" / "factors-crowds"
    return _crowds(estimate(tables, question, out=out, sampling=sampling, workers=workers, workspace=workspace).answer)


def common_effect(estimates: Sequence[Summary]) -> Summary:
    """The inverse-variance mean, which supposes that the leagues do not differ."""
    precisions = np.array([estimate.sd**-2 for estimate in estimates])
    mean = float(np.average([estimate.mean for estimate in estimates], weights=precisions))
    sd = float(precisions.sum() ** -0.5)
    return Summary(mean, sd, mean + float(ndtri(0.025)) * sd, mean + float(ndtri(0.975)) * sd)


def _crowds(answer: Answer) -> Crowds:
    codes = {league.name: league.code for league in LEAGUES}
    estimates: dict[str, dict[str, Summary]] = {}
    matches = {}
    for league in answer.leagues:
        code = codes.get(league.league, league.league)
        for period in league.periods:
            estimates.setdefault(period.period, {})[code] = period.home_advantage
            matches[period.period, code] = period.matches
        for change in filter(None, (*league.changes, league.first_to_last)):
            estimates.setdefault(change_name(change.earlier, change.later), {})[code] = change.estimate
    for value in answer.pooled:
        leagues = estimates[change_name(value.earlier, value.period) if value.earlier else value.period]
        leagues |= {POOLED: value.mean, POOLED_COMMON: common_effect(list(leagues.values()))}
    return Crowds(estimates, matches, sum(answer.set_aside.values()), answer.failures)
