"""Give the leagues, teams and seasons of several inputs their standard names."""

from collections.abc import Sequence

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, league_by_alias
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.seasons import infer_seasons, seasons_from_start, standard_labels
from soccer_ha.matches.team_names import name_key, usual_spellings
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.one_input import INPUT, Reading

CODED_LAYOUTS = frozenset(("div", "fthg", "hgoal"))


def mapped(names: pd.Series, changes: dict[str, str]) -> pd.Series:
    codes, distinct = pd.factorize(names)
    return pd.Series([changes.get(name, name) for name in distinct], dtype="str").take(codes).set_axis(names.index)


def _renamed(names: pd.Series, options: ReadOptions) -> pd.Series:
    renames = {name_key(old): new for old, new in options.renames.items()}
    return mapped(names, {name: renames[name_key(name)] for name in names.unique() if name_key(name) in renames})


def with_team_names(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    home, away = (_renamed(table[side], options) for side in SIDES)
    usual = usual_spellings(pd.concat([home, away]))
    table = table.assign(home=mapped(home, usual), away=mapped(away, usual))
    if len(merged := table[table["home"] == table["away"]]):
        raise SoccerhaError(f"After --rename, {merged['home'].iloc[0]!r} plays itself, so those are two teams.")
    return table


def with_league_names(reading: Reading, options: ReadOptions, leagues: Sequence[League]) -> pd.DataFrame:
    """With leagues by their registered names."""
    table = reading.matches
    if options.league_name:
        known = league_by_alias(options.league_name, leagues)
        league = pd.Series(known.name if known else options.league_name, table.index)
    else:
        named = table["league"] if reading.league_is_final else _league_names(table, reading, leagues)
        renamed = _renamed(table["league"], options)
        league = _renamed(named, options).mask(renamed != table["league"], renamed)
    return table.assign(league=league)


def standard_seasons(table: pd.DataFrame) -> pd.Series:
    spans = table.groupby(["league", "season"])["date"].agg(["min", "max"])
    labels = {
        (league, label): standard
        for league, rows in spans.groupby("league")
        for label, standard in standard_labels(rows.droplevel("league")).items()
    }
    standard = pd.Series([labels[key] for key in spans.index], spans.index, "str")
    return standard.reindex(pd.MultiIndex.from_frame(table[["league", "season"]])).set_axis(table.index)


def _league_names(table: pd.DataFrame, reading: Reading, leagues: Sequence[League]) -> pd.Series:
    """A country or gender column tells apart leagues such as the many that are called "Premier League"."""
    qualifiers = table.reindex(columns=["league", "country", "gender"]).astype("str").fillna("")
    if reading.league_is_guessed or qualifiers["country"].groupby([table["league"], table["away"]]).nunique().max() > 1:
        qualifiers["country"] = ""  # it is where the match was played
    names = []
    for name, country, gender in qualifiers.drop_duplicates().itertuples(index=False):
        spellings = [name, *(word for word in name.split() if "." in word and reading.league_is_guessed)]
        known = next(filter(None, (league_by_alias(word, leagues, country) for word in spellings)), None)
        if known and name == known.football_data and CODED_LAYOUTS.isdisjoint(map(simplified, reading.headers)):
            known = None  # somebody's own division D1
        plain = known.name if known else name if country.casefold() in name.casefold() else f"{country} {name}"
        names.append(f"{plain} (women)" if gender[:1].casefold() in ("f", "w") else plain)
    group = qualifiers.groupby(list(qualifiers), sort=False).ngroup()
    return pd.Series(names, dtype="str").take(group).set_axis(table.index)


def fill_seasons(
    table: pd.DataFrame, readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League]
) -> pd.DataFrame:
    """Fill `table`'s missing seasons, and return the spans of those that were inferred."""
    missing = table["season"].isna()
    calendar = {league.name: league.calendar_year for league in leagues}
    filled = []
    for name, rows in table.loc[
        table["league"].isin(table.loc[missing, "league"]), ["league", "season", "date", *SIDES, INPUT]
    ].groupby("league"):
        if options.season_start or readings[rows[INPUT].iloc[0]].calendar_seasons:
            seasons = seasons_from_start(rows["date"], options.season_start or "01-01")
        else:
            seasons = infer_seasons(rows, calendar.get(name))
        # Where some of a season's rows name it, the rest take that name.
        filled.append(rows["season"].groupby(seasons).transform("first").fillna(seasons))
    if filled:
        table["season"] = table["season"].fillna(pd.concat(filled))
    return table[missing].groupby(["league", "season"], as_index=False)["date"].agg(first="min", last="max")
