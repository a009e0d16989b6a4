"""Columns that the match table does not define. They are kept, as numbers if they all are."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from soccer_ha.sources.files.values import MISSING

NEGATIVE_IN_BOOKS = r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$"
# A whole number of more than 15 digits is an identifier, which a float would change.
PLAIN = r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?"
DECIMAL_COMMA = r"[+-]?(?:\d{1,15}|\d{1,3}(?:\.\d{3})+)(?:,\d+)?"
THOUSANDS_COMMA = r"[+-]?(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?"
MISSING_WORDS = pa.array(sorted(MISSING), pa.large_string())


def parse_extra(column: pd.Series, delimiter: str) -> pd.Series:
    """Where `1,234` could be either, a file with semicolons means a decimal comma."""
    text = pc.utf8_trim_whitespace(pa.array(column))
    text = pc.if_else(pc.is_in(pc.utf8_lower(text), MISSING_WORDS), None, text)
    if _all_match(text, PLAIN):
        return pd.Series(text.cast("float64").to_numpy(zero_copy_only=False), column.index)
    text = pc.replace_substring_regex(text, r"^'([=+\-@])", r"\1")
    signed = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), NEGATIVE_IN_BOOKS, r"-\1\2")
    styles = [(DECIMAL_COMMA, ".", ","), (THOUSANDS_COMMA, ",", ".")]
    for pattern, thousands, decimal in styles if delimiter == ";" else styles[::-1]:
        if _all_match(signed, pattern):
            plain = pc.replace_substring(pc.replace_substring(signed, thousands, ""), decimal, ".")
            return pd.Series(plain.cast("float64").to_numpy(zero_copy_only=False), column.index)
    return pd.Series(text, column.index, "str")


def _all_match(text: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(text, f"^(?:{pattern})$"), min_count=0).as_py())
