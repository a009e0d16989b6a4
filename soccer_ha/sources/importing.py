"""Find and read any supported files, alone or in folders."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.parallel import ALONE, Pool, attempted
from soccer_ha.sources.files.data_frames import frame_sheet
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.grounds import with_chosen_hosts
from soccer_ha.sources.files.headers import NotResults, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.rows import read_matches
from soccer_ha.sources.files.statistics_files import STATISTICS_SUFFIXES
from soccer_ha.sources.imported import Imported
from soccer_ha.sources.match_table import combine
from soccer_ha.sources.one_input import Reading, SetAside
from soccer_ha.store.artefacts import file_digest
from soccer_ha.text import path_text

if TYPE_CHECKING:
    from soccer_ha.sources.fbref.pages import Page

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".html", ".htm"),
    *STATISTICS_SUFFIXES,
)
UNNAMED_LEAGUE = "Matches"

Sheets = list[Reading | NotResults]
"""Each sheet of a file as it was read, or why it was not."""


def read_paths(
    paths: Iterable[Path],
    options: ReadOptions,
    leagues: Sequence[League],
    skip: Path | None = None,
    frames: Sequence[pd.DataFrame] = (),
    pool: Pool = ALONE,
) -> Imported:
    """A file that is named must hold matches. In a folder, one that holds none is set aside."""
    readings: list[Reading] = []
    digests = {}
    for number, frame in enumerate(frames, start=1):
        where = "DataFrame" if len(frames) == 1 else f"DataFrame {number}"
        reading, digests[where] = _read_frame(where, frame, options)
        readings.append(reading)
    pages = []
    skipped: list[SetAside] = []
    files = list(_files(paths, skip))
    read = pool.map(attempted(partial(_read_file, options)), [path for path, _ in files], "Reading files")
    for (_, named), content in zip(files, read, strict=True):
        if isinstance(content, NotResults) and not named:
            skipped.append(SetAside(str(content), "holds no matches"))
        elif isinstance(content, SoccerhaError):
            raise content
        elif isinstance(content, list):
            readings += [sheet for sheet in content if isinstance(sheet, Reading)]
            skipped += [SetAside(str(sheet), "holds no matches") for sheet in content if isinstance(sheet, NotResults)]
        else:
            pages.append(content)
    if pages:
        from soccer_ha.sources.fbref.match_reports import page_readings

        readings += [with_chosen_hosts(reading, options) for reading in page_readings(pages, leagues)]
    if not readings:
        raise SoccerhaError(skipped[0].where if skipped else f"No file there ends in {', '.join(SUFFIXES)}.")
    headers = {simplified(header) for reading in readings for header in reading.headers}
    for header in (*options.columns.values(), *options.ignore_columns):
        if simplified(header) not in headers:
            raise SoccerhaError(f"The input has no column {header!r}. Check --column and --ignore-column.")
    digests |= {path_text(path): file_digest(path) for path, _ in files}
    return replace(combine(readings, options, leagues, skipped), input_digests=digests)


def _read_frame(where: str, frame: pd.DataFrame, options: ReadOptions) -> tuple[Reading, str]:
    """Its matches, and a digest of its headers and cells."""
    sheet = frame_sheet(where, frame)
    reading = read_matches(sheet, Path(UNNAMED_LEAGUE), options)
    cells = pd.util.hash_pandas_object(sheet.cells, index=False).to_numpy()
    digest = hashlib.sha256(repr(sheet.headers).encode() + cells.tobytes()).hexdigest()
    return replace(reading, labels=(where,), row_labels=frame.index if sheet.unit == "position" else None), digest


def _is_html(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head)", file.read(1000), re.IGNORECASE))


def _files(paths: Iterable[Path], skip: Path | None) -> Iterator[tuple[Path, bool]]:
    seen = {skip.resolve()} if skip else set()
    for path in paths:
        if not path.is_file() and not path.is_dir():
            raise SoccerhaError(f"There is no file or folder {path}.")
        for file in folder_files(path, SUFFIXES) if path.is_dir() else [path]:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file, file == path


def folder_files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Without hidden files, Office's lock files, and what a browser saves beside a page."""

    def wanted(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        beside_page = any(
            p.name.endswith("_files") and p.with_name(f"{p.name[:-6]}.html").exists() for p in path.parents
        )
        return not beside_page and not any(part.startswith((".", "~$")) for part in parts)

    return sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in suffixes and path.is_file() and wanted(path)
    )


def _labelled(reading: Reading, path: Path, one_of_several: bool) -> Reading:
    folder = path.resolve().parent
    sheet = re.findall(r"^, sheet .(.*).$", reading.where.removeprefix(path_text(path))) if one_of_several else []
    return replace(reading, labels=(*map(path_text, folder.parts), *sheet), folder=path_text(folder.name))


def _read_file(options: ReadOptions, path: Path) -> "Sheets | Page":
    """A page saved from FBref, or else the file's sheets, of which at least one must hold matches."""
    if _is_html(path):
        from soccer_ha.sources.fbref.pages import read_page

        return read_page(path, matches_only=True)
    found: Sheets = []
    for sheet in read_sheets(path, options):
        try:
            found.append(read_matches(sheet, path, options))
        except NotResults as error:
            found.append(error)
    refusals = [one for one in found if isinstance(one, NotResults)]
    if len(refusals) == len(found):
        raise refusals[0]
    one_of_several = len(found) - len(refusals) > 1
    return [_labelled(one, path, one_of_several) if isinstance(one, Reading) else one for one in found]
