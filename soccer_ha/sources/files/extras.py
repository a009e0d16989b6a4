"""Columns that the match table does not define. They are kept, as numbers if they all are."""

import pandas as pd

from soccer_ha.sources.files.values import MISSING

NEGATIVE_IN_BOOKS = r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$"
PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?"
DECIMAL_COMMA = r"[+-]?(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?"
THOUSANDS_COMMA = r"[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?"


def parse_extra(column: pd.Series, delimiter: str) -> pd.Series:
    """Where `1,234` could be either, a file with semicolons means a decimal comma."""
    codes, distinct = pd.factorize(column)
    text = pd.Series(distinct, dtype="str").str.strip().str.replace(r"^'([=+\-@])", r"\1", regex=True)
    text = text.mask(text.str.lower().isin(MISSING))
    signed = text.str.replace("−", "-").str.replace(NEGATIVE_IN_BOOKS, r"-\1\2", regex=True)
    known = signed.dropna()
    styles = [(DECIMAL_COMMA, ".", ","), (THOUSANDS_COMMA, ",", ".")]
    for pattern, thousands, decimal in [(PLAIN, ",", "."), *(styles if delimiter == ";" else styles[::-1])]:
        if known.str.fullmatch(pattern).all() and not known.str.fullmatch(r"\d{16,}").any():
            text = signed.str.replace(thousands, "").str.replace(decimal, ".").astype("float64")
            break
    return text.take(codes).set_axis(column.index)
