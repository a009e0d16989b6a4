"""The rows of a cleaned table that a specification fits."""

import pandas as pd

from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import LATER
from soccer_ha.matches.selection import reasons_set_aside

NO_RESTART = "in a league with no restart date"
AFTER_CLOSED_DOORS = "after the closed-door period"


def reasons_left_out(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.Series:
    """One reason per row, null where the row is used. The paper kept repeats and awarded scores."""
    faults = {NO_RESTART: table["period"].isna(), AFTER_CLOSED_DOORS: table["period"] == LATER}
    if not as_published:
        faults["listed twice"] = table["duplicate"]
    return reasons_set_aside(table, outcome, faults, keep_awarded=as_published)


def select_matches(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.DataFrame:
    """The rows to model, with the outcome as `home_value` and `away_value`."""
    home, away = outcome.columns
    period = "period_published" if as_published else "period"
    columns = table.reindex(columns=["season", "date", "home", "away", "neutral", period, home, away])
    selected = columns[reasons_left_out(table, outcome, as_published).isna()]
    return selected.rename(columns={period: "period", home: "home_value", away: "away_value"}).reset_index(drop=True)
