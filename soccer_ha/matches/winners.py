"""Who won each match, and what that says of a league. `rows` have `home_value` and `away_value`, which are scores."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.matches.schema import VALUES

SHOOTOUT_WINNER = "shootout_winner"
"""A column of the match table: `home` or `away`, where a shoot-out settled a level score."""
MIN_MATCHES = 30
"""So many matches without a draw show that a league has none. In football that would happen once in 5,000."""
STRAY_DRAWS = 1 / 2000
"""A smaller share of level scores is that of abandoned or mistyped matches, as in baseball. The NFL's is larger."""
MIN_DECIDED = 10
"""So many wins, with no side ever scoring twice, are no real scores."""
CLEAR_Z = 2


def results_of(rows: pd.DataFrame) -> Floats:
    """1 where the home side won, 0 for a draw and −1 where it lost."""
    results = np.sign(rows["home_value"].to_numpy(float) - rows["away_value"].to_numpy(float))
    if SHOOTOUT_WINNER in rows:
        by_shootout = rows[SHOOTOUT_WINNER].map({"home": 1, "away": -1}).fillna(0).to_numpy(float)
        results = np.where(results == 0, by_shootout, results)
    return np.asarray(results)


def as_wins(rows: pd.DataFrame) -> pd.DataFrame:
    """With 1 for a win, a half for a draw and 0 for a loss in place of the scores."""
    home = (1 + results_of(rows)) / 2
    return rows.assign(home_value=home, away_value=1 - home)


def never_ends_level(rows: pd.DataFrame) -> bool:
    return len(rows) >= MIN_MATCHES and bool(np.mean(results_of(rows) == 0) < STRAY_DRAWS)


def has_only_winners(rows: pd.DataFrame) -> bool:
    """Whether the "scores" are only 1 for the winner and 0 for the loser, with a draw as the same for both."""
    scores = rows[VALUES].to_numpy(float)
    is_decided = scores[:, 0] != scores[:, 1]
    return bool(is_decided.sum() >= MIN_DECIDED and np.isin(scores, (0, 0.5, 1)).all())


def scores_misstate_wins(rows: pd.DataFrame) -> bool:
    """Whether one side clearly wins more often and yet clearly by less, as where a host that leads stops batting."""
    if not never_ends_level(rows):
        return False
    margins = (rows["home_value"] - rows["away_value"]).to_numpy(float)
    of_hosts, of_visitors = margins[margins > 0], -margins[margins < 0]
    if min(len(of_hosts), len(of_visitors)) < MIN_MATCHES:
        return False
    more_often = (len(of_hosts) - len(of_visitors)) / np.sqrt(len(of_hosts) + len(of_visitors))
    error = np.sqrt(of_hosts.var() / len(of_hosts) + of_visitors.var() / len(of_visitors))
    by_more = np.sign(more_often) * (of_hosts.mean() - of_visitors.mean())
    return bool(abs(more_often) > CLEAR_Z and by_more < -CLEAR_Z * error)
