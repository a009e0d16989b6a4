"""Doubts about matches that were read and kept. Each names its line."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.matches.schema import LEADING_COLUMNS, OUTCOME_COLUMNS, PLAYED, SIDES
from soccer_ha.matches.team_names import likely_misspellings
from soccer_ha.sources.one_input import INPUT, PLACE
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.same_results import RESULT
from soccer_ha.text import counted

RENAME_ADVICE = " If so, add --rename"
MIN_ONE_SIDED, MIN_DECIDED, MAX_NAMED = 4, 10, 3
BEYOND_CHANCE = 4
FIGURES = ["attendance", "venue", *OUTCOME_COLUMNS]
"""Two rows that differ in one of these are two matches."""


def match_text(row: pd.Series) -> str:
    if pd.isna(row[RESULT]):
        return f"{row['home']} v {row['away']}"
    home, away = divmod(int(row[RESULT]), 10**6)
    return f"{row['home']} {home}–{away} {row['away']}"


def conflict_notices(table: pd.DataFrame, copies: pd.DataFrame, origins: Origins) -> Iterator[str]:
    for _, copy in copies[copies["conflict"]].iterrows():
        kept = table.loc[copy["kept"]]
        yield (
            f"Copies of the match on {copy['date']:%Y-%m-%d} conflict. Kept {match_text(kept)}, {kept['status']} "
            f"({origins.of_row(kept)}), not {match_text(copy)}, {copy['status']} ({origins.of_row(copy)})."
        )


def second_game_notices(second_games: pd.DataFrame, origins: Origins) -> Iterator[str]:
    for league, rows in second_games.groupby("league"):
        first = rows.iloc[0]
        yield (
            f"{origins.of_row(first)}: {match_text(first)} is these teams' second score on {first['date']:%Y-%m-%d}, "
            f"so it counts as a second game. {league} has {counted(len(rows), 'such game')}. Delete any that is a slip."
        )


def stray_date_notices(strays: pd.DataFrame, origins: Origins) -> Iterator[str]:
    for _, row in strays.iterrows():
        yield (
            f"{origins.of_row(row)}: {match_text(row)} is dated {row['date']:%Y-%m-%d}, far outside its season. It is "
            f"kept in {row['season']} with that date, so correct the date if it is wrong."
        )


def unrecorded_crowd_notices(rows: pd.DataFrame) -> Iterator[str]:
    for league, seasons in rows["season"].groupby(rows["league"]):
        yield (
            f"{league}: attendance is 0 throughout {', '.join(sorted(seasons.unique()))}, outside any known closure. "
            f"It is taken as unknown in those {len(seasons):,} matches."
        )


def result_notices(table: pd.DataFrame, origins: Origins) -> Iterator[str]:
    """What is odd about the finished table."""
    table = table[table.columns.intersection([*LEADING_COLUMNS, *FIGURES, RESULT, INPUT, PLACE])]
    played = table[table["status"] == PLAYED]
    hosted = played[~played["neutral"]]
    yield from _unbeaten_sides(hosted, origins)
    yield from _repeated_results(played, origins)
    in_tournament = table["neutral"].groupby(table["league"]).transform("mean") > 0.5  # whose hosts are never away
    yield from _teams_never_away(table[~table["neutral"] & ~in_tournament], origins)
    for rare, usual in likely_misspellings(table):
        yield f'{rare!r} may be a misspelling of {usual!r}.{RENAME_ADVICE} "{rare}={usual}".'
    for _, row in table[~table["league"].duplicated(keep=False)].iterrows():
        yield (
            f"{origins.of_row(row)}: {match_text(row)} is the only match of {row['league']!r}, which may be another "
            f'league misnamed.{RENAME_ADVICE} "{row["league"]}=NAME".'
        )


def _unbeaten_sides(hosted: pd.DataFrame, origins: Origins) -> Iterator[str]:
    """Judged per league, and per input so that one misread file among many is found."""
    home, away = divmod(hosted[RESULT], 10**6)
    wins = pd.DataFrame({"home": home > away, "away": away > home})
    told = set()
    for keys in (["league"], ["league", INPUT]):
        groups = hosted.groupby(keys).ngroup()
        totals = wins.groupby(groups).sum()
        for group, total in totals[(totals.min(axis=1) == 0) & (totals.max(axis=1) >= MIN_DECIDED)].iterrows():
            first = hosted[groups == group].iloc[0]
            if first["league"] not in told:
                yield (
                    f"{origins.of_row(first)} and on: in {first['league']} the {total.idxmax()} side wins "
                    f"{total.max():,} matches and never loses. The columns may hold the winner and the loser, not the "
                    "home and the away side."
                )
            if INPUT not in keys:
                told.add(first["league"])


def _repeated_results(played: pd.DataFrame, origins: Origins) -> Iterator[str]:
    """A fixture's score twice in a season, where fixtures that are played as often seldom repeat one by chance."""
    season = ["league", "season"]
    rows = played.dropna(subset=["date", RESULT])
    rows = rows.assign(fixture=rows.groupby([*season, *SIDES]).ngroup(), part=rows.groupby(season).ngroup())
    size = rows.groupby("part")[RESULT].transform("size")
    chance = ((rows.groupby(["part", RESULT])[RESULT].transform("size") - 1) / (size - 1)).groupby(rows["part"]).mean()
    rows["meetings"] = rows.groupby("fixture")[RESULT].transform("size")
    rows = rows[(rows["meetings"] > 1) & (size >= MIN_DECIDED)]
    alike = [rows["part"], rows["meetings"]]
    expected = ((rows["meetings"] - 1) / 2 * rows["part"].map(chance)).groupby(alike).transform("sum")
    repeat = rows.duplicated(["fixture", RESULT])
    suspect = repeat & (repeat.groupby(alike).transform("sum") >= BEYOND_CHANCE * expected)
    figures = rows.columns.intersection(FIGURES)
    firsts = rows.index.to_series().groupby([rows["fixture"], rows[RESULT]]).transform("first")[suspect]
    for label, first_label in firsts.items():
        first, second = rows.loc[first_label], rows.loc[label]
        if first["date"] != second["date"] and rows.loc[[first_label, label], figures].nunique().max() <= 1:
            yield (
                f"{match_text(first)} is listed on {first['date']:%Y-%m-%d} ({origins.of_row(first)}) and on "
                f"{second['date']:%Y-%m-%d} ({origins.of_row(second)}). Both count; if the match was moved, delete one."
            )


def _teams_never_away(hosted: pd.DataFrame, origins: Origins) -> Iterator[str]:
    for league, rows in hosted[[*SIDES, INPUT, PLACE]].groupby(hosted["league"]):
        home, away = (rows[side].value_counts(sort=False) for side in SIDES)
        only_home = home[~home.index.isin(away.index) & (home >= MIN_ONE_SIDED)].sort_values(
            ascending=False, kind="stable"
        )
        only_away = away.index.difference(home.index)
        for team, count in only_home[:MAX_NAMED].items():
            own = rows[rows["home"] == team]
            notice = f"{origins.of_row(own.iloc[0])}: {team!r} is at home in all its {count:,} matches in {league}."
            if len(others := only_away.difference(own["away"])) == 1:
                notice += f' It may be {others[0]!r}, which is never at home.{RENAME_ADVICE} "{others[0]}={team}".'
            else:
                notice += " Check that its away matches are there, under the same name."
            yield notice
        if len(only_home) > MAX_NAMED:
            yield f"{league} has {counted(len(only_home) - MAX_NAMED, 'more team')} that only ever played at home."
