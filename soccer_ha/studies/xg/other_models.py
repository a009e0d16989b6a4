"""The shot models of the paper's footnotes 10, 11 and 20, and what each does to the main results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.readers.shots.shot_rows import HEADER, OTHER_BODY_PART
from soccer_ha.studies.readers.shots.shot_table import Shots
from soccer_ha.studies.shot_model import (
    GOAL_WIDTH,
    TERMS,
    ShotModel,
    fit_shot_model,
    match_table,
    metres_from_goal,
)
from soccer_ha.studies.xg import later_points, team_totals

MAIN, POST_ANGLE, BODY_PARTS, GAME_STATE = "main", "angle at the nearer post", "other body parts apart", "game state"


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    term: str
    """The one that it adds or redefines."""
    shots: pd.DataFrame


def other_models(sample: Shots, main: ShotModel) -> tuple[pd.DataFrame, list[str]]:
    """A row for the main model and each other one; and a note on each that these shots do not allow."""
    rows, notes = [{"model": MAIN, **_results(sample, sample.shots, main)}], []
    for variant in _variants(sample.shots):
        try:
            model = _fit(variant)
        except SoccerhaError as error:
            notes.append(f"The shot model “{variant.name}” is left out. {error}")
        else:
            term = {"term": variant.term, **model.coefficients.loc[variant.term]}
            rows.append({"model": variant.name, **term, **_results(sample, variant.shots, model)})
    return pd.DataFrame(rows), notes


def angle_at_nearer_post(shots: pd.DataFrame) -> pd.Series:
    """In degrees from a line through that post, square to the goal line. It is 0 in front of the goal."""
    along, across = metres_from_goal(shots)
    return np.degrees(np.arctan2((across.abs() - GOAL_WIDTH / 2).clip(lower=0), along))


def _variants(shots: pd.DataFrame) -> list[Variant]:
    header, other = ((shots["body_part"] == part).astype(float) for part in (HEADER, OTHER_BODY_PART))
    return [
        Variant(POST_ANGLE, "angle", shots.assign(angle=angle_at_nearer_post(shots))),
        Variant(BODY_PARTS, "other_body_part", shots.assign(header=header, other_body_part=other)),
        Variant(GAME_STATE, "lead", shots),
    ]


def _fit(variant: Variant) -> ShotModel:
    if variant.shots[variant.term].isna().any():
        raise SoccerhaError("It needs every shot's minute.")
    if not variant.shots[variant.term].any():
        raise SoccerhaError("No shot is of that kind.")
    return fit_shot_model(variant.shots, list(dict.fromkeys([*TERMS, variant.term])))


def _results(sample: Shots, shots: pd.DataFrame, model: ShotModel) -> dict[str, float]:
    rows = team_totals.team_matches(match_table(sample.matches, shots.assign(xg=model.probability(shots))))
    ratios = team_totals.long_term_ratios(rows)["offensive_ratio"].astype(float)
    results = {"pseudo_r2": model.pseudo_r2, "lowest_ratio": ratios.min(), "highest_ratio": ratios.max()}
    past, future, _ = later_points.history(rows).windows(later_points.WINDOW, later_points.WINDOW)
    if later_points.can_regress(past, future):
        results["ten_match_r2"] = later_points.regressions(past, future).set_index("predictor")["r2"]["xg_difference"]
    return results
