"""Forecasts as of an estimate's last result: its matches, fitted again with the forecast model."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.clubs import club_names, newcomer_notes
from soccer_ha.forecast.fixture import (
    FIXTURE_DRAWS,
    clubs_in,
    fixture_forecasts,
    predict_fixture,
)
from soccer_ha.forecast.forecaster import FITTED_SEASONS, TUNING_SEASONS, last_seasons, tune
from soccer_ha.forecast.predictions import FixturePrediction, SeasonPrediction
from soccer_ha.forecast.season_tables import predict_season, simulated_season
from soccer_ha.forecast.seasons import current_season, open_fixtures, schedule_of
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import SIDES, UNPLAYED
from soccer_ha.model.families.poisson import POISSON


def forecast_fit(fit: Fit, fixtures: pd.DataFrame) -> tuple[Fit, list[str]]:
    """With a strength for every team in `fixtures`; and a note on those that are new."""
    family = fit.family if fit.family.approximates_well else POISSON
    results = last_seasons(fit.design.rows, TUNING_SEASONS)
    forecaster = tune(fit.league, fit.outcome, results, family, fit)
    # A club that has not played yet this season carries its strength through it to the next.
    listed = open_fixtures(fit)
    upcoming = pd.concat([listed[listed["season"] == fit.design.teams.seasons[-1]], fixtures])
    in_order = upcoming.iloc[(upcoming["season"] != fit.design.teams.seasons[-1]).argsort(kind="stable")]
    forecast = forecaster.fitted(last_seasons(results, FITTED_SEASONS + 1), in_order, FIXTURE_DRAWS, derived_seed(0))
    teams = (team for side in SIDES for team in zip(fixtures["season"], fixtures[side], strict=True))
    return forecast, newcomer_notes(forecast, teams)


def forecast_fixture(fit: Fit, home: str, away: str, new_teams: Collection[str] = ()) -> FixturePrediction:
    """If the estimate has several periods, `forecasts` stay its own, and `today` alone is the forecast model's."""
    names = club_names(fit, (home, away), new_teams)
    home, away, season = names[home], names[away], current_season(fit)
    if home == away:
        raise SoccerhaError(f"--home and --away are both {home}.")
    fixture = pd.DataFrame({"season": [season], "home": home, "away": away, "neutral": False})
    forecast, notes = forecast_fit(fit, fixture)
    today, neutral = fixture_forecasts(forecast, fixture)
    have_met = any({home, away} <= set(clubs_in(fit, name)) for name in fit.design.teams.seasons)
    if len(fit.model.periods) > 1 and have_met:
        return replace(predict_fixture(fit, home, away), today=today, today_season=season, notes=notes)
    forecasts = [replace(today, scenario=fit.model.periods[-1]), neutral]
    return FixturePrediction(fit.league, fit.outcome, season, home, away, forecasts, today, season, notes)


def has_matches_to_come(fit: Fit, season: str) -> bool:
    if season not in set(fit.matches["season"].unique()) or season in fit.design.teams.seasons[:-1]:
        return False
    schedule = schedule_of(fit, season)
    return bool((schedule.rows["status"] == UNPLAYED).any() or len(schedule.unlisted))


def forecast_season(fit: Fit, season: str, seed: int) -> SeasonPrediction:
    """If the estimate has several periods, `table` stays its own, and `today` alone is the forecast model's."""
    schedule = schedule_of(fit, season)
    rows = pd.concat([schedule.rows, schedule.unlisted], ignore_index=True)
    forecast, notes = forecast_fit(fit, rows[rows["status"] == UNPLAYED])
    prediction = simulated_season(forecast, schedule, completed=True, whole=False, seed=seed)
    today = prediction.scenarios[prediction.scenarios["scenario"] == WHOLE].drop(columns="scenario")
    table = prediction.scenarios.replace({"scenario": {WHOLE: fit.model.periods[-1]}})
    has_every_team = season in fit.design.teams.seasons and set(today["team"]) <= set(clubs_in(fit, season))
    if len(fit.model.periods) > 1 and has_every_team:
        table = predict_season(fit, season, whole=False, seed=seed, completed=True).scenarios
    return replace(prediction, scenarios=table, today=today, notes=[*prediction.notes, *notes])
