"""Tell a club that the data has never seen from a misspelt one."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import name_key

ALIKE = 0.8
MAX_NAMED = 5


def club_names(fit: Fit, names: Iterable[str], new_teams: Collection[str] = ()) -> dict[str, str]:
    """Each name as the data spells it. One that is like none of the data's, or is in `new_teams`, is a new club's."""
    known = {name_key(club): club for club in sorted({*fit.matches["home"].unique(), *fit.matches["away"].unique()})}
    new = {name_key(name): name for name in new_teams}
    spelt = {}
    for name in dict.fromkeys(names):
        key = name_key(name)
        if key not in known and key not in new:
            if alike := _lookalikes(name, known.values()):
                raise SoccerhaError(
                    f"{fit.league} has no team {name!r}. Did you mean {' or '.join(alike[:3])}? "
                    f'If it is new to the league, add --new-team "{name}".'
                )
            new[key] = name
        spelt[name] = known.get(key) or new[key]
    return spelt


def _lookalikes(name: str, clubs: Iterable[str]) -> list[str]:
    """The likest first. "Man United" is like "Manchester United", but "Club 21" is not like "Club 12"."""
    words, likeness = _words(name), {}
    for club in clubs:
        others = _words(club)
        if _numbers(words) and _numbers(others) and _numbers(words) != _numbers(others):
            continue
        ratio = difflib.SequenceMatcher(None, "".join(words), "".join(others)).ratio()
        if ratio >= ALIKE or _shortens(words, others) or _shortens(others, words):
            likeness[club] = ratio
    return sorted(likeness, key=lambda club: -likeness[club])


def _words(name: str) -> list[str]:
    letters = (letter for letter in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(letter))
    return re.findall(r"\w+", "".join(letters))


def _numbers(words: list[str]) -> list[str]:
    return re.findall(r"\d+", " ".join(words))


def _shortens(short: list[str], full: list[str]) -> bool:
    return len("".join(short)) >= 3 and all(any(word.startswith(start) for word in full) for start in short)


def newcomer_notes(forecast: Fit, fixtures_teams: Iterable[tuple[str, str]]) -> list[str]:
    """Name the teams, each a season and a club, that have no result in that season or the one before."""
    seasons, rows = forecast.design.teams.seasons, forecast.design.rows
    teams = sorted(set(fixtures_teams))
    recent = {}
    for season in {season for season, _ in teams}:
        played = rows[rows["season"].isin(seasons[max(seasons.index(season) - 1, 0) : seasons.index(season) + 1])]
        recent[season] = {*played["home"].unique(), *played["away"].unique()}
    new = list(dict.fromkeys(club for season, club in teams if club not in recent[season]))
    if not new:
        return []
    named = ", ".join(new[:MAX_NAMED]) + (f" and {len(new) - MAX_NAMED:,} more" if len(new) > MAX_NAMED else "")
    return [f"Taken as a typical newcomer to {forecast.league}, for lack of recent results under that name: {named}."]
