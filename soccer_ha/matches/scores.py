"""What a league's scores show by themselves, with no model."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import HIGH_SCORING

RUN_CHANCE = 1e-6
"""That any of a league's runs of 0–0 is as long."""
RARE_SHUTOUTS = 0.01
"""Where fewer of a season's other scores than this are 0, and scores are high, a single 0–0 is not a result."""


def in_unrecorded_run(scores: Floats, seasons: pd.Series) -> NDArray[np.bool_]:
    """The matches in a run of 0–0 that is too long for chance. Where sides always score, one is.

    `scores` has a row for each match, in the order of their dates, and a column for each side.
    """
    is_blank = (scores == 0).all(axis=1)
    run = np.cumsum(~is_blank)
    length = np.bincount(run, is_blank)[run]
    # Each run is judged by the share of 0–0 outside it and any longer one.
    shorter = np.searchsorted(np.sort(length[is_blank]), length)
    share = (shorter + 1) / (shorter + np.count_nonzero(~is_blank) + 2)
    if np.median(scores) > HIGH_SCORING:
        shutouts = pd.Series((scores == 0).mean(axis=1), seasons.index).mask(is_blank)
        share = np.where(shutouts.groupby(seasons).transform("mean") >= RARE_SHUTOUTS, share, 0)
    return np.asarray(is_blank & (len(scores) * share**length < RUN_CHANCE))
