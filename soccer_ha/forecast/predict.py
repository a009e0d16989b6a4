"""Predictions from an estimate, or from a stored fit."""

from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Protocol

import pandas as pd

from soccer_ha.boundary import is_python_call, keep_as_written
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.fixture import fixture_by_period, forecast_fixture
from soccer_ha.forecast.fixture_lists import forecast_list, forecast_next_round
from soccer_ha.forecast.model import NEWCOMER_NOTE
from soccer_ha.forecast.positions import Zones
from soccer_ha.forecast.predict_report import FixtureList, FixturePrediction, SeasonPrediction
from soccer_ha.forecast.schedule import current_season
from soccer_ha.forecast.season import forecast_season, has_matches_to_come, season_by_period
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import load_fit, read_provenance
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.matches.seasons import year_range
from soccer_ha.model.terms.strength import LinkedStrength
from soccer_ha.progress import warn
from soccer_ha.sources.fixtures import read_fixtures
from soccer_ha.store.artefacts import file_digest
from soccer_ha.store.manifest import read_manifest
from soccer_ha.text import slug


class HasFits(Protocol):
    """Such as the result of `estimate`."""

    @property
    def fits(self) -> Mapping[str, Fit]: ...


def predict(
    fit: str | Path | HasFits,
    home: str | None = None,
    away: str | None = None,
    season: str | None = None,
    league: str | None = None,
    whole: bool = False,
    seed: int = DEFAULT_SEED,
    *,
    next_round: bool = False,
    fixtures: str | Path | pd.DataFrame | None = None,
    new_teams: Collection[str] = (),
    date_format: str | None = None,
    top: int | None = None,
    bottom: int | None = None,
) -> FixturePrediction | SeasonPrediction | FixtureList:
    """A fixture if `home` and `away` are named, a list with `next_round` or `fixtures`, and else a season's table.

    Args:
        fit: What `estimate` returned, an estimate's folder, or a `.nc` file from `fit` or `estimate`.
        home: The home team.
        away: The away team.
        season: Whose strengths or table to use; the current one by default.
        league: Which of an estimate's leagues. A list of fixtures may span them all.
        whole: Replay the whole season, and not only its unplayed rest.
        seed: Of the simulated seasons.
        next_round: Forecast the next round of the fixtures that the data lists.
        fixtures: A file or DataFrame with the columns `home` and `away`, and optionally `league`, `date` and `neutral`.
        new_teams: Teams that are new to the league, though their names are like known ones.
        date_format: Of the dates in `fixtures`, where they do not show it.
        top: For a season, add the chance of finishing in the first so many places.
        bottom: The same for the last places. It is 3 by default in a forecast of the points of 10 teams or more.
    """
    if bool(home) != bool(away):
        raise SoccerhaError("A fixture needs both --home and --away.")
    if bool(home) + next_round + (fixtures is not None) > 1:
        raise SoccerhaError("Choose one of --next, --fixtures, and --home with --away.")
    is_list = next_round or fixtures is not None
    if is_list and (season or whole):
        raise SoccerhaError("--next and --fixtures forecast from the last result. Leave out --season and --whole.")
    if (is_list or home) and (top, bottom) != (None, None):
        raise SoccerhaError("--top and --bottom go with a season's table, not with fixtures. Leave them out.")
    if isinstance(fit, str | PathLike):
        fits = _stored_fits(Path(fit), league, several=is_list)
    else:
        fits = _fits_in_memory(fit, league, several=is_list)
    for one in fits.values():
        keep_as_written(one.matches.assign(league=one.league))
    if next_round:
        return forecast_next_round(fits)
    if fixtures is not None:
        return _warned(forecast_list(fits, read_fixtures(fixtures, date_format), new_teams))
    (only,) = fits.values()
    if home and away:
        return _warned(_fixture(only, home, away, season, new_teams))
    return _season(only, season, whole, seed, Zones(top, bottom))


def _warned(prediction: FixturePrediction | FixtureList) -> FixturePrediction | FixtureList:
    """A "newcomer" may be a nickname, and a Python caller may take the numbers without printing the notes."""
    for note in prediction.notes:
        if is_python_call() and note.startswith(NEWCOMER_NOTE):
            warn(note)
    return prediction


def _fixture(fit: Fit, home: str, away: str, season: str | None, new_teams: Collection[str]) -> FixturePrediction:
    is_to_come = True
    if season is not None:
        wanted = _standard(season)
        is_to_come = wanted == current_season(fit) and wanted not in fit.design.teams.seasons
    if is_to_come and _looks_ahead(fit):
        return forecast_fixture(fit, home, away, new_teams)
    return fixture_by_period(fit, home, away, season)


def _season(fit: Fit, season: str | None, whole: bool, seed: int, zones: Zones) -> SeasonPrediction:
    """xG says how played matches should have ended, so its seasons are always replayed."""
    if _looks_ahead(fit) and fit.outcome.is_result:
        wanted = _standard(season) if season else current_season(fit)
        has_begun = wanted in fit.design.teams.seasons
        if has_matches_to_come(fit, wanted) and not (whole and (has_begun or not season)):
            return forecast_season(fit, wanted, seed, zones)
    return season_by_period(fit, season, whole, seed, zones=zones)


def _looks_ahead(fit: Fit) -> bool:
    """A model whose seasons stand alone, such as the paper's, answers for itself."""
    return fit.model.find(LinkedStrength) is not None


def _standard(season: str) -> str:
    return year_range(season.strip()) or season.strip()


def _fits_in_memory(estimate: HasFits, league: str | None, several: bool) -> Mapping[str, Fit]:
    """By league: the one that is named, or else all. `several` says whether more than one will do."""
    fits = getattr(estimate, "fits", None)
    if not isinstance(fits, Mapping):
        raise SoccerhaError(
            f"`predict` takes what `estimate` returned, its folder or a .nc file; not a {type(estimate).__name__}."
        )
    hint = f"The estimate has: {', '.join(fits)}."
    if league:
        name = find_league(league, [League(slug(name), name) for name in fits], hint).name
        return {name: fits[name]}
    if len(fits) > 1 and not several:
        raise SoccerhaError(f"Choose a league with --league. {hint}")
    return fits


def _stored_fits(path: Path, league: str | None, several: bool) -> Mapping[str, Fit]:
    """The same, from a file or a folder."""
    files = _fit_files(path, league)
    if len(files) > 1 and not several:
        raise SoccerhaError(f"Name one file, or choose with --league. {_contents(path, files)}")
    return {fit.league: fit for fit in map(load_fit, files)}


def _fit_files(path: Path, league: str | None) -> list[Path]:
    if path.is_file() and path.suffix.lower() in (".csv", ".xlsx", ".parquet"):
        raise SoccerhaError(f"{path} is data, not a fit. Run `soccerha estimate {path} --out DIR`, and then name DIR.")
    if path.is_file():
        return [path]
    files = _listed_fits(path)
    if not league:
        return files
    fits = {League(file.stem, found.details["league"]): file for file in files if (found := read_provenance(file))}
    return [fits[find_league(league, list(fits), _contents(path, files))]]


def _listed_fits(folder: Path) -> list[Path]:
    """Those in the folder's manifest. A user's copy, or what an interrupted run left, is no part of the estimate."""
    digests: dict[str, str] = {}
    if manifest := read_manifest(folder):
        digests = manifest.details["files"]
    elif manifest := read_manifest(folder.absolute().parent):  # a study keeps an estimate in a folder of its own
        inside = f"{folder.absolute().name}/"
        listed = manifest.details["files"].items()
        digests = {name.removeprefix(inside): digest for name, digest in listed if name.startswith(inside)}
    files = [file for file in sorted(folder.glob("*.nc")) if len(file.suffixes) == 1 and file.name in digests]
    if not files:
        raise SoccerhaError(
            f"There is no fit at {folder} from a finished estimate. Name a .nc file, or a folder that "
            "`soccerha estimate` wrote."
        )
    for file in files:
        if digests[file.name] not in ("", file_digest(file)):
            raise SoccerhaError(
                f"{file} has changed since the estimate in its folder was finished, perhaps in a run that was stopped. "
                "Run `soccerha estimate` again, or name the file itself."
            )
    return files


def _contents(folder: Path, files: list[Path]) -> str:
    return f"{folder} holds: {', '.join(file.name for file in files)}."
