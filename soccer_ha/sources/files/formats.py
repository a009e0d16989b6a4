"""Open a file of any supported format as sheets of text, so that the later steps need not know the format."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import charset_normalizer
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.headers import header_score, simplified
from soccer_ha.sources.files.json_records import json_sheet
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import (
    FULL_HEADER,
    HEADER_SEARCH_ROWS,
    MAX_FILE_BYTES,
    Row,
    Sheet,
    cell_text,
    check_size,
    sheet_from_rows,
)
from soccer_ha.sources.files.statistics_files import STATISTICS_SUFFIXES, statistics_sheets
from soccer_ha.sources.files.values import MAX_NAME_LENGTH
from soccer_ha.text import path_text

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl")
ZIP, GZIP, OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
UNREAD_FORMATS = {
    b"SQLite format 3": "an SQLite database. Export its table of matches, as with: "
    'sqlite3 -header -csv FILE "SELECT * FROM TABLE" > matches.csv',
    b"%PDF-": "a PDF document. Copy its table of results into a spreadsheet, and save that.",
    b"ARROW1": "an Arrow or Feather file. Write it as parquet or CSV.",
    **dict.fromkeys((b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91"), "an archive other than zip or gz. Unpack it."),
}
MAX_COLUMN_BYTES = 50 * 10**6
QUOTED_LINE = re.compile(r'"((?:[^"]|"")*)"')
DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 200_000
COMPETITION_WORDS = re.compile(r"men\b|ladies|\bu-?\d\d|under|youth|reserve|division|league|liga|cup\b", re.IGNORECASE)


def read_sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    """The format is told by content, not by the file's name, except for R's and Stata's."""
    where = path_text(path)
    check_size(where, size=path.stat().st_size)
    if path.suffix.lower() in STATISTICS_SUFFIXES:
        return statistics_sheets(where, path)
    content = path.read_bytes()
    if content.startswith(GZIP) or (content.startswith(ZIP) and not _is_workbook(where, content)):
        return _unpacked_sheets(where, content, options)
    return _sheets(where, content, options)


def _sheets(where: str, content: bytes, options: ReadOptions) -> list[Sheet]:
    for opening, what in UNREAD_FORMATS.items():
        if content.startswith(opening):
            raise NotResults(f"{where} is {what}")
    if content.startswith(b"PAR1"):
        return [_parquet(where, content, options)]
    if content.startswith(OLD_EXCEL) or (content.startswith(ZIP) and _is_workbook(where, content)):
        return _workbook(where, content, options)
    if content.startswith((ZIP, GZIP)):
        raise NotResults(f"{where} is an archive within an archive. Unpack it.")
    return [text_sheet(where, content, options)]


@contextmanager
def _unpacking(where: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        raise SoccerhaError(
            f"{where} is damaged, or is locked with a password. Save or download it again, or unpack it yourself."
        ) from error


def _is_workbook(where: str, content: bytes) -> bool:
    """Excel's and OpenDocument's are zip archives too."""
    with _unpacking(where), zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(where, size=sum(member.file_size for member in archive.infolist()))
        return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def _unpacked_sheets(where: str, content: bytes, options: ReadOptions) -> list[Sheet]:
    """Each is named after the file that it was packed from."""
    with _unpacking(where):
        if content.startswith(GZIP):
            inner = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
            check_size(where, size=len(inner))
            members = {where: (PurePosixPath(Path(where).stem), inner)}
        else:
            archive = zipfile.ZipFile(io.BytesIO(content))
            paths = {name: PurePosixPath(name) for name in sorted(archive.namelist())}
            members = {
                f"{where}, {name}": (path, archive.read(name))
                for name, path in paths.items()
                if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith((".", "~$"))
            }
    sheets, refusals = [], []
    for place, (path, inner) in members.items():
        try:
            found = _sheets(place, inner, options)
        except NotResults as refusal:
            refusals.append(refusal)
            continue
        sheets += [replace(sheet, title=sheet.title or path.stem, folders=path.parent.parts) for sheet in found]
    if not sheets:
        raise refusals[0] if refusals else NotResults(f"{where} holds no CSV, JSON, parquet or Excel file. Unpack it.")
    return sheets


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

    if len(opening) > 1 and all(QUOTED_LINE.fullmatch(line) for line in opening[:HEADER_SEARCH_ROWS]):
        # A spreadsheet took each line for one cell, and saved it so.
        lines = (found[1] if (found := QUOTED_LINE.fullmatch(line)) else line for line in text.splitlines())
        text = "\n".join(lines).replace('""', '"')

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
    import python_calamine as calamine

    def text(value: object) -> str:
        """A workbook holds every number as a float."""
        if isinstance(value, calamine.CellError):
            return value.value
        return str(int(value)) if isinstance(value, float) and value.is_integer() else cell_text(value)

    sheets = []
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in (one.name for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet):
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            if page.start is None:
                continue
            check_size(where, columns=page.width)
            margin = [""] * page.start[1]  # the blank columns on the left, which the library leaves out
            numbered: Iterator[tuple[int, Any]] = enumerate(page.iter_rows(preserve_errors=True), start=1)
            rows = ((number, [*margin, *map(text, row)]) for number, row in numbered if row.count("") < len(row))
            with suppress(NotResults):  # all its cells are blank
                sheet = sheet_from_rows(f"{where}, sheet {name!r}", rows, options, "row")
                own_league = COMPETITION_WORDS.search(name)
                sheets.append(replace(sheet, title=f"{Path(where).stem} {name}" if own_league else ""))
    except calamine.CalamineError as error:
        raise SoccerhaError(
            f"{where} is damaged, or cannot be read as a workbook ({error}). Save the results' own cells as CSV."
        ) from error
    if not sheets:
        raise NotResults(f"{where} is empty.")
    return sheets


def _parquet(where: str, content: bytes, options: ReadOptions) -> Sheet:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(where, rows=file.metadata.num_rows, columns=file.metadata.num_columns)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=file.schema_arrow.names).read(names)
        ignored = set(map(simplified, options.ignore_columns))
        columns = [
            pa.repeat("", len(column)) if simplified(name) in ignored else _parquet_text(where, name, column)
            for name, column in zip(table.column_names, table.columns, strict=True)
        ]
    except MemoryError:  # Arrow's own is an ArrowException too
        raise
    except (pa.ArrowException, OSError) as error:
        raise SoccerhaError(f"{where} is a damaged parquet file. Write or download it again.") from error
    cells = pa.table(columns, [str(index) for index in range(len(columns))]).to_pandas()
    return Sheet(where, table.column_names, cells.rename(columns=int).set_axis(range(1, len(cells) + 1)), "row")


def _parquet_text(where: str, name: str, column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """The file holds a repeated text once, so a small file can unfold into more than memory holds."""
    if pa.types.is_nested(column.type):
        return pa.array(map(cell_text, column.to_pylist()), pa.string())
    if pa.types.is_dictionary(column.type):
        lengths = (
            pc.binary_length(part.dictionary.cast(pa.large_string())).take(part.indices) for part in column.chunks
        )
        size = sum(pc.sum(length).as_py() or 0 for length in lengths)
        if size > max(MAX_COLUMN_BYTES, MAX_NAME_LENGTH * len(column)):
            raise SoccerhaError(
                f'{where} has {size // 10**6:,} MB of text under {name!r}. Leave it out with --ignore-column "{name}".'
            )
    return column.cast(pa.large_string()).fill_null("")
