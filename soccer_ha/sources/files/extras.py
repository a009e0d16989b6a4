"""Columns that the match table does not define. They are kept, as numbers if they all are."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from soccer_ha.sources.files.values import MISSING
from soccer_ha.text import CONTROL

NEGATIVE_IN_BOOKS = r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$"
# A whole number of more than 15 digits is an identifier, which a float would change.
PLAIN = r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?"
DECIMAL_COMMA = r"[+-]?(?:\d{1,15}|\d{1,3}(?:\.\d{3})+)(?:,\d+)?"
THOUSANDS_COMMA = r"[+-]?(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?"
SPREADSHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING_WORDS = pa.array(sorted(MISSING | SPREADSHEET_ERRORS), pa.large_string())


def parse_extras(cells: pd.DataFrame, positions: Mapping[str, int], delimiter: str) -> pd.DataFrame:
    """Columns of plain numbers, such as a hundred of odds, are converted together, each distinct cell once.

    A column with neither a header nor a value is dropped.
    """
    names = list(positions)
    if not names:
        return pd.DataFrame(index=cells.index)
    texts = [pa.array(cells[index], pa.large_string()) for index in positions.values()]
    chunks = [chunk for text in texts for chunk in (text.chunks if isinstance(text, pa.ChunkedArray) else [text])]
    coded = pa.concat_arrays(chunks).dictionary_encode()
    if pc.any(pc.match_substring_regex(coded.dictionary, CONTROL.pattern)).as_py():
        texts = [pc.replace_substring_regex(text, CONTROL.pattern, "") for text in texts]
    codes = coded.indices.to_numpy().reshape(len(names), len(cells))
    distinct = _known(coded.dictionary)
    is_number = pc.match_substring_regex(distinct, f"^(?:{PLAIN})$")
    numbers = pc.if_else(is_number, distinct, None).cast("float64").to_numpy(zero_copy_only=False)
    plain = is_number.fill_null(True).to_numpy(zero_copy_only=False)[codes].all(axis=1)
    blank = distinct.is_null().to_numpy(zero_copy_only=False)[codes].all(axis=1)
    wanted = ~(blank & np.char.startswith(names, "unnamed"))
    table = pd.DataFrame(numbers[codes[plain & wanted]].T, cells.index, np.compress(plain & wanted, names))
    others = {names[row]: _parse_other(texts[row], cells.index, delimiter) for row in np.flatnonzero(~plain)}
    return pd.concat([table, pd.DataFrame(others, cells.index)], axis=1)[np.compress(wanted, names)]


def _known(cells: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.utf8_lower(text), MISSING_WORDS), None, text)


def _parse_other(cells: pa.Array, index: pd.Index, delimiter: str) -> pd.Series:
    """Where `1,234` could be either, a file with semicolons means a decimal comma."""
    text = _known(cells)
    if pc.any(pc.starts_with(text, "'")).as_py():
        text = pc.replace_substring_regex(text, r"^'([=+\-@])", r"\1")
    if _all_match(text, r"[-+−(),.\d]+"):
        signed = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), NEGATIVE_IN_BOOKS, r"-\1\2")
        styles = [(DECIMAL_COMMA, ".", ","), (THOUSANDS_COMMA, ",", ".")]
        for pattern, thousands, decimal in styles if delimiter == ";" else styles[::-1]:
            if _all_match(signed, pattern):
                plain = pc.replace_substring(pc.replace_substring(signed, thousands, ""), decimal, ".")
                return pd.Series(plain.cast("float64").to_numpy(zero_copy_only=False), index)
    # Among words, "None" is one more, as in Full, Limited, None. Beside True and False it is Python's unknown.
    written = pc.utf8_trim_whitespace(cells)
    is_none = pc.equal(pc.utf8_lower(written), "none")
    if pc.any(is_none).as_py() and not _all_match(text, "True|False"):
        text = pc.if_else(is_none, written, text)
    return pd.Series(text, index, "str")


def _all_match(text: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(pc.unique(text), f"^(?:{pattern})$"), min_count=0).as_py())
