"""Combine the readings of all inputs into one match table, with an account of what was merged or set aside."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from soccer_ha.boundary import keep_as_written
from soccer_ha.matches.attendance import unrecorded_crowds
from soccer_ha.matches.leagues import FOOTBALL, League, league_by_alias
from soccer_ha.matches.schema import (
    LEADING_COLUMNS,
    OUTCOME_COLUMNS,
    PLAYED,
    SIDES,
    TRAILING_COLUMNS,
    UNPLAYED,
    conform,
)
from soccer_ha.matches.scores import in_unrecorded_run
from soccer_ha.matches.team_names import usual_spellings
from soccer_ha.sources import notices
from soccer_ha.sources.aligning import SCORE, aligned_dates, pair_teams
from soccer_ha.sources.carried_columns import carried_names, carry
from soccer_ha.sources.club_names import with_one_name_per_club
from soccer_ha.sources.competitions import name_competitions
from soccer_ha.sources.copies import marks_games, merge_copies, number_matches, superseded_fixtures, undated_copies
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.team_ids import id_columns
from soccer_ha.sources.imported import Imported, Totals
from soccer_ha.sources.league_fit import in_a_bubble, with_fitting_names
from soccer_ha.sources.one_input import INPUT, PLACE, Notice, Reading, SetAside, renumbered
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.rounds import dates_by_round, round_columns
from soccer_ha.sources.same_results import RESULT, result_codes, scores_of
from soccer_ha.sources.season_names import name_seasons
from soccer_ha.sources.sides import example_sentences, side_notices
from soccer_ha.sources.standard_names import mapped, registered_names, renamed, with_team_names
from soccer_ha.sources.stray_dates import stray_dates

SECOND_COPY = "a second copy of a match"
SCORE_WORDS = {
    "goals": r"goal|^(ft)?[ha]g$|^g[fah]$|gols?(?!d)|goles|tore|buts|doelp",
    "points": r"point|pts|punkt|ponto|punt[io]",
    "runs": r"runs|^ra?$",
    "sets": r"sets|^set(home|away)|(home|away)set$",
}
STANDARD_COLUMNS = LEADING_COLUMNS | OUTCOME_COLUMNS | TRAILING_COLUMNS


def combine(
    readings: Sequence[Reading],
    options: ReadOptions,
    leagues: Sequence[League],
    skipped: Sequence[SetAside] = (),
    keep_outliers: bool = False,
) -> Imported:
    """`skipped` are the inputs that held no matches. With `keep_outliers`, a long run of 0–0 counts as played."""
    origins = Origins.of(readings)
    football = {league.name for league in leagues if league.sport == FOOTBALL}
    parts = [reading.matches for reading in readings]
    columns = list(dict.fromkeys(name for part in parts for name in part.columns.tolist()))
    needed = [*STANDARD_COLUMNS, "country", "gender", PLACE, *filter(marks_games, columns)]
    carried = carried_names(parts, [*needed, *id_columns(columns), *round_columns(columns)])
    table = _working_table(parts, carried)
    totals = _totals(table)
    keep_as_written(table)

    # Make the inputs agree on the names of leagues and teams.
    table = with_team_names(table, options)
    names, paired_leagues = _league_names(table, readings, options, leagues)
    given = table.assign(league=options.league_name) if options.league_name else table
    table["league"], of_leagues = with_fitting_names(given, names, leagues)
    table, renamed_teams = with_one_name_per_club(table, options)
    table, paired_teams = pair_teams(table)

    # Make them agree on dates, and find the seasons from the dates that can be trusted.
    table["date"] = aligned_dates(table, football)
    likely_dates = dates_by_round(table)
    misdated = table.index.isin(likely_dates.index)
    stray = stray_dates(table.assign(date=table["date"].mask(misdated)) if len(likely_dates) else table)
    with_seasons = [league for league in leagues if league.sport in (FOOTBALL, "")]
    table["season"], inferred = name_seasons(table, stray | misdated, readings, options, with_seasons)

    # Keep one row for each match, and blank what cannot be believed.
    unique, twins, dropped, of_copies = _one_row_per_match(table, football, origins)
    kept_row = twins.reindex(table.index).fillna(table.index.to_series()).astype(int)
    unique["neutral"] |= in_a_bubble(unique, leagues)
    unique, of_dates = _without_wrong_dates(unique, table.index[stray], likely_dates, origins)
    unique, of_zeros = _without_zeros_for_unknown(unique, leagues, origins, keep_outliers)

    warnings = [
        *side_notices(unique, origins),
        *of_copies,
        *of_leagues,
        *of_dates,
        *of_zeros,
        *notices.result_notices(unique, origins),
        *_notices_of_inputs(readings, table, kept_row),
        *notices.no_score_notices(unique),
    ]
    example = example_sentences(unique, origins)

    unique = unique.sort_values(["league", "date", "season", *SIDES], kind="stable")
    numbers = carry(parts, carried, unique.index.get_indexer(kept_row), len(unique))
    matches = _finished_table(unique, numbers, columns)
    keep_as_written(matches)
    return Imported(
        matches,
        totals,
        set_aside=[*skipped, *(item for reading in readings for item in reading.set_aside), *dropped],
        notices=renumbered(warnings, unique.index),
        paired_names=paired_leagues | paired_teams,
        inferred_seasons=inferred,
        describe_origins=partial(origins.describe, unique[[INPUT, PLACE]].reset_index(drop=True)),
        columns_used=_columns_used(readings),
        example=example,
        renamed_teams=renamed_teams,
        score_words=_score_words(readings),
    )


def _totals(table: pd.DataFrame) -> Totals:
    scores = table.reindex(columns=SCORE).dropna()
    home_goals, away_goals = map(int, scores.sum())
    return Totals(len(table), len(scores), home_goals, away_goals)


def _finished_table(table: pd.DataFrame, carried: pd.DataFrame, input_order: Sequence[str]) -> pd.DataFrame:
    """The working columns go. The standard ones come first, and then the others in the order that the inputs had."""
    matches = pd.concat([conform(table.drop(columns=[INPUT, PLACE, RESULT])), carried], axis=1)
    standard = [name for name in matches if name in STANDARD_COLUMNS]
    others = [name for name in input_order if name not in (*standard, PLACE)]
    return matches[standard + others]


def _without_wrong_dates(
    table: pd.DataFrame, strays: pd.Index, likely_dates: pd.Series, origins: Origins
) -> tuple[pd.DataFrame, list[Notice]]:
    """A date that its round contradicts becomes unknown. One that is only far from its season stays, with a warning."""
    found = list(notices.stray_date_notices(table.loc[table.index.intersection(strays)], origins))
    if len(misdated := table.index.intersection(likely_dates.index)):
        found += notices.misdated_notices(table.loc[misdated], likely_dates, origins)
        table = table.assign(date=table["date"].mask(table.index.isin(misdated)))
    return table, found


def _without_zeros_for_unknown(
    table: pd.DataFrame, leagues: Sequence[League], origins: Origins, keep_outliers: bool
) -> tuple[pd.DataFrame, list[Notice]]:
    """Some files write 0–0 for a match to come, and 0 for a crowd that nobody counted."""
    found: list[Notice] = []
    if not keep_outliers and len(unplayed := _unplayed_but_for_zeros(table)):
        found += notices.unrecorded_score_notices(table.loc[unplayed], origins)
        table = table.assign(status=table["status"].mask(table.index.isin(unplayed), UNPLAYED))
    if "attendance" in table:
        unrecorded = unrecorded_crowds(table, leagues)
        table = table.assign(attendance=table["attendance"].mask(unrecorded))
        found += notices.unrecorded_crowd_notices(table[unrecorded])
    return table, found


def _unplayed_but_for_zeros(table: pd.DataFrame) -> pd.Index:
    """The matches in too long a run of 0–0, unless cards, shots or the like show that they were played."""
    played = table.loc[(table["status"] == PLAYED) & table[RESULT].notna(), ["league", "season", "date", RESULT]]
    labels = table.index[:0]
    for _, rows in played.groupby("league"):
        if rows[RESULT].any():
            ordered = rows.sort_values("date", kind="stable")
            scores = np.column_stack(scores_of(ordered[RESULT]))
            labels = labels.append(ordered.index[in_unrecorded_run(scores, ordered["season"])])
    outcomes = table.loc[labels, table.columns.intersection(list(OUTCOME_COLUMNS))]
    return labels[~outcomes.fillna(0).to_numpy(bool).any(axis=1)]


def _notices_of_inputs(readings: Sequence[Reading], table: pd.DataFrame, kept_row: pd.Series) -> Iterator[Notice]:
    """With the labels of the rows that were kept in place of their lines."""
    for number, reading in enumerate(readings):
        for notice in reading.notices:
            yield replace(notice, rows=kept_row[(table[INPUT] == number) & table[PLACE].isin(notice.rows)].to_numpy())


def _columns_used(readings: Sequence[Reading]) -> str:
    counts = Counter(reading.columns_used for reading in readings if reading.columns_used)
    if not counts:
        return ""
    usual, count = counts.most_common(1)[0]
    if count == len(readings):
        return f"Columns: {usual}."
    return f"Columns, in {count:,} of the {len(readings):,} inputs: {usual}."


def _score_words(readings: Sequence[Reading]) -> frozenset[str]:
    """The units that the files' headers name. An earlier import calls any score goals or points, and so names none."""
    own = {tuple(reading.headers) for reading in readings if not set(reading.headers) >= LEADING_COLUMNS.keys()}
    headers = {simplified(header) for one in own for header in one}
    return frozenset(unit for unit, words in SCORE_WORDS.items() if any(re.search(words, one) for one in headers))


def _league_names(
    table: pd.DataFrame, readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League]
) -> tuple[pd.Series, dict[str, str]]:
    if options.league_name:
        known = league_by_alias(options.league_name, leagues)
        return pd.Series(known.name if known else options.league_name, table.index, "str"), {}
    names = registered_names(table, readings, leagues)
    chosen = renamed(table["league"], options)
    chosen = chosen.mask(chosen == table["league"], renamed(names, options))
    guessed = table[INPUT].map(pd.Series([reading.league_is_guessed for reading in readings]))
    guessed &= ~chosen.isin(list(options.renames.values()))
    table = table.assign(league=mapped(chosen, usual_spellings(chosen)))
    names, adopted = name_competitions(table, readings, guessed, {league.name for league in leagues})
    return names.mask(names != table["league"], renamed(names, options)), adopted


def _one_row_per_match(
    table: pd.DataFrame, registered: Collection[str], origins: Origins
) -> tuple[pd.DataFrame, pd.Series, list[SetAside], list[Notice]]:
    """The rows to keep; the kept twin of each copy that agrees; an account of the dropped rows; and warnings."""
    moved, undated = superseded_fixtures(table), undated_copies(table)
    listed = table.drop(moved.union(undated)) if len(moved) or len(undated) else table
    match, second_games = number_matches(listed, registered)
    unique, copies = merge_copies(listed, match)
    reasons = pd.concat(
        [
            pd.Series("a fixture that another input also lists", moved),
            pd.Series(SECOND_COPY, undated),
            copies["conflict"].map({True: "a conflicting copy", False: SECOND_COPY}),
        ]
    )
    dropped = list(map(SetAside, origins.describe(table.loc[reasons.index, [INPUT, PLACE]]), reasons))
    warnings = [
        *notices.conflict_notices(table, copies, origins),
        *notices.second_game_notices(unique.loc[second_games.intersection(unique.index)], origins),
    ]
    return unique, copies.loc[copies["agree"], "kept"], dropped, warnings


def _working_table(parts: Sequence[pd.DataFrame], carried: Sequence[str]) -> pd.DataFrame:
    """All the rows, with the working columns. An extra column that is text in any input is text in all."""
    left_out = set(carried)
    narrow = [part[[name for name in part.columns.tolist() if name not in left_out]] for part in parts]
    table = pd.concat(narrow, ignore_index=True)
    table = table.astype({name: "str" for name, kind in table.dtypes.items() if kind == "object"})
    inputs = np.repeat(range(len(parts)), [len(part) for part in parts])
    return table.assign(**{INPUT: inputs, RESULT: result_codes(table)})
