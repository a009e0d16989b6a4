"""Find the forfeits in football-data.co.uk's files, which list them as results but leave their statistics blank."""

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES

STATISTICS = ["home_shots", "home_corners", "home_fouls", "home_yellow_cards"]
USUALLY_FILLED = 0.75
MATCHES_OF_A_WITHDRAWAL = 3
# Its one-file leagues have no statistics. These four, by a day and a team, were given 3-0 after outbreaks of Covid.
RUSSIAN_FORFEITS = {"2020-06-27": "Orenburg", "2020-07-01": "Orenburg", "2020-07-16": "Sochi", "2020-07-22": "Sochi"}


def with_forfeits(table: pd.DataFrame) -> pd.DataFrame:
    if "home_goals" not in table:
        return table
    has_statistics = "hthg" in table and any(name in table for name in STATISTICS)
    forfeit = _shown_by_blanks(table) if has_statistics else _listed(table)
    if not forfeit.any():
        return table
    return table.assign(status=table["status"].mask(forfeit & (table["status"] == PLAYED), AWARDED))


def _margin_to_nil(table: pd.DataFrame) -> np.ndarray:
    """The margin of each win to nil, and 0 for any other result."""
    goals = [table[f"{side}_goals"].to_numpy(int, na_value=0) for side in SIDES]
    return np.where(np.minimum(*goals) == 0, np.maximum(*goals), 0)


def _shown_by_blanks(table: pd.DataFrame) -> np.ndarray:
    """Blanks tell only in a season whose other matches have none."""
    no_statistics = np.all([table[name].array.isna() for name in STATISTICS if name in table], axis=0)
    no_half_time = table["hthg"].array.isna()
    margin = _margin_to_nil(table)
    suspect = (no_statistics | no_half_time) & (margin > 0)
    if no_statistics.all() or not suspect.any():
        return np.zeros(len(table), bool)
    season = [table["league"], table["date"].dt.year - (table["date"].dt.month < 7)]
    filled = pd.Series(~no_statistics & ~no_half_time, table.index)
    usually_filled = filled.groupby(season).transform("mean") >= USUALLY_FILLED
    no_play = no_statistics & (no_half_time | ((table["hthg"] == 0) & (table.get("htag", 0) == 0)))
    loser = table["home"].where(table["home_goals"].fillna(0) == 0, table["away"])
    withdrawn = (no_play & (margin > 0)).groupby([*season, loser]).transform("sum") >= MATCHES_OF_A_WITHDRAWAL
    usual_score = (margin == 3) & (no_play | no_half_time)
    other_score = np.isin(margin, (1, 2)) & no_play & (no_half_time | withdrawn)
    return np.asarray(usually_filled & (usual_score | other_score))


def _listed(table: pd.DataFrame) -> np.ndarray:
    days = table["date"].to_numpy()
    listed = np.zeros(len(table), bool)
    for day, team in RUSSIAN_FORFEITS.items():
        for row in np.flatnonzero(days == np.datetime64(day)):
            listed[row] = team in table[list(SIDES)].iloc[row].tolist() and _margin_to_nil(table)[row] == 3
    return listed
