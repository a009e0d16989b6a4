"""`Shots`, the sample that the studies of xG work on, and how to find a league, season or team in it by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.matches.seasons import year_range
from soccer_ha.matches.team_names import clubs_of, find_club
from soccer_ha.sources.one_input import SetAside
from soccer_ha.studies.readers.shots.shot_rows import GOAL, OWN_GOAL
from soccer_ha.text import slug


@dataclass(frozen=True, eq=False)
class Shots:
    shots: pd.DataFrame
    """Without own goals. `match` is a label of `matches`."""
    matches: pd.DataFrame
    """The match table in order of league and date, with `own_goals` and the `missing_goals` that have no row."""
    set_aside: Sequence[SetAside] = ()
    warnings: Sequence[str] = ()

    def where(self, wanted: ArrayLike) -> "Shots":
        matches = self.matches[wanted]
        return replace(self, shots=self.shots[self.shots["match"].isin(matches.index)], matches=matches)

    @property
    def leagues(self) -> list[str]:
        return list(self.matches["league"].unique())

    @property
    def seasons(self) -> list[str]:
        return list(self.matches.sort_values("date", kind="stable")["season"].unique())


def goal_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """With `for_home`. An own goal's row names the side that conceded it."""
    goals = rows[rows["result"].isin([GOAL, OWN_GOAL])]
    return goals.assign(for_home=(goals["side"] == "home") == (goals["result"] == GOAL))


def leads(rows: pd.DataFrame) -> pd.Series:
    """The shooting side's goals less its opponent's, from earlier minutes. Null in a match that lacks a minute."""
    goals = goal_rows(rows)[["match", "moment", "for_home"]]
    pairs = rows[["match", "side", "moment"]].reset_index(names="shot").merge(goals, on="match", suffixes=("", "_goal"))
    earlier = pairs[pairs["moment_goal"] < pairs["moment"]]
    change = pd.Series(np.where(earlier["for_home"] == (earlier["side"] == "home"), 1.0, -1.0), earlier["shot"])
    lead = change.groupby(level=0).sum().reindex(rows.index, fill_value=0.0)
    return lead.where(rows["minute"].notna().groupby(rows["match"]).transform("all"))


def find_league_name(name: str, leagues: Iterable[str], registry: Sequence[League]) -> str:
    by_name = {league.name: league for league in registry}
    present = [by_name.get(league, League(slug(league), league)) for league in leagues]
    hint = f"The shots cover {', '.join(league.name for league in present)}."
    return find_league(name, present, hint).name


def find_season(label: str, seasons: Sequence[str]) -> str:
    for name in (label.strip(), year_range(label.strip())):
        if name is not None and name in seasons:
            return name
    raise SoccerhaError(f"There are no shots from a season {label!r}. Choose from: {', '.join(seasons)}.")


def find_team(name: str, matches: pd.DataFrame) -> str:
    missing = f"There is no team {name!r} in these matches."
    return find_club(name, clubs_of(matches), missing, "Check the league and season.")
