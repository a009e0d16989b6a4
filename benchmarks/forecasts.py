"""A week-ahead backtest of the big five leagues, beside penaltyblog's Dixon-Coles model."""

import sys
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.calibration.forecasts import without_odds
from benchmarks.calibration.real_data import BIG_FIVE, LONG_RUN, long_run
from soccer_ha.cli.printing import print_table
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.forecast.scores import MARKET, ranked_probability_scores, result_codes
from soccer_ha.forecast.walk_forward import plan_backtest, try_to_forecast
from soccer_ha.matches.odds import CHANCES, market_chances
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.progress import say

SINCE, UNTIL = "2022-07-01", "2025-06-30"
WINDOW = pd.Timedelta(days=1461)
DECAYS = (0.0018, 0.003)
"""Per day: Dixon and Coles's own, and the one that does best on these matches."""
RESULT_COLUMNS = ["league", "season", "date", "home", "away", "status", "neutral", "home_goals", "away_goals"]
OURS = "soccerha, goals alone"


def soccerha(table: pd.DataFrame) -> pd.DataFrame:
    plan = plan_backtest(table, RowFilter(SINCE, UNTIL), DEFAULT_SEED)
    return pd.concat(map(try_to_forecast, plan.stretches))[CHANCES]


def penaltyblog(table: pd.DataFrame, decay: float) -> Iterator[tuple[int, list[float]]]:
    """Fitted each week to the last four years. It has no forecast for a team that they do not hold."""
    from penaltyblog.models import DixonColesGoalModel

    for _, rows in table.groupby("league"):
        wanted = rows[rows["date"].between(SINCE, UNTIL)]
        for week, matches in wanted.groupby(wanted["date"].dt.to_period("W-MON").dt.start_time):
            past = rows[rows["date"].between(week - WINDOW, week, inclusive="left")]
            goals = (np.array(past[f"{side}_goals"], int) for side in ("home", "away"))
            weights = np.exp(-decay * (week - past["date"]).dt.days.to_numpy())
            model = DixonColesGoalModel(*goals, past["home"].to_numpy(), past["away"].to_numpy(), weights)
            model.fit()
            for match in matches[matches[["home", "away"]].isin(set(model.teams)).all(axis=1)].itertuples():
                try:
                    yield match.Index, model.predict(match.home, match.away).home_draw_away
                except ValueError:  # its correction of low scores gave a negative probability
                    continue


def main() -> None:
    if not LONG_RUN.exists():
        say(f"The forecasts are left out, for lack of {LONG_RUN}.")
        return
    import penaltyblog as package

    table = long_run()[long_run()["league"].isin(BIG_FIVE)]
    matches = plan_backtest(table, RowFilter(SINCE, UNTIL), DEFAULT_SEED).matches
    forecasts, seconds = {}, {}
    inputs = {
        OURS: table[RESULT_COLUMNS],
        "soccerha, with shots": without_odds(table),
        "soccerha, with past odds too": table,
    }
    for name, own in inputs.items():
        start = time.process_time()
        forecasts[name] = soccerha(own)
        seconds[name] = time.process_time() - start
    rivals = {f"penaltyblog {package.__version__}, decay {decay}": decay for decay in DECAYS}
    for name, decay in rivals.items():
        start = time.process_time()
        forecasts[name] = pd.DataFrame.from_dict(dict(penaltyblog(table[RESULT_COLUMNS], decay)), orient="index")
        seconds[name] = time.process_time() - start
    forecasts["The odds, before the close"] = matches[MARKET].dropna()
    forecasts["The closing odds"] = market_chances(table.loc[matches.index], closing=True)[CHANCES].dropna()

    scores = {
        name: pd.Series(ranked_probability_scores(own.to_numpy(), result_codes(matches.loc[own.index])), own.index)
        for name, own in forecasts.items()
    }
    gaps = {name: (own - scores[OURS]).dropna() for name, own in scores.items()}
    rows = [
        (
            name,
            f"{len(own):,}",
            f"{own.mean():.4f}",
            f"{gaps[name].mean():+.4f} ± {gaps[name].sem():.4f}" if name != OURS else "",
            f"{seconds[name]:.0f}" if name in seconds else "",
        )
        for name, own in scores.items()
    ]
    print_table(("Forecaster", "Matches", "RPS", "Gap ± standard error", "CPU s"), rows)
    if any(gaps[name].mean() <= 0 for name in rivals):
        sys.exit("penaltyblog forecast better.")


if __name__ == "__main__":
    main()
