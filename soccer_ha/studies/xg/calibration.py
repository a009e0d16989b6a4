"""Check the shot model out of sample: are a season's shots scored as often as a model of the other seasons says?"""

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.readers.shots.shot_table import Shots
from soccer_ha.studies.shot_model import fit_shot_model

BAND_EDGES = (0, 0.02, 0.04, 0.06, 0.09, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1)


def held_out_calibration(sample: Shots) -> pd.DataFrame:
    if len(sample.seasons) < 2:
        raise SoccerhaError("It needs two seasons or more.")
    season = sample.shots["match"].map(sample.matches["season"])
    return calibration(sample.shots["goal"], held_out_probabilities(sample.shots, season))


def held_out_probabilities(shots: pd.DataFrame, season: pd.Series) -> pd.Series:
    """Each season's, from a model of the other seasons."""
    parts = [fit_shot_model(shots[season != name]).probability(shots[season == name]) for name in season.unique()]
    return pd.concat(parts).reindex(shots.index)


def calibration(goal: pd.Series, probability: pd.Series) -> pd.DataFrame:
    """Goal rates by band of predicted probability, with Wilson's 95% intervals."""
    from statsmodels.stats.proportion import proportion_confint

    rows = pd.DataFrame({"goal": goal, "probability": probability})
    bands = rows.groupby(pd.cut(probability, BAND_EDGES, include_lowest=True), observed=True).agg(
        shots=("goal", "size"), goals=("goal", "sum"), predicted=("probability", "mean"), observed=("goal", "mean")
    )
    lower, upper = proportion_confint(bands["goals"], bands["shots"], method="wilson")
    return bands.assign(lower=lower, upper=upper).reset_index(drop=True)
