"""Expected goals (xG): a logistic regression of scoring on a shot's distance, angle and kind.

It is Brechot & Flepp's equation (1). The studies `xg` and `fans` both value shots with it.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES, conform
from soccer_ha.studies.readers.shots.shot_rows import FOOT, FREE_KICK, GOAL, PENALTY, PITCH_LENGTH, PITCH_WIDTH
from soccer_ha.studies.readers.shots.shot_table import Shots

GOAL_WIDTH = 7.32
KINDS = ("free_kick", "penalty", "header")
TERMS = ("intercept", "distance", "angle", *KINDS)
MIN_GOALS = 20


@dataclass(frozen=True, eq=False)
class ShotModel:
    """The log odds that a shot is scored, as a linear function of its features."""

    coefficients: pd.DataFrame
    """`coef` and the robust `se` by term; null for a kind of shot that the sample lacks."""
    pseudo_r2: float

    def probability(self, shots: pd.DataFrame) -> pd.Series:
        return expit(shots.assign(intercept=1.0)[self.coefficients.index] @ self.coefficients["coef"].fillna(0))

    @property
    def absent_terms(self) -> list[str]:
        return list(self.coefficients.index[self.coefficients["coef"].isna()])


def metres_from_goal(shots: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """From its middle: along the pitch, and across it."""
    return PITCH_LENGTH * (1 - shots["x"]), PITCH_WIDTH * (shots["y"] - 0.5)


def with_features(shots: pd.DataFrame) -> pd.DataFrame:
    """The angle is in degrees between the posts. As in the paper, any body part but a foot counts as a header."""
    along, across = metres_from_goal(shots)
    return shots.assign(
        goal=(shots["result"] == GOAL).astype(float),
        distance=np.hypot(along, across),
        angle=np.degrees(np.arctan2(GOAL_WIDTH * along, along**2 + across**2 - (GOAL_WIDTH / 2) ** 2)),
        free_kick=(shots["situation"] == FREE_KICK).astype(float),
        penalty=(shots["situation"] == PENALTY).astype(float),
        header=(shots["body_part"] != FOOT).astype(float),
    )


def fit_shot_model(shots: pd.DataFrame, terms: Sequence[str] = TERMS) -> ShotModel:
    from statsmodels.discrete.discrete_model import Logit

    _check_estimable(shots)
    columns = shots.assign(intercept=1.0)[list(terms)]
    columns = columns.loc[:, columns.any()]
    failure = SoccerhaError("The shot model cannot be fitted: these shots are too few or too alike. Add more matches.")
    if np.linalg.matrix_rank(columns) < columns.shape[1]:
        raise failure
    try:
        with warnings.catch_warnings(action="ignore"):  # convergence is checked below
            fit = Logit(shots["goal"], columns, check_rank=False).fit(disp=False, cov_type="HC0")
    except np.linalg.LinAlgError as error:
        raise failure from error
    if not fit.mle_retvals["converged"]:
        raise failure
    rate = shots["goal"].mean()
    null_log_likelihood = len(shots) * (rate * np.log(rate) + (1 - rate) * np.log1p(-rate))
    mcfadden_r2 = float(1 - fit.llf / null_log_likelihood)
    return ShotModel(pd.DataFrame({"coef": fit.params, "se": fit.bse}).reindex(terms), mcfadden_r2)


def _check_estimable(shots: pd.DataFrame) -> None:
    goals = int(shots["goal"].sum())
    if min(goals, len(shots) - goals) < MIN_GOALS:
        raise SoccerhaError(
            f"The shot model needs {MIN_GOALS} goals and {MIN_GOALS} misses, and there are {goals:,} and "
            f"{len(shots) - goals:,}. Add more matches."
        )
    for kind in KINDS:
        scored = shots.loc[shots[kind] == 1, "goal"]
        if scored.nunique() == 1:
            raise SoccerhaError(
                f"{'Every' if scored.all() else 'No'} {kind.replace('_', ' ')} was scored (of {len(scored):,}), so its "
                "coefficient is infinite. Add more matches."
            )


def scored(sample: Shots, model: ShotModel) -> Shots:
    """With each shot's features and `xg`."""
    shots = with_features(sample.shots)
    return replace(sample, shots=shots.assign(xg=model.probability(shots)))


def match_table(matches: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    """The match table, with each side's shots and the sum of their `xg`."""
    columns: dict[str, pd.Series] = {}
    for side in SIDES:
        totals = shots[shots["side"] == side].groupby("match")["xg"].agg(["size", "sum"])
        totals = totals.reindex(matches.index, fill_value=0)
        columns |= {f"{side}_shots": totals["size"], f"{side}_xg": totals["sum"]}
    return conform(matches.drop(columns="own_goals").assign(**columns))
