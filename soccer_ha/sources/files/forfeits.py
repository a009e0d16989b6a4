"""football-data.co.uk lists a forfeit as a result, and shows it only by what it leaves blank."""

import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES

STATISTICS = ["home_shots", "home_corners", "home_fouls", "home_yellow_cards"]
USUALLY_FILLED = 0.75
MATCHES_OF_A_WITHDRAWAL = 3
# Its one-file leagues have no statistics. These four, by a day and a team, were given 3-0 after outbreaks of Covid.
RUSSIAN_FORFEITS = {"2020-06-27": "Orenburg", "2020-07-01": "Orenburg", "2020-07-16": "Sochi", "2020-07-22": "Sochi"}


def with_forfeits(table: pd.DataFrame) -> pd.DataFrame:
    has_statistics = "hthg" in table and any(name in table for name in STATISTICS)
    if "home_goals" not in table or not (
        has_statistics or table["date"].isin(pd.to_datetime([*RUSSIAN_FORFEITS])).any()
    ):
        return table
    goals = table[["home_goals", "away_goals"]].fillna(0).to_numpy(int)
    margin = pd.Series(goals.max(axis=1), table.index).where(goals.min(axis=1) == 0, 0)
    forfeit = _shown_by_blanks(table, margin) if has_statistics else _listed(table) & (margin == 3)
    if not forfeit.any():
        return table
    return table.assign(status=table["status"].mask(forfeit & (table["status"] == PLAYED), AWARDED))


def _shown_by_blanks(table: pd.DataFrame, margin: pd.Series) -> pd.Series:
    """`margin` is that of a win to nil, and otherwise 0. Blanks tell only in a season whose other matches have none."""
    no_statistics = table[table.columns.intersection(STATISTICS)].isna().all(axis=1)
    no_half_time = table["hthg"].isna()
    if no_statistics.all() or not (no_statistics | no_half_time).any():
        return pd.Series(False, table.index)
    season = [table["league"], table["date"].dt.year - (table["date"].dt.month < 7)]
    usually_filled = (~no_statistics & ~no_half_time).groupby(season).transform("mean") >= USUALLY_FILLED
    no_play = no_statistics & (no_half_time | ((table["hthg"] == 0) & (table.get("htag", 0) == 0)))
    loser = table["home"].where(table["home_goals"].fillna(0) == 0, table["away"])
    withdrawn = (no_play & (margin > 0)).groupby([*season, loser]).transform("sum") >= MATCHES_OF_A_WITHDRAWAL
    usual_score = (margin == 3) & (no_play | no_half_time)
    other_score = margin.isin((1, 2)) & no_play & (no_half_time | withdrawn)
    return usually_filled & (usual_score | other_score)


def _listed(table: pd.DataFrame) -> pd.Series:
    listed = pd.Series(False, table.index)
    for day, team in RUSSIAN_FORFEITS.items():
        listed |= (table["date"] == day) & (table[list(SIDES)] == team).any(axis=1)
    return listed
