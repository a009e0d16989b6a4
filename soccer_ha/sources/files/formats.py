"""Each file format, as sheets of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import charset_normalizer
import pyarrow as pa
import pyarrow.parquet as pq

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.headers import NotResults, header_score
from soccer_ha.sources.files.json_records import json_sheet
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import (
    FULL_HEADER,
    HEADER_SEARCH_ROWS,
    Row,
    Sheet,
    cell_text,
    check_size,
    sheet_from_rows,
)
from soccer_ha.sources.files.statistics_files import STATISTICS_SUFFIXES, statistics_sheets
from soccer_ha.text import path_text

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 200_000
COMPETITION_WORDS = re.compile(r"men\b|ladies|\bu-?\d\d|under|youth|reserve|division|league|liga|cup\b", re.IGNORECASE)


def read_sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    """The format is told by content, not by the file's name, except for R's and Stata's."""
    where = path_text(path)
    check_size(where, size=path.stat().st_size)
    content = path.read_bytes()
    if path.suffix.lower() in STATISTICS_SUFFIXES:
        return statistics_sheets(where, path)
    if content.startswith(b"PAR1"):
        return [_parquet(where, content)]
    if content.startswith(b"PK\x03\x04"):
        return _workbook(where, content, options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotResults(f"{where} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    return [text_sheet(where, content, options)]


def text_sheet(where: str, content: bytes, options: ReadOptions) -> Sheet:
    check_size(where, rows=content.count(b"\n") - HEADER_SEARCH_ROWS if b"{" not in content[:200] else 0)
    text = _decode(where, content, options.encoding)
    is_json = where.lower().endswith((".json", ".jsonl")) or re.match(r'\s*(\{\s*"|\[\s*[{\]])', text)
    return (json_sheet if is_json else _delimited)(where, text, options)


def _decode(where: str, content: bytes, encoding: str | None) -> str:
    # Left to choose among all encodings, the library garbles many Windows-1252 files.
    candidates = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    decoded = charset_normalizer.from_bytes(content, cp_isolation=candidates, threshold=1.0).best()
    if decoded is None:
        raise NotResults(f"{where} is not text in {' or '.join(candidates)}. Name its encoding with --encoding.")
    return str(decoded).removeprefix("\ufeff")


def _delimited(where: str, text: str, options: ReadOptions) -> Sheet:
    opening = [line[:20_000] for line in text[:SAMPLE_CHARACTERS].splitlines() if line.strip(f"{DELIMITERS} ")]

    def evidence(delimiter: str) -> tuple[int, int]:
        best = (0, 0)
        for row in (line.split(delimiter) for line in islice(opening, HEADER_SEARCH_ROWS) if delimiter in line):
            best = max(best, (header_score(row, options), len(row)))
            if best[0] >= FULL_HEADER:
                break
        return best

    delimiter = max(DELIMITERS, key=evidence)
    return sheet_from_rows(where, _csv_rows(where, text, delimiter), options, "line", delimiter)


def _csv_rows(where: str, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(_swallows_rows(cell, delimiter, len(cells)) for cell in cells):
                raise csv.Error("a quotation mark is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SoccerhaError(f"{where}, line {line}: {error}. Look for a stray quotation mark there.") from error


def _swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    """A quoted cell may hold line breaks, but not what look like further rows."""
    return "\n" in cell and cell.count(delimiter) >= max(3, width - 1)


def _workbook(where: str, content: bytes, options: ReadOptions) -> list[Sheet]:
    import openpyxl

    sheets = []
    try:
        check_size(where, size=sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            for page in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                page.reset_dimensions()  # some programs write a wrong size, which would cut rows off
                rows = enumerate(([cell_text(value) for value in row] for row in page.values), start=1)
                if any(value is not None for row in page.values for value in row):
                    sheet = sheet_from_rows(f"{where}, sheet {page.title!r}", rows, options, "row")
                    own_league = COMPETITION_WORDS.search(page.title)
                    sheets.append(replace(sheet, title=f"{Path(where).stem} {page.title}" if own_league else ""))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise SoccerhaError(
            f"{where} is damaged, or is not an xlsx workbook. Save it again as .xlsx or CSV."
        ) from error
    if not sheets:
        raise NotResults(f"{where} is empty.")
    return sheets


def _parquet(where: str, content: bytes) -> Sheet:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(where, rows=file.metadata.num_rows, columns=file.metadata.num_columns)
        table = file.read([name for name in file.schema_arrow.names if not name.startswith("__index_level_")])
        columns = [
            pa.array(map(cell_text, column.to_pylist()), pa.string())
            if pa.types.is_nested(column.type)
            else column.cast(pa.large_string()).fill_null("")
            for column in table.columns
        ]
    except (pa.ArrowException, OSError) as error:
        raise SoccerhaError(f"{where} is a damaged parquet file. Write or download it again.") from error
    cells = pa.table(columns, [str(index) for index in range(len(columns))]).to_pandas()
    return Sheet(where, table.column_names, cells.rename(columns=int).set_axis(range(1, len(cells) + 1)), "row")
