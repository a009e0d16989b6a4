"""Cut a league's matches into the periods that a question compares."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError

RESTART = "restart"
WHOLE = "all"
PRE, POST, LATER = "pre", "post", "later"
"""The values of a cleaned table's column `period`."""
RESTART_PERIODS = ("before", "closed doors", "later")
MAX_PERIODS = 40


def parse_day(day: str | date, option: str) -> date:
    try:
        return date.fromisoformat(str(day).strip()[:10])
    except ValueError:
        raise SoccerhaError(f"{option} takes a date such as 2020-03-12, not {day}.") from None


def split_dates(splits: Sequence[str | date]) -> list[date]:
    try:
        return sorted({date.fromisoformat(str(split).strip()[:10]) for split in splits})
    except ValueError:
        shown = ", ".join(map(str, splits))
        raise SoccerhaError(f"--split takes dates such as 2020-03-12, or `restart` alone; not {shown}.") from None


def span_names(cuts: Sequence[date]) -> list[str]:
    middle = [f"{first} to {following - timedelta(1)}" for first, following in pairwise(cuts)]
    return [f"before {cuts[0]}", *middle, f"from {cuts[-1]}"] if cuts else [WHOLE]


def cut(dates: pd.Series, cuts: Sequence[date], names: Sequence[str]) -> pd.Series:
    """A match on the day of a cut belongs to the later period."""
    index = np.searchsorted(np.array(cuts, "datetime64[D]"), dates.to_numpy("datetime64[D]"), side="right")
    return pd.Series(np.array(names)[index], dates.index, "str").mask(dates.isna() & bool(cuts))


def in_order_of_time(period: pd.Series, dates: pd.Series, column: str) -> pd.Series:
    """A column's values as categories, in the order of their median dates."""
    order = dates.groupby(period).median().sort_values(kind="stable").index
    if len(order) > MAX_PERIODS:
        raise SoccerhaError(
            f"The column {column!r} has {len(order):,} different values, and {MAX_PERIODS} periods is the limit. "
            f"For groups of matches, use --by {column}; for a number, --covariate."
        )
    return period.astype(pd.CategoricalDtype(order))


def overlap(dates: pd.Series, period: pd.Series) -> bool:
    """Whether the middle halves of two periods' dates overlap. Without dates, nothing says that they do not."""
    if dates.isna().all():
        return bool(period.nunique() > 1)
    halves = dates.groupby(period).quantile([0.25, 0.75]).unstack().sort_values(0.25)
    return bool((halves[0.75].shift() > halves[0.25]).any())
