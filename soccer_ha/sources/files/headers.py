"""Simplify a file's headers, so that they can be compared with the known ones whatever their spelling."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from soccer_ha.progress import printable
from soccer_ha.sources.files import aliases as words
from soccer_ha.sources.files.options import ReadOptions

OVERFLOW = "unnamed_overflow"
WIDE_ALIASES, LOG_ALIASES, WINNER_ALIASES = map(words.shape_aliases, (words.WIDE, words.TEAM_LOG, words.WINNER_FIRST))
ALIASES = {name: spellings.split() for name, spellings in words.SINGLE_ALIASES.items()} | WIDE_ALIASES
KNOWN_HEADERS = frozenset(
    alias for table in (ALIASES, LOG_ALIASES, WINNER_ALIASES) for aliases in table.values() for alias in aliases
)
FILLER = frozenset(words.FILLER_WORDS.split())
TEAM_HEADERS = [(set(table["home"]), set(table["away"])) for table in (WIDE_ALIASES, LOG_ALIASES, WINNER_ALIASES)]


@lru_cache(maxsize=4096)
def simplified(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", header).casefold())


@lru_cache(maxsize=4096)
def gist(header: str) -> str:
    """Simplified further, without filler and repeated words: `home_team.home_team_name` is `homename`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\b[aà]\b(?= \S{5})|\bl['’]", " ", unicodedata.normalize("NFC", header))
    *leading, last = map(simplified, re.split(r"[\W_]+", spaced.strip()))
    parts = [*(part for part in leading if part not in words.LEADING_FILLER_WORDS.split()), last]
    return "".join(part for part in dict.fromkeys(parts) if part not in FILLER)


@lru_cache(maxsize=4096)
def extra_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", printable(unicodedata.normalize("NFKC", header)).strip().casefold())


def header_score(row: Iterable[str], options: ReadOptions) -> int:
    """How many known headers a row holds."""
    chosen = {simplified(header) for header in options.columns.values() if not header.isdecimal()}
    return sum(key in KNOWN_HEADERS or key in chosen for key in {simplified(cell) for cell in row})


def names_two_teams(headers: Iterable[str], options: ReadOptions) -> bool:
    keys = {key for header in headers for key in (simplified(header), gist(header))}
    chosen = {name for name, header in options.columns.items() if simplified(header) in keys}
    return {"home", "away"} <= chosen or any(keys & first and keys & second for first, second in TEAM_HEADERS)
