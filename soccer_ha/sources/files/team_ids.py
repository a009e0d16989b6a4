"""Tell apart the teams that share a name, where a file also gives their ids."""

from collections.abc import Collection

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files import aliases
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.layout import Layout
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import paired_stems
from soccer_ha.sources.files.values import parse_text

PLACES = ("location", "teamlocation", "city", "teamcity", "school", "market")


def id_columns(names: Collection[str]) -> list[str]:
    """The home and the away side's, if there is such a pair among a match table's columns."""
    return _pair_called(names, aliases.TEAM_ID.split())


def _pair_called(names: Collection[str], keys: Collection[str]) -> list[str]:
    stems = [stem for stem in paired_stems(names) if simplified(stem) in keys]
    return [f"{side}_{stems[0]}" for side in SIDES] if stems else []


def with_namesakes_apart(sheet: Sheet, layout: Layout, teams: pd.DataFrame) -> pd.DataFrame:
    """Two ids under one name are two teams if both play on one day. Otherwise the id may just have changed."""
    ids = id_columns(layout.extra)
    if not ids:
        return teams

    def text(index: int | None) -> pd.Series | str:
        return "" if index is None else sheet.parse(sheet.cells[index], parse_text, "str").str.removesuffix(".0")

    standard = layout.standard
    places: list[int | None] = [layout.extra[name] for name in _pair_called(layout.extra, PLACES)]
    context = {"league": text(standard.get("league")), "day": text(standard.get("date", standard.get("season")))}
    sides = {
        side: pd.DataFrame({"name": teams[side], "id": text(layout.extra[name]), "place": text(place), **context})
        for side, name, place in zip(SIDES, ids, places or [None, None], strict=True)
    }
    rows = pd.concat(sides).dropna(subset=["name", "id"]).fillna("")
    same_day = rows.groupby(["league", "day", "name"])["id"].transform("nunique") > 1
    rows = rows[rows["name"].isin(rows.loc[same_day, "name"].unique())]
    if rows.empty:
        return teams
    names = (rows["place"] + " " + rows["name"]).str.strip()
    names = names.mask(rows["id"].groupby(names).transform("nunique") > 1, names + " (" + rows["id"] + ")")
    return names.unstack(0).reindex(index=teams.index, columns=list(SIDES)).astype("str").fillna(teams)
