"""The periods that a question compares, in one league."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.calendar_periods import restart_periods, state_periods
from soccer_ha.estimate.plan.events import EVENT_STATE
from soccer_ha.estimate.question import Question
from soccer_ha.matches import periods as cuts
from soccer_ha.matches.leagues import League
from soccer_ha.text import counted


def check_splits(question: Question, dates: pd.Series) -> None:
    """Against the dates of all the leagues together."""
    if by_events(question) and question.period_names:
        raise SoccerhaError("--period-name names the periods of --split. An event is named by its file's column name.")
    if not question.splits:
        return
    if question.period_column:
        raise SoccerhaError("Periods come from --split or from --period-column, not both.")
    if dates.isna().all():
        raise SoccerhaError("The data has no dates to --split at. Try --by season or --period-column.")
    if by_restart(question):
        return
    first, last = dates.min().date(), dates.max().date()
    splits = cuts.split_dates(question.splits)
    for split in splits:
        if not first < split <= last:
            raise SoccerhaError(f"--split {split} is outside the data, whose matches run from {first} to {last}.")
    if len(splits) >= cuts.MAX_PERIODS:
        raise SoccerhaError(f"{cuts.MAX_PERIODS} periods is the limit. For a trend, use --trend.")


def periods_of(rows: pd.DataFrame, question: Question, name: str, league: League | None) -> tuple[pd.Series, list[str]]:
    """Each row's period, and the periods in order. With a period column, `period` is in the rows already."""
    if question.period_column:
        present = set(rows.loc[rows["used"], "period"])
        return rows["period"].astype("str"), [period for period in rows["period"].cat.categories if period in present]
    if by_restart(question):
        return restart_periods(rows, name, league, question.period_names)
    if by_events(question):
        return state_periods(rows, rows[EVENT_STATE])
    dates = cuts.split_dates(question.splits)
    names = list(question.period_names or cuts.span_names(dates))
    if len(set(names)) != len(dates) + 1:
        raise SoccerhaError(f"There are {counted(len(dates) + 1, 'period')}, so give as many different --period-name.")
    return cuts.cut(rows["date"], dates, names), names


def check_each_has_matches(period: pd.Series, names: Sequence[str], reason: pd.Series) -> None:
    for name in names:
        reasons = reason[period == name]
        if reasons.notna().all():
            why = f" (set aside: {listed_reasons(reasons)})" if len(reasons) else ""
            raise SoccerhaError(
                f"The period {name!r} has no usable match{why}, so its home advantage cannot be estimated."
            )


def listed_reasons(reasons: pd.Series) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in Counter(reasons.dropna()).items())


def stretches(rows: pd.DataFrame) -> pd.Series:
    """Each row's period, and its state in the question's events where that is something else."""
    if EVENT_STATE not in rows or rows["period"].equals(rows[EVENT_STATE]):
        return rows["period"]
    return rows["period"] + ", " + rows[EVENT_STATE]


def by_events(question: Question) -> bool:
    """Whether the periods are the states of its events, for want of any others."""
    return bool(question.events) and not question.splits and not question.period_column


def by_restart(question: Question) -> bool:
    return [str(split).strip().lower() for split in question.splits] == [cuts.RESTART]
