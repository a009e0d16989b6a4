"""Forecasts of fixtures, from a fit."""

import difflib
import math

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.predictions import FixturePrediction, Forecast
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.seasons import year_range
from soccer_ha.matches.team_names import name_key
from soccer_ha.model.terms.rating import RATING_COLUMNS
from soccer_ha.summaries import summarise

NEUTRAL = "neutral ground"
FIXTURE_DRAWS = 2000
MAX_GRID_CELLS = 10_000_000


def predict_fixture(fit: Fit, home: str, away: str, season: str | None = None) -> FixturePrediction:
    """In each period and on neutral ground; by default with the strengths of the last season that both played."""
    home, away = find_club(fit, home), find_club(fit, away)
    if home == away:
        raise SoccerhaError(f"--home and --away are both {home}.")
    seasons = [find_season(fit, season)] if season else fit.design.teams.seasons[::-1]
    found = next((name for name in seasons if {home, away} <= set(clubs_in(fit, name))), None)
    if found is None:
        raise SoccerhaError(
            f"{home} and {away} did not both play in {season or 'any one season'}, so they cannot be compared."
        )
    fixture = pd.DataFrame({"season": [found], "home": home, "away": away, "neutral": False})
    return FixturePrediction(fit.league, fit.outcome, found, home, away, fixture_forecasts(fit, fixture))


def fixture_forecasts(fit: Fit, fixture: pd.DataFrame) -> list[Forecast]:
    few = fit.thinned(FIXTURE_DRAWS)
    return [_forecast(few, name, rows) for name, rows in scenarios(fit, fixture).items()]


def _forecast(fit: Fit, scenario: str, row: pd.DataFrame) -> Forecast:
    home_more, level, away_more = (summarise(draws[:, 0]) for draws in fit.result_chances(row))
    home, away = (mean[:, 0] for mean in fit.means(row))
    if not fit.family.has_level:
        return Forecast(scenario, summarise(home - away), None, None, home_more, level, away_more, {})
    mass = score_probabilities(fit, row)
    likely = sorted(np.argwhere(mass > 0.001), key=lambda score: -mass[tuple(score)])
    scores = {f"{x}-{y}": float(mass[x, y]) for x, y in likely}
    means = summarise(home - away), summarise(home), summarise(away)
    return Forecast(scenario, *means, home_more, level, away_more, scores)


def score_probabilities(fit: Fit, row: pd.DataFrame) -> Floats:
    """For one fixture, with the axes home count and away count.

    High counts use fewer draws, to bound memory. Where even one draw is too much, the result is empty.
    """
    highest = np.quantile(fit.means(row), 0.99)
    size = int(10 + 2 * highest + 5 * np.sqrt(highest))
    if size**2 > MAX_GRID_CELLS:
        return np.zeros((0, 0))
    few, counts = fit.thinned(math.floor(MAX_GRID_CELLS / size**2)), np.arange(float(size))
    home, away = few.predictors(row)
    parameters = {name: values[:, :, None] for name, values in few.parameters.items()}
    scores = counts[:, None], counts
    mass = np.exp(fit.family.of_scores.log_density(scores, (home[:, :, None], away[:, :, None]), parameters))
    mass /= np.maximum(mass.sum(axis=(1, 2), keepdims=True), 1e-300)
    return np.asarray(mass.mean(axis=0))


def scenarios(fit: Fit, fixtures: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The fixtures in each period, and on neutral ground in the last. Covariates are at their means."""
    rows = with_ratings(fit, fixtures[["season", "home", "away", "neutral"]])
    by_period = {name: rows.assign(period=name) for name in fit.model.periods}
    return by_period | {NEUTRAL: rows.assign(period=fit.model.periods[-1], neutral=True)}


def with_ratings(fit: Fit, fixtures: pd.DataFrame) -> pd.DataFrame:
    """Where the fit has `--strength`, each club gets its last rating of that season, or else its last of all."""
    if RATING_COLUMNS[0] not in fit.matches:
        return fixtures
    sides = dict(zip(("home", "away"), RATING_COLUMNS, strict=True))
    rated = pd.concat(
        fit.design.rows[["season", side, column]].set_axis(["season", "club", "rating"], axis=1)
        for side, column in sides.items()
    ).sort_index(kind="stable")
    in_season, latest = (rated.groupby(keys)["rating"].last() for keys in (["season", "club"], "club"))
    ratings = {}
    for side, column in sides.items():
        own = in_season.reindex(pd.MultiIndex.from_frame(fixtures[["season", side]])).set_axis(fixtures.index)
        ratings[column] = own.fillna(fixtures[side].map(latest))
    return fixtures.assign(**ratings)


def clubs_in(fit: Fit, season: str) -> list[str]:
    teams = fit.design.teams
    return [teams.names[index] for index in np.flatnonzero(teams.season == teams.seasons.index(season))]


def find_season(fit: Fit, label: str) -> str:
    seasons = fit.design.teams.seasons
    found = next((name for name in (label.strip(), year_range(label.strip())) if name in seasons), None)
    if found is None:
        raise SoccerhaError(f"This fit has no results from a season {label!r}. It has {', '.join(seasons)}.")
    return found


def find_club(fit: Fit, name: str) -> str:
    clubs = {name_key(club): club for club in fit.design.teams.clubs}
    if name_key(name) in clubs:
        return clubs[name_key(name)]
    near = [key for key in clubs if name_key(name) in key] or difflib.get_close_matches(name_key(name), clubs, 3, 0.5)
    suggestion = f" Did you mean {' or '.join(clubs[key] for key in near[:3])}?" if near else ""
    raise SoccerhaError(f"{fit.league} has no team {name!r}.{suggestion}")
