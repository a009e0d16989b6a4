"""Where a league stands: which season is next, and which of its matches are still to come."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.columns import PLAY_OFF
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.schema import SIDES, UNPLAYED
from soccer_ha.matches.team_names import clubs_of
from soccer_ha.model.terms.base import seasons_in_order

NEARLY_ALL = 0.9
BREAK, YEAR, WEEK = (pd.Timedelta(days=days) for days in (45, 330, 7))
"""The shortest pause between seasons; the soonest that one starts after the last one's start; and a round's length."""
NO_FIXTURES = (
    "The data lists no fixture after its last result. Name a file of them with --fixtures FILE, "
    "or add them to the data as rows without a score."
)


@dataclass(frozen=True, eq=False)
class Schedule:
    """The matches that count towards one season's table."""

    season: str
    rows: pd.DataFrame
    play_offs: int
    """How many were left out."""
    unlisted: pd.DataFrame
    """The pairings that a double round-robin still lacks, if the season is known to be one."""
    is_partial: bool
    """Whether `rows` look like only a part of the season."""

    @property
    def matches_per_team(self) -> float:
        return _matches_per_team(self.rows)


def schedule_of(fit: Fit, season: str) -> Schedule:
    """A season's matches, and how complete they look beside those of the two seasons before."""
    seasons = seasons_in_order(fit.matches)
    index = seasons.index(season)
    *earlier, rows = (_table_matches(fit, name) for name in seasons[max(index - 2, 0) : index + 1])
    unlisted = _unlisted(rows, earlier)
    if unlisted is not None:
        is_partial = not unlisted.empty
    elif earlier:
        is_partial = _matches_per_team(rows) < NEARLY_ALL * _matches_per_team(earlier[-1])
    else:
        is_partial = _matches_per_team(rows) < len(clubs_of(rows)) - 1
    play_offs = int((fit.matches["season"] == season).sum()) - len(rows)
    return Schedule(season, rows, play_offs, rows.iloc[:0] if unlisted is None else unlisted, is_partial)


def _table_matches(fit: Fit, season: str) -> pd.DataFrame:
    rows = fit.matches[fit.matches["season"] == season]
    regular = rows[rows[PLAY_OFF] != 1] if PLAY_OFF in rows else rows
    return rows if regular.empty else regular


def _unlisted(rows: pd.DataFrame, earlier: list[pd.DataFrame]) -> pd.DataFrame | None:
    """The pairings that a double round-robin still lacks.

    None unless this season, or a recent one of about its size, shows that each club hosts each other once.
    """
    rows, earlier = _among_regulars(rows), [_among_regulars(before) for before in earlier]
    clubs = clubs_of(rows)
    was_longer = bool(earlier) and NEARLY_ALL * _matches_per_team(earlier[-1]) > 2 * (len(clubs_of(earlier[-1])) - 1)
    if was_longer or _round_robin_share(rows) == 0:
        return None
    # In a first round, some clubs may not have appeared yet.
    sizes = range(len(clubs) - 4, len(clubs) + 5) if _matches_per_team(rows) >= 2 else [len(clubs)]
    as_before = any(_round_robin_share(before) > NEARLY_ALL and len(clubs_of(before)) in sizes for before in earlier)
    has_return_matches = _round_robin_share(rows) > 0.5
    if not as_before and not has_return_matches:
        return None
    pairs = pd.MultiIndex.from_product([clubs, clubs], names=SIDES)
    missing = pairs.difference(pd.MultiIndex.from_frame(rows[list(SIDES)])).to_frame(index=False)
    missing = missing[missing["home"] != missing["away"]]
    return missing.assign(season=rows["season"].iloc[0], status=UNPLAYED, neutral=False)


def _among_regulars(rows: pd.DataFrame) -> pd.DataFrame:
    """Without a guest from another division, who plays a tenth as often as the rest."""
    played = pd.concat([rows["home"], rows["away"]]).value_counts()
    regulars = played.index[played >= 0.1 * played.median()]
    return rows[rows["home"].isin(regulars) & rows["away"].isin(regulars)]


def _round_robin_share(rows: pd.DataFrame) -> float:
    """How much of a double round-robin the rows are; 0 if a club hosts another twice."""
    if rows.empty or rows.duplicated(list(SIDES)).any():
        return 0
    return len(rows) / (len(clubs_of(rows)) * (len(clubs_of(rows)) - 1))


def _matches_per_team(rows: pd.DataFrame) -> float:
    return 2 * len(rows) / max(len(clubs_of(rows)), 1)


def open_fixtures(fit: Fit) -> pd.DataFrame:
    """The fixtures still to come, in order. One dated before the last result was postponed, so it is left out."""
    seasons = seasons_in_order(fit.matches)
    rows = fit.matches[fit.matches["season"].isin(seasons[seasons.index(fit.design.teams.seasons[-1]) :])]
    is_open = (rows["status"] == UNPLAYED) & ~(rows["date"] < fit.design.rows["date"].max())
    return rows[is_open].sort_values("date", kind="stable")


def next_round(fit: Fit) -> pd.DataFrame:
    """The fixtures, within a week of the first, that are the next match of either team."""
    rows = open_fixtures(fit)
    if rows.empty:
        raise SoccerhaError(NO_FIXTURES)
    if rows["date"].isna().all():
        raise SoccerhaError("The data's fixtures have no dates, so the next round is not known. Use --fixtures FILE.")
    is_first = ~pd.Series(rows[list(SIDES)].to_numpy().ravel()).duplicated().to_numpy().reshape(-1, 2)
    return rows[is_first.any(axis=1) & ~(rows["date"] >= rows["date"].min() + WEEK)]


def current_season(fit: Fit) -> str:
    """The season of the next match."""
    if len(fixtures := open_fixtures(fit)):
        return str(fixtures["season"].iloc[0])
    last = fit.design.teams.seasons[-1]
    schedule = schedule_of(fit, last)
    return last if schedule.is_partial or (schedule.rows["status"] == UNPLAYED).any() else _following_season(fit)


def seasons_of(fit: Fit, days: pd.Series) -> pd.Series:
    """The seasons of fixtures on these days, which may be null: that of the last result, or the one after it."""
    last, current, following = fit.design.teams.seasons[-1], current_season(fit), _following_season(fit)
    played = fit.design.rows.loc[fit.design.rows["season"] == last, "date"]
    is_later = (days > played.max() + BREAK) & ((days > played.min() + YEAR) | (current != last))
    is_unknown = days.isna() | played.isna().all()
    return pd.Series(np.select([is_unknown, is_later], [current, following], last), days.index, "str")


def _following_season(fit: Fit) -> str:
    seasons, last = seasons_in_order(fit.matches), fit.design.teams.seasons[-1]
    if later := seasons[seasons.index(last) + 1 :]:
        return later[0]
    name = re.sub(r"\d{4}", lambda year: str(int(year[0]) + 1), last)
    return name if re.fullmatch(r"\d{4}(-\d{4})?", name) and name not in seasons else f"the season after {last}"
