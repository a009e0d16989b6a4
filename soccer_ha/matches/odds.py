"""The chances of the three results, from bookmakers' decimal odds."""

import re
from functools import cache

import numpy as np
import pandas as pd

OWN_COLUMNS = ("home_odds", "draw_odds", "away_odds")
# football-data.co.uk's market averages, then single bookmakers; a last `c` is for closing odds.
STEMS = ("bbav", "avg", "avgc", "b365", "ps", "b365c", "psc", "wh", "bw", "iw", "lb", "gb", "sb", "vc")
ODDS_COLUMNS = (OWN_COLUMNS, *(tuple(stem + result for result in "hda") for stem in STEMS))
CLOSING_COLUMNS = tuple(names for names in ODDS_COLUMNS if names[0] in ("avgch", "b365ch", "psch"))
# A bookmaker or the market, `c` for closing, and a result, a number of goals or an Asian handicap.
FOOTBALL_DATA_ODDS = re.compile(
    r"(?:1xb|avg|b365|bbav|bbmx|bfe?|bs|bw|gb|iw|lb|max|ps?|sb|sj|so|sy|vc|wh)c?(?:[hda]|[<>]2\.5|ah[ha]?)"
)
CHANCES = ["p_home", "p_draw", "p_away"]
BOOK = (0.8, 1.5)
"""The range of a real sum of inverse odds. Percentages and lost decimal points fall below it."""


@cache
def are_spare_odds(name: str) -> bool:
    """Whether a column of football-data.co.uk's holds odds that `market_chances` never reads."""
    return bool(FOOTBALL_DATA_ODDS.fullmatch(name)) and not any(name in names for names in ODDS_COLUMNS)


def available_odds(matches: pd.DataFrame) -> list[tuple[str, ...]]:
    return [names for names in ODDS_COLUMNS if set(names) <= set(matches.columns)]


def market_chances(matches: pd.DataFrame, closing: bool = False) -> pd.DataFrame:
    """`p_home`, `p_draw` and `p_away` from each match's first usable set of odds, whose columns are named in `odds`.

    The bookmaker's margin is removed by scaling the inverse odds to add up to 1. Without usable odds, all are null.
    With `closing`, football-data's closing odds come before those that it collects earlier.
    """
    chances, used = np.full((len(matches), 3), np.nan), np.full(len(matches), None)
    first = (OWN_COLUMNS, *CLOSING_COLUMNS) if closing else ()
    for names in sorted(available_odds(matches), key=lambda names: names not in first):
        implied = 1 / np.column_stack([_decimal_odds(matches[name]) for name in names])
        book = implied.sum(axis=1)
        usable = (book >= BOOK[0]) & (book <= BOOK[1]) & np.isnan(chances[:, 0])
        chances[usable] = implied[usable] / book[usable, None]
        used[usable] = ", ".join(names)
    return pd.DataFrame(chances, matches.index, CHANCES).assign(odds=pd.Series(used, matches.index, "str"))


def odds_in_words(used: pd.Series) -> str:
    """Which odds these are, from the column `odds` of `market_chances`. Closing ones are the hardest to beat."""
    kinds = []
    for names, count in used.value_counts().items():
        columns = tuple(names.split(", "))
        when = "closing odds" if columns in CLOSING_COLUMNS else "collected before the close"
        if columns == OWN_COLUMNS:
            when = "the data does not say if they are closing odds"
        share = f", for {count:,} of the matches" if count < used.count() else ""
        kinds.append(f"{names} ({when}){share}")
    return "; ".join(kinds)


def _decimal_odds(column: pd.Series) -> pd.Series:
    """A column is text if any of its cells is no number."""
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.to_numeric(column.astype("str").str.replace(",", "."), errors="coerce")
    odds = column.astype("float64")
    return odds.where(odds > 1)
