"""Split a fitted home advantage into the ground's part and the fans', and work out what they are worth in points.

The ground's part is what remains behind closed doors, and the fans' is the rest.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.forecast.fixture import fixture_by_period
from soccer_ha.forecast.model import FIXTURE_DRAWS
from soccer_ha.forecast.points import expected_points
from soccer_ha.forecast.predict_report import FixturePrediction
from soccer_ha.forecast.season import season_by_period
from soccer_ha.inference.diagnostics import bulk_ess, mean_error, r_hat
from soccer_ha.inference.fit import Fit
from soccer_ha.studies.fans.two_models import PERIODS, WITH_FANS, WITHOUT_FANS
from soccer_ha.summaries import Summary, summarise


@dataclass(frozen=True, eq=False)
class Effect:
    draws: Floats
    """With the axes chain and draw."""
    estimate: Summary
    p_positive: float
    ess: float
    r_hat: float
    mean_error: float
    interval_90: list[float]


@dataclass(frozen=True, eq=False)
class Answer:
    effects: dict[str, Effect]
    attack: dict[str, Summary]
    defence: dict[str, Summary]
    """As in the blog, a higher rating concedes less."""
    fixture: FixturePrediction
    points: pd.DataFrame
    home_change: Summary
    total_change: Summary
    """In the average team's points."""


def answer(fit: Fit, home: str, away: str) -> Answer:
    attack, defence = (
        dict(zip(fit.design.teams.names, map(summarise, draws.T), strict=True))
        for draws in (fit.stacked("attack"), -fit.stacked("defence"))
    )
    points = points_table(season_by_period(fit, None, True, DEFAULT_SEED).table)
    changes = average_changes(fit.thinned(FIXTURE_DRAWS))
    return Answer(effects(fit), attack, defence, fixture_by_period(fit, home, away), points, *changes)


def average_changes(fit: Fit) -> tuple[Summary, Summary]:
    """In home and in total points, without fans less with them. The intervals leave out the luck of one season."""
    chances = [fit.result_chances(fit.design.rows.assign(period=name)) for name in PERIODS]
    with_fans, without_fans = (expected_points(fit, season).sum(axis=2) / len(fit.design.teams) for season in chances)
    home, away = without_fans - with_fans
    return summarise(home), summarise(home + away)


def effects(posterior: Fit) -> dict[str, Effect]:
    """The ground's is the home effect without fans, and the fans' is what they add to it."""
    home, sigma = posterior.draws["home_advantage"], posterior.draws["sigma"]
    with_fans, ground = (home[:, :, [posterior.model.periods.index(name)]] for name in (WITH_FANS, WITHOUT_FANS))
    draws = {"ground": ground, "fans": with_fans - ground, "ground_and_fans": with_fans}
    draws |= {name: posterior.draws[name] for name in ("period_level", "intercept") if name in posterior.draws}
    traits = [own.label for own in posterior.design.hyperparameters if own.variable == "sigma"]
    draws |= {f"{trait}_sigma": sigma[:, :, [index]] for index, trait in enumerate(traits)}
    return {name: _effect(values) for name, values in draws.items() if values.size}


def _effect(draws: Floats) -> Effect:
    return Effect(
        draws=draws[:, :, 0],
        estimate=summarise(draws),
        p_positive=float((draws > 0).mean()),
        ess=float(bulk_ess(draws)[0]),
        r_hat=float(r_hat(draws)[0]),
        mean_error=float(mean_error(draws)[0]),
        interval_90=np.quantile(draws, [0.05, 0.95]).tolist(),
    )


def points_table(season: pd.DataFrame) -> pd.DataFrame:
    """Each change is without fans minus with fans."""
    before, after = (season[season["scenario"] == name].set_index("team") for name in (WITH_FANS, WITHOUT_FANS))
    columns: dict[str, pd.Series] = {}
    for kind, column in (("home", "at_home"), ("total", "mean")):
        columns |= {f"{kind}_with_fans": before[column], f"{kind}_without_fans": after[column]}
        columns[f"{kind}_change"] = after[column] - before[column]
    return pd.DataFrame(columns).sort_values("total_with_fans", ascending=False).reset_index()
