"""Forecasts of real seasons in the big five leagues: their scores, their favourites and their final tables."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row
from benchmarks.calibration.real_data import BIG_FIVE, long_run
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.forecast.columns import forecast_columns
from soccer_ha.forecast.scores import ranked_probability_scores, result_codes
from soccer_ha.forecast.season import forecast_season
from soccer_ha.forecast.walk_forward import Stretch, plan_backtest, try_to_forecast
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.outliers import VALUES
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, UNPLAYED
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families.poisson import POISSON

HELD_OUT, MATCHES = "2022-07-01", 5330
MAX_RPS_OF_GOALS, MAX_RPS_WITH_SHOTS = 0.1995, 0.1988
FAVOURITE, MAX_ERROR = 0.65, 0.03
OPENINGS_SINCE, OPENING = "2012-07-01", pd.Timedelta(weeks=6)
TABLE_YEARS = (2018, 2021, 2022, 2023, 2024)
"""Without the pandemic's two seasons, of which one was cut short in France."""
COVERAGE = 0.93, 0.97


def rows(executor: Executor) -> list[Row]:
    table = long_run()[long_run()["league"].isin(BIG_FIVE)]
    of_goals = _backtest(executor, table.drop(columns=[name for name in table if "shots" in name]), HELD_OUT)
    with_shots = _backtest(executor, table, HELD_OUT)
    openings = _backtest(executor, table, OPENINGS_SINCE, only_openings=True)
    return [
        _score("Forecasts from goals alone", of_goals, MAX_RPS_OF_GOALS),
        _score("Forecasts with shots", with_shots, MAX_RPS_WITH_SHOTS),
        _favourites("Home favourites, from goals alone", of_goals),
        _favourites("Home favourites, with shots", with_shots),
        _favourites("Home favourites in the first six weeks", openings),
        *(_final_points(executor, table, share) for share in (0.15, 0.5)),
    ]


def _backtest(executor: Executor, table: pd.DataFrame, since: str, only_openings: bool = False) -> pd.DataFrame:
    plan = plan_backtest(table, RowFilter(since), DEFAULT_SEED)
    stretches = map(_opening, plan.stretches) if only_openings else plan.stretches
    return plan.matches.join(pd.concat(executor.map(try_to_forecast, stretches)), how="inner")


def _opening(stretch: Stretch) -> Stretch:
    weeks = stretch.matches["week"]
    return replace(stretch, matches=stretch.matches[weeks < weeks.min() + OPENING])


def _score(case: str, matches: pd.DataFrame, most: float) -> Row:
    score = ranked_probability_scores(matches[CHANCES].to_numpy(), result_codes(matches)).mean()
    return Row(case, len(matches), f"RPS {score:.5f}", bool(score <= most and len(matches) == MATCHES))


def _favourites(case: str, matches: pd.DataFrame) -> Row:
    favourites = matches[matches["p_home"] > FAVOURITE]
    given, won = favourites["p_home"].mean(), np.mean(result_codes(favourites) == 0)
    return Row(case, len(favourites), f"given {given:.1%}, won {won:.1%}", bool(abs(given - won) <= MAX_ERROR))


def _final_points(executor: Executor, table: pd.DataFrame, share: float) -> Row:
    values = {name: table[column].astype(float) for name, column in zip(VALUES, GOALS.columns, strict=True)}
    matches = table[list(LEADING_COLUMNS)].assign(period=WHOLE, **values, **forecast_columns(table, GOALS))
    histories = [
        own[own["season"] <= f"{year}-{year + 1}"] for _, own in matches.groupby("league") for year in TABLE_YEARS
    ]
    inside = np.concatenate(list(executor.map(_points_are_inside, histories, [share] * len(histories))))
    passed = bool(COVERAGE[0] <= inside.mean() <= COVERAGE[1])
    return Row(f"Final points, from {share:.0%} of a season", len(inside), f"covers {inside.mean():.1%}", passed)


def _points_are_inside(history: pd.DataFrame, share: float) -> pd.Series:
    """For each team of the last season, forecast when this share of its matches had been played."""
    season = history[history["season"] == history["season"].max()].sort_values("date", kind="stable")
    matches = history.copy()
    matches.loc[season.index[round(share * len(season)) :], ["status", *VALUES]] = UNPLAYED, np.nan, np.nan
    matches["used"] = matches["status"] == PLAYED
    # The forecast reads an estimate's matches and terms, and none of its draws.
    design = build_design(matches, default_model(matches[matches["used"]], POISSON, Wanted((WHOLE,))))
    forecast = forecast_season(Fit("", GOALS, matches, design, {}), season["season"].iloc[0], DEFAULT_SEED)
    ranges, result = forecast.table.query("scenario == @WHOLE").set_index("team"), result_codes(season)
    won = pd.Series(np.take([3, 1, 0], np.append(result, 2 - result)), [*season["home"], *season["away"]])
    return won.groupby(level=0).sum()[ranges.index].between(ranges["lower"], ranges["upper"])
