"""Predictions from a stored fit."""

from pathlib import Path

from soccer_ha.analysis.forecasts import (
    FixturePrediction,
    SeasonPrediction,
    StoredFit,
    predict_fixture,
    predict_season,
)
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.netcdf import read_matches, read_posterior, read_provenance
from soccer_ha.inference.tasks import design_of
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import PLAYED
from soccer_ha.model.model import model_from_record
from soccer_ha.store.artefacts import DamagedArtefact

FIXTURE_DRAWS, SEASON_DRAWS = 2000, 5000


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

    `fit` is a `.nc` file from `fit` or `estimate`, or an estimate's folder, from which `league` chooses.
    """
    if bool(home) != bool(away):
        raise SoccerhaError("A fixture needs both --home and --away.")
    path = _fit_file(Path(fit), league)
    if home and away:
        return predict_fixture(load_fit(path, FIXTURE_DRAWS), home, away, season)
    return predict_season(load_fit(path, SEASON_DRAWS), season, whole, seed)


def load_fit(path: Path, draws: int) -> StoredFit:
    provenance = read_provenance(path)
    if provenance is None:
        raise DamagedArtefact(path)
    details, posterior, matches = provenance.details, read_posterior(path), read_matches(path)
    model = model_from_record(details["model"])
    outcome = Outcome(details["outcome"], details["more_is_better"])
    design = design_of(matches, posterior.labels["period"], model)
    matches = matches.assign(status=matches.get("status", PLAYED))
    return StoredFit(details["league"], outcome, model, design, matches, posterior.thinned(draws))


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
