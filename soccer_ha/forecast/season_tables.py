"""A season's final table, from a fit."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.fixture import clubs_in, find_season, scenarios
from soccer_ha.forecast.points import counts_wins, expected_points
from soccer_ha.forecast.predictions import SeasonPrediction
from soccer_ha.forecast.seasons import Schedule, schedule_of
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.schema import PLAYED, UNPLAYED
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.text import counted

SEASON_DRAWS, MIN_DRAWS = 5000, 400
MAX_RESULTS = 2_000_000
"""Of simulated ones. A season of very many matches gets fewer draws, to bound time and memory."""
MANY_MATCHES = 1500


def predict_season(fit: Fit, season: str | None, whole: bool, seed: int, completed: bool = False) -> SeasonPrediction:
    """From the fit's own model: the rest of the season, if it has one and not `whole`; otherwise all of it again."""
    season = find_season(fit, season) if season else fit.design.teams.seasons[-1]
    return simulated_season(fit, schedule_of(fit, season), completed, whole, seed)


def simulated_season(fit: Fit, schedule: Schedule, completed: bool, whole: bool, seed: int) -> SeasonPrediction:
    """If `completed`, the pairings that the schedule lacks are played too."""
    if not fit.outcome.decides_results:
        raise SoccerhaError(f"A table needs a fit of goals, xG or points, and this one is of {fit.outcome.label}.")
    season, assumed = schedule.season, len(schedule.unlisted) if completed else 0
    rows = pd.concat([schedule.rows, schedule.unlisted], ignore_index=True) if assumed else schedule.rows
    listed = set(rows["home"]).union(rows["away"])
    teams = [team for team in clubs_in(fit, season) if team in listed]
    unknown = sorted(listed - set(teams))
    # Such as a lower league's side in a play-off.
    rows = rows[~(rows[["home", "away"]].isin(unknown).any(axis=1) & (rows["status"] == PLAYED))]
    if needed := sorted(set(rows["home"]).union(rows["away"]) - set(teams)):
        raise SoccerhaError(f"{needed[0]} has no usable result in {season}, so its strength is not known.")
    pending = (rows["status"] == UNPLAYED).to_numpy()
    scored = rows[["home_value", "away_value"]].notna().all(axis=1).to_numpy()
    # xG says how the played matches should have ended, not how they did.
    real = ~pending & scored & (pending.any() and not whole and fit.outcome.name != "xg")
    known = (rows["home_value"] - rows["away_value"]).where(real).to_numpy()
    draws = max(MAX_RESULTS // len(rows), MIN_DRAWS) if len(rows) > MANY_MATCHES else SEASON_DRAWS
    few, hosted = fit.thinned(draws), ~rows["neutral"].to_numpy(bool)
    tables = [
        _standings(few, scenario, known, hosted, teams, np.random.default_rng(derived_seed(seed))).assign(scenario=name)
        for name, scenario in scenarios(fit, rows).items()
    ]
    table = pd.concat(tables, ignore_index=True)[["scenario", "team", "mean", "lower", "upper", "at_home", "p_first"]]
    unit = "wins" if counts_wins(fit) else "points"
    counts, is_partial = (int((~real).sum()), int(real.sum())), schedule.is_partial and not assumed
    return SeasonPrediction(
        fit.league, season, unit, *counts, unknown, table, is_partial, notes=list(_notes(schedule, assumed))
    )


def _notes(schedule: Schedule, assumed: int) -> Iterator[str]:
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
) -> pd.DataFrame:
    """`known` holds the real margins, and NaN for matches to be played. Means are exact, and the rest is simulated.

    Ties for first place go to the better total margin, and then to chance.
    """
    is_open = np.isnan(known)
    predictors = fit.predictors(rows[is_open])
    margin = np.tile(known, (len(predictors[0]), 1))
    margin[:, is_open] = np.subtract(*fit.family.of_scores.simulate(predictors, fit.parameters, rng))
    results = np.array([margin > 0, margin == 0, margin < 0])
    chances = results[:, 0].astype(float)
    chances[:, is_open] = fit.family.result_chances(predictors, fit.parameters).mean(axis=1)

    hosts, visitors = (indicators(positions(teams, rows[side]), len(teams)) for side in ("home", "away"))
    at_home, away = expected_points(fit, results)
    total = at_home @ hosts + away @ visitors
    first = np.lexsort((rng.random(total.shape), margin @ (hosts - visitors), total))[:, -1]
    lower, upper = np.quantile(total, [0.025, 0.975], axis=0)
    at_home, away = expected_points(fit, chances)
    columns = {
        "team": teams,
        "mean": at_home @ hosts + away @ visitors,
        "lower": lower,
        "upper": upper,
        "at_home": np.where(hosted, at_home, 0) @ hosts,
        "p_first": np.bincount(first, minlength=len(teams)) / len(first),
    }
    return pd.DataFrame(columns).sort_values("mean", ascending=False)
