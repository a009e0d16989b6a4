"""Read the columns that the match table does not define: as numbers if every cell is one, or else as text."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.extensions import ExtensionArray

from soccer_ha.sources.files.sheet import TEXT
from soccer_ha.sources.files.values import MISSING
from soccer_ha.text import without_controls

# A whole number of more than 15 digits is an identifier, which a float would change.
PLAIN = r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?"
NUMBER_SIGNS = re.compile(r"[-+−(),.0-9]+")
NEGATIVE_IN_BOOKS = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
DECIMAL_COMMA = re.compile(r"[+-]?(?:\d{1,15}|\d{1,3}(?:\.\d{3})+)(?:,\d+)?")
THOUSANDS_COMMA = re.compile(r"[+-]?(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")
UNKNOWN = MISSING | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
UNKNOWN_WORDS = pa.array(sorted(UNKNOWN), pa.large_string())


def parse_extras(
    cells: pd.DataFrame, positions: Mapping[str, int], delimiter: str
) -> dict[str, np.ndarray | ExtensionArray]:
    """Each column's values, by its name. One with neither a header nor a value is dropped.

    Columns of plain numbers, such as a hundred of odds, are converted together, each distinct cell once.
    """
    if not positions:
        return {}
    columns = [pa.array(cells[index].array, pa.large_string()) for index in positions.values()]
    chunks = [chunk for text in columns for chunk in (text.chunks if isinstance(text, pa.ChunkedArray) else [text])]
    coded = pa.concat_arrays(chunks).dictionary_encode()
    codes = coded.indices.to_numpy().reshape(len(columns), len(cells))
    distinct = _known(coded.dictionary)
    is_number = pc.match_substring_regex(distinct, f"^(?:{PLAIN})$")
    numbers = pc.if_else(is_number, distinct, None).cast("float64").to_numpy(zero_copy_only=False)
    is_number_or_blank = is_number.fill_null(True).to_numpy(zero_copy_only=False)

    parsed = {}
    for name, column, own, is_plain in zip(
        positions, columns, codes, is_number_or_blank[codes].all(axis=1), strict=True
    ):
        if not is_plain:
            parsed[name] = _parse_other(column, delimiter)
        elif not name.startswith("unnamed") or not np.isnan(numbers[own]).all():
            parsed[name] = numbers[own]
    return parsed


def _known(cells: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.utf8_lower(text), UNKNOWN_WORDS), None, text)


def _parse_other(column: pa.Array | pa.ChunkedArray, delimiter: str) -> np.ndarray | ExtensionArray:
    """Numbers with commas or accountants' signs, or else text."""
    distinct = pc.unique(column)
    codes = pc.index_in(column, distinct).to_numpy()
    written = [without_controls(cell).strip() for cell in distinct.to_pylist()]
    known = [None if cell.lower() in UNKNOWN else FORMULA_GUARD.sub("", cell) for cell in written]
    if (numbers := _written_numbers(known, delimiter)) is not None:
        return numbers.take(codes)
    # Among words, "None" is one more, as in Full, Limited, None. Beside True and False it is Python's unknown.
    if not {"True", "False", None}.issuperset(known):
        known = [cell if cell.lower() == "none" else value for cell, value in zip(written, known, strict=True)]
    return pd.array(known, TEXT).take(codes)


def _written_numbers(cells: Sequence[str | None], delimiter: str) -> np.ndarray | None:
    """None unless all are in one style. Where `1,234` could be either, a file with semicolons means a decimal comma."""
    if not all(NUMBER_SIGNS.fullmatch(cell) for cell in cells if cell):
        return None
    signed = [cell and NEGATIVE_IN_BOOKS.sub(r"-\1\2", cell.replace("−", "-")) for cell in cells]
    styles = [(DECIMAL_COMMA, ".", ","), (THOUSANDS_COMMA, ",", ".")]
    for pattern, thousands, decimal in styles if delimiter == ";" else styles[::-1]:
        if all(pattern.fullmatch(cell) for cell in signed if cell):
            return np.array(
                [cell and float(cell.replace(thousands, "").replace(decimal, ".")) for cell in signed], float
            )
    return None
