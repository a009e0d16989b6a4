"""Choose the matches that `--league`, `--since`, `--until` and `--where` ask for, alike in every command."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from soccer_ha.matches.leagues import League, choose_leagues, league_by_alias
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.named_columns import find_column
from soccer_ha.sources.one_input import Notice
from soccer_ha.text import listed, slug

MATCHES_OF_A_TIE, MATCHES_OF_A_LEAGUE = 4, 20


def chosen_rows(rows: RowFilter, matches: pd.DataFrame) -> pd.DataFrame:
    """A column may go by the header that it had in the file."""
    where = {find_column(matches, name): values for name, values in rows.where.items()}
    return replace(rows, where=where).apply(matches)


def without_ties(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    """Beside real leagues, a super cup or a play-off of a few matches a season must not count as one more."""
    largest = table.groupby(["league", "season"]).size().groupby("league").max()
    ties = list(largest.index[largest <= MATCHES_OF_A_TIE])
    if not ties or largest.max() < MATCHES_OF_A_LEAGUE:
        return table, []
    rest = table[~table["league"].isin(ties)]
    text = (
        f"Left out, with no more than {MATCHES_OF_A_TIE} matches a season: {listed(ties)}. To ask about such a "
        "competition, name it with --league."
    )
    return rest, [Notice(text, rest.index)]


def chosen_leagues(table: pd.DataFrame, names: Sequence[str], registry: Sequence[League]) -> pd.DataFrame:
    if not names:
        return table
    present = [League(slug(name), name) for name in table["league"].unique()]
    aliases = {name: known.name for name in names if (known := league_by_alias(name, registry))}
    wanted = [aliases[name] if aliases.get(name) in set(table["league"].unique()) else name for name in names]
    hint = f"The data has: {', '.join(league.name for league in present[:20])}."
    return table[table["league"].isin([league.name for league in choose_leagues(wanted, present, hint)])]
