"""Give the leagues and teams of several inputs their standard names."""

from collections.abc import Sequence

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, league_by_alias
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key, usual_spellings
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.one_input import INPUT, Reading

CODED_LAYOUTS = frozenset(("div", "fthg", "hgoal"))


def mapped(names: pd.Series, changes: dict[str, str]) -> pd.Series:
    codes, distinct = pd.factorize(names)
    return pd.Series([changes.get(name, name) for name in distinct], dtype="str").take(codes).set_axis(names.index)


def renamed(names: pd.Series, options: ReadOptions) -> pd.Series:
    renames = {name_key(old): new for old, new in options.renames.items()}
    return mapped(names, {name: renames[name_key(name)] for name in names.unique() if name_key(name) in renames})


def with_team_names(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    home, away = (renamed(table[side], options) for side in SIDES)
    usual = usual_spellings(pd.concat([home, away]))
    table = table.assign(home=mapped(home, usual), away=mapped(away, usual))
    if len(merged := table[table["home"] == table["away"]]):
        raise SoccerhaError(
            f"After --rename, {merged['home'].iloc[0]!r} plays itself. The two names that it joins are different "
            "teams, so leave that --rename out."
        )
    return table


def registered_names(table: pd.DataFrame, readings: Sequence[Reading], leagues: Sequence[League]) -> pd.Series:
    """Each row's league, by the registry's name if it has one.

    A country or gender column tells apart leagues such as the many that are called "Premier League".
    """
    labels = table.reindex(columns=["league", "country", "gender"]).astype("str").fillna("").assign(input=table[INPUT])
    countries = labels["country"].groupby([table[INPUT], table["league"], table["away"]]).nunique()
    where_played = countries.index.get_level_values(INPUT)[countries > 1]
    labels["country"] = labels["country"].mask(table[INPUT].isin(where_played), "")
    names = [
        _registered_name(name, country, gender, readings[number], leagues)
        for name, country, gender, number in labels.drop_duplicates().itertuples(index=False)
    ]
    group = labels.groupby(list(labels), sort=False).ngroup()
    return pd.Series(names, dtype="str").take(group).set_axis(table.index)


def _registered_name(name: str, country: str, gender: str, reading: Reading, leagues: Sequence[League]) -> str:
    if reading.league_is_final:
        return name
    spellings = [name]
    if reading.league_is_guessed:
        country = ""
        spellings += [word for word in name.split() if "." in word]
    known = next(filter(None, (league_by_alias(word, leagues, country) for word in spellings)), None)
    if known and name == known.football_data and CODED_LAYOUTS.isdisjoint(map(simplified, reading.headers)):
        known = None  # somebody's own division D1
    plain = known.name if known else name if country.casefold() in name.casefold() else f"{country} {name}"
    return f"{plain} (women)" if gender[:1].casefold() in ("f", "w") else plain
