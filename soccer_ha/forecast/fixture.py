"""One fixture: today's forecast of it, or how it would go in each of a fit's periods."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.model import FIXTURE_DRAWS, forecast_fit
from soccer_ha.forecast.predict_report import FixturePrediction, Forecast
from soccer_ha.forecast.schedule import current_season
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.outcomes import WINS
from soccer_ha.matches.schema import VALUES
from soccer_ha.matches.seasons import year_range
from soccer_ha.matches.team_names import clubs_of, did_you_mean, find_club, lookalikes, name_key
from soccer_ha.model.design import used_rows
from soccer_ha.model.terms.rating import RATING_COLUMNS
from soccer_ha.summaries import summarise

NEUTRAL = "neutral ground"
MAX_GRID_CELLS = 10_000_000
MATCH_LENGTHS = 2
"""In one league, such as best of three and best of five."""


def forecast_fixture(fit: Fit, home: str, away: str, new_teams: Collection[str] = ()) -> FixturePrediction:
    """Forecast a fixture as of the last result.

    If the estimate has several periods, `forecasts` stay its own, and `today` alone is the forecast model's.
    """
    names = club_names(fit, (home, away), new_teams)
    home, away, season = names[home], names[away], current_season(fit)
    if home == away:
        raise SoccerhaError(f"--home and --away are both {home}.")
    fixture = pd.DataFrame({"season": [season], "home": home, "away": away, "neutral": False})
    forecast, evidence, notes = forecast_fit(fit, fixture)
    today, neutral = _scenario_forecasts(forecast, fixture)
    have_met = any({home, away} <= set(clubs_in(fit, name)) for name in fit.design.teams.seasons)
    if len(fit.model.periods) > 1 and have_met:
        return replace(
            fixture_by_period(fit, home, away), today=today, today_season=season, notes=notes, evidence=evidence
        )
    forecasts = [replace(today, scenario=fit.model.periods[-1]), neutral]
    return FixturePrediction(fit.league, fit.outcome, season, home, away, forecasts, today, season, notes, evidence)


def fixture_by_period(fit: Fit, home: str, away: str, season: str | None = None) -> FixturePrediction:
    """What the fit's own model says of a fixture, in each period and on neutral ground.

    The strengths are those of `season`, or else of the last season that both clubs played.
    """
    clubs = fit.design.teams.clubs
    home, away = (find_club(name, clubs, f"{fit.league} has no team {name!r}.") for name in (home, away))
    if home == away:
        raise SoccerhaError(f"--home and --away are both {home}.")
    seasons = [find_season(fit, season)] if season else fit.design.teams.seasons[::-1]
    found = next((name for name in seasons if {home, away} <= set(clubs_in(fit, name))), None)
    if found is None:
        raise SoccerhaError(
            f"{home} and {away} did not both play in {season or 'any one season'}, so they cannot be compared."
        )
    fixture = pd.DataFrame({"season": [found], "home": home, "away": away, "neutral": False})
    return FixturePrediction(fit.league, fit.outcome, found, home, away, _scenario_forecasts(fit, fixture))


def _scenario_forecasts(fit: Fit, fixture: pd.DataFrame) -> list[Forecast]:
    few = fit.thinned(FIXTURE_DRAWS)
    return [_forecast(few, name, rows) for name, rows in scenarios(fit, fixture).items()]


def _forecast(fit: Fit, scenario: str, row: pd.DataFrame) -> Forecast:
    home_more, level, away_more = (summarise(draws[:, 0]) for draws in fit.result_chances(row))
    home, away = (mean[:, 0] for mean in fit.means(row))
    if not fit.family.has_level:
        margin = None if fit.outcome == WINS else summarise(home - away)
        return Forecast(scenario, margin, None, None, home_more, level, away_more, {})
    mass = np.zeros((0, 0)) if is_race(fit) else _score_grid(fit, row)
    likely = sorted(np.argwhere(mass > 0.001), key=lambda score: -mass[tuple(score)])
    scores = {f"{x}-{y}": float(mass[x, y]) for x, y in likely}
    means = summarise(home - away), summarise(home), summarise(away)
    return Forecast(scenario, *means, home_more, level, away_more, scores)


def is_race(fit: Fit) -> bool:
    """Whether matches end when a side reaches a set score, as in volleyball's sets. Most scores then cannot happen."""
    return not fit.has_draws and used_rows(fit.matches)[VALUES].max(axis=1).nunique() <= MATCH_LENGTHS


def _score_grid(fit: Fit, row: pd.DataFrame) -> Floats:
    """The chance of each score in one fixture, with the axes home count and away count.

    High counts use fewer draws, to bound memory. Where even one draw is too much, the result is empty.
    """
    highest = np.quantile(fit.means(row), 0.99)
    size = int(10 + 2 * highest + 5 * np.sqrt(highest))
    if size**2 > MAX_GRID_CELLS:
        return np.zeros((0, 0))
    chances = fit.thinned(MAX_GRID_CELLS // size**2).score_chances(row, size)[:, 0]
    chances /= np.maximum(chances.sum(axis=(1, 2), keepdims=True), 1e-300)
    return np.asarray(chances.mean(axis=0))


def scenarios(fit: Fit, fixtures: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The fixtures in each period, and on neutral ground in the last. Covariates are at their means."""
    rows = with_ratings(fit, fixtures[["season", "home", "away", "neutral"]])
    by_period = {name: rows.assign(period=name) for name in fit.model.periods}
    return by_period | {NEUTRAL: rows.assign(period=fit.model.periods[-1], neutral=True)}


def with_ratings(fit: Fit, fixtures: pd.DataFrame) -> pd.DataFrame:
    """Where the fit has `--strength`, a club without a rating gets its last of that season, or else its last of all."""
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
        own = own.fillna(fixtures[side].map(latest))
        ratings[column] = fixtures[column].fillna(own) if column in fixtures else own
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


def club_names(fit: Fit, names: Iterable[str], new_teams: Collection[str] = ()) -> dict[str, str]:
    """Each name as the data spells it, for fixtures in which a club may be new to the league.

    An unknown name is a new club's, unless it looks like a slip for a known one and is not in `new_teams`.
    """
    known = clubs_of(fit.matches)
    spelt = {name_key(club): club for club in (*new_teams, *known)}
    found = {}
    for name in dict.fromkeys(names):
        if name_key(name) not in spelt and (alike := lookalikes(name, known)):
            raise SoccerhaError(
                f"{fit.league} has no team {name!r}. {did_you_mean(alike)} "
                f'If it is new to the league, add --new-team "{name}".'
            )
        found[name] = spelt.setdefault(name_key(name), name)
    return found
