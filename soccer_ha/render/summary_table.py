"""Tables whose cells may be estimates with intervals."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import pandas as pd

from soccer_ha.render.number_table import shown
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary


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
        return shown(cell, DIGITS.get(heading, digits))
    if isinstance(cell, Quantity):
        return f"{cell:,.6g}"
    if isinstance(cell, float):
        return shown(cell, "probability" if heading.startswith("P(") else 4 if "ELPD" in heading else 3)
    return shown(cell, "count" if isinstance(cell, int) else "text")
