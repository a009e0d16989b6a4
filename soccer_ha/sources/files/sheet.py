"""A table of text cells, with the line that each row came from."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain, islice
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.bad_rows import BadRows, Fault
from soccer_ha.sources.files.headers import OVERFLOW, header_score
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults

MAX_FILE_BYTES = 500 * 10**6
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2000
MAX_ABSENT_CELLS = 20_000_000
HEADER_SEARCH_ROWS = 50
FULL_HEADER = 4
CHUNK_CELLS = 1_000_000
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)

Row = tuple[int, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Sheet:
    where: str
    headers: list[str]
    cells: pd.DataFrame
    """Columns by position, and rows by line number. A blank cell is an empty string."""
    unit: str = "line"
    title: str = ""
    """What the file calls itself, if anything."""
    delimiter: str = ""
    has_header: bool = True
    """If not, `headers` are the columns' positions."""
    season: str = ""
    """The season that its title states, if any."""
    folders: tuple[str, ...] = ()
    """Those that it lies in, inside an archive."""

    def refuse(self, line: int, problem: str) -> NoReturn:
        raise SoccerhaError(f"{self.where}, {self.unit} {line}: {problem}")

    def reject(self, cause: str, problems: Mapping[int, str]) -> None:
        """Stop at these bad rows, if there are any. Each has its problem, by its line."""
        if problems:
            raise BadRows.of([Fault(self.where, self.unit, line, cause, text) for line, text in problems.items()])

    def parse(self, column: pd.Series, parser: Callable[[str], Any], dtype: str | type = object) -> pd.Series:
        """Parse each distinct cell once. A ValueError says what is wrong with the cell, and makes its rows bad."""
        codes, cells = column.array.factorize()
        values = np.empty(len(cells), object)
        complaints = {}
        for code, cell in enumerate(cells.tolist()):
            try:
                values[code] = parser(cell)
            except ValueError as error:
                complaint = f"under {self.headers[column.name].strip()[:60]!r} {error}"
                complaints[code] = f"a cell {complaint.partition('. ')[0].rstrip('.')}", f"{cell[:60]!r} {complaint}"
        if complaints:
            bad = np.isin(codes, list(complaints))
            rows = zip(column.index[bad].tolist(), codes[bad].tolist(), strict=True)
            raise BadRows.of([Fault(self.where, self.unit, line, *complaints[code]) for line, code in rows])
        kind = _dtype(dtype)
        return pd.Series(pd.array(values, kind, copy=False).take(codes), column.index, kind, copy=False)


_dtype = cache(pd.api.types.pandas_dtype)


def check_size(where: str, size: int = 0, rows: int = 0, columns: int = 0, absent_cells: int = 0) -> None:
    """`absent_cells` are those that rows lack. They take no room in the file, but would in a table."""
    for found, limit, unit in (
        (size, MAX_FILE_BYTES, "bytes"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
    ):
        if found > limit:
            raise SoccerhaError(f"{where} has more than {limit:,} {unit}, which is the limit. Split it.")
    if absent_cells > MAX_ABSENT_CELLS:
        raise SoccerhaError(
            f"{where} has far more headers than its rows have cells: over {MAX_ABSENT_CELLS:,} cells are lacking. "
            "Remove the columns that are not used."
        )


def sheet_from_rows(where: str, rows: Iterator[Row], options: ReadOptions, unit: str, delimiter: str = "") -> Sheet:
    """The header is the first row with enough known names, or else the best; what stands above it is a title."""
    filled = (row for row in rows if any(row[1]))
    opening = list(islice(filled, HEADER_SEARCH_ROWS))
    if not opening:
        raise NotResults(f"{where} is empty.")
    position = _header_position([cells for _, cells in opening], options)
    headers = list(opening[position][1])
    check_size(where, columns=len(headers))
    has_header = unit == "record" or not _is_data(headers)
    if not has_header:
        headers = [str(number) for number in range(1, len(headers) + 1)]
    body = opening[position + 1 :] if has_header else opening[position:]
    cells = _frame(where, chain(body, filled), len(headers))
    return Sheet(where, [*headers, OVERFLOW], cells, unit, delimiter=delimiter, has_header=has_header)


def _header_position(rows: Sequence[Sequence[str]], options: ReadOptions) -> int:
    """Where no row has two known names, it is the first that is about as wide as the table."""
    scores = []
    for position, row in enumerate(rows):
        scores.append(0 if _is_data(row) else header_score(row, options))
        if scores[-1] >= FULL_HEADER:
            return position
    if max(scores) >= 2:
        return scores.index(max(scores))
    widths = [sum(map(bool, row)) for row in rows]
    return next(index for index, width in enumerate(widths) if width * 2 > max(widths))


def _is_data(row: Sequence[str]) -> bool:
    """It holds a date or a score, and hardly a known header."""
    numbers = sum(bool(re.fullmatch(r"\s*\d[\d\s:./TZ+–-]*", cell)) for cell in row)
    return numbers >= 2 and header_score(row, ReadOptions()) < FULL_HEADER


def _frame(where: str, rows: Iterator[Row], width: int) -> pd.DataFrame:
    """The rows as columns of text. They are converted in chunks, since Python's strings take far more room."""
    lines: list[int] = []
    chunks = []
    absent = 0
    while True:
        flat: list[str] = []
        for line, cells in islice(rows, CHUNK_CELLS // (width + 1)):
            lines.append(line)
            absent += width - len(cells)
            flat += _fitted(cells, width)
        if not flat:
            break
        check_size(where, rows=len(lines), absent_cells=absent)
        chunks.append(_columns(flat, width + 1))
    if not chunks:
        return pd.DataFrame(columns=range(width + 1), dtype="str")
    columns = (pd.arrays.ArrowStringArray(pa.chunked_array(parts), dtype=TEXT) for parts in zip(*chunks, strict=True))
    return pd.DataFrame(dict(enumerate(columns)), lines, copy=False)


def _fitted(cells: Sequence[str], width: int) -> list[str]:
    """A short row is padded. What a long row has beyond the header goes into one further cell."""
    if len(cells) > width:
        return [*cells[:width], " ".join(cells[width:]).strip()]
    return [*cells, *[""] * (width + 1 - len(cells))]


def _columns(flat: list[str], count: int) -> list[pa.Array]:
    """Cells that are listed row after row, as `count` columns."""
    height = len(flat) // count
    by_column = pa.array(flat, pa.large_string()).take(np.arange(len(flat)).reshape(height, count).T.ravel())
    return [by_column.slice(index * height, height) for index in range(count)]


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list) and len(value) == 2 and all(isinstance(part, int) for part in value):
        return f"{value[0]}-{value[1]}"
    return str(value)
