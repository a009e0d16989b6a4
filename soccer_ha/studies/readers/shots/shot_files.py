"""Read files of shots. Their matches go through the reader of results, which names the leagues, teams and seasons."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.good_rows import read_matches
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.match_table import combine
from soccer_ha.sources.one_input import Reading, SetAside
from soccer_ha.studies.readers import event_lists
from soccer_ha.studies.readers.event_lists import SCORE
from soccer_ha.studies.readers.faults import without_faulty
from soccer_ha.studies.readers.shots import statsbomb
from soccer_ha.studies.readers.shots.faulty_matches import goals_listed, match_faults
from soccer_ha.studies.readers.shots.shot_rows import HEADERS, OWN_GOAL, ShotRows, shot_rows
from soccer_ha.studies.readers.shots.shot_table import Shots, leads
from soccer_ha.text import path_text

NUMBER = "shot_list"
"""A working column, by which a match finds its shots again after it has been read as a result."""
SHOT_COLUMNS = ["match", "side", "minute", "lead", "player", "x", "y", "situation", "body_part", "result", "repeated"]
NO_SCORES = "Where the shots come without a score, it is the count of the goal rows, so a missing goal goes unseen."


def read_shots(
    files: Sequence[Path],
    registry: Sequence[League],
    options: ReadOptions = ReadOptions(),
    keep_incomplete: bool = False,
    choose: Callable[[pd.DataFrame], pd.DataFrame] | None = None,
) -> Shots:
    """A match whose goal rows fall short of its score is faulty, unless `keep_incomplete`.

    `choose` takes the wanted rows of the match table, before any is judged faulty.
    """
    parts, skipped = _shot_lists(files, options)
    parts = list(_numbered(parts, options))
    rows = pd.concat([_with_places(part) for part in parts], ignore_index=True)
    plain = replace(options, columns={}, ignore_columns=(), date_format=None)
    imported = combine(list(_readings(parts, plain)), plain, registry, skipped)
    matches = imported.matches.set_index(imported.matches[NUMBER].astype(int).rename("match")).drop(columns=NUMBER)
    alone = rows[~rows["match"].isin(matches.index) & rows["plays_itself"]].drop_duplicates("match")
    set_aside = [*imported.set_aside, *(SetAside(where, "a team plays itself") for where in alone["where"])]

    if choose:
        matches = choose(matches)
    chosen = imported.matches.index[imported.matches[NUMBER].astype(int).isin(matches.index)]
    rows = _with_sides_of(matches, rows[rows["match"].isin(matches.index)], options)
    missing = (matches[SCORE].astype("float64") - goals_listed(rows)).sum(axis=1).astype(int)
    own = rows["result"] == OWN_GOAL
    matches = matches.assign(own_goals=own.groupby(rows["match"]).sum(), missing_goals=missing)
    matches, faulty = without_faulty(matches, match_faults(rows, matches, keep_incomplete))
    shots = rows.assign(lead=leads(rows)).loc[~own & rows["match"].isin(matches.index), SHOT_COLUMNS]
    warnings = imported.with_near_names(chosen).warnings
    if not all(part.has_scores for part in parts):
        warnings.append(NO_SCORES)
    if count := rows.loc[shots.index, "is_taken_as_header"].sum():
        warnings.append(
            "soccerdata leaves the body part blank for headers, and also for the few shots with another part of the "
            f"body. All blanks ({count:,}) count as headers. Understat's own files tell them apart."
        )
    return Shots(shots, matches, [*faulty, *set_aside], warnings)


def _shot_lists(files: Sequence[Path], options: ReadOptions) -> tuple[list[ShotRows], list[SetAside]]:
    events, match_lists, others = statsbomb.split_files(files)
    sheets, skipped = statsbomb.shot_sheets(events, match_lists) if events else ([], [])
    refusals, parts = [], []
    for path in others:
        try:
            sheets += [(path, sheet) for sheet in event_lists.event_sheets(path, HEADERS, options)]
        except NotResults as error:
            refusals.append(str(error))
    for path, sheet in sheets:
        try:
            parts.append(shot_rows(path, sheet, options))
        except NotResults as error:
            refusals.append(str(error))
    if not parts:
        raise SoccerhaError(refusals[0] if refusals else f"{skipped[0].where}: {skipped[0].reason}.")
    event_lists.require_headers(options.ignore_columns, (header for part in parts for header in part.sheet.headers))
    return parts, [*(SetAside(refusal, "holds no shots") for refusal in refusals), *skipped]


def _numbered(parts: Sequence[ShotRows], options: ReadOptions) -> Iterator[ShotRows]:
    """With the number of each row's `match`, and its score where the file has none."""
    count = 0
    for part in parts:
        rows = part.rows
        home, away, league = (event_lists.team_keys(rows[name].fillna(""), options) for name in (*SIDES, "league"))
        match = rows.groupby([league, rows["date"], home, away], sort=False).ngroup()
        rows = rows.assign(match=count + match, plays_itself=home == away)
        if not part.has_scores:
            rows[SCORE] = goals_listed(rows).loc[rows["match"]].to_numpy()
        count += match.max() + 1
        yield replace(part, rows=rows)


def _with_places(part: ShotRows) -> pd.DataFrame:
    return part.rows.assign(where=f"{part.sheet.where}, {part.sheet.unit} " + part.rows.index.astype("str"))


def _with_sides_of(matches: pd.DataFrame, rows: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """A tournament's host is at home, even where the file names it second."""
    hosts = rows["match"].map(event_lists.team_keys(matches["home"], ReadOptions()))
    turned = event_lists.team_keys(rows["away"], options) == hosts
    return rows.assign(side=rows["side"].mask(turned, rows["side"].map({"home": "away", "away": "home"})))


def _readings(parts: Sequence[ShotRows], options: ReadOptions) -> Iterator[Reading]:
    """A file with one match is named for that match, so a folder of such files is read as one, and names the league."""
    by_folder = defaultdict(list)
    for part in parts:
        if part.rows["match"].nunique() == 1 and len(parts) > 1:
            by_folder[part.path.parent].append(part)
        else:
            title = re.sub(r"(?i)shots|[-_](?!\d)", " ", part.sheet.title or path_text(part.path.stem)).strip()
            sheet = replace(part.sheet, title=title or path_text(part.path.resolve().parent.name))
            yield _as_results(_match_rows(part), sheet, part.path, options)
    for folder, singles in by_folder.items():
        table = pd.concat(map(_match_rows, singles))
        sheet = Sheet(path_text(folder), [], table, "match", path_text(folder.resolve().name))
        yield _as_results(table.set_axis(range(1, len(table) + 1)), sheet, singles[0].path, options)


def _match_rows(part: ShotRows) -> pd.DataFrame:
    """The first row of each match, as text. A column that is the same throughout every match describes the match."""
    rows, others = part.rows[~part.rows["plays_itself"]], part.other_columns[~part.rows["plays_itself"]]
    first = rows.drop_duplicates("match")
    steady = others.groupby(rows["match"]).nunique().le(1).all() & (len(rows) > len(first))
    columns = {"date": first["date"].dt.strftime("%Y-%m-%d"), "home_team": first["home"], "away_team": first["away"]}
    columns |= {name: first[name].where(first[SCORE].notna().all(axis=1)) for name in SCORE}
    columns |= {name: first[name] for name in ("league", "season") if first[name].notna().any()}
    return pd.DataFrame({**others.loc[first.index, steady], **columns, NUMBER: first["match"]}).astype("str")


def _as_results(table: pd.DataFrame, origin: Sheet, path: Path, options: ReadOptions) -> Reading:
    cells = table.fillna("").set_axis(range(table.shape[1]), axis=1)
    return read_matches(Sheet(origin.where, list(table.columns), cells, origin.unit, origin.title), path, options)
