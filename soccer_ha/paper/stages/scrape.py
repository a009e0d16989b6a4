"""Fetch raw matches, and store one table per league."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, choose_leagues, paper_leagues
from soccer_ha.matches.wanted_seasons import wanted_seasons
from soccer_ha.paper import archive
from soccer_ha.paper.fit_keys import leagues_of
from soccer_ha.progress import progress
from soccer_ha.sources.pinned import fetch_pinned, is_intact
from soccer_ha.store.artefacts import Provenance, current_table, write_table
from soccer_ha.store.staleness import CODE, code_digest
from soccer_ha.store.workspace import ARCHIVE, DEMO, FBREF, Workspace


@dataclass(frozen=True, eq=False)
class Scraped:
    tables: dict[League, pd.DataFrame]
    missing_urls: list[str] = field(default_factory=list)
    """With saved pages: those still to be saved."""


def scrape(
    workspace: Workspace = Workspace(),
    leagues: Iterable[str] = (),
    mirror: str | None = None,
    seasons: Sequence[str] = (),
    pages: Path | None = None,
    reports: bool = False,
) -> Scraped:
    """Fetch the named leagues and seasons from the workspace's source; by default, the paper's.

    `mirror` is a folder or base URL that stands in for GitHub. For FBref, `reports` adds each match's report, and
    `pages` is a folder of saved pages to use instead of the site.
    """
    if workspace.source == DEMO:
        raise SoccerhaError("The demo's leagues are simulated, not fetched. Run `soccerha demo`.")
    if (pages or reports) and workspace.source != FBREF:
        raise SoccerhaError("--pages and --reports need --source fbref.")
    names = list(leagues)
    chosen = choose_leagues(names, leagues_of(workspace))
    if workspace.source == ARCHIVE:
        if seasons:
            raise SoccerhaError("The archive's seasons are fixed. For others, add --source fbref or football-data.")
        return Scraped(_from_archive(workspace, chosen, mirror))

    from soccer_ha.paper.stages import scrape_sites

    if pages:
        return Scraped(*scrape_sites.from_saved_pages(workspace, chosen, bool(names), seasons, Path(pages), reports))
    in_paper = {league.slug for league in paper_leagues()}
    wanted = {league: wanted_seasons(seasons, league) for league in chosen if names or league.slug in in_paper}
    if workspace.source == FBREF:
        return Scraped(scrape_sites.from_fbref(workspace, wanted, reports))
    return Scraped(scrape_sites.from_football_data(workspace, wanted))


def _from_archive(workspace: Workspace, leagues: Sequence[League], mirror: str | None) -> dict[League, pd.DataFrame]:
    files = {name: file for league in leagues for name, file in archive.league_files(league).items()}
    needed = {name: file for name, file in files.items() if not is_intact(file, workspace.raw / name)}
    with progress("Fetching files", len(needed)) as advance:
        for name, file in needed.items():
            fetch_pinned(file, workspace.raw / name, mirror)
            advance()
    return {league: _archive_table(workspace, league) for league in leagues}


def _archive_table(workspace: Workspace, league: League) -> pd.DataFrame:
    files, path = archive.league_files(league), workspace.raw_matches(league.slug)
    pinned = {file.location: file.sha256 for file in files.values()}
    provenance = Provenance(pinned | {CODE: code_digest(archive.__name__)})
    table = current_table(path, provenance)
    if table is None:
        table = archive.read_league([workspace.raw / name for name in files], league)
        write_table(path, table, provenance)
    return table
