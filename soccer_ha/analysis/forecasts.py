"""What home advantage is worth in a fixture or over a season, from a stored fit."""

import difflib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.analysis.effects import (
    counts_wins,
    expected_points,
    result_family,
    result_probabilities,
    score_probabilities,
)
from soccer_ha.arrays import Floats, Ints
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import PLAYED, UNPLAYED
from soccer_ha.matches.seasons import year_range
from soccer_ha.matches.team_names import name_key
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.model import Model
from soccer_ha.model.terms import Parameters, family_parameter, predictors
from soccer_ha.summaries import Summary, summarise

NEUTRAL = "neutral ground"


@dataclass(frozen=True, eq=False)
class StoredFit:
    league: str
    outcome: Outcome
    model: Model
    design: Design
    matches: pd.DataFrame
    parameters: Parameters


@dataclass(frozen=True)
class Forecast:
    """`home_more`, `level` and `away_more` are the results, for goals and points."""

    scenario: str
    margin: Summary
    home_mean: Summary | None
    away_mean: Summary | None
    home_more: Summary
    level: Summary
    away_more: Summary
    scores: dict[str, float]


@dataclass(frozen=True)
class FixturePrediction:
    league: str
    outcome: Outcome
    season: str
    home: str
    away: str
    forecasts: list[Forecast]


@dataclass(frozen=True, eq=False)
class SeasonPrediction:
    league: str
    season: str
    unit: str
    simulated_matches: int
    counted_matches: int
    """Real results that the table includes."""
    teams_left_out: list[str]
    """With their matches, none of which the fit could use."""
    table: pd.DataFrame
    """`scenario, team, mean, lower, upper, at_home, p_first`"""


def predict_fixture(fit: StoredFit, home: str, away: str, season: str | None = None) -> FixturePrediction:
    """By default with the strengths of the last season in which both teams played."""
    home, away = _find_club(fit, home), _find_club(fit, away)
    if home == away:
        raise SoccerhaError(f"--home and --away are both {home}.")
    seasons = [_find_season(fit, season)] if season else fit.design.seasons[::-1]
    found = next((name for name in seasons if {home, away} <= _teams(fit, name).keys()), None)
    if found is None:
        raise SoccerhaError(
            f"{home} and {away} did not both play in {season or 'any one season'}, so they cannot be compared."
        )
    teams = _teams(fit, found)
    scenarios = _scenarios(fit, np.array([teams[home]]), np.array([teams[away]]), np.ones(1))
    forecasts = [_forecast(fit, name, design) for name, design in scenarios.items()]
    return FixturePrediction(fit.league, fit.outcome, found, home, away, forecasts)


def _forecast(fit: StoredFit, scenario: str, design: Design) -> Forecast:
    first, second = (values[:, 0] for values in predictors(design, fit.model, fit.parameters))
    extra = family_parameter(fit.model, fit.parameters)
    results = [summarise(draws) for draws in result_probabilities(fit.model, first, second, extra)]
    if not fit.model.has_level:
        return Forecast(scenario, summarise(first - second), None, None, results[0], results[1], results[2], {})
    shared = np.exp(fit.parameters["log_covariance"][:, 0]) if fit.model.has_covariance else 0
    home, away = np.exp(first) + shared, np.exp(second) + shared
    mass = score_probabilities(fit.model, first, second, extra)
    likely = sorted(np.argwhere(mass > 0.001), key=lambda score: -mass[tuple(score)])
    scores = {f"{x}-{y}": float(mass[x, y]) for x, y in likely}
    means = summarise(home - away), summarise(home), summarise(away)
    return Forecast(scenario, *means, results[0], results[1], results[2], scores)


def predict_season(fit: StoredFit, season: str | None, whole: bool, seed: int) -> SeasonPrediction:
    """The rest of the season, if it has unplayed fixtures and not `whole`; otherwise all of it again."""
    if not fit.outcome.decides_results:
        raise SoccerhaError(f"A table needs a fit of goals, xG or points, and this one is of {fit.outcome.label}.")
    season = _find_season(fit, season) if season else fit.design.seasons[-1]
    teams, rows = _teams(fit, season), fit.matches[fit.matches["season"] == season]
    unknown = sorted(set(rows["home"]).union(rows["away"]) - teams.keys())
    # Such as a lower league's side in a play-off for which there is no xG.
    rows = rows[~(rows[["home", "away"]].isin(unknown).any(axis=1) & (rows["status"] == PLAYED))]
    if needed := sorted(set(rows["home"]).union(rows["away"]) - teams.keys()):
        raise SoccerhaError(f"{needed[0]} has no usable result in {season}, so its strength is not known.")
    pending = (rows["status"] == UNPLAYED).to_numpy()
    scored = rows[["home_value", "away_value"]].notna().all(axis=1).to_numpy()
    # xG says how the played matches should have ended, not how they did.
    real = ~pending & scored & (pending.any() and not whole and fit.outcome.name != "xg")
    home, away = (rows[side].map(teams).to_numpy() for side in ("home", "away"))
    hosted = 1.0 - rows["neutral"].to_numpy(float)
    scenarios = _scenarios(fit, home, away, hosted)
    known = (rows["home_value"] - rows["away_value"]).where(real).to_numpy()
    tables = [
        _standings(fit, design, known, hosted, teams, np.random.default_rng(derived_seed(seed))).assign(scenario=name)
        for name, design in scenarios.items()
    ]
    table = pd.concat(tables, ignore_index=True)[["scenario", "team", "mean", "lower", "upper", "at_home", "p_first"]]
    unit = "wins" if counts_wins(fit.model, fit.outcome) else "points"
    return SeasonPrediction(fit.league, season, unit, int((~real).sum()), int(real.sum()), unknown, table)


def _standings(
    fit: StoredFit, design: Design, known: Floats, hosted: Floats, teams: dict[str, int], rng: np.random.Generator
) -> pd.DataFrame:
    """`known` holds the real margins, and NaN for matches to be played. Means are exact, and the rest is simulated.

    Ties for first place go to the better total margin, and then to chance.
    """
    open_matches = np.flatnonzero(np.isnan(known))
    rates = predictors(design.subset(open_matches), fit.model, fit.parameters)
    extra = family_parameter(fit.model, fit.parameters)
    margin = np.tile(known, (len(rates[0]), 1))
    margin[:, open_matches] = np.subtract(*result_family(fit.model).simulate(*rates, extra, rng))
    results = np.array([margin > 0, margin == 0, margin < 0])
    chances = results[:, 0].astype(float)
    chances[:, open_matches] = FAMILIES[fit.model.likelihood].results(*rates, extra).mean(axis=1)

    hosts, visitors = ((side[:, None] == list(teams.values())) * 1.0 for side in (design.home, design.away))
    at_home, away = expected_points(fit.model, results, fit.outcome)
    total = at_home @ hosts + away @ visitors
    first = np.lexsort((rng.random(total.shape), margin @ (hosts - visitors), total))[:, -1]
    lower, upper = np.quantile(total, [0.025, 0.975], axis=0)
    at_home, away = expected_points(fit.model, chances, fit.outcome)
    columns = {
        "team": list(teams),
        "mean": at_home @ hosts + away @ visitors,
        "lower": lower,
        "upper": upper,
        "at_home": (at_home * hosted) @ hosts,
        "p_first": np.bincount(first, minlength=len(teams)) / len(first),
    }
    return pd.DataFrame(columns).sort_values("mean", ascending=False)


def _scenarios(fit: StoredFit, home: Ints, away: Ints, at_home: Floats) -> dict[str, Design]:
    """These fixtures in each period, and at a neutral ground in the last. Covariates are at their means."""
    zeros = np.zeros(len(home))
    covariates = dict.fromkeys(fit.design.covariates, zeros)
    base = replace(
        fit.design, home=home, away=away, at_home=at_home, home_value=zeros, away_value=zeros, covariates=covariates
    )
    scenarios = {name: replace(base, period=np.full(len(home), index)) for index, name in enumerate(base.periods)}
    return scenarios | {NEUTRAL: replace(scenarios[base.periods[-1]], at_home=zeros)}


def _teams(fit: StoredFit, season: str) -> dict[str, int]:
    indices = np.flatnonzero(fit.design.team_season == fit.design.seasons.index(season))
    return {fit.design.team_names[index]: int(index) for index in indices}


def _find_season(fit: StoredFit, label: str) -> str:
    found = next((name for name in (label.strip(), year_range(label.strip())) if name in fit.design.seasons), None)
    if found is None:
        raise SoccerhaError(f"This fit has no results from a season {label!r}. It has {', '.join(fit.design.seasons)}.")
    return found


def _find_club(fit: StoredFit, name: str) -> str:
    clubs = {name_key(club): club for club in fit.design.clubs}
    if name_key(name) in clubs:
        return clubs[name_key(name)]
    near = [key for key in clubs if name_key(name) in key] or difflib.get_close_matches(name_key(name), clubs, 3, 0.5)
    suggestion = f" Did you mean {' or '.join(clubs[key] for key in near[:3])}?" if near else ""
    raise SoccerhaError(f"{fit.league} has no team {name!r}.{suggestion}")
