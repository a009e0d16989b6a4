"""Which rows a model gets, and why the others are set aside. `fit` and `estimate` both choose here."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import AWARDED, UNPLAYED

MAX_VISITOR_MATCHES, FULL_SEASON = 3, 20
FEW_MATCHES = f"with a team of {MAX_VISITOR_MATCHES} matches or fewer"


def reasons_set_aside(
    table: pd.DataFrame, outcome: Outcome, faults: Mapping[str, pd.Series], keep_awarded: bool = False
) -> pd.Series:
    """One reason for each row of a league, null where the row is used. `faults` holds the caller's own, in order."""
    status, known = table["status"].to_numpy(), table.reindex(columns=outcome.columns).notna().to_numpy().all(axis=1)
    masks = {"not played": status == UNPLAYED, **{reason: rows.to_numpy(bool) for reason, rows in faults.items()}}
    if not keep_awarded:
        masks["awarded"] = status == AWARDED
    masks[f"{outcome.label} unknown"] = ~known
    masks[FEW_MATCHES] = _has_visitor(table, ~np.any(list(masks.values()), axis=0))
    reasons = np.array([*masks, None], object)
    return pd.Series(reasons[np.argmax([*masks.values(), np.ones(len(table))], axis=0)], table.index, "str")


def _has_visitor(table: pd.DataFrame, usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Matches of a team that hardly plays in a season that is full for most: another division's, in a play-off."""
    club, clubs = pd.factorize(pd.concat([table["home"], table["away"]]))
    season, seasons = pd.factorize(table["season"])
    team = club.reshape(2, -1) + len(clubs) * season
    played = np.bincount(team[:, usable].ravel(), minlength=len(clubs) * len(seasons))
    by_season = played.reshape(len(seasons), len(clubs))
    is_full = 2 * (by_season >= FULL_SEASON).sum(axis=1) > (by_season > 0).sum(axis=1)
    return np.asarray(is_full[season] & (played[team] <= MAX_VISITOR_MATCHES).any(axis=0))
