"""`--league`, `--since`, `--until` and `--where`, as every command takes them."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from soccer_ha.matches.leagues import League, choose_leagues, league_by_alias
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.named_columns import find_column
from soccer_ha.text import slug


def chosen_rows(rows: RowFilter, matches: pd.DataFrame) -> pd.DataFrame:
    """A column may go by the header that it had in the file."""
    where = {find_column(matches, name): values for name, values in rows.where.items()}
    return replace(rows, where=where).apply(matches)


def chosen_leagues(table: pd.DataFrame, names: Sequence[str], registry: Sequence[League]) -> pd.DataFrame:
    if not names:
        return table
    present = [League(slug(name), name) for name in table["league"].unique()]
    aliases = {name: known.name for name in names if (known := league_by_alias(name, registry))}
    wanted = [aliases[name] if aliases.get(name) in set(table["league"].unique()) else name for name in names]
    hint = f"The data has: {', '.join(league.name for league in present[:20])}."
    return table[table["league"].isin([league.name for league in choose_leagues(wanted, present, hint)])]
