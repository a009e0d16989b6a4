"""A table from a frame of numbers and a format for each column."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from typing import Any, Literal

import pandas as pd

from soccer_ha.render.table import Table, with_interval
from soccer_ha.summaries import Summary
from soccer_ha.text import probability, signed

Format = int | Literal["text", "count", "probability", "significant"]
"""A number is the digits after the point, of a number or of an estimate with its interval.

`significant` is for a number in a user's own units, whose size is not known beforehand.
"""
ColumnFormat = Format | Literal["hidden"] | Callable[[Any], str]
"""A `hidden` column is in the data alone. A function words the cell from its whole row, as in "0.12 ± 0.03"."""

HEADINGS = {"xg": "xG", "r2": "R²", "se": "SE", "sd": "SD", "ess": "ESS", "z": "z", "p": "p", "df": "df"}


def number_table(
    name: str, caption: str, rows: pd.DataFrame, formats: Mapping[str, ColumnFormat], headings: Mapping[str, str] = {}
) -> Table:
    """Of the columns in `formats` that `rows` has. A `Summary` is one cell for people, and four columns in the data."""
    formats = {column: form for column, form in formats.items() if column in rows}
    data: dict[str, pd.Series] = {}
    display = {}
    for column, form in formats.items():
        cells = rows[column].reset_index(drop=True)
        heading = headings.get(column, _heading(column))
        if callable(form):
            display[heading] = [form(row) for row in rows.itertuples()]
        elif form != "hidden":
            display[heading] = [shown(cell, form) for cell in cells]
        if cells.dtype == object and any(isinstance(cell, Summary) for cell in cells):
            parts = pd.DataFrame([asdict(cell) if isinstance(cell, Summary) else {} for cell in cells])
            data |= {f"{column}_{part.name}": parts[part.name] for part in fields(Summary)}
        else:
            data[column] = cells.astype("Int64") if form == "count" else cells
    labels = next((index for index, form in enumerate(formats.values()) if form != "text"), len(formats))
    return Table(name, caption, pd.DataFrame(data), pd.DataFrame(display), labels)


def shown(value: Any, form: Format) -> str:
    """One cell. What is unknown is blank."""
    if pd.isna(value):
        return ""
    if form == "text":
        return str(value)
    if form == "count":
        return f"{value:,.0f}".replace("-", "−")
    if form == "significant":
        return f"{value:,.6g}"
    if form == "probability":
        return probability(value)
    return with_interval(value, form) if isinstance(value, Summary) else signed(value, form)


def _heading(column: str) -> str:
    first, *rest = column.split("_")
    return " ".join([HEADINGS.get(first, first.capitalize()), *(HEADINGS.get(word, word) for word in rest)])
