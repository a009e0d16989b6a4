"""Give every match of an import a season, in one spelling."""

from collections.abc import Mapping, Sequence

import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.seasons import infer_seasons, season_name, seasons_from_start, standard_labels, year_range
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.one_input import INPUT, Reading

UNDATED = "undated"
"""The season of matches that have neither a season nor a date."""


def name_seasons(
    table: pd.DataFrame, stray: pd.Series, readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League]
) -> tuple[pd.Series, pd.DataFrame]:
    """Each row's season, and the spans of those that were found from the dates. A `stray` date has no say."""
    registry = {league.name: league for league in leagues}
    rows = table[["league", "season", *SIDES, INPUT]].assign(date=table["date"].mask(stray))
    rows["season"] = _standard_seasons(rows, registry)
    missing = rows["season"].isna() & rows["date"].notna()
    incomplete = rows["league"].isin(rows.loc[missing, "league"].unique())
    filled = []
    for name, dated in rows[incomplete & rows["date"].notna()].groupby("league"):
        if options.season_start or readings[dated[INPUT].iloc[0]].calendar_seasons:
            found = seasons_from_start(dated["date"], options.season_start or "01-01")
        else:
            found = infer_seasons(dated, registry.get(name))
        # Where some of a season's rows name it, the rest take that name.
        filled.append(dated["season"].groupby(found).transform("first").fillna(found))
    if filled:
        rows["season"] = rows["season"].fillna(pd.concat(filled))
    spans = rows[missing].groupby(["league", "season"], as_index=False)["date"].agg(first="min", last="max")

    seasons = rows["season"]
    for neighbours in ([rows["league"], rows[INPUT]], [rows["league"]]):
        nearest = seasons.groupby(neighbours).ffill().fillna(seasons.groupby(neighbours).bfill())
        seasons = seasons.mask(stray, nearest)
    return seasons.fillna(UNDATED), spans


def _standard_seasons(rows: pd.DataFrame, registry: Mapping[str, League]) -> pd.Series:
    spans = rows.groupby(["league", "season"])["date"].agg(["min", "max"])
    labels = {
        (league, label): standard
        for league, dated in spans.dropna().groupby("league")
        for label, standard in standard_labels(dated.droplevel("league"), league not in registry).items()
    }
    # A cup that is played in the autumn alone cannot show that its 2012 is 2012-2013, but the leagues beside it do.
    winters = set(labels.values())
    for league, dated in spans.dropna().groupby("league"):
        if (dated["min"].dt.month >= 7).all() and not (league in registry and registry[league].calendar_year):
            for key in (key for key in dated.index if labels[key] == str(dated.at[key, "min"].year)):
                winter = season_name(int(labels[key]), int(labels[key]) + 1)
                labels[key] = winter if winter in winters else labels[key]
    names = [
        labels.get((league, label)) or year_range(label) or label.removesuffix(".0") for league, label in spans.index
    ]
    standard = pd.Series(names, spans.index, "str")
    return standard.reindex(pd.MultiIndex.from_frame(rows[["league", "season"]])).set_axis(rows.index)
