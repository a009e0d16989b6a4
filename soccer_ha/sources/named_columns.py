"""Find the outcome and the other columns that a user named."""

import difflib
import re

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.factors import ATT, NEEDS, factor_values
from soccer_ha.matches.odds import OWN_COLUMNS, STEMS, market_chances
from soccer_ha.matches.outcomes import ODDS, Outcome
from soccer_ha.matches.schema import OUTCOME_COLUMNS, SIDES
from soccer_ha.sources.files.headers import ALIASES, simplified
from soccer_ha.sources.files.values import MAX_NAME_LENGTH, NO, YES

MAX_NAMED_TIERS = 50
NAMES_ODDS = re.compile(rf"odds|moneyline|spread|handicap|win_?(prob|chance)|^(prob\w*|{'|'.join(STEMS)})$", re.I)
FULL_BOOK = 0.98


def with_win_chances(table: pd.DataFrame) -> pd.DataFrame:
    """With the market's chances, in percent, as the outcome `odds`."""
    home, draw, away = OWN_COLUMNS
    if home in table and away in table and draw not in table:
        book = (1 / table[[home, away]].apply(pd.to_numeric, errors="coerce")).sum(axis=1, skipna=False)
        if book.astype("float64").median() > FULL_BOOK:  # a sport without draws
            table = table.assign(**{draw: float("inf")})
    chances = market_chances(table)
    if chances["p_home"].isna().all():
        raise SoccerhaError(
            f"--outcome odds needs decimal odds for every result, as the columns {', '.join(OWN_COLUMNS)} or "
            "football-data's, such as B365H, B365D and B365A."
        )
    return table.assign(**{home: 100 * chances["p_home"], away: 100 * chances["p_away"]})


def asks_for_odds(name: str | None) -> bool:
    return name is not None and simplified(name) == ODDS


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column that a user means, by its name in the match table or by the header that it had."""
    aliases = {alias: column for column, known in ALIASES.items() if column in table for alias in known}
    found = _column_called(table, name) or _column_called(table, aliases.get(simplified(name), name))
    if found is None:
        near = difflib.get_close_matches(name.lower(), table.columns[table.notna().any()], n=1)
        raise SoccerhaError(
            f"The data has no column {name!r} with values." + (f" Did you mean {near[0]}?" if near else "")
        )
    return found


def _column_called(table: pd.DataFrame, name: str) -> str | None:
    """The column of this name, whatever its case and punctuation. One without values does not count."""
    found = name if name in table else {simplified(column): column for column in table}.get(simplified(name))
    return str(found) if found is not None and table[found].notna().any() else None


def covariate_values(table: pd.DataFrame, name: str) -> pd.Series:
    """Numbers, or yes and no as 1 and 0."""
    if _names_a_factor(table, name):
        return _factor(table, name.upper())
    column = table[find_column(table, name)]
    if pd.api.types.is_numeric_dtype(column):
        return column.astype("float64")
    words = column.astype("str").str.casefold()
    if _is_yes_or_no(words):
        return words.isin(YES).astype("float64").where(words.notna())
    odd = column[words.notna() & pd.to_numeric(words, errors="coerce").isna()]
    raise SoccerhaError(
        f"The covariate {name!r} must be numbers, or yes and no, but holds {str(next(iter(odd), 'text'))[:40]!r}. "
        f"Correct it; for categories, use --by {name}."
    )


def as_labels(column: pd.Series) -> pd.Series:
    labels = column.astype("str").str.removesuffix(".0")
    if (length := labels.str.len().max()) > MAX_NAME_LENGTH:
        raise SoccerhaError(
            f"The column {column.name!r} has a value of {int(length):,} characters, which is too long to name a group. "
            f"Shorten it to {MAX_NAME_LENGTH}, or choose another column."
        )
    return labels


def yes_no_words(labels: pd.Series, name: str) -> dict[str, str]:
    """How the values of a yes-or-no column read in a sentence. It is empty for any other column."""
    if not _is_yes_or_no(labels.str.casefold()):
        return {}
    return {value: f"{'with' if value.casefold() in YES else 'without'} {name}" for value in labels.dropna().unique()}


def _is_yes_or_no(words: pd.Series) -> bool:
    """One word must stand against one other. Y and Yes are the same word, but X and Y are two categories."""
    values = set(words.dropna().unique())
    return values <= YES | NO and all(len({word[0] for word in values & side}) <= 1 for side in (YES, NO))


def strength_values(table: pd.DataFrame, name: str, outcome: Outcome) -> tuple[pd.Series, pd.Series]:
    """The home and away sides' ratings or tiers, both as numbers or both as words."""
    if NAMES_ODDS.search(name.strip()):
        raise SoccerhaError(
            "Odds already contain home advantage, so as --strength they would hide it. Use a rating that ignores the "
            "ground; or, for the home advantage that the market priced, --outcome odds."
        )
    pair = [_column_called(table, f"{side}_{name}") for side in SIDES]
    if None in pair:
        raise SoccerhaError(f"--strength {name} needs the columns home_{name} and away_{name}, with a rating or tier.")
    if pair[0] == outcome.columns[0] or pair[0] in OUTCOME_COLUMNS:
        raise SoccerhaError(f"{name} are part of the match itself. --strength needs something known before it.")
    kind = "float64" if all(pd.api.types.is_numeric_dtype(table[column]) for column in pair) else "str"
    home, away = (table[column].astype(kind) for column in pair)
    if kind == "str" and pd.concat([home, away]).nunique() > MAX_NAMED_TIERS:
        raise SoccerhaError(f"--strength {name} must be numbers, or at most {MAX_NAMED_TIERS} different words.")
    return home, away


def _names_a_factor(table: pd.DataFrame, name: str) -> bool:
    """The user's own column comes first, and `Att` is a common header for the attendance itself."""
    return name == ATT or (name.upper() in NEEDS.keys() - {ATT} and name.lower() not in table)


def _factor(table: pd.DataFrame, name: str) -> pd.Series:
    values = factor_values(table, name)
    if values.isna().all():
        raise SoccerhaError(f"The covariate {name} needs {NEEDS[name]}. Add that, or name it with --column.")
    return values
