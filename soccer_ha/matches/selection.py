"""Which rows of a cleaned table a model gets, and why the others are set aside."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import LATER
from soccer_ha.matches.schema import AWARDED, UNPLAYED

MAX_VISITOR_MATCHES = 3
FEW_MATCHES = f"with a team of {MAX_VISITOR_MATCHES} matches or fewer"
NO_RESTART = "in a league with no restart date"
AFTER_CLOSED_DOORS = "after the closed-door period"


def reasons_set_aside(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.Series:
    """One reason per row, null where the row is used. The paper kept repeats and awarded scores."""
    period, status = table["period"].to_numpy(), table["status"].to_numpy()
    known = all(name in table for name in outcome.columns) and table[list(outcome.columns)].notna().to_numpy().all(1)
    faults = {
        "not played": status == UNPLAYED,
        NO_RESTART: pd.isna(period),
        AFTER_CLOSED_DOORS: period == LATER,
        "listed twice": table["duplicate"].to_numpy() & (not as_published),
        "awarded": (status == AWARDED) & (not as_published),
        f"{outcome.label} unknown": ~np.broadcast_to(known, len(table)),
    }
    faults[FEW_MATCHES] = _has_visitor(table, ~np.any(list(faults.values()), axis=0))
    reasons = np.array([*faults, None], object)
    return pd.Series(reasons[np.argmax([*faults.values(), np.ones(len(table))], axis=0)], table.index, "str")


def select_matches(table: pd.DataFrame, outcome: Outcome, as_published: bool) -> pd.DataFrame:
    """The rows to model, with the outcome as `home_value` and `away_value`."""
    home, away = outcome.columns
    period = "period_published" if as_published else "period"
    columns = table.reindex(columns=["season", "date", "home", "away", "neutral", period, home, away])
    selected = columns[reasons_set_aside(table, outcome, as_published).isna()]
    return selected.rename(columns={period: "period", home: "home_value", away: "away_value"}).reset_index(drop=True)


def _has_visitor(table: pd.DataFrame, usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Matches of a team that hardly plays that season: one from another division, in a play-off."""
    names, distinct = pd.factorize(pd.concat([table["home"], table["away"]]))
    team = names.reshape(2, -1) + len(distinct) * pd.factorize(table["season"])[0]
    played = np.bincount(team[:, usable].ravel(), minlength=team.max(initial=0) + 1)
    return np.asarray((played[team] <= MAX_VISITOR_MATCHES).any(axis=0))
