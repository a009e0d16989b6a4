"""Wording that the studies share."""

from collections.abc import Collection, Sequence

import pandas as pd

from soccer_ha.summaries import Summary, in_percent
from soccer_ha.text import counted, signed

MAX_NAMED_LEAGUES = 2
LINES = "Lines are 95% intervals."
BANDS = "Bands are 95% intervals."


def describe_data(leagues: Collection[str], seasons: Collection[str], matches: int) -> str:
    """What stands beneath a figure's title."""
    names = listed(sorted(leagues)) if len(leagues) <= MAX_NAMED_LEAGUES else f"{len(leagues)} leagues"
    years = min(seasons) if len(seasons) == 1 else f"{min(seasons)} to {max(seasons)}"
    return f"{names}, {years}: {counted(matches, 'match', 'matches')}."


def describe_matches(matches: pd.DataFrame) -> str:
    return describe_data(set(matches["league"]), set(matches["season"]), len(matches))


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]


def percent_text(effect: Summary) -> str:
    """Of an effect on the log scale, with its interval."""
    change = in_percent(effect)
    return f"{signed(change.mean, 0)}% ({signed(change.lower, 0)}% to {signed(change.upper, 0)}%)"
