"""Pieces of sentences and figure notes that every study words in the same way."""

from collections.abc import Collection

import pandas as pd

from soccer_ha.summaries import Summary, in_percent
from soccer_ha.text import counted, listed, signed

MAX_NAMED_LEAGUES = 2
LINES = "Lines are 95% intervals."
BANDS = "Bands are 95% intervals."


def describe_data(leagues: Collection[str], seasons: Collection[str], matches: int) -> str:
    """Which matches a figure shows, for the line beneath its title."""
    names = listed(sorted(leagues)) if len(leagues) <= MAX_NAMED_LEAGUES else f"{len(leagues)} leagues"
    years = min(seasons) if len(seasons) == 1 else f"{min(seasons)} to {max(seasons)}"
    return f"{names}, {years}: {counted(matches, 'match', 'matches')}."


def describe_matches(matches: pd.DataFrame) -> str:
    return describe_data(set(matches["league"]), set(matches["season"]), len(matches))


def by_interval(lower: float, upper: float, above: str, below: str, across: str) -> str:
    """The words for an interval that lies above 0, below it or across it. Only the first two are a clear result."""
    if lower > 0:
        return above
    if upper < 0:
        return below
    return across


def percent_text(effect: Summary) -> str:
    """An effect on the log scale as a change in percent, with its interval."""
    change = in_percent(effect)
    return f"{signed(change.mean, 0)}% ({signed(change.lower, 0)}% to {signed(change.upper, 0)}%)"
