"""Several readings as one match table, with an account of what was merged or set aside."""

import re
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
import pandas as pd

from soccer_ha.boundary import keep_as_written
from soccer_ha.matches.attendance import unrecorded_crowds
from soccer_ha.matches.leagues import FOOTBALL, League, league_by_alias
from soccer_ha.matches.schema import LEADING_COLUMNS, OUTCOME_COLUMNS, SIDES, TRAILING_COLUMNS, conform
from soccer_ha.matches.team_names import usual_spellings
from soccer_ha.sources import notices
from soccer_ha.sources.aligning import SCORE, aligned_dates, pair_teams
from soccer_ha.sources.carried_columns import carried_names, carry
from soccer_ha.sources.competitions import name_competitions
from soccer_ha.sources.copies import marks_games, merge_copies, number_matches, superseded_fixtures, undated_copies
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.imported import Imported, Totals
from soccer_ha.sources.league_fit import in_a_bubble, with_fitting_names
from soccer_ha.sources.one_input import INPUT, PLACE, Reading, SetAside
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.same_results import RESULT, result_codes
from soccer_ha.sources.season_names import name_seasons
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
    readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League], skipped: Sequence[SetAside] = ()
) -> Imported:
    origins = Origins.of(readings)
    football = {league.name for league in leagues if league.sport == FOOTBALL}
    parts = [reading.matches for reading in readings]
    columns = list(dict.fromkeys(name for part in parts for name in part.columns.tolist()))
    carried = carried_names(parts, [*STANDARD_COLUMNS, "country", "gender", PLACE, *filter(marks_games, columns)])
    table = _working_table(parts, carried)
    scores = table.reindex(columns=SCORE).dropna()
    totals = Totals(len(table), len(scores), *(int(total) for total in scores.sum()))

    keep_as_written(table)
    table = with_team_names(table, options)
    names, adopted = _league_names(table, readings, options, leagues)
    given = table.assign(league=options.league_name) if options.league_name else table
    table["league"], misfits = with_fitting_names(given, names, leagues)
    table, paired = pair_teams(table)
    table["date"] = aligned_dates(table, football)
    stray = stray_dates(table)
    table["season"], inferred = name_seasons(
        table, stray, readings, options, [league for league in leagues if league.sport in (FOOTBALL, "")]
    )

    unique, twins, dropped, warnings = _one_row_per_match(table, football, origins)
    warnings += misfits
    unique["neutral"] |= in_a_bubble(unique, leagues)
    warnings += notices.stray_date_notices(unique.loc[unique.index.intersection(table.index[stray])], origins)
    if "attendance" in unique:
        unrecorded = unrecorded_crowds(unique, leagues)
        unique = unique.assign(attendance=unique["attendance"].mask(unrecorded))
        warnings += notices.unrecorded_crowd_notices(unique[unrecorded])
    warnings += notices.result_notices(unique, origins)
    warnings += [warning for reading in readings for warning in reading.warnings]
    if unique[RESULT].isna().all():
        warnings.append("No match has goals or points. If the input holds them, name them with --column.")

    set_aside = [*skipped, *(item for reading in readings for item in reading.set_aside), *dropped]
    unique = unique.sort_values(["league", "date", "season", *SIDES], kind="stable")
    describe = partial(origins.describe, unique[[INPUT, PLACE]].reset_index(drop=True))
    destinations = unique.index.get_indexer(twins.reindex(table.index).fillna(table.index.to_series()))
    matches = conform(unique.drop(columns=[INPUT, PLACE, RESULT]))
    matches = pd.concat([matches, carry(parts, carried, destinations, len(matches))], axis=1)
    keep_as_written(matches)
    order = [name for name in matches if name in STANDARD_COLUMNS]
    matches = matches[order + [name for name in columns if name not in (*order, PLACE)]]
    return Imported(
        matches, totals, set_aside, warnings, adopted | paired, inferred, describe, score_words=_score_words(readings)
    )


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
) -> tuple[pd.DataFrame, pd.Series, list[SetAside], list[str]]:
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
