"""Find dates that their rounds contradict: those with the wrong year, or with day and month swapped."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from soccer_ha.sources.files.aliases import ROUND
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.one_input import INPUT

MIN_ROUNDS = 6
SLACK, BETWEEN_ROUNDS = pd.Timedelta(days=5), pd.Timedelta(days=14)
MAX_REPEATED, MAX_MISDATED = 0.1, 0.3
"""Shares of a season's matches."""


def round_columns(names: Collection[str]) -> list[str]:
    """Those that may number the rounds, the likeliest first."""
    by_key = {simplified(name): name for name in names}
    return [by_key[key] for key in ROUND.split() if key in by_key]


def dates_by_round(table: pd.DataFrame) -> pd.Series:
    """For each match whose date is such a slip, the date that would fit its round."""
    found = [table["date"][:0]]
    for name in round_columns(table.columns.tolist())[:1]:
        parts = table[name].astype("str").str.removesuffix(".0").str.extract(r"^(\D*)(\d{1,2})(\D*)$")
        rows = table[["league", "season", "date", "home", INPUT]].assign(round=parts[1].astype(float))
        rows = rows.assign(stage=parts[0] + parts[2]).dropna(subset=["round", "date"])
        stages = rows.groupby(["league", INPUT, "stage", _seasons(rows)], sort=False)
        found += [_slips(stage) for _, stage in stages if stage["round"].nunique() >= MIN_ROUNDS]
    slips = pd.concat(found)
    return pd.concat([slips, _play_offs_likewise(table, slips)]) if len(slips) else slips


def _play_offs_likewise(table: pd.DataFrame, slips: pd.Series) -> pd.Series:
    """Where the last rounds are dated a year early, so are the rounds without a number that follow them."""
    rounds = table[round_columns(table.columns.tolist())[0]].astype("str")
    early = table.loc[slips.index[slips.dt.year > table.loc[slips.index, "date"].dt.year]]
    found = [slips[:0]]
    for (league, number), slipped in early.groupby(["league", INPUT]):
        others = table.loc[(table["league"] == league) & (table[INPUT] == number), "date"].drop(slipped.index)
        is_numbered = rounds[others.index].str.contains(r"\d")
        is_too_early = others.between(slipped["date"].min(), others[is_numbered].min(), inclusive="left")
        found.append(others[is_too_early].drop(slips.index, errors="ignore") + pd.DateOffset(years=1))
    return pd.concat(found)


def _seasons(rows: pd.DataFrame) -> pd.Series:
    """Where none is named and rounds recur, a season is taken to start wherever the file returns to an early round."""
    listed = [rows["league"], rows[INPUT]]
    recurs = rows.duplicated(["league", INPUT, "round", "home"]).groupby(listed).transform("mean") > MAX_REPEATED
    rounds = rows["round"].groupby(listed)
    restarts = recurs & (-rounds.diff() > 0.75 * rounds.transform("max"))
    return rows["season"].fillna(restarts.groupby(listed).cumsum().astype("str"))


def _slips(rows: pd.DataFrame) -> pd.Series:
    dates = rows["date"]
    if rows.duplicated(["round", "home"]).mean() > MAX_REPEATED:  # these are the rounds of several seasons
        return dates[:0]
    earliest, latest = _windows(dates.groupby(rows["round"]).quantile(0.5, interpolation="lower"), rows["round"])
    odd = dates[~dates.between(earliest, latest)]
    if odd.empty:
        return odd

    def fitting(repaired: pd.Series) -> pd.Series:
        return repaired[repaired.between(earliest[odd.index], latest[odd.index])]

    swapped = fitting(pd.to_datetime(odd.dt.strftime("%Y-%d-%m"), format="%Y-%m-%d", errors="coerce"))
    # A postponed match can fit by chance when swapped, but most of a round cannot.
    per_round = rows.loc[swapped.index, "round"].value_counts()
    if not ((per_round > 1) & (2 * per_round > rows["round"].value_counts()[per_round.index])).any():
        swapped = swapped[:0]
    slips = pd.concat([*(fitting(odd + pd.DateOffset(years=step)) for step in (1, -1)), swapped])
    slips = slips[~slips.index.duplicated()]
    return slips if len(slips) <= MAX_MISDATED * len(rows) else dates[:0]


def _windows(middles: pd.Series, rounds: pd.Series) -> tuple[pd.Series, pd.Series]:
    """When each match's round could have been played, going by the nearest rounds that are in order."""
    sound = middles.iloc[_longest_in_order(middles.to_numpy())].reindex(middles.index)
    number = middles.index.to_series().where(sound.notna())
    before, after = sound.ffill().shift(), sound.bfill().shift(-1)
    earliest = before.fillna(sound.bfill() - BETWEEN_ROUNDS * (number.bfill() - number.index + 1))
    latest = after.fillna(sound.ffill() + BETWEEN_ROUNDS * (number.index - number.ffill() + 1))
    return rounds.map(earliest - SLACK), rounds.map(latest + SLACK)


def _longest_in_order(days: np.ndarray) -> list[int]:
    """The positions of the most days that never go back, nor leap most of a year. Of equals, the closest together."""
    chains: list[list[int]] = []

    def merit(chain: list[int]) -> tuple[int, float]:
        steps = np.diff(days[chain]) / np.timedelta64(1, "D")
        return len(chain), -float(steps @ steps)

    for position, day in enumerate(days):
        steps = (day - days[:position]) / np.timedelta64(1, "D")
        possible = [chains[index] for index in np.flatnonzero((steps >= 0) & (steps < 300))]
        longest = max(map(len, possible), default=0)
        extended = [[*chain, position] for chain in possible if len(chain) == longest]
        chains.append(max(extended, key=merit, default=[position]))
    longest = max(map(len, chains))
    return max((chain for chain in chains if len(chain) == longest), key=merit)
