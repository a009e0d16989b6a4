"""False alarms and coverage of comparisons between leagues, and of eras."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.calibration import schedules as make
from benchmarks.calibration.cases import DATA_SETS, Row, default_fits, judged, run_trials
from soccer_ha import api
from soccer_ha.estimate.average_match import period_matches
from soccer_ha.estimate.between_leagues import kinds_of_league
from soccer_ha.estimate.effects import period_estimates
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.plan.league_columns import LeagueColumn
from soccer_ha.estimate.question import Question
from soccer_ha.summaries import Summary

Rng = np.random.Generator
ADVANTAGE, PLANTED, SCATTER = 0.25, 0.15, 0.1
MAX_FALSE_ALARMS = 0.07
HISTORIES = 200


def one_league(advantage: float, scatter: float, rng: Rng) -> Estimate:
    table = make.round_robins(rng, make.drifting_strengths(rng, 16, 2, 0.2))
    table = make.with_scores(table, rng.poisson(make.rates(table, rng.normal(advantage, scatter))))
    (fit,) = default_fits(make.as_match_table(table), Question())[1]
    return period_estimates(period_matches(fit))[0]


def difference(leagues: Sequence[Estimate]) -> Summary:
    """Of the second half of the leagues from the first."""
    named = [replace(row, league=str(number)) for number, row in enumerate(leagues)]
    kinds = {row.league: "ab"[2 * number // len(named)] for number, row in enumerate(named)}
    return next(kinds_of_league(named, LeagueColumn("kind", kinds), 1.0)).summary


def _differences(executor: Executor, plain: list[Estimate], other: list[Estimate], size: int) -> list[Summary]:
    """Each data set is a different choice among the fitted leagues, in which none comes twice."""
    rng = np.random.default_rng(size)
    places = (rng.choice(len(plain), size, replace=False) for _ in range(DATA_SETS))
    chosen = ([*(plain[at] for at in own[::2]), *(other[at] for at in own[1::2])] for own in places)
    return list(executor.map(difference, chosen, chunksize=10))


def _false_alarms(case: str, alarms: Sequence[bool]) -> Row:
    share = float(np.mean(alarms))
    return Row(case, len(alarms), f"false alarms {share:.1%}", share <= MAX_FALSE_ALARMS)


def straight_history(rng: Rng) -> bool:
    """Whether 40 seasons of a steady fall, with ups and downs of their own, are described as eras."""
    table = make.round_robins(rng, make.drifting_strengths(rng, 12, 40, 0.2))
    advantages = np.linspace(0.55, 0.2, 40) + rng.normal(0, 0.03, 40)
    rates = make.rates(table, advantages[table["season"].astype(int) - make.FIRST_YEAR])
    table = make.as_match_table(make.with_scores(table, rng.poisson(rates)))
    table = table.assign(date=table["date"] - pd.DateOffset(years=40), season=table["season"].astype(int) - 40)
    return bool(api.estimate(table, trend=True, workers=1).answer.estimates.select("era"))


def rows(executor: Executor) -> list[Row]:
    found = []
    for kind, scatter, sizes in (("that are alike", 0.0, (2, 8, 24)), ("that differ", SCATTER, (8, 24))):
        plain = run_trials(executor, f"leagues {kind}", partial(one_league, ADVANTAGE, scatter))
        planted = run_trials(executor, f"planted leagues {kind}", partial(one_league, ADVANTAGE + PLANTED, scatter))
        for size in sizes:
            alarms = [not one.lower <= 0 <= one.upper for one in _differences(executor, plain, plain, size)]
            found.append(_false_alarms(f"a column with no effect, {size} leagues {kind}", alarms))
            results = [(one, PLANTED) for one in _differences(executor, plain, planted, size)]
            found.append(judged(f"a planted column, {size} leagues {kind}", results))
    case = "a straight trend, taken for eras"
    return [*found, _false_alarms(case, run_trials(executor, case, straight_history, HISTORIES))]
