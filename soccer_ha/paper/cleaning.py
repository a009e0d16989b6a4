"""Validate a league's matches, mark repeats and split them at the restart."""

from datetime import date, timedelta

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.periods import LATER, POST, PRE, cut
from soccer_ha.matches.schema import MATCH_KEY, OUTCOME_COLUMNS


def clean_matches(raw: pd.DataFrame, league: League) -> pd.DataFrame:
    """Every row of `raw`, in date order, with `duplicate`, `period` and `period_published` added."""
    _validate(raw, league)
    table = raw.sort_values("date", kind="stable", ignore_index=True)
    return table.assign(
        duplicate=table.duplicated(MATCH_KEY),
        period=_period(table, league.restart, league.closed_until),
        period_published=_period(table, league.restart_date(as_published=True), league.closed_until),
    )


def _period(table: pd.DataFrame, restart: date | None, closed_until: date | None) -> pd.Series:
    """Null in a league that has no dates."""
    if restart is None or closed_until is None:
        return pd.Series(None, table.index, "str")
    return cut(table["date"], [restart, closed_until + timedelta(1)], [PRE, POST, LATER])


def _validate(table: pd.DataFrame, league: League) -> None:
    faults = {
        "lacks its season or a team": table[["season", "home", "away"]].isna().any(axis=1),
        "has a team playing itself": table["home"] == table["away"],
        "has a negative count": (table[table.columns.intersection(list(OUTCOME_COLUMNS))] < 0).any(axis=1),
    }
    for fault, rows in faults.items():
        if rows.any():
            match = table[rows].iloc[0]
            raise SoccerhaError(
                f"{league.name}: {match['home']} v {match['away']} on {str(match['date'])[:10]} {fault}. "
                "Correct the raw table, or scrape it again."
            )
