"""Load the matches to study: the paper's, as its authors recorded them, or a user's own, less the faulty ones."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.factors import LIMITS, OTHER_HEADERS
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.sources.imported import Imported
from soccer_ha.store.artefacts import Provenance, current_table, table_digest, write_table
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.metrics import Metrics, league_metrics, score_of
from soccer_ha.studies.factors.nba_fouls import with_nba_fouls
from soccer_ha.studies.factors.paper_leagues import LEAGUES, StudyLeague
from soccer_ha.studies.factors.pinned_files import fetch_league, read_league
from soccer_ha.studies.frame.study_report import Remarks, paired_note
from soccer_ha.studies.readers.faults import Fault, without_faulty

NAME = "factors"


def fetch_leagues(mirror: str | None, workspace: Workspace) -> list[Path]:
    return [path for league in LEAGUES for path in fetch_league(league, _raw_folder(league, workspace), mirror)]


def recorded_tables(nba_fouls: Path | None, workspace: Workspace) -> dict[str, pd.DataFrame]:
    """By league code."""
    recorded = {league.code: read_league(league, _raw_folder(league, workspace)) for league in LEAGUES}
    if nba_fouls:
        recorded["NBA"] = with_nba_fouls(recorded["NBA"], nba_fouls)
    return recorded


def match_table_path(league: StudyLeague, workspace: Workspace) -> Path:
    return workspace.root / "data" / "clean" / NAME / league.sport / f"{league.code.lower()}.parquet"


def store_match_tables(tables: Mapping[str, pd.DataFrame], workspace: Workspace) -> None:
    """For `estimate`."""
    for league in LEAGUES:
        path, origin = match_table_path(league, workspace), Provenance({league.code: table_digest(tables[league.code])})
        if current_table(path, origin) is None:
            write_table(path, tables[league.code], origin)


def own_matches(imported: Imported, rows: RowFilter) -> tuple[pd.DataFrame, Remarks]:
    chosen = chosen_rows(rows, imported.matches)
    matches, faulty = without_faulty(chosen, _impossible_places(chosen, imported))
    return matches, Remarks(
        paired_note(imported.paired_names), imported.about(chosen.index).warnings, [*faulty, *imported.set_aside]
    )


def measured(matches: pd.DataFrame) -> tuple[list[Metrics], list[str]]:
    """Each league's metrics, and a note on each league that has none."""
    leagues, omissions = [], []
    for name, table in matches.groupby("league"):
        if score := score_of(table[~table["neutral"]]):
            leagues.append(league_metrics(name, table, score))
        else:
            omissions.append(f"{name}: all {len(table):,} matches are left out; none has a score and a home side.")
    if not leagues:
        raise SoccerhaError("No match has goals or points and a home side. Name the scores with --column.")
    return leagues, omissions


def _raw_folder(league: StudyLeague, workspace: Workspace) -> Path:
    return workspace.root / "data" / "raw" / NAME / league.folder


def _impossible_places(matches: pd.DataFrame, imported: Imported) -> Iterator[Fault]:
    for quantity, (low, high) in LIMITS.items():
        for column in matches.columns.intersection([quantity, *OTHER_HEADERS[quantity]]):
            cells = matches[column].dropna()
            for label, cell in cells[~pd.to_numeric(cells, errors="coerce").astype(float).between(low, high)].items():
                cause = f"{str(cell)[:40]!r} is not a possible {quantity}"
                yield Fault(label, cause, "Correct it, or use --ignore-column", imported.origins[label])
