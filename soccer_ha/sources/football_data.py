"""Download results from football-data.co.uk, and read them.

The site has a file for each season of its main leagues, and one file of all seasons for each of the others.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.seasons import season_name, year_range
from soccer_ha.progress import say
from soccer_ha.sources.fetched_files import store, stored
from soccer_ha.sources.files.formats import text_sheet
from soccer_ha.sources.files.good_rows import read_matches
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.one_input import Reading
from soccer_ha.sources.web import Client, NotFound, Site
from soccer_ha.store.artefacts import write_bytes
from soccer_ha.text import path_text

FOOTBALL_DATA = Site(
    "https://football-data.co.uk",
    interval=1,
    alternatives="Download its files in a browser and run `soccerha import`, or use the archive (`soccerha scrape`).",
)
TERMS = (
    "football-data.co.uk offers its files to private individuals, for match prediction, and excludes commercial and "
    "automated products. Check that your use fits its terms: https://football-data.co.uk/data.php"
)
ALL_SEASONS = "all-seasons"
SEASON_LIST = "seasons.txt"


def fetch_league(client: Client, league: League, seasons: Sequence[str], folder: Path) -> None:
    """A season that the site lacks is passed over, so that one range serves leagues that start in different years."""
    if not re.fullmatch(r"[A-Z0-9]{2,3}", league.football_data):
        raise SoccerhaError(f"{league.name} has no football-data.co.uk code. Give football_data in leagues.toml.")
    if re.fullmatch(r"[A-Z]{3}", league.football_data):
        urls = {ALL_SEASONS: (f"/new/{league.football_data}.csv", max(seasons, key=_surely_over))}
    else:
        urls = {s: (f"/mmz4281/{s[2:4]}{s[-2:]}/{league.football_data}.csv", s) for s in seasons}
    for name, (url, latest) in urls.items():
        path = folder / f"{name}.csv"
        if not (found := stored(path)) or found.fetched < _surely_over(latest):
            say(f"Fetching {client.site.base_url}{url}")
            try:
                content = client.get(url)
            except NotFound:
                continue
            _check(content, client.site.base_url + url, name)
            store(path, content, client.site.base_url + url)
    if ALL_SEASONS in urls:
        write_bytes(folder / SEASON_LIST, "\n".join(sorted({*seasons_asked_for(folder), *seasons})).encode())


def seasons_asked_for(folder: Path) -> list[str]:
    """Of a league whose one file holds every season; none for the others."""
    path = folder / SEASON_LIST
    return path.read_text("utf-8").split() if path.exists() else []


def _surely_over(season: str) -> date:
    """The files list no fixtures, so only the calendar shows that a season has ended."""
    return date(int(season[-4:]), 9, 1) if "-" in season else date(int(season) + 1, 3, 1)


def _check(content: bytes, url: str, name: str) -> None:
    try:
        first_year = _reading(content, url, name).matches["date"].min().year
    except NotResults as error:
        raise SoccerhaError(f"{url} holds no results, so it was not kept. Try again later.") from error
    if name != ALL_SEASONS and not int(name[:4]) <= first_year <= int(name[-4:]):
        raise SoccerhaError(f"{url} holds {season_name(first_year, first_year + 1)}, not {name}, so it was not kept.")


def league_readings(folder: Path) -> list[Reading]:
    files = {path: stored(path) for path in sorted(folder.glob("*.csv"))}
    return [_reading(file.content, path_text(path), path.stem) for path, file in files.items() if file]


def _reading(content: bytes, where: str, name: str) -> Reading:
    reading = read_matches(text_sheet(where, content, ReadOptions()), Path(name), ReadOptions())
    return replace(reading, matches=reading.matches.assign(season=name)) if year_range(name) else reading
