"""Recognise a file's columns from one table of aliases."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import ReadOptions

# Headers are compared by their letters and digits alone. An earlier alias wins over a later one.
SINGLE_ALIASES = {
    "date": "date matchdate gamedate dateofmatch datetime kickoffdate utcdate datum fecha kickoff",
    "home": "hometeam hometeamname teamhome hteam homeside homeclub homename home team1 host heim",
    "away": "awayteam awayteamname teamaway ateam awayside awayclub awayname visitingteam visitorteam away visitor "
    "visitors team2 guest gast",
    "score": "ft scoreft ftscore fulltime fulltimescore finalscore score result ergebnis",
    "league": "league leaguename competitionname competition comp div division",
    "season": "season seasonendyear seasonname",
    "status": "status matchstatus",
    "neutral": "neutral neutralvenue neutralground neutralsite isneutral",
    "attendance": "attendance crowd spectators att",
    "referee": "referee ref",
    "venue": "venue stadium ground",
}
# For each outcome: the words that name it beside "home" or "away", then whole headers as home:away.
OUTCOME_ALIASES = {
    "goals": (
        "goals goal ft ftgoals score teamgoals teamgoal teamscore",
        "fthg:ftag hg:ag score1:score2 scorefulltimehome:scorefulltimeaway h:a",
    ),
    "yellow_cards": ("yellowcards yellowcard yellows yellow", "hy:ay"),
    "red_cards": ("redcards redcard reds red", "hr:ar"),
    "fouls": ("fouls foulscommitted foulscommited", "hf:af"),
    "shots": ("shots", "hs:as"),
    "shots_on_target": ("shotsontarget sot", "hst:ast"),
    "corners": ("corners cornerkicks", "hc:ac"),
    "xg": ("xg expectedgoals", "xg1:xg2 xg:xg1"),
    "points": ("points pts", "pts1:pts2"),
}
SIDE_WORDS = {"home": ("home", "h", "team1"), "away": ("away", "a", "visitor", "v", "team2")}
OVERFLOW = "unnamed_overflow"


def _all_aliases() -> dict[str, list[str]]:
    aliases = {name: words.split() for name, words in SINGLE_ALIASES.items()}
    for outcome, (words, pairs) in OUTCOME_ALIASES.items():
        for index, (side, side_words) in enumerate(SIDE_WORDS.items()):
            before = [prefix + word for word in words.split() for prefix in side_words]
            after = [word + side for word in words.split()]
            aliases[f"{side}_{outcome}"] = [*before, *after, *(pair.split(":")[index] for pair in pairs.split())]
    return aliases


ALIASES = _all_aliases()
KNOWN_HEADERS = frozenset(alias for aliases in ALIASES.values() for alias in aliases)


class NotResults(SoccerhaError):
    """A file or sheet that holds no matches. In a folder it is skipped and named."""


@dataclass(frozen=True)
class Layout:
    """Column positions, by the name that they get in the match table."""

    standard: dict[str, int]
    extra: dict[str, int]
    is_football_data: bool


@lru_cache(maxsize=4096)
def simplified(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def extra_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", header).strip().casefold())


def header_score(row: Sequence[str], options: ReadOptions) -> int:
    """How many known headers a row holds."""
    return len({simplified(cell) for cell in row} & (KNOWN_HEADERS | set(map(simplified, options.columns.values()))))


def find_columns(
    headers: Sequence[str], aliases: Mapping[str, Sequence[str]], options: ReadOptions, where: str
) -> dict[str, int]:
    """The position of each column that is there. `--column` comes before the aliases, and a header serves once."""
    ignored = set(map(simplified, options.ignore_columns))
    free = {index: simplified(header) for index, header in enumerate(headers) if simplified(header) not in ignored}
    chosen = [(extra_name(name), [simplified(header)]) for name, header in options.columns.items()]
    positions: dict[str, int] = {}
    for name, spellings in (*chosen, *aliases.items()):
        alias = next((alias for alias in spellings if alias in free.values()), None)
        if name in positions or alias is None:
            continue
        found = [index for index, key in free.items() if key == alias]
        if len(found) > 1:
            raise SoccerhaError(f"{where} has {len(found)} columns headed {headers[found[0]]!r}. Rename all but one.")
        positions[name] = found[0]
        del free[found[0]]
    return positions


def recognise(headers: Sequence[str], options: ReadOptions, where: str) -> Layout:
    ignored = set(map(simplified, options.ignore_columns))
    keys = {index: simplified(header) for index, header in enumerate(headers) if simplified(header) not in ignored}
    named = list(headers)
    for word in ("xg", "score", "goals"):  # one header over both sides' columns, as in FBref's export
        if len(twins := [index for index, key in keys.items() if key == word]) == 2:
            named[twins[0]], named[twins[1]] = f"home {word}", f"away {word}"
    standard = find_columns(named, ALIASES, options, where)
    if "score" in map(extra_name, options.columns) and "score" in standard:
        standard = {name: index for name, index in standard.items() if name not in ("home_goals", "away_goals")}
    for name in set(map(extra_name, options.columns)) - ALIASES.keys():
        if near := difflib.get_close_matches(name, ALIASES, n=1, cutoff=0.85):
            raise SoccerhaError(f"--column names {name!r}. Did you mean {near[0]}?")
    extra = _extras(headers, [index for index in keys if index not in standard.values()])
    extra |= {name: standard.pop(name) for name in list(standard) if name not in ALIASES}
    _require_matches(standard, extra, headers, where)
    return Layout(standard, extra, {"div", "fthg"} <= set(keys.values()) or {"hg", "res"} <= set(keys.values()))


def _extras(headers: Sequence[str], positions: Sequence[int]) -> dict[str, int]:
    extra: dict[str, int] = {}
    for index in positions:
        name = extra_name(headers[index]) or f"unnamed_{index + 1}"
        extra[f"{name}_{index + 1}" if name in extra or name in ALIASES else name] = index
    return extra


def _require_matches(standard: dict[str, int], extra: dict[str, int], headers: Sequence[str], where: str) -> None:
    names = standard | extra
    has_outcome = "score" in standard or any(f"away_{name[5:]}" in names for name in names if name.startswith("home_"))
    headers = [header for header in headers if header != OVERFLOW]
    missing = [name for name in ("date", "home", "away") if name not in standard]
    if not has_outcome or (("home_goals" in standard) != ("away_goals" in standard) and "score" not in standard):
        missing += [name for name in ("home_goals", "away_goals") if name not in standard]
    if missing:
        shown = ", ".join(repr(header[:30]) for header in headers[:12]) + (", ..." if len(headers) > 12 else "")
        raise NotResults(
            f"{where} has no column for {', '.join(missing)}; its headers are {shown}. "
            f"Name one with --column {missing[0]}=HEADER."
        )
