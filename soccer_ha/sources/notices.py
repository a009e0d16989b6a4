"""Warn of matches that were kept but look wrong. Each warning names the line to check."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.matches.schema import LEADING_COLUMNS, OUTCOME_COLUMNS, PLAYED, SIDES
from soccer_ha.matches.team_names import likely_misspellings
from soccer_ha.sources.one_input import INPUT, PLACE, Notice
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.same_results import RESULT, scores_of
from soccer_ha.sources.sides import MIN_DECIDED
from soccer_ha.text import counted

RENAME_ADVICE = " If so, add --rename"
MIN_ONE_SIDED, MAX_NAMED = 4, 3
BEYOND_CHANCE, SELDOM = 4, 0.05
REGULAR_SHARE = 0.8
FIGURES = ["attendance", "venue", *OUTCOME_COLUMNS]
"""Two rows that differ in one of these are two matches."""


def match_text(row: pd.Series) -> str:
    if pd.isna(row[RESULT]):
        return f"{row['home']} v {row['away']}"
    home, away = scores_of(int(row[RESULT]))
    return f"{row['home']} {home}–{away} {row['away']}"


def conflict_notices(table: pd.DataFrame, copies: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    for _, copy in copies[copies["conflict"]].iterrows():
        kept = table.loc[copy["kept"]]
        yield Notice(
            f"Copies of the match on {copy['date']:%Y-%m-%d} conflict. Kept {match_text(kept)}, {kept['status']} "
            f"({origins.of_row(kept)}), not {match_text(copy)}, {copy['status']} ({origins.of_row(copy)}).",
            [copy["kept"]],
        )


def second_game_notices(second_games: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    for league, rows in second_games.groupby("league"):
        first = rows.iloc[0]
        yield Notice(
            f"{origins.of_row(first)}: {match_text(first)} is these teams' second score on {first['date']:%Y-%m-%d}, "
            f"so it counts as a second game. {league} has {counted(len(rows), 'such game')}. "
            "Delete any that was entered by mistake.",
            rows.index,
        )


def stray_date_notices(strays: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    for label, row in strays.iterrows():
        yield Notice(
            f"{origins.of_row(row)}: {match_text(row)} is dated {row['date']:%Y-%m-%d}, far outside its season. It is "
            f"kept in {row['season']} with that date, so correct the date if it is wrong.",
            [label],
        )


def misdated_notices(misdated: pd.DataFrame, likely: pd.Series, origins: Origins) -> Iterator[Notice]:
    """`likely` has the dates that their rounds point to."""
    for (number, _), rows in misdated.groupby([INPUT, "league"]):
        first = rows.iloc[0]
        day = likely[rows.index[0]]
        slip = "Its year is wrong" if day.year != first["date"].year else "Its day and month are swapped"
        others = f" Likewise {origins.lines(number, rows[PLACE][1:])}." if len(rows) > 1 else ""
        yield Notice(
            f"{origins.of_row(first)}: {match_text(first)} is dated {first['date']:%Y-%m-%d}, but its round was played "
            f"around {day:%Y-%m-%d}. {slip}, it seems.{others} Until they are corrected, the dates of "
            f"{counted(len(rows), 'match', 'matches')} are treated as unknown, so no comparison by date uses them.",
            rows.index,
        )


def unrecorded_score_notices(rows: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    for league, own in rows.groupby("league"):
        yield Notice(
            f"{league}: {counted(len(own), 'result')} of 0–0, from {origins.of_row(own.iloc[0])} on, are too many in a "
            "row for chance, and count as not played. Leave such cells empty, or add --keep-outliers if they are real.",
            own.index,
        )


def unrecorded_crowd_notices(rows: pd.DataFrame) -> Iterator[Notice]:
    for league, seasons in rows["season"].groupby(rows["league"]):
        yield Notice(
            f"{league}: attendance is 0 throughout {', '.join(sorted(seasons.unique()))}, when the grounds are not "
            f"known to have been closed. It is taken as unknown in those {len(seasons):,} matches.",
            seasons.index,
        )


def no_score_notices(table: pd.DataFrame) -> Iterator[Notice]:
    if table[RESULT].isna().all():
        yield Notice("No match has goals or points. If the input holds them, name them with --column.", table.index)


def near_name_notices(matches: pd.DataFrame) -> Iterator[Notice]:
    for rare, usual in likely_misspellings(matches):
        text = f'{rare!r} may be a misspelling of {usual!r}.{RENAME_ADVICE} "{rare}={usual}".'
        yield Notice(text, matches.index[(matches["home"] == rare) | (matches["away"] == rare)])


def result_notices(table: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    """What is odd about the finished table."""
    table = table[table.columns.intersection([*LEADING_COLUMNS, *FIGURES, RESULT, INPUT, PLACE])]
    yield from _repeated_results(table[table["status"] == PLAYED], origins)
    in_tournament = table["neutral"].groupby(table["league"]).transform("mean") > 0.5  # whose hosts are never away
    yield from _teams_never_away(table[~table["neutral"] & ~in_tournament], origins)
    yield from _lone_matches(table, origins)


def _lone_matches(table: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    """A league of one match is a slip, unless no other league lacks that fixture: then it is a super cup."""
    alone = ~table["league"].duplicated(keep=False)
    if not alone.any():
        return
    for label, row in table[alone & ~table.duplicated(["season", *SIDES], keep=False)].iterrows():
        yield Notice(
            f"{origins.of_row(row)}: {match_text(row)} is the only match of {row['league']!r}, which may be a typo "
            f'in another league\'s name.{RENAME_ADVICE} "{row["league"]}=NAME".',
            [label],
        )


def _repeated_results(played: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    """Warn of a fixture with the same score on two dates of a season, as when a postponed match is listed twice."""
    season = ["league", "season"]
    rows = played.dropna(subset=["date", RESULT])
    rows = rows.assign(fixture=rows.groupby([*season, *SIDES]).ngroup(), part=rows.groupby(season).ngroup())
    if not rows.duplicated(["fixture", RESULT]).any():
        return
    suspect = _repeats_beyond_chance(rows)
    figures = rows.columns.intersection(FIGURES)
    firsts = rows.index.to_series().groupby([rows["fixture"], rows[RESULT]]).transform("first")
    for label, first_label in firsts.loc[suspect].items():
        first, second = rows.loc[first_label], rows.loc[label]
        if first["date"] != second["date"] and rows.loc[[first_label, label], figures].nunique().max() <= 1:
            yield Notice(
                f"{match_text(first)} is listed on {first['date']:%Y-%m-%d} ({origins.of_row(first)}) and on "
                f"{second['date']:%Y-%m-%d} ({origins.of_row(second)}). "
                "Both count; if the match was moved, delete one.",
                [first_label, label],
            )


def _repeats_beyond_chance(rows: pd.DataFrame) -> pd.Index:
    """The rows that repeat the score of their `fixture`, where chance explains few of the repeats in their `part`.

    A part is one season of one league. Outside a round-robin any fixture may recur, so there chance is summed over all
    the league's seasons.
    """
    in_part = rows.groupby("part")[RESULT].transform("size")
    with_same_score = rows.groupby(["part", RESULT])[RESULT].transform("size")
    chance_of_same_score = ((with_same_score - 1) / (in_part - 1)).groupby(rows["part"]).mean()
    rows = rows.assign(meetings=rows.groupby("fixture")[RESULT].transform("size"))
    rows["in_round_robin"] = rows["part"].map(_is_round_robin(rows))
    rows = rows[(rows["meetings"] > 1) & (in_part >= MIN_DECIDED)]

    is_repeat = rows.duplicated(["fixture", RESULT])
    expected = (rows["meetings"] - 1) / 2 * rows["part"].map(chance_of_same_score)
    counts = pd.DataFrame({"observed": is_repeat, "expected": expected})
    of_like_fixtures = counts.groupby([rows["part"], rows["meetings"]]).transform("sum")
    of_league = counts.groupby(rows["league"]).transform("sum")

    too_many_here = of_like_fixtures["observed"] >= BEYOND_CHANCE * of_like_fixtures["expected"]
    too_many_in_league = of_league["observed"] >= BEYOND_CHANCE * (of_league["expected"] + 1)
    unlikely_in_league = too_many_in_league | (of_league["expected"] < SELDOM)
    return rows.index[is_repeat & too_many_here & (rows["in_round_robin"] | unlikely_in_league)]


def _is_round_robin(rows: pd.DataFrame) -> pd.Series:
    """For each `part`, whether most of the possible fixtures are played, and equally often."""
    fixtures = rows.drop_duplicates("fixture")
    usual = fixtures.groupby(["part", "meetings"]).size().groupby("part").max()
    teams = fixtures.groupby("part")["home"].nunique()
    return usual >= REGULAR_SHARE * teams * (teams - 1)


def _teams_never_away(hosted: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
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
            yield Notice(notice, own.index)
        if len(more := only_home.index[MAX_NAMED:]):
            text = f"{league} has {counted(len(more), 'more team')} that only ever played at home."
            yield Notice(text, rows.index[rows["home"].isin(more)])
