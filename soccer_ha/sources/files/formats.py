"""Each file format, as sheets of text."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pyarrow as pa
import pyarrow.parquet as pq

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.columns import NotResults, header_score
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import FULL_HEADER, HEADER_SEARCH_ROWS, Row, Sheet, check_size, sheet_from_rows

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 200_000
MAX_JSON_DEPTH = 8
AFTER_EXTRA_TIME = {"score et": "score ft", "score1et": "score1", "score2et": "score2"}
COMPETITION_WORDS = re.compile(r"men\b|ladies|\bu-?\d\d|under|youth|reserve|division|league|liga|cup\b", re.IGNORECASE)


def read_sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    """The format is told by content, not by the file's name."""
    where = str(path)
    check_size(where, size=path.stat().st_size)
    content = path.read_bytes()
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
    return (_json if is_json else _delimited)(where, text, options)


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
        rows = (line.split(delimiter) for line in islice(opening, HEADER_SEARCH_ROWS))
        return max(((header_score(row, options), len(row)) for row in rows), default=(0, 0))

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
                rows = enumerate(([_text(value) for value in row] for row in page.values), start=1)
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
            pa.array(map(_text, column.to_pylist()), pa.string())
            if pa.types.is_nested(column.type)
            else column.cast(pa.large_string()).fill_null("")
            for column in table.columns
        ]
    except (pa.ArrowException, OSError) as error:
        raise SoccerhaError(f"{where} is a damaged parquet file. Write or download it again.") from error
    cells = pa.table(columns, [str(index) for index in range(len(columns))]).to_pandas()
    return Sheet(where, table.column_names, cells.rename(columns=int).set_axis(range(1, len(cells) + 1)), "row")


def _json(where: str, text: str, options: ReadOptions) -> Sheet:
    try:
        decoder, documents, position = json.JSONDecoder(), [], 0
        text = text.strip()
        while position < len(text):  # one document, or one per line
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            while text[position : position + 1].isspace():
                position += 1
    except json.JSONDecodeError as error:
        raise SoccerhaError(f"{where}, line {error.lineno}: this is not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise SoccerhaError(f"{where} is JSON that is nested too deeply, or holds too long a number.") from error
    records = _records(documents, options)
    if not records:
        raise NotResults(f"{where} holds no list of matches with known keys. Name them with --column.")
    headers = list(dict.fromkeys(key for record in records for key in record))
    rows = ((number, [record.get(key, "") for key in headers]) for number, record in enumerate(records, start=1))
    sheet = sheet_from_rows(where, (row for part in ([(0, headers)], rows) for row in part), options, "record")
    title = documents[0].get("name") if len(documents) == 1 and isinstance(documents[0], dict) else None
    return replace(sheet, title=title if isinstance(title, str) else "")


def _records(value: Any, options: ReadOptions, depth: int = 0) -> list[dict[str, str]]:
    """The matches, wherever they are nested."""
    if depth > MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return []
    if isinstance(value, dict):
        if header_score(list(value), options) >= 3 and all(isinstance(part, dict | list) for part in value.values()):
            return _from_columns(value)
        flat = dict(_flattened(value))
        known = header_score(list(flat), options)
        lists = (part for part in value.values() if isinstance(part, list))
        if known >= FULL_HEADER or (known >= 2 and not any(_records(part, options, depth + 1) for part in lists)):
            return [flat | {usual: flat[late] for late, usual in AFTER_EXTRA_TIME.items() if flat.get(late)}]
    parts = value.values() if isinstance(value, dict) else value
    return [record for part in parts for record in _records(part, options, depth + 1)]


def _from_columns(columns: dict[str, Any]) -> list[dict[str, str]]:
    """A list or a mapping per column, as pandas writes."""
    keyed = {name: part if isinstance(part, dict) else dict(enumerate(part)) for name, part in columns.items()}
    rows = dict.fromkeys(row for part in keyed.values() for row in part)
    return [{name: _text(part.get(row)) for name, part in keyed.items()} for row in rows]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key} ")
        else:
            yield prefix + key, _text(value)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list) and len(value) == 2 and all(isinstance(part, int) for part in value):
        return f"{value[0]}-{value[1]}"
    return str(value)
