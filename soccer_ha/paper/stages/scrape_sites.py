"""`scrape` for the live sites. A league's table holds every season that has been fetched so far."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.wanted_seasons import absent_seasons, wanted_seasons
from soccer_ha.progress import progress, say, warn
from soccer_ha.sources import football_data
from soccer_ha.sources.fbref.match_reports import page_readings
from soccer_ha.sources.fbref.pages import read_page
from soccer_ha.sources.fbref.scraper import FBREF, LeaguePages, fetch_reports, fetch_schedules
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.importing import folder_files
from soccer_ha.sources.match_table import combine
from soccer_ha.sources.notices import RENAME_ADVICE
from soccer_ha.sources.one_input import Reading
from soccer_ha.sources.web import Client, site_from_environment
from soccer_ha.store.artefacts import Provenance, current_table, file_digests, write_table
from soccer_ha.store.staleness import CODE, code_digest
from soccer_ha.store.workspace import Workspace

Tables = dict[League, pd.DataFrame]


def from_football_data(workspace: Workspace, wanted: Mapping[League, Sequence[str]]) -> Tables:
    client = Client(site_from_environment("SOCCERHA_FOOTBALL_DATA_URL", football_data.FOOTBALL_DATA))
    if not any(workspace.raw.glob("*/*.csv")):
        say(football_data.TERMS)
    tables: Tables = {}
    for league, seasons in wanted.items():
        folder = workspace.raw / league.slug
        football_data.fetch_league(client, league, seasons, folder)
        read = partial(football_data.league_readings, folder)
        tables |= _table(workspace, league, read, football_data.seasons_asked_for(folder))
        held = set(tables[league]["season"]) if league in tables else set()
        if absent := absent_seasons(seasons, held, league):
            warn(f"football-data.co.uk has no {', '.join(absent)} for {league.name}.")
    if not tables:
        raise SoccerhaError("football-data.co.uk has none of those seasons. Choose others with --season.")
    return tables


def from_fbref(workspace: Workspace, wanted: Mapping[League, Sequence[str]], reports: bool) -> Tables:
    client = Client(site_from_environment("SOCCERHA_FBREF_URL", FBREF))
    folders = [_pages(workspace, league) for league in wanted]
    tables: Tables = {}
    for pages in folders:
        fetch_schedules(client, pages, wanted[pages.league])
        tables |= _fbref_table(workspace, pages)
    if reports:
        fetch_reports(
            client, [(pages, url) for pages in folders for url in pages.missing_reports(wanted[pages.league])]
        )
        for pages in folders:
            tables |= _fbref_table(workspace, pages)
    return tables


def from_saved_pages(
    workspace: Workspace, leagues: Sequence[League], named: bool, seasons: Sequence[str], folder: Path, reports: bool
) -> tuple[Tables, list[str]]:
    """The tables, and the URLs that are still missing. Unless leagues are `named`, those in the pages are taken."""
    if not folder.is_dir():
        raise SoccerhaError(f"--pages must name a folder, and {folder} is not one.")
    by_id = {league.fbref: _pages(workspace, league) for league in leagues if named or league.fbref}
    seen = set(by_id) if named else set()
    files = folder_files(folder, (".html", ".htm"))
    with progress("Reading pages", len(files)) as advance:
        for path in files:
            try:
                page = read_page(path)
            except NotResults as error:
                warn(f"Skipped: {error}")
            else:
                if page.competition.id in by_id:
                    by_id[page.competition.id].keep_saved(page, path)
                    seen.add(page.competition.id)
                else:
                    remedy = (
                        "name it with --league"
                        if named
                        else f"add it to leagues.toml with fbref = {page.competition.id}"
                    )
                    warn(f"Skipped: {path} is of {page.competition.name}. To use it, {remedy}.")
            advance()
    if not seen:
        raise SoccerhaError(f"{folder} holds no FBref page of a known league. Add --league to list the pages to save.")
    tables: Tables = {}
    missing: list[str] = []
    for pages in (pages for number, pages in by_id.items() if number in seen):
        tables |= _fbref_table(workspace, pages)
        missing += pages.missing_urls(wanted_seasons(seasons, pages.league), reports)
    return tables, missing


def _pages(workspace: Workspace, league: League) -> LeaguePages:
    if league.fbref is None:
        raise SoccerhaError(f"{league.name} has no FBref id. Give it as fbref under [{league.slug}] in leagues.toml.")
    return LeaguePages(league, workspace.raw / league.slug)


def _fbref_table(workspace: Workspace, pages: LeaguePages) -> Tables:
    def read() -> list[Reading]:
        loaded = (pages.load(path) for path in sorted(pages.folder.glob("*.html")))
        return page_readings([page for page in loaded if page], [pages.league])

    return _table(workspace, pages.league, read)


def _table(workspace: Workspace, league: League, read: Callable[[], list[Reading]], only: Sequence[str] = ()) -> Tables:
    """The league's table, parsed again only if its files changed; nothing if they hold no match yet.

    `only` names the seasons to keep, where the files hold others too.
    """
    path, folder = workspace.raw_matches(league.slug), workspace.raw / league.slug
    inputs = file_digests(folder.glob("[!.]*"), workspace.raw) | {CODE: code_digest(__name__)}
    provenance = Provenance(inputs, {"league": league.name})
    table = current_table(path, provenance)
    if table is None:
        if not (readings := read()):
            return {}
        imported = combine(readings, ReadOptions(league_name=league.name), [league]).with_near_names()
        for warning in (
            *imported.warnings,
            *(f"Set aside {item.where}: {item.reason}." for item in imported.set_aside),
        ):
            warn(warning.partition(RENAME_ADVICE)[0])  # `scrape` has no such option
        table = imported.matches
        if only and (table := table[table["season"].isin(only)].reset_index(drop=True)).empty:
            return {}
        write_table(path, table, provenance)
    return {league: table}
