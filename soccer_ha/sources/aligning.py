"""Make overlapping inputs of one league agree on each team's name and each match's date."""

from collections.abc import Collection, Iterator
from itertools import combinations

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.one_input import INPUT
from soccer_ha.sources.same_results import RESULT, equal_results, names_by_results, result_codes

SCORE = ["home_goals", "away_goals"]
DAY = pd.Timedelta(days=1)
MIN_SHARED, MIN_SHARED_SHARE = 2, 0.5


def pair_teams(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Where two inputs give the same matches other team names, use the earlier input's."""
    paired: dict[str, str] = {}
    names = table[["date", *SIDES]].assign(**{RESULT: result_codes(table)})
    for rows, other_rows in _overlapping(table):
        if renames := names_by_results(names.loc[rows], names.loc[other_rows]):
            names.loc[other_rows, list(SIDES)] = names.loc[other_rows, list(SIDES)].replace(renames)
            paired |= renames
    return table.assign(home=names["home"], away=names["away"]), paired


def _overlapping(table: pd.DataFrame) -> Iterator[tuple[pd.Index, pd.Index]]:
    groups = table.groupby(["league", INPUT])
    for league, spans in groups["date"].agg(["min", "max"]).groupby("league"):
        for first, second in combinations(spans.droplevel("league").itertuples(), 2):
            if first.min <= second.max and second.min <= first.max:
                yield tuple(table.index[groups.indices[league, span.Index]] for span in (first, second))


def aligned_dates(table: pd.DataFrame, registered: Collection[str]) -> pd.Series:
    """Where two inputs list the same matches a day apart, as time zones make them, the earlier input's date is used.

    One such result alone may be the next game of a series, except in the `registered` football leagues.
    """
    dates = table["date"].copy()
    if table[INPUT].nunique() == 1:
        return dates
    pairs = equal_results(table, table[INPUT])
    pairs["league"] = table.loc[pairs["row"], "league"].array
    pairs = pairs[pairs["league"] == table.loc[pairs["earlier_row"], "league"].array]
    rows_of = table.groupby(["league", INPUT]).indices
    settled: set[int] = set()
    for (league, earlier, later), found in pairs.groupby(["league", "earlier_source", "source"]):
        both = [table["date"].iloc[rows_of[league, source]] for source in (earlier, later)]
        if league in registered or _are_copies(found["row"].nunique(), *both):
            copies = _one_to_one(found[~found["row"].isin(settled)])
            dates[list(copies)] = dates[list(copies.values())].to_numpy()
            settled |= copies.keys()
    return dates


def _are_copies(shared: int, dates: pd.Series, other_dates: pd.Series) -> bool:
    first, last = max(dates.min(), other_dates.min()) - DAY, min(dates.max(), other_dates.max()) + DAY
    fewer = min(int(days.between(first, last).sum()) for days in (dates, other_dates))
    return shared >= max(MIN_SHARED, MIN_SHARED_SHARE * fewer)


def _one_to_one(pairs: pd.DataFrame) -> dict[int, int]:
    """Each row's earlier copy. The commonest shift goes first, so that a series with a repeated score stays whole."""
    frequency = pairs.groupby("shift")["row"].transform("size").sort_values(ascending=False, kind="stable")
    copies: dict[int, int] = {}
    taken = set()
    for row, earlier_row in pairs.loc[frequency.index, ["row", "earlier_row"]].to_numpy().tolist():
        if row not in copies and earlier_row not in taken:
            copies[row] = earlier_row
            taken.add(earlier_row)
    return copies
