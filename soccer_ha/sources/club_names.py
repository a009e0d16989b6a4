"""Give a club one name in all its seasons, where its id or its name shows that it is the same."""

import re

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.team_ids import id_columns
from soccer_ha.sources.standard_names import mapped

CLUB_SUFFIX = re.compile(r" A?FC$")
"""Only at the end, since AFC Wimbledon is not Wimbledon."""
MAX_RENUMBERED = 0.1
"""The share of a league's names that may have several ids."""


def with_one_name_per_club(table: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table with each club under its latest name, and the names that gave way. What `--rename` gives stays."""
    names = {*table["home"].unique(), *table["away"].unique()}
    twice = {name for name in names if CLUB_SUFFIX.search(name) and CLUB_SUFFIX.sub("", name) in names}
    ids = id_columns(table.columns.tolist())
    if not ids and not twice:
        return table, {}
    sides = [
        table[["league", "date"]].assign(name=table[side], id=table[ids[position]] if ids else None)
        for position, side in enumerate(SIDES)
    ]
    rows = pd.concat(sides, ignore_index=True)
    changes: dict[str, str] = {}
    for _, league in rows.sort_values("date", kind="stable", na_position="first").groupby("league"):
        found = _by_id(league.dropna(subset="id")) or _by_suffix(league, twice)
        found = {old: new for old, new in found.items() if old not in options.renames.values()}
        rows.loc[league.index, "name"] = mapped(league["name"], found)
        changes |= found
    home, away = rows["name"].to_numpy().reshape(2, -1)
    if (home == away).any() or not changes:
        return table, {}
    return table.assign(home=pd.array(home, "str"), away=pd.array(away, "str")), changes


def _by_id(rows: pd.DataFrame) -> dict[str, str]:
    """Ids are not believed if they are given afresh each season, or if one has two names on a day."""
    ids_of_name = rows.groupby("name")["id"].nunique()
    names_that_day = rows.groupby(["id", "date"])["name"].nunique()
    if rows.empty or (ids_of_name > 1).mean() > MAX_RENUMBERED or (names_that_day > 1).any():
        return {}
    rows = rows[rows["name"].map(ids_of_name) == 1]
    latest = rows.groupby("id")["name"].transform("last")
    changed = rows["name"] != latest
    return dict(zip(rows.loc[changed, "name"], latest[changed], strict=True))


def _by_suffix(rows: pd.DataFrame, suffixed: set[str]) -> dict[str, str]:
    """As "Aston Villa" becomes "Aston Villa FC". Names that overlap in time are left to the search for slips."""
    spans = rows.groupby("name")["date"].agg(["min", "max"])
    found = {}
    for name in sorted(suffixed.intersection(spans.index)):
        if (bare := CLUB_SUFFIX.sub("", name)) in spans.index:
            earlier, later = spans.loc[[bare, name]].sort_values("min").index
            if spans.at[earlier, "max"] < spans.at[later, "min"]:
                found[earlier] = later
    return found
