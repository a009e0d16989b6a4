"""Download the authors' files, and read them as match tables that keep every recorded value, errors included."""

from importlib.resources import files
from pathlib import Path

import pandas as pd

from soccer_ha.matches.schema import PLAYED, conform
from soccer_ha.matches.seasons import season_name
from soccer_ha.sources.pinned import PinnedFile, fetch_pinned, parse_checksums
from soccer_ha.studies.factors.paper_leagues import FOOTBALL, StudyLeague

OWNER = "timurkulenovic"
CREDIT = "Matches from github.com/timurkulenovic/football-dataset and basketball-dataset, which state no licence."
FIRST_BASKETBALL_SEASON = "2007"
PREFIXES = {"home": "H", "away": "A"}
FOOTBALL_COUNTS = {
    "goals": "FT_Goals",
    "fouls": "FoulsCommited",
    "shots": "ShotsTotal",
    "shots_on_target": "ShotsOnTarget",
    "corners": "CornersTotal",
}


def league_files(league: StudyLeague) -> dict[str, PinnedFile]:
    """By file name."""
    pinned = parse_checksums(files(__package__).joinpath("files.sha256").read_text("utf-8"), OWNER)
    return {Path(name).name: file for name, file in pinned.items() if f"/data/{league.folder}/" in name}


def fetch_league(league: StudyLeague, folder: Path, mirror: str | None) -> list[Path]:
    pinned = {folder / name: file for name, file in league_files(league).items()}
    for path, file in pinned.items():
        fetch_pinned(file, path, mirror)
    return list(pinned)


def read_league(league: StudyLeague, folder: Path) -> pd.DataFrame:
    table = _football(folder) if league.sport == FOOTBALL else _basketball(league, folder)
    first_year = table["season"].str[:4].astype(int)
    table["season"] = first_year.map({year: season_name(year, year + 1) for year in first_year.unique()})
    table = table.join(_coordinates(folder / "venues.csv"), on="venue").assign(league=league.name, status=PLAYED)
    return conform(table.sort_values(["date", "home", "away"]))


def _football(folder: Path) -> pd.DataFrame:
    games = pd.read_csv(folder / "games.csv")
    columns = {name.lower(): games[name] for name in ("Season", "Attendance", "Referee", "Venue")}
    for side, prefix in PREFIXES.items():
        columns[side] = games[f"{prefix}_Team"]
        columns |= {f"{side}_{name}": games[f"{prefix}_{header}"] for name, header in FOOTBALL_COUNTS.items()}
    return pd.DataFrame(columns).assign(date=pd.to_datetime(games["Date"], format="%Y/%m/%d"), neutral=False)


def _basketball(league: StudyLeague, folder: Path) -> pd.DataFrame:
    games = pd.read_parquet(folder / "main_info.parquet")
    games = games[games["SEASON"] >= FIRST_BASKETBALL_SEASON].reset_index(drop=True)
    table = games[["SEASON", "ATTENDANCE", "VENUE", "STAGE", "GAME_ID"]].rename(columns=str.lower)
    table = table.assign(
        date=pd.to_datetime(games["DATE"], format="%Y-%m-%d" if league.code == "NBA" else "%d/%m/%Y"),
        neutral=games["STAGE"].isin(["FINAL FOUR"]),
        home_points=games["H_SCORE"],
        away_points=games["A_SCORE"],
        **_team_names(games),
    )
    return table if league.code == "NBA" else table.join(_fouls(league, folder / "box_score.parquet"), on="game_id")


def _team_names(games: pd.DataFrame) -> dict[str, pd.Series]:
    """Sponsors' names change within a season, so each team id gets its commonest name of that season."""
    names, ids = (
        pd.concat([games[f"{prefix}_{part}"] for prefix in "HA"], keys=PREFIXES) for part in ("TEAM", "TEAM_ID")
    )
    seasons = pd.concat([games["SEASON"]] * 2, keys=PREFIXES)
    usual = names.groupby([seasons, ids]).transform(lambda group: group.mode().iloc[0]).fillna(names)
    return {side: usual[side] for side in PREFIXES}


def _fouls(league: StudyLeague, path: Path) -> pd.DataFrame:
    """The Slovenian league calls the team rows totals, and lists the home side first."""
    box = pd.read_parquet(path, columns=["GAME_ID", "TYPE", "TEAM", "FLS_CM", "FLS_RV"])
    totals = box[box["TYPE"] == ("Total" if league.code == "SLO" else "Team")].set_index("GAME_ID")
    at_home = ~totals.index.duplicated() if league.code == "SLO" else (totals["TEAM"] == "H").to_numpy(bool)
    sides = {"home": totals[at_home], "away": totals[~at_home]}
    counts = {"fouls": "FLS_CM", "fouls_drawn": "FLS_RV"}
    return pd.DataFrame({f"{side}_{name}": sides[side][header] for name, header in counts.items() for side in sides})


def _coordinates(path: Path) -> pd.DataFrame:
    """The first row of each venue. Two French rows lack a cell, which leaves text where the longitude should be."""
    venues = pd.read_csv(path).drop_duplicates("VENUE").set_index("VENUE")
    degrees = venues[["LAT", "LNG"]].apply(pd.to_numeric, errors="coerce").dropna()
    return degrees.set_axis(["latitude", "longitude"], axis=1)
