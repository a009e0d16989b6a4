"""Choose the one league table and the one match that the report shows in full, as examples or on request."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.boundary import public
from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.studies.readers.shots.shot_table import Shots, find_league_name, find_season, find_team
from soccer_ha.studies.readers.shots.understat import PREMIER_LEAGUE
from soccer_ha.studies.shot_model import ShotModel, match_table, scored
from soccer_ha.studies.xg import team_totals

PAPER_FIXTURE = ("Arsenal", "Manchester United")


@dataclass(frozen=True)
class Focus:
    """Which league table and which match the study of xG shows."""

    league: str | None = None
    """By default that of `home`, or the Premier League, or the first."""
    season: str | None = None
    """By default the last."""
    week: int | None = None
    """By default halfway."""
    home: str | None = None
    away: str | None = None
    date: str | None = None
    """`YYYY-MM-DD`, to choose among several meetings; by default the last."""

    @public
    def __post_init__(self) -> None:
        if bool(self.home) != bool(self.away) or (self.date and not self.home):
            raise SoccerhaError("A match needs both --home and --away.")


@dataclass(frozen=True, eq=False)
class Shown:
    match: pd.Series
    shots: pd.DataFrame
    season: Shots
    ranking: pd.DataFrame
    """Empty if the teams have played too unequal numbers of matches."""


def show(sample: Shots, model: ShotModel, focus: Focus, registry: Sequence[League] = ()) -> Shown:
    """`sample` may reach beyond the seasons to which the model was fitted."""
    match = focus_match(sample.matches, focus, registry)
    same = (sample.matches["league"] == match["league"]) & (sample.matches["season"] == match["season"])
    season = scored(sample.where(same), model)
    shots = season.shots[season.shots["match"] == match.name].sort_values("minute", kind="stable")
    rows = team_totals.team_matches(match_table(season.matches, season.shots))
    week = min(team_totals.halfway(rows), rows["week"].max()) if focus.week is None else focus.week
    ranking = team_totals.ranking(rows, week)
    if not team_totals.is_comparable(rows, week):
        ranking = pd.DataFrame()
    return Shown(match, shots.assign(team=[match[side] for side in shots["side"]]), season, ranking)


def focus_match(matches: pd.DataFrame, focus: Focus, registry: Sequence[League] = ()) -> pd.Series:
    """The match to show; its league and season are those of the table to show."""
    if focus.league:
        matches = matches[matches["league"] == find_league_name(focus.league, matches["league"].unique(), registry)]
    if focus.season:
        matches = matches[matches["season"] == find_season(focus.season, list(matches["season"].unique()))]
    if not focus.home or not focus.away:
        return _default_match(matches)
    home, away = find_team(focus.home, matches), find_team(focus.away, matches)
    meetings = _meetings(matches, home, away)
    if meetings.empty:
        raise SoccerhaError(f"{home} did not host {away} in these matches. Try another --show-season.")
    days = meetings["date"].dt.strftime("%Y-%m-%d")
    if focus.date and focus.date not in set(days):
        raise SoccerhaError(f"{home} did not host {away} on {focus.date}. Choose --date from: {', '.join(days)}.")
    return (meetings[days == focus.date] if focus.date else meetings).iloc[-1]


def _default_match(matches: pd.DataFrame) -> pd.Series:
    leagues = list(matches["league"].unique())
    league = matches[matches["league"] == (PREMIER_LEAGUE.name if PREMIER_LEAGUE.name in leagues else leagues[0])]
    season = league[league["season"] == league["season"].iloc[-1]]
    example = _meetings(season, *PAPER_FIXTURE)
    return (example if len(example) else season).iloc[-1]


def _meetings(matches: pd.DataFrame, home: str, away: str) -> pd.DataFrame:
    return matches[(matches["home"] == home) & (matches["away"] == away)]
