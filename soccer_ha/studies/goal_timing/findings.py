"""The results in plain sentences."""

import math
from collections.abc import Mapping

import pandas as pd

from soccer_ha.studies.goal_timing.analysis import Analysis, coefficients
from soccer_ha.studies.goal_timing.cox import CoxFit
from soccer_ha.studies.goal_timing.curves import Z_95
from soccer_ha.studies.goal_timing.models import FIRST_TEAM, FIRST_TIME, GOAL, LOG_SINCE, PROB_WIN, SEASON
from soccer_ha.studies.goal_timing.records import FULL_TIME
from soccer_ha.text import interval, probability

LEVEL = 0.05
EARLY, LATE, AFTER = 10, 80, 30


def findings(analysis: Analysis) -> list[str]:
    chosen, records = analysis.fits["VI"], analysis.records
    early, late = (hazard_ratio(chosen, {GOAL: 1, FIRST_TIME: minute}) for minute in (EARLY, LATE))
    crosses = 1 <= analysis.neutral_minute <= FULL_TIME
    turn = f"; the estimate passes 1 in minute {analysis.neutral_minute:.0f}" * crosses
    overall, frailty = analysis.test("VI", "III"), analysis.test("II", "I")
    return [
        f"In {records['match'].nunique():,} matches ({len(records):,} goal records), there is {_evidence(overall.p)} "
        f"that the first goal changes the home team's scoring rate (model VI against III, {_p(overall.p)}).",
        f"At first, a goal in minute {EARLY} multiplies that rate by {early}, and one in minute {LATE} by "
        f"{late}{turn}.",
        f"In the {AFTER} minutes after the goal, the rate is multiplied by a further "
        f"{hazard_ratio(chosen, {LOG_SINCE: math.log(AFTER)})}.",
        "Having scored the first goal, rather than conceded it, multiplies the rate by "
        f"{hazard_ratio(analysis.fits['I'], {FIRST_TEAM: 1})}.",
        f"Ten more percentage points of win probability multiply it by {hazard_ratio(chosen, {PROB_WIN: 0.1})}.",
        f"There is {_evidence(frailty.p)} of a hidden match effect that both goals share (frailty variance "
        f"{frailty.frailty_variance:.3f}, {_p(frailty.p)}).",
        _second_goals_alone(analysis),
    ]


def hazard_ratio(fit: CoxFit, amounts: Mapping[str, float]) -> str:
    """Of raising these terms together."""
    weights = pd.Series(amounts).reindex(fit.coef.index, fill_value=0).to_numpy()
    coef, margin = weights @ fit.coef, Z_95 * math.sqrt(weights @ fit.covariance @ weights)
    return f"{math.exp(coef):.2f} (95% interval {interval(math.exp(coef - margin), math.exp(coef + margin), 2)})"


def _second_goals_alone(analysis: Analysis) -> str:
    table = coefficients(analysis.second_goal_fits)
    least = table.loc[~table["term"].str.startswith((PROB_WIN, SEASON)), "p"].min()
    verdict = "a first-goal term is" if least < LEVEL else "no first-goal term is"
    return f"In the second-goal records alone, {verdict} significant at 5% (the smallest has {_p(least)})."


def _evidence(p: float) -> str:
    return "evidence" if p < LEVEL else "no clear evidence"


def _p(p: float) -> str:
    shown = probability(p)
    return f"p {shown[0]} {shown[1:]}" if shown[0] in "<>" else f"p = {shown}"
