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
from soccer_ha.matches.schema import outcome_stems
from soccer_ha.parallel import ALONE, Pool, attempted
from soccer_ha.sources.files.bad_rows import BadRows
from soccer_ha.sources.files.data_frames import frame_sheet
from soccer_ha.sources.files.formats import TABLE_SUFFIXES, read_sheets
from soccer_ha.sources.files.good_rows import read_matches
from soccer_ha.sources.files.grounds import with_chosen_hosts
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.files.remedies import Mendable, NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.statistics_files import STATISTICS_SUFFIXES
from soccer_ha.sources.imported import Imported
from soccer_ha.sources.match_table import combine
from soccer_ha.sources.one_input import Reading, SetAside
from soccer_ha.sources.proposals import with_proposal
from soccer_ha.store.artefacts import file_digest
from soccer_ha.text import path_text

if TYPE_CHECKING:
    from soccer_ha.sources.fbref.pages import Page

SUFFIXES = (*TABLE_SUFFIXES, ".gz", ".zip", ".html", ".htm", *STATISTICS_SUFFIXES)
NO_FILES = f"No results file was found. In a folder, the files that are read end in {', '.join(SUFFIXES)}."
UNNAMED_LEAGUE = "Matches"

Sheets = list[Reading | NotResults | BadRows]
"""Each sheet of a file as it was read, or why it was not."""


def read_paths(
    paths: Iterable[Path],
    options: ReadOptions,
    leagues: Sequence[League],
    skip: Path | None = None,
    frames: Sequence[pd.DataFrame] = (),
    pool: Pool = ALONE,
    purpose: Purpose = Purpose(),
) -> Imported:
    """Where further options would overcome a refusal, it proposes them."""
    read = partial(_read_all, list(_files(paths, skip)), frames, leagues, pool)
    try:
        return read(options, purpose)
    except Mendable as refusal:
        raise with_proposal(refusal, read, options, purpose) from None


def _read_all(
    files: Sequence[tuple[Path, bool]],
    frames: Sequence[pd.DataFrame],
    leagues: Sequence[League],
    pool: Pool,
    options: ReadOptions,
    purpose: Purpose,
) -> Imported:
    """A file that is named must hold matches. In a folder, one that holds none is set aside."""
    sheets: Sheets = []
    digests = {}
    for number, frame in enumerate(frames, start=1):
        where = "DataFrame" if len(frames) == 1 else f"DataFrame {number}"
        reading, digests[where] = _read_frame(where, frame, options, purpose)
        sheets.append(reading)
    pages = []
    read = pool.map(attempted(partial(_read_file, options, purpose)), [path for path, _ in files], "Reading files")
    for (_, named), content in zip(files, read, strict=True):
        if isinstance(content, NotResults) and not named:
            sheets.append(content)
        elif isinstance(content, SoccerhaError):
            raise content
        elif isinstance(content, list):
            sheets += content
        else:
            pages.append(content)
    if bad := [sheet for sheet in sheets if isinstance(sheet, BadRows)]:
        faults = [fault for error in bad for fault in error.faults]
        raise BadRows.of(faults, are_most=not all(error.remedies for error in bad))
    readings = [sheet for sheet in sheets if isinstance(sheet, Reading)]
    refusals = [sheet for sheet in sheets if isinstance(sheet, NotResults)]
    if pages:
        from soccer_ha.sources.fbref.match_reports import page_readings

        readings += [with_chosen_hosts(reading, options) for reading in page_readings(pages, leagues)]
    if not readings:
        raise _most_hopeful(refusals) if refusals else SoccerhaError(NO_FILES)
    headers = {simplified(header) for reading in readings for header in reading.headers}
    for header in (*options.columns.values(), *options.ignore_columns):
        if simplified(header) not in headers:
            raise SoccerhaError(f"The input has no column {header!r}. Check --column and --ignore-column.")
    digests |= {path_text(path): file_digest(path) for path, _ in files}
    skipped = [SetAside(str(refusal), "holds no matches") for refusal in refusals]
    imported = combine(readings, options, leagues, skipped, purpose.keep_outliers)
    if not any(imported.matches[f"home_{stem}"].notna().any() for stem in outcome_stems(imported.matches)):
        raise SoccerhaError(
            f"No match in {readings[0].where} has a score. If other columns hold them, name them with "
            "--column home_goals=HEADER --column away_goals=HEADER."
        )
    return replace(imported, input_digests=digests)


def _read_frame(where: str, frame: pd.DataFrame, options: ReadOptions, purpose: Purpose) -> tuple[Reading, str]:
    """Its matches, and a digest of its headers and cells."""
    sheet = frame_sheet(where, frame)
    reading = read_matches(sheet, Path(UNNAMED_LEAGUE), options, purpose)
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


def _labelled(reading: Reading, sheet: Sheet, path: Path, one_of_several: bool) -> Reading:
    folder = path.resolve().parent
    name = re.findall(r", sheet .(.*).$", reading.where.removeprefix(path_text(path))) if one_of_several else []
    labels = (*map(path_text, folder.parts), *sheet.folders, *name)
    return replace(reading, labels=labels, folder=path_text(folder.name))


def _read_file(options: ReadOptions, purpose: Purpose, path: Path) -> "Sheets | Page":
    """A page saved from FBref, or else the file's sheets, of which at least one must hold matches."""
    if _is_html(path):
        from soccer_ha.sources.fbref.pages import read_page

        return read_page(path, matches_only=True)
    sheets = read_sheets(path, options)
    found: Sheets = []
    for sheet in sheets:
        try:
            found.append(read_matches(sheet, path, options, purpose))
        except (NotResults, BadRows) as error:
            found.append(error)
    refusals = [one for one in found if isinstance(one, NotResults)]
    if len(refusals) == len(found):
        raise _most_hopeful(refusals)
    one_of_several = len(found) - len(refusals) > 1
    return [
        _labelled(one, sheet, path, one_of_several) if isinstance(one, Reading) else one
        for one, sheet in zip(found, sheets, strict=True)
    ]


def _most_hopeful(refusals: Sequence[NotResults]) -> NotResults:
    return next((refusal for refusal in refusals if refusal.remedies), refusals[0])
