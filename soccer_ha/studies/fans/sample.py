"""Choose the season in which a league's grounds were closed, and total each side's non-penalty xG in its matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.studies.frame.study_report import Remarks
from soccer_ha.studies.readers.shots import understat
from soccer_ha.studies.readers.shots.oddities import oddities
from soccer_ha.studies.readers.shots.shot_rows import PENALTY
from soccer_ha.studies.readers.shots.shot_table import Shots, find_league_name, find_team
from soccer_ha.studies.shot_model import fit_shot_model, match_table, scored, with_features
from soccer_ha.text import counted

BLOG_FIXTURE = ("Manchester City", "Norwich")


@dataclass(frozen=True, eq=False)
class Season:
    matches: pd.DataFrame
    """Shots and xG leave out penalties; goals are the real scores."""
    split: date
    remarks: Remarks

    @property
    def title(self) -> str:
        return f"{self.matches['league'].iloc[0]} {self.matches['season'].iloc[0]}"

    @property
    def without_fans(self) -> int:
        return int((self.matches["date"] >= pd.Timestamp(self.split)).sum())


def pinned_season(
    shots: Shots, league: str | None, split: date | None, rows: RowFilter, registry: Sequence[League]
) -> Season:
    """Scored by the shot model of the paper on xG."""
    chosen = shots.where(shots.matches.index.isin(chosen_rows(rows, shots.matches).index))
    season, split = _season_around(chosen, league, split, registry)
    training = shots.where(shots.matches["season"].isin(understat.DEFAULT_SEASONS)).shots
    return _scored_season(season, split, training, [])


def own_season(shots: Shots, league: str | None, split: date | None, registry: Sequence[League]) -> Season:
    """Scored by a model of all the user's shots."""
    season, split = _season_around(shots, league, split, registry)
    others = len(shots.matches) - len(season.matches)
    note = (
        f"The study uses {counted(others, 'match', 'matches')} of other seasons or leagues only to learn a shot's xG."
    )
    return _scored_season(season, split, _without_penalties(shots.shots), [note] if others else [])


def restart_of(league: str, registry: Sequence[League]) -> date:
    restart = next((known.restart for known in registry if known.name == league), None)
    if restart is None:
        raise SoccerhaError(f"{league} has no known restart date. Give the first day without fans with --split DATE.")
    return restart


def choose_fixture(matches: pd.DataFrame, home: str | None, away: str | None) -> tuple[str, str]:
    """By default the blog's, or else the team with the best mean xG difference against that with the worst."""
    if home and away:
        home, away = find_team(home, matches), find_team(away, matches)
        if home == away:
            raise SoccerhaError(f"--home and --away are both {home}.")
        return home, away
    margin = matches["home_xg"] - matches["away_xg"]
    by_team = pd.concat([margin.set_axis(matches["home"]), -margin.set_axis(matches["away"])]).groupby(level=0).mean()
    order = by_team.sort_values().index
    return BLOG_FIXTURE if set(BLOG_FIXTURE) <= set(order) else (order[-1], order[0])


def _season_around(
    shots: Shots, name: str | None, split: date | None, registry: Sequence[League]
) -> tuple[Shots, date]:
    if not name and len(shots.leagues) > 1:
        raise SoccerhaError(
            f"The shots are from {', '.join(shots.leagues)}. Choose with --league, or join them with --league-name."
        )
    league = find_league_name(name, shots.leagues, registry) if name else shots.leagues[0]
    split, matches = split or restart_of(league, registry), shots.matches
    spans = matches[matches["league"] == league].groupby("season")["date"].agg(["min", "max"])
    around = spans[(spans["min"] < pd.Timestamp(split)) & (spans["max"] >= pd.Timestamp(split))]
    if around.empty:
        raise SoccerhaError(
            f"No season of {league} has matches both before {split} and from then on; its matches run from "
            f"{spans['min'].min():%Y-%m-%d} to {spans['max'].max():%Y-%m-%d}. Give --split a day within a season."
        )
    return shots.where((matches["league"] == league) & (matches["season"] == around.index[0])), split


def _scored_season(season: Shots, split: date, training: pd.DataFrame, notes: list[str]) -> Season:
    shots = _without_penalties(scored(season, fit_shot_model(with_features(training))).shots)
    remarks = Remarks(notes, [*season.warnings, *oddities(season)], season.set_aside)
    return Season(match_table(season.matches, shots), split, remarks)


def _without_penalties(shots: pd.DataFrame) -> pd.DataFrame:
    return shots[shots["situation"] != PENALTY]
