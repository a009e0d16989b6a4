"""Tell an empty ground from a crowd that nobody recorded: many sources write 0 for both."""

import csv
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import PLAYED

Window = tuple[str, str]

USUAL_CLOSURE: Window = ("2020-03-07", "2021-06-30")
"""For a league whose own dates are not known."""
WHOLE_SEASON, MIN_MATCHES = 0.9, 5


def unrecorded_crowds(matches: pd.DataFrame, leagues: Sequence[League]) -> pd.Series:
    """True for each attendance of 0, outside a closure, in a season where nearly all such matches have 0."""
    zero = (matches["attendance"] == 0).fillna(False).astype(bool)
    if not zero.any():
        return zero
    by_name = {league.name: league for league in leagues}
    closed = matches["date"].isna() & matches["season"].str.contains("2020")
    for name, dates in matches["date"].groupby(matches["league"]):
        for first, last in _closures(by_name.get(name)):
            closed[dates.index[dates.between(first, last)]] = True
    telling = ~closed & matches["attendance"].notna() & (matches["status"] == PLAYED)
    seasons = [matches["league"], matches["season"]]
    known, zeros = (rows.groupby(seasons).transform("sum") for rows in (telling, telling & zero))
    return zero & ~closed & (zeros >= MIN_MATCHES) & (zeros >= WHOLE_SEASON * known)


def _closures(league: League | None) -> list[Window]:
    windows = list(_calendar().get(league.slug if league else "", [USUAL_CLOSURE]))
    if league and league.restart:
        windows.append((str(league.restart), str(league.closed_until)))
    return windows


@cache
def _calendar() -> dict[str, list[Window]]:
    """Each league's spells behind closed doors."""
    windows: dict[str, list[Window]] = {}
    for row in csv.DictReader(files(__package__).joinpath("crowds.csv").read_text("utf-8").splitlines()):
        spells = windows.setdefault(row["league"], [])
        if row["state"] == "closed":
            spells.append((row["first"], row["last"]))
    return windows
