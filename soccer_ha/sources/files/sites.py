"""Where a row's first side played: at home, away or on neutral ground."""

import re
from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from soccer_ha.sources.files import aliases
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import NEUTRAL_WORDS, NO, YES, parse_text, tidy

HOME, AWAY, NEUTRAL = "home", "away", "neutral"
SITE = "_site"
"""A working column."""
SITE_ROLES = frozenset(("site", "home_flag", "away_flag", "matchup", "signed_opponent"))
SITE_WORDS = {
    HOME: "home h vs local l casa mandante heim domicile dom thuis",
    AWAY: "away a @ at road visitor visiting v visitante fora gast auswarts exterieur ext trasferta fuori uit",
    NEUTRAL: f"n {NEUTRAL_WORDS}",
}
SITE_BY_WORD = {word: site for site, words in SITE_WORDS.items() for word in words.split()}
SIGN = r"(?:vs?\.?(?= )|at(?= )|@)"
MATCHUP = re.compile(rf"\s*(\S.*?) ({SIGN}|VS\.?) ?(\S.*?)\s*")
SIGNED_NAME = re.compile(rf"\s*({SIGN}) ?(\S.*?)\s*")


def _word(cell: str) -> str:
    text = tidy(cell)
    return "@" if text == "@" else re.sub(r"(?<=\w{4})(?:site|venue|ground|game|team)$", "", simplified(text))


def _site_word(cell: str) -> str | None:
    return SITE_BY_WORD.get(_word(cell))


def _flag(cell: str) -> bool | None:
    text = tidy(cell).casefold()
    return text in YES if text in YES | NO else None


def take_site(columns: Columns, found: Mapping[str, int], by_cells_alone: bool, peek: bool = False) -> dict[str, int]:
    """The column that tells the site, by its role. With `peek` it stays free."""
    if "site" in found:
        return {"site": found["site"]}
    candidates = {
        "site": columns.find([*aliases.SITE.split(), *aliases.HOME_FLAG.split()], _site_word),
        "home_flag": columns.find(aliases.HOME_FLAG.split(), _flag),
        "away_flag": columns.find(aliases.AWAY_FLAG.split(), _flag),
    }
    if by_cells_alone and all(index is None for index in candidates.values()):
        candidates["site"] = next((index for index in columns.free if tells_sites(columns.sample(index))), None)
    for role, index in candidates.items():
        if index is not None:
            if not peek:
                del columns.free[index]
            return {role: index}
    if "away" in found and any(SIGNED_NAME.fullmatch(cell) for cell in columns.sample(found["away"])):
        return {"signed_opponent": found["away"]}
    return {}


def tells_sites(cells: Collection[str]) -> bool:
    """Under no header or an unknown one, the cells must leave no doubt."""
    words = set(map(_word, set(cells)))
    sites = {SITE_BY_WORD.get(word) for word in words}
    return None not in sites and ("@" in words or {HOME, AWAY} <= sites)


def read_sites(sheet: Sheet, standard: Mapping[str, int], cells: pd.DataFrame) -> pd.Series:
    role = next(role for role in ("site", "home_flag", "away_flag", "matchup", "signed_opponent") if role in standard)
    column = cells[standard[role]]
    if role == "matchup":
        return sheet.parse(column, lambda cell: _site_by_sign(split_matchup(cell)[1]), "str")
    if role == "signed_opponent":
        return sheet.parse(column, lambda cell: _site_by_sign(split_sign(cell)[0]), "str")
    distinct = column.unique()
    flags = all(_flag(cell) is not None or not parse_text(cell) for cell in distinct)
    if role != "site" or (flags and any(_site_word(cell) is None for cell in distinct if parse_text(cell))):
        meanings = _flag_meanings(distinct, *((AWAY, HOME) if role == "away_flag" else (HOME, AWAY)))
    else:
        meanings = _word_meanings(distinct)

    def parse(cell: str) -> str:
        if meanings[cell] is None:
            raise ValueError("is not home, away or neutral. Correct it.")
        return str(meanings[cell])

    return sheet.parse(column, parse, "str")


def _flag_meanings(cells: Iterable[str], yes: str, no: str) -> dict[str, str | None]:
    """A blank is no, unless no is written out elsewhere."""
    flags = {cell: _flag(cell) for cell in cells}
    by_flag = {True: yes, False: no, None: None}
    blank = None if False in flags.values() else no
    return {cell: by_flag[flag] or _site_word(cell) if parse_text(cell) else blank for cell, flag in flags.items()}


def _word_meanings(cells: Iterable[str]) -> dict[str, str | None]:
    """Beside "@", a "v" is "versus" and a blank is home. Elsewhere it is "visitor", and a blank is unknown."""
    words = {cell: _word(cell) if parse_text(cell) else "" for cell in cells}
    sites = dict(SITE_BY_WORD)
    if not {"@", "at"}.isdisjoint(words.values()):
        sites["v"] = HOME
    if HOME not in map(sites.get, words.values()):
        sites[""] = HOME
    return {cell: sites.get(word) for cell, word in words.items()}


def _site_by_sign(sign: str) -> str:
    return AWAY if sign in ("@", "at") else HOME


def split_matchup(cell: str) -> tuple[str, str, str]:
    """The first side, the sign and the second side."""
    if found := MATCHUP.fullmatch(tidy(cell)):
        return found[1], found[2], found[3]
    return "", "", ""


def split_sign(cell: str) -> tuple[str, str]:
    """The sign, if any, and the name in "@ Boston" or "vs. Boston"."""
    found = SIGNED_NAME.fullmatch(tidy(cell))
    return (found[1], found[2]) if found else ("", cell)


def swap_sides(table: pd.DataFrame, rows: pd.Series, stems: Iterable[str]) -> pd.DataFrame:
    """In `rows`, exchange the teams, and `home_x` with `away_x` for each of `stems`."""
    swapped: dict[str, pd.Series] = {}
    for home, away in (("home", "away"), *((f"home_{stem}", f"away_{stem}") for stem in stems)):
        first, second = table[home], table[away]
        if first.dtype != second.dtype:  # numbers on one side and text on the other
            first, second = first.astype("str"), second.astype("str")
        swapped |= {home: first.mask(rows, second), away: second.mask(rows, first)}
    return table.assign(**swapped)


def paired_stems(names: Collection[str]) -> list[str]:
    return [name[5:] for name in names if name.startswith("home_") and f"away_{name[5:]}" in names]
