"""Each row's league, from its column or from the file's name."""

import re
from pathlib import Path

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.seasons import year_range
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.values import tidy
from soccer_ha.text import path_text

SEASON_IN_NAME = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?:[-_/ –]?(?:19|20)?\d\d)?|\d\d[-_]\d\d)(?!\d)")
MONTH_IN_NAME = re.compile(
    r"\b(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|ober)?\b", re.IGNORECASE
)
TIME_ZONE_IN_NAME = re.compile(r"\b(?:[A-Za-z]+StandardTime|UTC|GMT)\b")
TWO_YEARS_AT_THE_END = r"(?<=\S) (?:19|20)\d\d[-/–](?:19|20)?\d\d$"


def row_leagues(table: pd.DataFrame, fallback: str) -> pd.Series:
    """A name such as "Bundesliga 2023/2024" loses its years where the season has a column of its own."""
    league = table["league"] if "league" in table else pd.Series(fallback, table.index, "str")
    if league.hasnans:
        league = _with_gaps_filled(league, table).fillna(fallback)
    if "season" not in table:
        return league
    return league.map({name: re.sub(TWO_YEARS_AT_THE_END, "", name) for name in league.unique()}).astype("str")


def _with_gaps_filled(league: pd.Series, table: pd.DataFrame) -> pd.Series:
    """A blank league is that of the rows above, if leagues stand in blocks; otherwise that of the home team."""
    named = league.dropna()
    if (named != named.shift()).sum() > named.nunique():
        teams = pd.concat([table[side] for side in SIDES])
        league = league.fillna(table["home"].map(pd.concat([league, league]).groupby(teams.to_numpy()).first()))
    return league.ffill().bfill()


def season_in_title(title: str) -> str:
    """As in "Valley League 2019/20". It is empty if the title names none, or several."""
    found = SEASON_IN_NAME.findall(title)
    if len(found) != 1:
        return ""
    return year_range(found[0]) or (found[0] if re.fullmatch(r"\d{4}", found[0]) else "")


def league_from_name(title: str, path: Path) -> str:
    """Without the season, so that one league's files stay together."""
    stem = SEASON_IN_NAME.sub(" ", tidy(title or path_text(path.stem))).replace("_", " ")
    stem = TIME_ZONE_IN_NAME.sub(" ", MONTH_IN_NAME.sub(" ", stem))
    stem = " ".join(re.sub(r"-\s+-", " ", stem).split()).strip(" -.")
    return stem if simplified(stem) else tidy(path_text(path.resolve().parent.name)) or "League"
