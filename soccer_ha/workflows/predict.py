"""Predictions from a stored fit."""

from pathlib import Path

from soccer_ha.analysis.forecasts import FixturePrediction, predict_fixture
from soccer_ha.analysis.season_tables import SeasonPrediction, predict_season
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.netcdf import load_fit, read_provenance
from soccer_ha.matches.leagues import League, find_league


def predict(
    fit: str | Path,
    home: str | None = None,
    away: str | None = None,
    season: str | None = None,
    league: str | None = None,
    whole: bool = False,
    seed: int = DEFAULT_SEED,
) -> FixturePrediction | SeasonPrediction:
    """A fixture if `home` and `away` are named, and otherwise a season's table.

    Args:
        fit: A `.nc` file from `fit` or `estimate`, or an estimate's folder.
        home: The home team.
        away: The away team.
        season: Whose strengths or table to use; the latest by default.
        league: Which of a folder's leagues.
        whole: Replay the whole season, and not only its unplayed rest.
        seed: Of the simulated seasons.
    """
    if bool(home) != bool(away):
        raise SoccerhaError("A fixture needs both --home and --away.")
    path = _fit_file(Path(fit), league)
    if home and away:
        return predict_fixture(load_fit(path), home, away, season)
    return predict_season(load_fit(path), season, whole, seed)


def _fit_file(path: Path, league: str | None) -> Path:
    if path.is_file():
        return path
    files = [file for file in sorted(path.glob("*.nc")) if len(file.suffixes) == 1]
    if not files:
        raise SoccerhaError(f"There is no fit at {path}. Name a .nc file, or a folder that `soccerha estimate` wrote.")
    if len(files) == 1 and not league:
        return files[0]
    fits = {League(file.stem, found.details["league"]): file for file in files if (found := read_provenance(file))}
    hint = f"{path} holds: {', '.join(file.name for file in files)}."
    if not league:
        raise SoccerhaError(f"Name one file, or choose with --league. {hint}")
    return fits[find_league(league, list(fits), hint)]
