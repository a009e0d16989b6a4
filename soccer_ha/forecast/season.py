"""A season's final table, from a fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.fixture import clubs_in, find_season, scenarios
from soccer_ha.forecast.model import forecast_fit
from soccer_ha.forecast.points import counts_wins, expected_points
from soccer_ha.forecast.positions import Zones, position_chances
from soccer_ha.forecast.predict_report import SeasonPrediction
from soccer_ha.forecast.schedule import Schedule, schedule_of
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import PLAYED, UNPLAYED, VALUES
from soccer_ha.matches.team_names import clubs_of
from soccer_ha.matches.winners import results_of
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.text import counted

SEASON_DRAWS, MIN_DRAWS = 5000, 400
MAX_RESULTS = 2_000_000
"""Of simulated ones. A season of very many matches gets fewer draws, to bound time and memory."""
MANY_MATCHES = 1500
MAX_TABLE = 5000
"""Teams. Their chances of each place grow as the square."""
USUAL_BOTTOM, MIN_TEAMS_FOR_BOTTOM = 3, 10


def has_matches_to_come(fit: Fit, season: str) -> bool:
    if season not in set(fit.matches["season"].unique()) or season in fit.design.teams.seasons[:-1]:
        return False
    schedule = schedule_of(fit, season)
    return bool((schedule.rows["status"] == UNPLAYED).any() or len(schedule.unlisted))


def forecast_season(fit: Fit, season: str, seed: int, zones: Zones = Zones()) -> SeasonPrediction:
    """Forecast a season's final table as of the last result.

    If the estimate has several periods, `scenarios` stay its own, and `today` alone is the forecast model's.
    """
    schedule = schedule_of(fit, season)
    rows = pd.concat([schedule.rows, schedule.unlisted], ignore_index=True)
    forecast, evidence, notes = forecast_fit(fit, rows[rows["status"] == UNPLAYED])
    if zones.bottom is None and not counts_wins(forecast) and len(clubs_of(rows)) >= MIN_TEAMS_FOR_BOTTOM:
        zones = replace(zones, bottom=USUAL_BOTTOM)
    prediction = _simulated_season(forecast, schedule, completed=True, whole=False, seed=seed, zones=zones)
    today = prediction.scenarios[prediction.scenarios["scenario"] == WHOLE].drop(columns="scenario")
    table = prediction.scenarios.replace({"scenario": {WHOLE: fit.model.periods[-1]}})
    has_every_team = season in fit.design.teams.seasons and set(today["team"]) <= set(clubs_in(fit, season))
    if len(fit.model.periods) > 1 and has_every_team:
        table = season_by_period(fit, season, whole=False, seed=seed, completed=True, zones=zones).scenarios
    return replace(prediction, scenarios=table, today=today, evidence=evidence, notes=[*prediction.notes, *notes])


def season_by_period(
    fit: Fit, season: str | None, whole: bool, seed: int, completed: bool = False, zones: Zones = Zones()
) -> SeasonPrediction:
    """A season's table by the fit's own model, in each period and on neutral ground.

    The unplayed matches are simulated. If there are none, or with `whole`, all of them are.
    """
    season = find_season(fit, season) if season else fit.design.teams.seasons[-1]
    return _simulated_season(fit, schedule_of(fit, season), completed, whole, seed, zones)


def _simulated_season(
    fit: Fit, schedule: Schedule, completed: bool, whole: bool, seed: int, zones: Zones
) -> SeasonPrediction:
    """Simulate a season's table. If `completed`, the pairings that the schedule lacks are played too."""
    if not fit.outcome.decides_results:
        raise SoccerhaError(
            f"A table needs a fit of goals, points, wins or xG, and this one is of {fit.outcome.label}."
        )
    season, assumed = schedule.season, len(schedule.unlisted) if completed else 0
    rows = pd.concat([schedule.rows, schedule.unlisted], ignore_index=True) if assumed else schedule.rows
    listed = set(rows["home"]).union(rows["away"])
    teams = [team for team in clubs_in(fit, season) if team in listed]
    if len(teams) > MAX_TABLE:
        raise SoccerhaError(
            f"{season} has {len(teams):,} teams, and a season's table holds at most {MAX_TABLE:,}. "
            "Forecast single matches, or a list of them."
        )
    unknown = sorted(listed - set(teams))
    # Such as a lower league's side in a play-off.
    rows = rows[~(rows[["home", "away"]].isin(unknown).any(axis=1) & (rows["status"] == PLAYED))]
    if needed := sorted(set(rows["home"]).union(rows["away"]) - set(teams)):
        raise SoccerhaError(f"{needed[0]} has no usable result in {season}, so its strength is not known.")
    pending = (rows["status"] == UNPLAYED).to_numpy()
    scored = rows[VALUES].notna().all(axis=1).to_numpy()
    # xG says how the played matches should have ended, not how they did.
    is_replay = whole or not pending.any() or fit.outcome.name == "xg"
    real = np.zeros(len(rows), bool) if is_replay else scored & ~pending
    known = _margins(fit, rows).where(real).to_numpy()
    draws = max(MAX_RESULTS // len(rows), MIN_DRAWS) if len(rows) > MANY_MATCHES else SEASON_DRAWS
    few, hosted = fit.thinned(draws), ~rows["neutral"].to_numpy(bool)
    tables, places = {}, {}
    for name, scenario in scenarios(fit, rows).items():
        rng = np.random.default_rng(derived_seed(seed))
        own, places[name] = _standings(few, scenario, known, hosted, teams, rng)
        tables[name] = own.assign(**zones.chances(places[name])).sort_values("mean", ascending=False)
    table = pd.concat(tables, names=["scenario"]).reset_index("scenario").reset_index(drop=True)
    latest = fit.model.periods[-1]
    in_order, notes = places[latest].loc[tables[latest]["team"]], list(_notes(fit, schedule, assumed))
    unit = "wins" if counts_wins(fit) else "points"
    counts, is_partial = (int((~real).sum()), int(real.sum())), schedule.is_partial and not assumed
    return SeasonPrediction(
        fit.league, season, unit, *counts, unknown, table, in_order, zones.top, zones.bottom, is_partial, notes=notes
    )


def _margins(fit: Fit, rows: pd.DataFrame) -> pd.Series:
    """The home side's lead in each match. In a league without draws, a shoot-out is won by one."""
    margins = rows["home_value"] - rows["away_value"]
    return margins if fit.has_draws else margins.mask(margins == 0, results_of(rows))


def _notes(fit: Fit, schedule: Schedule, assumed: int) -> Iterator[str]:
    if counts_wins(fit) and fit.has_draws and (_margins(fit, schedule.rows) == 0).any():
        yield "The table counts wins, with a draw as half a win."
    if assumed:
        yield (
            f"The data does not list {counted(assumed, 'match', 'matches')} of a double round-robin, which this league "
            "appears to be. They are assumed to be still to come."
        )
    elif schedule.is_partial:
        each = counted(round(schedule.matches_per_team), "match", "matches")
        yield (
            f"The data lists about {each} a team, which may be only a part of the season. "
            "For a final table, add the other fixtures as rows without a score."
        )
    if schedule.play_offs:
        yield f"Left out as play-offs: {counted(schedule.play_offs, 'match', 'matches')}."


def _standings(
    fit: Fit, rows: pd.DataFrame, known: Floats, hosted: Floats, teams: list[str], rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table in one scenario, and each team's chance of each place. Means are exact, and the rest is simulated.

    `known` holds the real margins, and NaN for matches to be played.
    """
    is_open = np.isnan(known)
    simulated, to_come = _played_out(fit, rows[is_open], rng)
    margin = np.tile(known, (len(simulated), 1))
    margin[:, is_open] = simulated
    results = np.array([margin > 0, margin == 0, margin < 0])
    chances = results[:, 0].astype(float)
    chances[:, is_open] = to_come

    hosts, visitors = (indicators(positions(teams, rows[side]), len(teams)) for side in ("home", "away"))
    at_home, away = expected_points(fit, results)
    total = at_home @ hosts + away @ visitors
    places = position_chances(teams, total, margin @ (hosts - visitors), rng)
    lower, upper = np.quantile(total, [0.025, 0.975], axis=0)
    at_home, away = expected_points(fit, chances)
    columns = {
        "team": teams,
        "mean": at_home @ hosts + away @ visitors,
        "lower": lower,
        "upper": upper,
        "at_home": np.where(hosted, at_home, 0) @ hosts,
    }
    return pd.DataFrame(columns), places


def _played_out(fit: Fit, rows: pd.DataFrame, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A simulated margin for each draw and match, and each match's chances of the three results."""
    margins, chances = [], []
    for first in range(0, max(len(rows), 1), MANY_MATCHES):  # in batches, to bound memory
        predictors = fit.predictors(rows.iloc[first : first + MANY_MATCHES])
        margin = np.subtract(*fit.family.of_scores.simulate(predictors, fit.parameters, rng))
        own = fit.chances_of(predictors)
        if not fit.has_draws:
            margin = np.where(margin == 0, np.where(rng.random(margin.shape) < own[0], 1, -1), margin)
        margins.append(margin)
        chances.append(own.mean(axis=1))
    return np.hstack(margins), np.hstack(chances)
