"""Forecasts of real seasons in the big five leagues: their scores, their favourites and their final tables."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row
from benchmarks.calibration.real_data import BIG_FIVE, long_run
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.forecast.columns import forecast_columns
from soccer_ha.forecast.positions import Zones
from soccer_ha.forecast.scores import ranked_probability_scores, result_codes
from soccer_ha.forecast.season import forecast_season
from soccer_ha.forecast.walk_forward import Stretch, joined, plan_backtest, try_to_forecast
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.odds import CHANCES, available_odds
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, UNPLAYED, VALUES
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families.poisson import POISSON

HELD_OUT, MATCHES = "2022-07-01", 5330
MAX_RPS_OF_GOALS, MAX_RPS_WITH_SHOTS, MAX_RPS_WITH_ODDS = 0.1995, 0.1988, 0.1962
FAVOURITE, MAX_ERROR = 0.65, 0.03
OPENINGS_SINCE, OPENING = "2012-07-01", pd.Timedelta(weeks=6)
TABLE_YEARS = (2018, 2021, 2022, 2023, 2024)
"""Without the pandemic's two seasons, of which one was cut short in France."""
COVERAGE = 0.93, 0.97
BOTTOM, IN_DOUBT, MAX_Z = 3, (0.1, 0.9), 2


def rows(executor: Executor) -> list[Row]:
    table = long_run()[long_run()["league"].isin(BIG_FIVE)]
    with_shots = without_odds(table)
    of_goals = _backtest(executor, with_shots.drop(columns=[name for name in table if "shots" in name]), HELD_OUT)
    return [
        _score("Forecasts from goals alone", of_goals, MAX_RPS_OF_GOALS),
        _favourites("Home favourites, from goals alone", of_goals),
        *_checks(executor, with_shots, "with shots", MAX_RPS_WITH_SHOTS),
        *_checks(executor, table, "with past odds", MAX_RPS_WITH_ODDS),
    ]


def without_odds(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=[name for names in available_odds(table) for name in names])


def _checks(executor: Executor, table: pd.DataFrame, evidence: str, most: float) -> list[Row]:
    held_out = _backtest(executor, table, HELD_OUT)
    openings = _backtest(executor, table, OPENINGS_SINCE, only_openings=True)
    early, halfway = (_final_tables(executor, table, share) for share in (0.15, 0.5))
    return [
        _score(f"Forecasts {evidence}", held_out, most),
        _favourites(f"Home favourites, {evidence}", held_out),
        _favourites(f"Home favourites in the first six weeks, {evidence}", openings),
        _final_points(f"Final points from 15% of a season, {evidence}", early),
        _final_points(f"Final points from 50% of a season, {evidence}", halfway),
        _bottom_places(f"The bottom three from 50% of a season, {evidence}", halfway),
    ]


def _backtest(executor: Executor, table: pd.DataFrame, since: str, only_openings: bool = False) -> pd.DataFrame:
    plan = plan_backtest(table, RowFilter(since), DEFAULT_SEED)
    stretches = map(_opening, plan.stretches) if only_openings else plan.stretches
    return joined(plan, pd.concat(executor.map(try_to_forecast, stretches)))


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


def _final_tables(executor: Executor, table: pd.DataFrame, share: float) -> pd.DataFrame:
    values = {name: table[column].astype(float) for name, column in zip(VALUES, GOALS.columns, strict=True)}
    matches = table[list(LEADING_COLUMNS)].assign(period=WHOLE, **values, **forecast_columns(table, GOALS))
    histories = [
        own[own["season"] <= f"{year}-{year + 1}"] for _, own in matches.groupby("league") for year in TABLE_YEARS
    ]
    return pd.concat(executor.map(_final_table, histories, [share] * len(histories)))


def _final_points(case: str, teams: pd.DataFrame) -> Row:
    covered = teams["points"].between(teams["lower"], teams["upper"]).mean()
    return Row(case, len(teams), f"covers {covered:.1%}", bool(COVERAGE[0] <= covered <= COVERAGE[1]))


def _bottom_places(case: str, teams: pd.DataFrame) -> Row:
    """The less and the more likely clubs are judged apart, since a league's chances add up to 3 whatever they are."""
    in_doubt = teams[teams["p_bottom"].between(*IN_DOUBT)]
    found, passed = [], True
    for _, own in in_doubt.groupby(in_doubt["p_bottom"] > 0.5):
        given, ended = own["p_bottom"], own["is_bottom"]
        found.append(f"given {given.mean():.1%}, ended {ended.mean():.1%}")
        passed &= bool(abs(given.sum() - ended.sum()) <= MAX_Z * np.sqrt(given @ (1 - given)))
    return Row(case, len(in_doubt), "; ".join(found), passed)


def _final_table(history: pd.DataFrame, share: float) -> pd.DataFrame:
    """The last season's table, forecast when this share of its matches had been played; and how it ended."""
    season = history[history["season"] == history["season"].max()].sort_values("date", kind="stable")
    matches = history.copy()
    matches.loc[season.index[round(share * len(season)) :], ["status", *VALUES]] = UNPLAYED, np.nan, np.nan
    matches["used"] = matches["status"] == PLAYED
    # The forecast reads an estimate's matches and terms, and none of its draws.
    design = build_design(matches, default_model(matches[matches["used"]], POISSON, Wanted((WHOLE,))))
    fit = Fit("", GOALS, matches, design, {})
    forecast = forecast_season(fit, season["season"].iloc[0], DEFAULT_SEED, Zones(bottom=BOTTOM))
    result, margin = result_codes(season), (season["home_value"] - season["away_value"]).to_numpy()
    each = {"points": np.take([3, 1, 0], np.append(result, 2 - result)), "margin": np.append(margin, -margin)}
    ended = pd.DataFrame(each, [*season["home"], *season["away"]]).groupby(level=0).sum()
    table = forecast.table.query("scenario == @WHOLE").set_index("team").join(ended)
    return table.assign(is_bottom=table.index.isin(table.nsmallest(BOTTOM, ["points", "margin"]).index))
