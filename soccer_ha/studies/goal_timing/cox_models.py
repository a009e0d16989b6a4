"""Nevo & Ritov's Cox models of the home team's scoring rate, and the covariates that they use.

Models and terms have the paper's names. Model II is I with a frailty, and is fitted in `frailty`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

PROB_WIN, SEASON, GOAL = "ProbWin", "Season", "Goal"
FIRST_TIME, FIRST_TEAM = "TimeOfFirstGoal", "FirstGoalTeam"
SINCE, LOG_SINCE = "TimeFromFirstGoal", "log TimeFromFirstGoal"
EARLY, OPENING_MINUTES = "EarlySecondGoal", 15


@dataclass(frozen=True)
class CoxModel:
    first_goal_terms: tuple[str, ...] = ()
    """Beside ProbWin and Season, which every model has."""
    stratified: bool = False
    """Each of the two goals has its own baseline hazard."""


MODELS = {
    "I": CoxModel((GOAL, FIRST_TIME, FIRST_TEAM, SINCE)),
    "III": CoxModel(),
    "IV": CoxModel((FIRST_TIME,)),
    "V": CoxModel((GOAL, FIRST_TIME, SINCE)),
    "VI": CoxModel((GOAL, FIRST_TIME, LOG_SINCE)),
    "VII": CoxModel(stratified=True),
}
EARLY_MODEL = "VI with early term"
WITH_EARLY_TERM = CoxModel((*MODELS["VI"].first_goal_terms, EARLY))
"""The paper tried a term for the first 15 minutes, and does not define it."""
SECOND_GOAL_MODELS = {"IV": MODELS["IV"], "VI": CoxModel((FIRST_TIME, LOG_SINCE))}
NESTED_PAIRS = (("IV", "III"), ("V", "III"), ("VI", "III"), ("V", "IV"), ("VI", "IV"), ("I", "V"))


def design(rows: pd.DataFrame, model: CoxModel, seasons: Sequence[str]) -> pd.DataFrame:
    """The covariates at each row's `minute`. The first season is the reference; first-goal terms are 0 before it."""
    second = rows["goal"] == 2
    since = (rows["minute"] - rows["start"]).where(second, 0)
    first_goal = {
        GOAL: second,
        FIRST_TIME: rows["start"],
        FIRST_TEAM: rows["home_scored_first"],
        SINCE: since,
        LOG_SINCE: np.log(since.where(second, 1)),
        EARLY: second & (rows["minute"] <= OPENING_MINUTES),
    }
    later = {SEASON if len(seasons) == 2 else f"{SEASON} {name}": rows["season"] == name for name in seasons[1:]}
    terms = {PROB_WIN: rows["prob_win"], **later, **{name: first_goal[name] for name in model.first_goal_terms}}
    return pd.DataFrame(terms).astype(float)
