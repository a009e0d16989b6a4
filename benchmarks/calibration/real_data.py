"""The real results that some cases use, from `../shared` or wherever SOCCERHA_LONG_RUN points."""

import os
from functools import cache
from pathlib import Path

import pandas as pd

from soccer_ha.sources.import_matches import import_matches

LONG_RUN = Path(os.environ.get("SOCCERHA_LONG_RUN", Path(__file__).parents[3] / "shared" / "samples" / "long_run"))
BIG_FIVE = ("English Premier League", "French Ligue 1", "German Bundesliga", "Italy Serie A", "Spanish La Liga")


@cache
def long_run() -> pd.DataFrame:
    """Football-data's files for 32 seasons of eight leagues."""
    return import_matches(LONG_RUN).matches
