"""The league, season or team that a user means, among those of the shots."""

from collections.abc import Iterable, Sequence

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.matches.seasons import year_range
from soccer_ha.matches.team_names import clubs_of, find_club
from soccer_ha.text import slug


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
