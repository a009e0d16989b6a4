"""Which rows of a cleaned table a model gets, and why the others are set aside."""

import pandas as pd

from soccer_ha.matches.cleaning import LATER
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import AWARDED, UNPLAYED

MAX_VISITOR_MATCHES = 3
NO_RESTART = "in a league with no restart date"
AFTER_CLOSED_DOORS = "after the closed-door period"


def reasons_set_aside(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.Series:
    """One reason per row, null where the row is used. The paper kept repeats and awarded scores."""
    reason = pd.Series(None, index=table.index, dtype="str")

    def set_aside(rows: pd.Series, why: str) -> None:
        reason[rows & reason.isna()] = why

    set_aside(table["status"] == UNPLAYED, "not played")
    set_aside(table["period"].isna(), NO_RESTART)
    set_aside(table["period"] == LATER, AFTER_CLOSED_DOORS)
    if not as_published:
        set_aside(table["duplicate"], "listed twice")
        set_aside(table["status"] == AWARDED, "awarded, not played out")
    set_aside(table.reindex(columns=outcome.columns).isna().any(axis=1), f"{outcome.label} unknown")
    set_aside(
        _has_visitor(table[reason.isna()]).reindex(table.index, fill_value=False), "with a team of 3 matches or fewer"
    )
    return reason


def select_matches(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.DataFrame:
    """The rows to model, with the outcome as `home_value` and `away_value`."""
    home, away = outcome.columns
    period = "period_published" if as_published else "period"
    used = table[reasons_set_aside(table, outcome, as_published).isna()]
    selected = used.reindex(columns=["season", "date", "home", "away", "neutral", period, home, away])
    return selected.rename(columns={period: "period", home: "home_value", away: "away_value"}).reset_index(drop=True)


def _has_visitor(table: pd.DataFrame) -> pd.Series:
    """Matches of a team that hardly plays that season: one from another division, in a play-off."""
    appearances = pd.DataFrame(
        {"season": pd.concat([table["season"]] * 2), "team": pd.concat([table["home"], table["away"]])}
    )
    few = appearances.groupby(["season", "team"])["team"].transform("size").to_numpy() <= MAX_VISITOR_MATCHES
    return pd.Series(few[: len(table)] | few[len(table) :], index=table.index)
