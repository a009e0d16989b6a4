"""Which best predicts a team's next points: its recent points, goal difference or xG difference?

A window is a run of a team's consecutive matches. The points of each window are regressed on each measure of the
window before it, and the measures are compared by R².
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.studies.xg.team_totals import TEAM

PREDICTORS = {"points": "Points", "goal_difference": "Goal difference", "xg_difference": "xG difference"}
WINDOW, LONGEST_WINDOW = 10, 38
MIN_WINDOWS = 20
MIN_TEAMS = 6
"""Resamples of fewer give intervals that are far too narrow."""
RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class History:
    """Running totals of every team's matches, so that the total of any window is one subtraction.

    A spell is a team's unbroken stay in a league.
    """

    running: Floats
    """Sums of the predictors over all earlier rows; points come first."""
    before: Ints
    after: Ints
    """Matches of the spell before each row, and from it on."""
    team: Ints

    def windows(self, previous: int, following: int) -> tuple[Floats, Floats, Ints]:
        """The predictors, the following points and the team, wherever both windows lie within one spell."""
        rows = np.flatnonzero((self.before >= previous) & (self.after >= following))
        past = self.running[:, rows] - self.running[:, rows - previous]
        return past, self.running[0, rows + following] - self.running[0, rows], self.team[rows]


def history(rows: pd.DataFrame) -> History:
    spells = rows.groupby("spell")
    running = np.pad(rows[list(PREDICTORS)].to_numpy(float).T.cumsum(axis=1), ((0, 0), (1, 0)))
    before, after = spells.cumcount().to_numpy(), spells.cumcount(ascending=False).to_numpy() + 1
    return History(running, before, after, rows.groupby(TEAM).ngroup().to_numpy())


def can_regress(past: Floats, future: Floats) -> bool:
    return bool(len(future) >= MIN_WINDOWS and np.ptp(future) > 0 and np.ptp(past, axis=1).all())


def regressions(past: Floats, future: Floats) -> pd.DataFrame:
    """One univariate regression per predictor, with HC1 errors."""
    from statsmodels.regression.linear_model import OLS

    fits = [OLS(future, np.column_stack([np.ones_like(values), values])).fit(cov_type="HC1") for values in past]
    records = [(fit.params[1], fit.bse[1], fit.rsquared, len(future)) for fit in fits]
    return pd.DataFrame(records, list(PREDICTORS), ["slope", "se", "r2", "windows"]).reset_index(names="predictor")


def r2_gaps(past: Floats, future: Floats, team: Ints, seed: int) -> pd.DataFrame:
    """Differences in R², with percentile intervals. The bootstrap draws whole teams, since their windows overlap."""
    teams, index = np.unique(team, return_inverse=True)
    times_drawn = np.random.default_rng(seed).multinomial(len(teams), np.full(len(teams), 1 / len(teams)), RESAMPLES)
    weights = np.vstack([np.ones(len(teams)), times_drawn])  # first, the sample itself

    def mean(values: Floats) -> Floats:
        return np.asarray(weights @ np.bincount(index, values) / (weights @ np.bincount(index)))

    def covariance(first: Floats, second: Floats) -> Floats:
        return np.asarray(mean(first * second) - mean(first) * mean(second))

    with np.errstate(divide="ignore", invalid="ignore"):  # a resample of very few teams may not vary
        r2 = [covariance(x, future) ** 2 / (covariance(x, x) * covariance(future, future)) for x in past]
    records = []
    for (against, other_r2), (name, own_r2) in combinations(zip(PREDICTORS, r2, strict=True), 2):
        gaps = own_r2 - other_r2
        observed, resampled = gaps[0], gaps[1:]
        records.append((name, against, observed, *np.nanquantile(resampled, [0.025, 0.975]), len(teams)))
    return pd.DataFrame(records, columns=["predictor", "against", "gap", "lower", "upper", "teams"])


def r2_surface(record: History) -> pd.DataFrame:
    """Each predictor's R², for every pair of window lengths that has enough windows."""
    cells = []
    for previous in range(1, LONGEST_WINDOW + 1):
        for following in range(1, LONGEST_WINDOW + 1):
            past, future, _ = record.windows(previous, following)
            if can_regress(past, future):
                cells.append((previous, following, len(future), *np.corrcoef(future, past)[0, 1:] ** 2))
    return pd.DataFrame(cells, columns=["previous", "following", "windows", *PREDICTORS])
