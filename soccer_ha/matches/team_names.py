"""One name per team."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES

SIMILARITY = 0.84
ALIKE = 0.8
MAX_SUGGESTED = 3
MAX_SUSPECTS, MAX_COMPARISONS = 300, 200_000
ONE_CLUB_SHARE = 0.9
"""Of the matches. The rest allows for a misspelt name."""
MIN_CLUBS = 3


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, hyphens, apostrophe style or Unicode form."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace("i̇", "i").replace("ı", "i")
    return re.sub(r"[\s\-‐–]", "", folded)


def clubs_of(matches: pd.DataFrame) -> list[str]:
    return sorted({*matches["home"].unique(), *matches["away"].unique()})


def find_club(name: str, clubs: Iterable[str], missing: str, otherwise: str = "") -> str:
    """The club that a user means, as the data spells it.

    If there is none, the error says `missing`, and then suggests similar names or, lacking any, says `otherwise`.
    """
    by_key, key = {name_key(club): club for club in clubs}, name_key(name)
    if key in by_key:
        return by_key[key]
    similar = lookalikes(name, by_key.values())
    if not similar:
        keys = [other for other in by_key if key in other or other in key]
        similar = [by_key[other] for other in keys or difflib.get_close_matches(key, by_key, MAX_SUGGESTED, 0.5)]
    step = did_you_mean(similar) if similar else otherwise
    raise SoccerhaError(f"{missing} {step}".rstrip())


def did_you_mean(clubs: list[str]) -> str:
    return f"Did you mean {' or '.join(clubs[:MAX_SUGGESTED])}?"


def lookalikes(name: str, clubs: Iterable[str]) -> list[str]:
    """The clubs that `name` may be a slip or a short form of, the likest first.

    "Man United" is like "Manchester United", but "Club 21" is not like "Club 12".
    """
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


def usual_spellings(names: pd.Series) -> dict[str, str]:
    """Map each spelling to the commonest of its kind; in a tie, to one in mixed case."""
    counts = names.value_counts(sort=False)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0].isupper() or item[0].islower(), item[0]))
    usual: dict[str, str] = {}
    return {name: usual.setdefault(name_key(name), name) for name, _ in ranked}


def likely_misspellings(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Pairs (rare, usual) of similar names in one season that never meet each other."""
    appearances = table.melt(["league", "season"], list(SIDES), value_name="team")
    counts = appearances.groupby(["league", "season", "team"]).size()
    rare = counts[counts <= counts.groupby(["league", "season"]).transform("median") * 0.7].nsmallest(MAX_SUSPECTS)
    involved = table[table[list(SIDES)].isin(set(rare.index.get_level_values("team"))).any(axis=1)]
    met = set(map(frozenset, zip(involved["home"], involved["away"], strict=True)))
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    comparisons = 0
    for league, season, team in rare.index:
        teams = counts[league, season].index.tolist()
        if (comparisons := comparisons + len(teams)) > MAX_COMPARISONS:
            break
        others = [other for other in teams if other != team and {team, other} not in met]
        if usual := _closest(team, others):
            pairs.setdefault(frozenset((team, usual)), (team, usual))
    return list(pairs.values())


def _closest(name: str, others: Iterable[str]) -> str | None:
    """Numbered teams, such as "Club 1" and "Club 11", are different teams."""
    letters, numbers = _plain(name)
    plain = {_plain(other)[0]: other for other in others if _plain(other)[1] == numbers}
    found = difflib.get_close_matches(letters, plain, n=1, cutoff=SIMILARITY)
    found = found or [other for other in plain if len(other) == len(letters) and sorted(other) == sorted(letters)]
    return plain[found[0]] if found else None


@lru_cache(maxsize=20_000)
def _plain(name: str) -> tuple[str, tuple[str, ...]]:
    """Its letters and digits, without accents or FC; and the numbers in it."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\b(A?FC|CF|SC)\b", "", name))
    return "".join(letter for letter in name_key(letters) if letter.isalnum()), tuple(re.findall(r"\d+", name))


def only_club(rows: pd.DataFrame) -> str | None:
    """The club whose matches these are, if they are one club's and not a league's."""
    played = pd.concat([rows["home"], rows["away"]]).value_counts()
    is_in_all = played >= ONE_CLUB_SHARE * len(rows)
    return str(played.index[0]) if is_in_all.sum() == 1 and len(played) > MIN_CLUBS else None
