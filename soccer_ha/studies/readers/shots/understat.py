"""Download the default shots: Understat's, from five leagues and seven seasons, checked against their SHA-256."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from soccer_ha.matches.leagues import League, choose_leagues, league_by_alias
from soccer_ha.matches.seasons import season_name
from soccer_ha.sources.pinned import fetch_pinned, parse_checksums
from soccer_ha.store.workspace import Workspace

BASE = "douglasbc/scraping-understat-dataset/87960c218d873b63daabdd851e93adbecab77faa/datasets"
CREDIT = (
    "Shots from understat.com, as collected in github.com/douglasbc/scraping-understat-dataset, "
    "which states no licence."
)
PREMIER_LEAGUE = League("english-premier-league", "English Premier League", aliases=("EPL", "Premier League"))
FOLDERS = {
    PREMIER_LEAGUE: "epl",
    League("french-ligue-1", "French Ligue 1", aliases=("Ligue 1",)): "ligue_1",
    League("german-bundesliga", "German Bundesliga", aliases=("Bundesliga",)): "bundesliga",
    League("italy-serie-a", "Italy Serie A", aliases=("Serie A",)): "serie_a",
    League("spanish-la-liga", "Spanish La Liga", aliases=("La Liga",)): "la_liga",
}
SEASONS = tuple(season_name(year, year + 1) for year in range(2014, 2021))
DEFAULT_SEASONS = SEASONS[:3]


def pinned_leagues(names: Iterable[str] = ()) -> tuple[League, ...]:
    hint = f"The pinned shots cover {', '.join(league.slug for league in FOLDERS)}."
    return choose_leagues(map(full_name, names), list(FOLDERS), hint)


def full_name(league: str) -> str:
    known = league_by_alias(league, list(FOLDERS))
    return known.name if known else league


def fetch_shots(
    leagues: Iterable[League], seasons: Sequence[str], workspace: Workspace, mirror: str | None
) -> list[Path]:
    pinned = parse_checksums(files(__package__).joinpath("understat.sha256").read_text("utf-8"), BASE)
    folders = [FOLDERS[league] for league in leagues]
    names = [f"{folder}/shots_{folder}_{season[2:4]}-{season[7:]}.csv" for folder in folders for season in seasons]
    paths = [workspace.root / "data" / "raw" / "understat" / name for name in names]
    for name, path in zip(names, paths, strict=True):
        fetch_pinned(pinned[name], path, mirror)
    return paths
