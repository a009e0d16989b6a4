"""`--since`, `--until` and `--where`, as every command takes them."""

from dataclasses import replace

import pandas as pd

from soccer_ha.analysis.named_columns import find_column
from soccer_ha.matches.row_filter import RowFilter


def chosen_rows(rows: RowFilter, matches: pd.DataFrame) -> pd.DataFrame:
    """A column may go by the header that it had in the file."""
    where = {find_column(matches, name): values for name, values in rows.where.items()}
    return replace(rows, where=where).apply(matches)
