"""Read the user's own files, and write them as one match table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS
from soccer_ha.parallel import Pool
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.imported import Imported
from soccer_ha.sources.importing import SUFFIXES, folder_files, read_paths
from soccer_ha.store.artefacts import Provenance, write_bytes, write_table
from soccer_ha.store.ledger import recorded_digests
from soccer_ha.store.ownership import is_replaceable
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import csv_bytes

Input: TypeAlias = str | Path | pd.DataFrame
Paths: TypeAlias = Input | Iterable[Input]


def import_matches(
    paths: Paths,
    out: str | Path | None = None,
    options: ReadOptions = ReadOptions(),
    overwrite: bool = False,
    workspace: Workspace = Workspace(),
    workers: int | None = None,
    where: Mapping[str, object] | None = None,
    keep_outliers: bool = False,
) -> Imported:
    """Read results into the match table.

    Args:
        paths: A file, a folder or a pandas DataFrame, or several of them. A DataFrame may have any layout that a file
            may have, with columns in its index too, and is left unchanged.
        out: A `.parquet` or `.csv` file to write the table to. Without it, nothing is written.
        options: What the inputs do not say for themselves, such as which header holds which column.
        overwrite: Write `out` even if another file has that name. That file is then kept, with `.kept` added.
        workspace: Where to look for your own `leagues.toml`.
        workers: Cores to read a large folder with; all by default.
        where: By column, a value or a list of them. Only those rows are kept, and only they need be readable.
        keep_outliers: Count as played a run of 0–0 that is too long for chance.

    Returns:
        The table as `matches`, where each row came from as `origins`, and what was `set_aside` or drew `warnings`.
    """
    target = None if out is None else Path(out)
    paths = as_inputs(paths)
    if target:
        _check_target(target, _files_among(paths), overwrite)
    with Pool(workers) as pool:
        imported = read_inputs(paths, options, workspace, pool, target, Purpose(where or {}, None, keep_outliers))
    if where:
        imported = imported.only(chosen_rows(RowFilter(where=where), imported.matches).index)
    imported = imported.with_near_names()
    if target and target.suffix.lower() == ".csv":
        # The byte-order mark makes Excel read accents correctly.
        write_bytes(target, b"\xef\xbb\xbf" + csv_bytes(imported.matches))
    elif target:
        write_table(target, imported.matches, Provenance(imported.input_digests, asdict(options)))
    return imported


def read_inputs(
    paths: Paths,
    options: ReadOptions,
    workspace: Workspace,
    pool: Pool,
    skip: Path | None = None,
    purpose: Purpose = Purpose(),
) -> Imported:
    """Without the search for misspelt names, which is slow where the teams are many."""
    given = as_inputs(paths)
    frames = [item for item in given if isinstance(item, pd.DataFrame)]
    return read_paths(_files_among(given), options, all_leagues(workspace.leagues_file), skip, frames, pool, purpose)


def as_inputs(paths: Paths) -> list[Input]:
    """The inputs as a list, which can be looked at more than once."""
    return [paths] if isinstance(paths, str | Path | pd.DataFrame) else list(paths)


def _files_among(given: Iterable[Input]) -> list[Path]:
    return [Path(item) for item in given if not isinstance(item, pd.DataFrame)]


def is_in_memory(inputs: Sequence[Input]) -> bool:
    """Whether any of the inputs is a DataFrame, in which case nothing is written unasked."""
    return any(isinstance(item, pd.DataFrame) for item in inputs)


def _check_target(target: Path, inputs: list[Path], overwrite: bool) -> None:
    if target.suffix.lower() not in (".parquet", ".csv"):
        raise SoccerhaError(f"--out must end in .parquet or .csv, and {target} does not.")
    if any(path.resolve() == target.resolve() for path in inputs):
        raise SoccerhaError(f"{target} is one of the inputs. Give --out another name.")
    if overwrite or not target.is_file() or is_replaceable(target):
        return
    for folder in inputs:
        if folder.is_dir() and target.resolve() in (path.resolve() for path in folder_files(folder, SUFFIXES)):
            raise SoccerhaError(
                f"{target} is one of the inputs: it is in {folder}, and is not an untouched earlier import. "
                "Give --out another name."
            )
    # An import that was edited since is kept under another name. Anything else is more likely a slip in --out.
    if not recorded_digests(target) and not _has_match_table_header(target):
        raise SoccerhaError(f"{target} exists and is not an earlier import. Choose another --out, or add --overwrite.")


def _has_match_table_header(path: Path) -> bool:
    with path.open("rb") as file:
        return ",".join(LEADING_COLUMNS).encode() in file.read(100)
