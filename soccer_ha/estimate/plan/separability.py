"""Refuse a question where the data cannot tell home advantage from something else."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.groups import added_columns
from soccer_ha.estimate.question import Question
from soccer_ha.model.teams import Teams, strengths_that_mimic
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.model.terms.covariates import covariate_column
from soccer_ha.model.terms.earlier_results import FOLLOWS, MEASURES, SEEDED, is_seeded, regress_on_records
from soccer_ha.model.terms.rating import RATING_COLUMNS

MIN_SHARE = 0.1
"""Of a contrast's sum of squares that must be left once team strengths have explained what they can."""
MIN_SHARE_WITHIN = 0.02
"""Of a covariate's variance that must lie within periods and seasons."""
MAX_CHECKED_LEVELS = 40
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


def check_columns(rows: pd.DataFrame, question: Question) -> list[str]:
    """Refuse a named column whose effect cannot be told from something else's. Returns notes on those that can."""
    hosted, notes = ~rows["neutral"], []
    for index, name in enumerate(dict.fromkeys(question.covariates)):
        values = rows[covariate_column(index)]
        notes += _check_against_time(rows[hosted], values[hosted], name)
        notes += _check_against_records(rows, (values / values.std()).to_numpy()[:, None], name)
    labelled = added_columns(question) | ({question.period_column: "period"} if question.period_column else {})
    for name, column in labelled.items():
        notes += _check_against_records(rows, _commonest_levels(rows, column), name)
    if seeded := int(is_seeded(rows).sum()):
        notes.append(
            f"{seeded:,} matches look like play-offs that were seeded by record, so hosting them is taken to say "
            "nothing more about a team's strength than its results do."
        )
    return notes


def levels_may_follow_records(rows: pd.DataFrame, column: str) -> bool:
    """Whether there is any sign, at 5%, that a match's level depends on the teams' earlier results."""
    chi_squares = regress_on_records(rows, Teams.of(rows).schedule(rows), _commonest_levels(rows, column)).chi_squares
    # The last level is implied by the others.
    return bool(chdtrc(len(MEASURES) * (len(chi_squares) - 1), chi_squares.mean() * (len(chi_squares) - 1)) < 0.05)


def _commonest_levels(rows: pd.DataFrame, column: str) -> Floats:
    """An indicator for each, at home grounds."""
    hosted = ~rows["neutral"].to_numpy(bool)
    levels = rows.loc[hosted, column].value_counts().sort_index().nlargest(MAX_CHECKED_LEVELS).index.tolist()
    return np.asarray(indicators(positions(levels, rows[column]), len(levels), hosted).toarray())


def _check_against_time(hosted: pd.DataFrame, values: pd.Series, name: str) -> list[str]:
    if values.nunique() < 2:
        raise SoccerhaError(f"The covariate {name!r} has the same value in every match at a home ground.")

    def share_within(*keys: str) -> float:
        return float((values - values.groupby([hosted[key] for key in keys]).transform("mean")).var() / values.var())

    within_periods, within_seasons = share_within("period"), share_within("period", "season")
    if within_periods < MIN_SHARE_WITHIN:
        raise SoccerhaError(
            f"The covariate {name!r} hardly varies within the periods, so its effect cannot be told from theirs. "
            "Ask about one or the other."
        )
    if within_seasons < MIN_SHARE_WITHIN:
        raise SoccerhaError(
            f"The covariate {name!r} hardly varies within a season, so its effect cannot be told from anything else "
            "that changed over the years. To see whether home advantage changed when it did, use --split DATE or "
            "--by season."
        )
    if (lost := 1 - within_seasons / within_periods) <= 0.5:
        return []
    return [
        f"{lost:.0%} of the variation in {name} is between seasons, where its effect cannot be told from anything "
        "else that changed over the years. Its slope rests on the differences within seasons alone."
    ]


def _check_against_records(rows: pd.DataFrame, columns: Floats, name: str) -> list[str]:
    """`columns` has a covariate's values, or an indicator for each level."""
    if SEEDED not in rows:
        return []
    at_home = columns * ~rows["neutral"].to_numpy(bool)[:, None]
    share = regress_on_records(rows, Teams.of(rows).schedule(rows), at_home).clear_shares.max()
    if share > 1 - MIN_SHARE:
        raise SoccerhaError(
            f"{name} is little more than the gap between the two teams' earlier results, so its effect cannot be told "
            "from that of their strength, form and luck. Ask about something that also varies between teams with the "
            "same record."
        )
    if share <= FOLLOWS:
        return []
    return [
        f"{name} follows the teams' earlier results, so its effect comes from comparing matches with the same gap "
        "between the teams in record and form."
    ]
