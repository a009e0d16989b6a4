"""A fake event in each real season from 2001 to 2018, with the data up to that season."""

from concurrent.futures import Executor

import numpy as np
import pandas as pd

from benchmarks.calibration.cases import Row
from benchmarks.calibration.real_data import long_run
from benchmarks.calibration.trends import event_effect, first_stage, with_event
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.report.phrases import CLEAR
from soccer_ha.estimate.second_stage.curves import period_bends, smooth
from soccer_ha.estimate.trend import beyond_trend, period_steps
from soccer_ha.matches.schema import LEADING_COLUMNS, TRAILING_COLUMNS

YEARS, MOST_CLEAR = range(2001, 2019), 2


def chances_of_decline(table: pd.DataFrame, first: str) -> tuple[float, float]:
    """As an event, and as a split."""
    plan, leagues = first_stage(table, dict.fromkeys(table["league"].unique(), first), [first])
    earlier, later = plan.leagues[0].model.periods
    labels = Estimate("change", plan.outcome, np.empty(0), earlier=earlier, period=later)
    change = beyond_trend(smooth(leagues, list(map(period_steps, leagues)), period_bends(leagues)), labels)
    assert change and plan.sets_changes_against_trend
    return event_effect(plan, with_event(plan, leagues)).p_decline, change.p_decline


def rows(executor: Executor) -> list[Row]:
    table = long_run()[[*LEADING_COLUMNS, "home_goals", "away_goals", *TRAILING_COLUMNS]]
    up_to = [table[table["date"] < f"{year + 1}-07-01"] for year in YEARS]
    chances = list(executor.map(chances_of_decline, up_to, [f"{year}-07-01" for year in YEARS]))
    found = []
    for option, own in zip(("--event", "--split"), zip(*chances, strict=True), strict=True):
        clear = sum(max(chance, 1 - chance) >= CLEAR for chance in own)
        found.append(Row(f"real placebo seasons, {option}", len(own), f"clear in {clear}", clear <= MOST_CLEAR))
    return found
