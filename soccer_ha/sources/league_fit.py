"""Check that matches really are the known league whose name they bear, before they get its calendar.

Many countries have a Premier League, and England's dates of closed stadiums would be wrong for the others.
"""

from collections.abc import Sequence

import pandas as pd

from soccer_ha.matches.calendars import neutral_spells, states_on
from soccer_ha.matches.leagues import FOOTBALL, League, leagues_by_alias
from soccer_ha.matches.outcomes import HIGH_SCORING, SCORES
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.one_input import Notice

OFF_SEASON_SHARE = 0.1
"""Of its matches, that a league plays at most in the months in which it rests."""
MIN_MATCHES = 100
"""For the months to tell."""


def with_fitting_names(
    table: pd.DataFrame, names: pd.Series, leagues: Sequence[League]
) -> tuple[pd.Series, list[Notice]]:
    """Keep each of the registry's `names` only where the matches fit it; `table` has the names that the files gave.

    Where another league goes by the same name and fits, it is taken. Otherwise the file's name stays, with a warning.
    """
    registered, names, warnings = {league.name: league for league in leagues}, names.copy(), []
    for (name, given), rows in table.groupby([names, table["league"]]):
        if name not in registered or not (why := _misfit(rows, registered[name], given, leagues)):
            continue
        others = [league for league in leagues_by_alias(given, leagues) if _has_its_clubs(rows, league)]
        if others and not _misfit(rows, others[0], given, leagues):
            names[rows.index] = others[0].name
            continue
        names[rows.index] = f"{given} (another league)" if given in registered else given
        text = (
            f"The league called {given} does not seem to be the {name}: {why}. So that league's dates, such as when "
            "it played without crowds, are not used. To give this one its own dates, add it to leagues.toml."
        )
        warnings.append(Notice(text, rows.index))
    return names, warnings


def _misfit(rows: pd.DataFrame, league: League, given: str, leagues: Sequence[League]) -> str | None:
    """A name that says which league is meant, as its own name or code does, is doubted only for its scores."""
    scores = rows.reindex(columns=[f"{side}_{score}" for side in SIDES for score in SCORES]).astype("float64").stack()
    if league.sport == FOOTBALL and scores.median() > HIGH_SCORING / 2:
        return "its scores are too high for football"
    if given in (league.name, league.slug, league.football_data) or league.country[:3].casefold() in given.casefold():
        return None
    if not _has_its_clubs(rows, league):
        for other in leagues:
            if other.country != league.country and _has_its_clubs(rows, other):
                return f"its clubs are from {other.country}"
    # In 2020 most leagues played out of season, and long ago their seasons were different.
    months = rows["date"][rows["date"].dt.year.between(1950, 2019) | (rows["date"].dt.year > 2021)].dt.month
    rests = (1, 2) if league.calendar_year else (6, 7)
    is_known = league.sport == FOOTBALL and not league.mixed_seasons and not _has_its_clubs(rows, league)
    if is_known and len(months) >= MIN_MATCHES and months.isin(rests).mean() > OFF_SEASON_SHARE:
        return "many of its matches fall in that league's off-season"
    return None


def _has_its_clubs(rows: pd.DataFrame, league: League) -> bool:
    """Whether two or more of the league's best-known clubs are among the teams."""
    teams = [name_key(team) for team in rows["home"].unique()] if league.clubs else []
    return sum(any(name_key(club) in team for team in teams) for club in league.clubs) >= 2


def in_a_bubble(table: pd.DataFrame, leagues: Sequence[League]) -> pd.Series:
    """The matches that a league played all in one place, whatever the file calls their home side."""
    found = pd.Series(False, table.index)
    for league in leagues:
        if spells := neutral_spells(league):
            own = table["league"] == league.name
            found[own] = states_on(table.loc[own, "date"], spells) != ""
    return found
