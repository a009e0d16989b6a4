"""Keep the combining of inputs quick, by leaving out the columns of numbers that it never looks at.

A folder may have hundreds of columns of odds. They are copied once, at the end, straight to their final rows.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd


def carried_names(tables: Sequence[pd.DataFrame], needed: Collection[str]) -> list[str]:
    """The columns that hold floats in every table that has them, and are not `needed` on the way."""
    kinds = [(name, kind) for table in tables for name, kind in zip(table.columns.tolist(), table.dtypes, strict=True)]
    others = {name for name, kind in set(kinds) if kind != np.float64}.union(needed)
    return [name for name in dict(kinds) if name not in others]


def carry(tables: Sequence[pd.DataFrame], names: Sequence[str], destinations: np.ndarray, size: int) -> pd.DataFrame:
    """Put each row of the tables at its destination, or nowhere for -1. Rows that share one fill each other's gaps."""
    block = np.full((len(names), size), np.nan)
    position = {name: index for index, name in enumerate(names)}
    stop = len(destinations)
    for table in reversed(tables):  # so that the first known value is written last
        own = [name for name in table.columns.tolist() if name in position]
        values, places = table[own].to_numpy(float)[::-1], destinations[stop - len(table) : stop][::-1]
        rows, columns = np.nonzero(~np.isnan(values) & (places >= 0)[:, None])
        block[np.array([position[name] for name in own], int)[columns], places[rows]] = values[rows, columns]
        stop -= len(table)
    return pd.DataFrame(block.T, columns=names, copy=False)
