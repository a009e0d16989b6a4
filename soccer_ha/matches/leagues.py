"""The league registry: the paper's leagues, others that the sources cover, and the user's own."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from soccer_ha.errors import SoccerhaError

Windows = tuple[tuple[date, date], ...]
"""Each is a first and a last day."""

FOOTBALL, BASEBALL = "football", "baseball"
SPORT_UNITS = {
    **dict.fromkeys((FOOTBALL, "ice hockey", "field hockey", "handball", "futsal"), "goals"),
    **dict.fromkeys(
        ("basketball", "american football", "australian football", "rugby league", "rugby union"), "points"
    ),
    BASEBALL: "runs",
    "volleyball": "sets",
}
"""What each sport's scores count."""
WINDOW_KEYS = ("closed", "limited")
WINDOWS = "a list of first and last days without quotes, such as [[2020-06-17, 2021-05-16]]"
KEY_TYPES: dict[str, tuple[type, str]] = {
    **dict.fromkeys(("name", "country", "sport", "fbref_name", "football_data"), (str, "text in quotes")),
    **dict.fromkeys(("tier", "fbref", "winter_from"), (int, "a whole number")),
    **dict.fromkeys(("restart", "closed_until"), (date, "a date without quotes, such as 2020-06-17")),
    **dict.fromkeys(("calendar_year", "mixed_seasons"), (bool, "true or false")),
    "aliases": (list, 'a list such as ["A", "B"]'),
    **dict.fromkeys(WINDOW_KEYS, (list, WINDOWS)),
    "var": (date, "a date without quotes, such as 2019-08-09, or false"),
}
LIST_HINT = "`soccerha leagues` lists the leagues, and the sources that have each."
COUNTRY_CODES = {"Spain": "ESP", "Netherlands": "NED", "Austria": "AUT", "Switzerland": "SUI", "Japan": "JPN"}


@dataclass(frozen=True)
class League:
    slug: str
    name: str
    country: str = ""
    tier: int = 1
    restart: date | None = None
    closed_until: date | None = None
    """The last day of the paper's sample, or of a user's own closed-door period."""
    published_restart: date | None = None
    calendar_year: bool = False
    winter_from: int | None = None
    """The year in whose autumn a league of calendar years changed to seasons that span two."""
    mixed_seasons: bool = False
    """Some seasons are calendar years, and some span two."""
    fbref: int | None = None
    fbref_name: str = ""
    football_data: str = ""
    aliases: tuple[str, ...] = ()
    clubs: tuple[str, ...] = ()
    """Words from the names of its best-known clubs, which tell it from another league that has the same alias."""
    closed: Windows | None = None
    limited: Windows | None = None
    var: date | Literal[False] | None = None
    """These three are the user's own dates, which replace the built-in calendars'."""
    sport: str = FOOTBALL
    """Empty for a user's league that does not say."""

    def spans_two_years(self, first_year: int) -> bool:
        """Whether a season starts in the autumn of this year, and ends in the next."""
        return not self.calendar_year or (self.winter_from is not None and first_year >= self.winter_from)

    def restart_date(self, as_published: bool) -> date | None:
        return self.published_restart if as_published and self.published_restart else self.restart


def _league(entry: dict[str, Any]) -> League:
    league = League(**entry)
    windows: dict[str, Any] = {key: tuple(map(tuple, entry[key])) for key in WINDOW_KEYS if entry.get(key) is not None}
    return replace(league, aliases=tuple(map(str, league.aliases)), clubs=tuple(league.clubs), **windows)


@cache
def _packaged(name: str) -> tuple[League, ...]:
    entries = tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))
    return tuple(_league({"slug": slug, **entry}) for slug, entry in entries.items())


def paper_leagues() -> tuple[League, ...]:
    return _packaged("leagues.toml")


def _built_in() -> tuple[League, ...]:
    return *paper_leagues(), *_packaged("more_leagues.toml")


def all_leagues(user_file: Path) -> tuple[League, ...]:
    """The user's file adds leagues, or changes some keys of a known one."""
    leagues = {league.slug: league for league in _built_in()}
    try:
        entries = tomllib.loads(user_file.read_text("utf-8-sig")) if user_file.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SoccerhaError(f"{user_file} is not valid TOML in UTF-8: {error}.") from error
    for slug, entry in entries.items():
        _check_entry(f"{user_file}, [{slug}]", slug, entry)
        league = _league(
            (asdict(leagues[slug]) if slug in leagues else {"slug": slug, "name": slug, "sport": ""}) | entry
        )
        if (league.restart is None) != (league.closed_until is None) or str(league.closed_until) < str(league.restart):
            raise SoccerhaError(f"{user_file}, [{slug}]: give both restart and closed_until, in that order in time.")
        if (
            league.restart
            and league.closed_until
            and "closed" not in entry
            and {"restart", "closed_until"} & set(entry)
        ):
            league = replace(league, closed=((league.restart, league.closed_until),))
        leagues[slug] = league
    return tuple(leagues.values())


def _check_entry(where: str, slug: str, entry: object) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", slug) or not isinstance(entry, dict):
        raise SoccerhaError(f"{where}: head each league with a slug of a-z, 0-9 and hyphens, such as [my-league].")
    for key, value in entry.items():
        if key not in KEY_TYPES:
            raise SoccerhaError(f"{where}: unknown key {key!r}. The keys are {', '.join(KEY_TYPES)}.")
        has_type = type(value) is KEY_TYPES[key][0] or (key == "var" and value is False)
        if not has_type or (key in WINDOW_KEYS and not all(map(_is_window, value))):
            raise SoccerhaError(f"{where}: {key} must be {KEY_TYPES[key][1]}.")
        if key == "sport" and value not in SPORT_UNITS:
            raise SoccerhaError(f"{where}: sport must be one of: {', '.join(SPORT_UNITS)}.")


def _is_window(days: object) -> bool:
    return isinstance(days, list) and list(map(type, days)) == [date, date] and days[0] <= days[1]


@cache
def _plain(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name.casefold()) if letter.isalnum())


def league_by_alias(name: str, leagues: Sequence[League], country: str = "") -> League | None:
    """The league that a results file means by `name`, in `country` if the file gives one."""
    return next(leagues_by_alias(name, leagues, country), None)


def leagues_by_alias(name: str, leagues: Sequence[League], country: str = "") -> Iterator[League]:
    """Every league that goes by `name`, the likeliest first."""
    for league in leagues:
        labels = {_plain(label) for label in (league.slug, league.name, league.football_data, *league.aliases) if label}
        codes = (league.country, COUNTRY_CODES.get(league.country, league.country[:3]))
        in_country = not country or _plain(country) in map(_plain, codes)
        if in_country and not labels.isdisjoint((_plain(name), _plain(country + name))):
            yield league


def find_league(name: str, leagues: Sequence[League], hint: str = LIST_HINT) -> League:
    """The one of `leagues` that a user means by `--league`: a slug, a name, an alias or a code, in any letter case.

    An alias means the same league whichever are on offer, so "Premier League" is never Russia's.
    """
    known = {label.casefold(): league for league in leagues for label in (league.slug, league.name)}
    wanted = " ".join(name.casefold().split())
    if wanted in known:
        return known[wanted]
    if meant := league_by_alias(name, (*_built_in(), *leagues)):
        for label in (meant.slug, meant.name.casefold()):
            if label in known:
                return known[label]
        raise SoccerhaError(f"{meant.name} is not among these leagues. {hint}")
    near = [label for label in known if wanted in label] or difflib.get_close_matches(wanted, known, n=1)
    slugs = list(dict.fromkeys(known[label].slug for label in near))[:3]
    suggestion = f"Did you mean {' or '.join(slugs)}? " if slugs else ""
    raise SoccerhaError(f"Unknown league {name!r}. {suggestion}{hint}")


def choose_leagues(names: Iterable[str], leagues: Sequence[League], hint: str = LIST_HINT) -> tuple[League, ...]:
    """The named leagues, once each and in registry order; all of them if none is named."""
    chosen = {find_league(name, leagues, hint) for name in names}
    return tuple(league for league in leagues if league in chosen or not chosen)
