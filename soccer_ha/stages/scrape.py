"""Fetch raw matches, and store one table per league."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.artefacts import Provenance, current_table, write_table
from soccer_ha.matches.leagues import League, choose_leagues
from soccer_ha.progress import progress
from soccer_ha.sources import archive
from soccer_ha.sources.pinned import fetch_pinned
from soccer_ha.stages.catalogue import leagues_of
from soccer_ha.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Scraped:
    league: League
    path: Path
    matches: pd.DataFrame


def scrape(workspace: Workspace = Workspace(), leagues: Iterable[str] = (), mirror: str | None = None) -> list[Scraped]:
    """Fetch the named leagues, or all. `mirror` is a folder or base URL that stands in for GitHub."""
    chosen = choose_leagues(leagues, leagues_of(workspace))
    scraped = []
    with progress("Fetching leagues", len(chosen)) as advance:
        for league in chosen:
            scraped.append(_scrape_archive(workspace, league, mirror))
            advance()
    return scraped


def _scrape_archive(workspace: Workspace, league: League, mirror: str | None) -> Scraped:
    files = archive.league_files(league)
    for name, file in files.items():
        fetch_pinned(file, workspace.raw / name, mirror)
    path = workspace.raw_matches(league.slug)
    provenance = Provenance({file.location: file.sha256 for file in files.values()})
    table = current_table(path, provenance)
    if table is None:
        table = archive.read_league([workspace.raw / name for name in files], league)
        write_table(path, table, provenance)
    return Scraped(league, path, table)
