"""Tables whose cells may be estimates with intervals."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import pandas as pd

from soccer_ha.render.table import Table, with_interval
from soccer_ha.summaries import Summary
from soccer_ha.text import probability, signed


class Quantity(float):
    """A number in a user's own units, shown to six significant figures and not to fixed decimals."""


Cell = str | int | float | Summary | None
DIGITS = {"Per match": 2, "Points a season": 1, "Win chance +%": 1}


def summary_table(
    name: str, caption: str, rows: Iterable[Mapping[str, Cell]], label_columns: int, digits: int = 3
) -> Table:
    """A `Summary` is one cell for people, and four columns in the data. Empty columns are dropped."""
    frame = pd.DataFrame(list(rows), dtype=object).dropna(axis=1, how="all")
    data: dict[str, object] = {}
    for heading, cells in frame.items():
        key = "_".join("".join(c if c.isalnum() else " " for c in heading.lower()).split())
        if any(isinstance(cell, Summary) for cell in cells):
            parts = pd.DataFrame([asdict(cell) if isinstance(cell, Summary) else {} for cell in cells])
            data |= {f"{key}_{part}": values for part, values in parts.items()}
        else:
            data[key] = cells.infer_objects()
    display = pd.DataFrame(
        {heading: [_shown(heading, cell, digits) for cell in cells] for heading, cells in frame.items()}
    )
    return Table(name, caption, pd.DataFrame(data), display, label_columns)


def _shown(heading: str, cell: Cell, digits: int) -> str:
    if isinstance(cell, Summary):
        return with_interval(cell, DIGITS.get(heading, digits))
    if isinstance(cell, Quantity):
        return f"{cell:,.6g}"
    if isinstance(cell, float):
        return (
            ""
            if pd.isna(cell)
            else probability(cell)
            if heading.startswith("P(")
            else signed(cell, 4 if "ELPD" in heading else 3)
        )
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell
