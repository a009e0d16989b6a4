"""The home team's chance of winning, from bookmakers' decimal odds."""

import numpy as np
import pandas as pd

from soccer_ha.sources.files.values import parse_decimal

OWN_COLUMNS = ("home_odds", "draw_odds", "away_odds")
# football-data.co.uk's market averages, then single bookmakers.
ODDS_COLUMNS = (OWN_COLUMNS, *(tuple(stem + r for r in "hda") for stem in ("bbav", "avg", "avgc", "b365", "ps")))
BOOK = (0.8, 1.5)
"""The range of a real sum of inverse odds. Percentages and lost decimal points fall below it."""


def available_odds(matches: pd.DataFrame) -> list[tuple[str, ...]]:
    return [names for names in ODDS_COLUMNS if set(names) <= set(matches.columns)]


def win_probabilities(matches: pd.DataFrame) -> pd.DataFrame:
    """`prob_win`, without the bookmakers' margin, and the `odds` columns used: each match's first usable set."""
    found = pd.DataFrame({"prob_win": np.nan, "odds": ""}, matches.index)
    for names in available_odds(matches):
        implied = 1 / matches[list(names)].map(_decimal_odds).astype(float)
        usable = implied.sum(axis=1, skipna=False).between(*BOOK) & found["prob_win"].isna()
        found.loc[usable, "prob_win"] = implied[names[0]] / implied.sum(axis=1)
        found.loc[usable, "odds"] = ", ".join(names)
    return found


def _decimal_odds(cell: object) -> float:
    try:
        odds = parse_decimal(str(cell))
    except ValueError:
        return np.nan
    return odds if odds and odds > 1 else np.nan
