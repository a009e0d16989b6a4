"""Refuse a question where the data cannot tell home advantage from something else."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.model.teams import Teams, strengths_that_mimic
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.model.terms.covariates import covariate_column
from soccer_ha.model.terms.rating import RATING_COLUMNS

MIN_SHARE = 0.1
"""Of a contrast's sum of squares that must be left once team strengths have explained what they can."""
MIN_SHARE_WITHIN_PERIODS = 0.02
SHARED_BY = 4
"""So many "home" teams at one ground in one season are not all at home there."""


def confounded_with_strength(rows: pd.DataFrame, groups: pd.Series, names: Sequence[str]) -> list[str]:
    """The groups of matches whose home effects the schedule cannot tell from team strength."""
    hosted = indicators(positions(names, groups), len(names), ~rows["neutral"].to_numpy(bool)).toarray()
    schedule = Teams.of(rows).schedule(rows)
    left = hosted - schedule @ strengths_that_mimic(schedule, hosted)
    return [name for name, share in zip(names, _own_shares(left, hosted), strict=True) if share < MIN_SHARE]


def _own_shares(left: Floats, whole: Floats) -> Floats:
    """Of each column's sum of squares, what is left that the other columns do not explain either."""
    own = 1 / np.linalg.inv(left.T @ left + 1e-9 * np.eye(left.shape[1])).diagonal()
    return np.asarray(own / np.maximum((whole**2).sum(axis=0), 1))


def hosting_is_ignorable(rows: pd.DataFrame, periods: Sequence[str], random_hosts: bool) -> bool:
    """Whether to trust that hosting says nothing more about strength. It is trusted only on the user's word."""
    if random_hosts:
        return True
    confounded = confounded_with_strength(rows, rows["period"], periods)
    if confounded and RATING_COLUMNS[0] not in rows:
        where = f" in the period {confounded[0]!r}" if len(periods) > 1 else ""
        raise SoccerhaError(
            f"The schedule cannot tell home advantage from team strength{where}: as in a knock-out cup or a first "
            "round, the hosts might simply be the stronger or the weaker sides. Add --strength NAME for columns "
            "home_NAME and away_NAME with a rating or tier that the hosting follows, or --random-hosts if hosts were "
            "drawn by lot."
        )
    return bool(confounded)


def check_grounds(rows: pd.DataFrame, venue: pd.Series) -> None:
    """In a tournament, the side that is listed first is not at home."""
    hosted = rows[~rows["neutral"] & venue.notna()]
    if hosted.empty:
        return
    hosts = hosted.groupby([hosted["season"], venue[hosted.index]])["home"].transform("nunique")
    # A first-named side that really hosts keeps to its own ground.
    grounds = venue[hosted.index].groupby([hosted["season"], hosted["home"]]).transform("nunique")
    wanders = (hosts >= SHARED_BY) | ((hosts > 1) & (grounds > 1) & (hosts + grounds > SHARED_BY))
    if wanders.sum() > 0.5 * (~rows["neutral"]).sum():
        raise SoccerhaError(
            f"Its grounds are shared by many “home” teams ({hosts.max()} at {venue[hosts.idxmax()]}), as in a "
            "tournament, so it is not known who was really at home. Name the hosts with --host TEAM; or, if the teams "
            "do share their own grounds, leave the column of grounds out with --ignore-column."
        )


def check_covariates(rows: pd.DataFrame, covariates: Sequence[str]) -> None:
    hosted = rows[~rows["neutral"]]
    for index, name in enumerate(covariates):
        values = hosted[covariate_column(index)]
        if values.nunique() < 2:
            raise SoccerhaError(f"The covariate {name!r} has the same value in every match at a home ground.")
        within = values - values.groupby(hosted["period"]).transform("mean")
        if within.var() < MIN_SHARE_WITHIN_PERIODS * values.var():
            raise SoccerhaError(
                f"The covariate {name!r} hardly varies within the periods, so its effect cannot be told from theirs. "
                "Ask about one or the other."
            )
