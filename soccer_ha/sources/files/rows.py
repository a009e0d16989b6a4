"""From a sheet of text to typed matches."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import AWARDED, OUTCOME_COLUMNS, PLAYED, SIDES, UNPLAYED, outcome_stems
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files import values
from soccer_ha.sources.files.dates import parse_dates
from soccer_ha.sources.files.extras import parse_extra
from soccer_ha.sources.files.headers import (
    KNOWN_HEADERS,
    OVERFLOW,
    Layout,
    NotResults,
    header_score,
    recognise,
    simplified,
)
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.one_input import PLACE, Reading, SetAside
from soccer_ha.text import path_text

PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("league", "season"), (values.parse_name, "str")),
    **dict.fromkeys(("referee", "venue"), (values.parse_text, "str")),
    **{
        name: (values.parse_count if kind == "Int64" else values.parse_decimal, kind)
        for name, kind in OUTCOME_COLUMNS.items()
    },
    "attendance": (values.parse_attendance, "Int64"),
    "neutral": (values.parse_flag, "bool"),
    "status": (values.parse_status, "str"),
}
NOTE_COLUMNS = ("notes", "note", "comment", "comments", "remarks")
SEASON_IN_NAME = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?:[-_/ –]?(?:19|20)?\d\d)?|\d\d[-_]\d\d)(?!\d)")
NEUTRAL_WORDS = r"^neutral$|neutral (?:site|venue|ground)"
MONTH_IN_NAME = re.compile(
    r"\b(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|ober)?\b", re.IGNORECASE
)
INTERNATIONAL = "International matches"


def read_matches(sheet: Sheet, path: Path, options: ReadOptions) -> Reading:
    layout = recognise(sheet.headers, options, sheet.where)
    cells, teams, set_aside = _match_rows(sheet, layout)
    _check_overflow(sheet, layout, cells)
    table = teams.assign(
        **{
            name: sheet.parse(cells[index], *PARSERS[name])
            for name, index in layout.standard.items()
            if name in PARSERS
        }
    )
    extras = {name: parse_extra(cells[index], sheet.delimiter) for name, index in layout.extra.items()}
    extras = {name: column for name, column in extras.items() if not name.startswith("unnamed") or column.notna().any()}
    table = pd.concat([table, pd.DataFrame(extras, index=cells.index)], axis=1)
    table = _with_result(sheet, layout, cells, table)
    table["date"] = _dates(sheet, layout, cells, table, options)

    undated = table["date"].isna()
    for line in table.index[undated]:
        if table.at[line, "status"] != UNPLAYED:
            sheet.refuse(line, f"{table.at[line, 'home']} v {table.at[line, 'away']} has a result but no date. Add it.")
        set_aside.append(SetAside(f"{sheet.where}, {sheet.unit} {line}", "a fixture with no date"))
    table = table[~undated]
    if table.empty:
        raise NotResults(f"{sheet.where} has a header but no matches.")

    guessed = "league" not in table or bool(table["league"].isna().all())
    international = guessed and "tournament" in table and "neutral" in table
    fallback = INTERNATIONAL if international else _league_from_name(sheet.title or path_text(path.stem), path)
    remarks = table.reindex(columns=["venue", *NOTE_COLUMNS]).astype("str")
    neutral_site = remarks.apply(lambda column: column.str.contains(NEUTRAL_WORDS, case=False)).any(axis=1)
    table = table.assign(
        league=_with_gaps_filled(table).fillna(fallback),
        season=table.get("season", pd.Series(None, table.index, "str")),
        neutral=neutral_site | table.get("neutral", False),
        **{PLACE: table.index},
    )
    return Reading(
        sheet.where, table.reset_index(drop=True), sheet.unit, set_aside, guessed, international, sheet.headers
    )


def _match_rows(sheet: Sheet, layout: Layout) -> tuple[pd.DataFrame, pd.DataFrame, list[SetAside]]:
    """Leave out blank rows, repeated headers, and rows such as subtitles and totals."""
    cells = sheet.cells
    teams = pd.DataFrame({side: sheet.parse(cells[layout.standard[side]], values.parse_name, "str") for side in SIDES})
    keys = {side: sheet.parse(teams[side].fillna(""), name_key, "str") for side in SIDES}
    repeated_header = _repeated_headers(sheet, layout)
    undrawn = keys["home"].isin(("tbd", "tba", "tbc")) | keys["away"].isin(("tbd", "tba", "tbc"))
    incomplete = (teams.isna().any(axis=1) | undrawn) & ~repeated_header
    set_aside = []
    for line, row in zip(cells.index[incomplete], cells[incomplete].to_numpy(), strict=True):
        dated = re.search(r"\d\D+\d|\d{5}", row[layout.standard["date"]])
        scored = any(
            re.search(r"\d", row[layout.standard[name]]) for name in ("score", "home_goals") if name in layout.standard
        )
        if dated and scored:
            sheet.refuse(line, "this match has a date and a score, but a team is missing. Add it.")
        if "".join(row).strip():
            set_aside.append(SetAside(f"{sheet.where}, {sheet.unit} {line}", "not a match: it lacks a team"))
    keep = ~incomplete & ~repeated_header
    for line in cells.index[keep & (keys["home"] == keys["away"])][:1]:
        sheet.refuse(line, f"{teams.at[line, 'home']!r} plays itself. Correct one of the teams.")
    return cells[keep], teams[keep], set_aside


def _repeated_headers(sheet: Sheet, layout: Layout) -> pd.Series:
    """A header may recur, as when files are pasted together, but not with its columns in other places."""
    named = sheet.parse(sheet.cells[layout.standard["home"]], lambda cell: simplified(cell) in KNOWN_HEADERS, "bool")
    repeated = pd.Series(False, sheet.cells.index)
    for line, row in zip(sheet.cells.index[named], sheet.cells[named].to_numpy(), strict=True):
        if header_score(row, ReadOptions()) >= 3:
            if any(simplified(row[index]) != simplified(sheet.headers[index]) for index in layout.standard.values()):
                sheet.refuse(line, "a second table starts here, with other columns. Put it in a file of its own.")
            repeated[line] = True
    return repeated


def _without_kick_off_times(scores: pd.Series) -> pd.Series:
    """A fixture list shows 15:00 where the score will be. Only among high scores with colons is 21:15 a score."""
    clock = scores.str.fullmatch(values.CLOCK_TIME.pattern)
    high_scoring = scores[~clock].str.fullmatch(r"\s*\d{2,3} ?: ?\d{2,3}\s*").any()
    return scores.mask(clock & (scores.str.contains(r":0") | (not high_scoring)), "")


def _check_overflow(sheet: Sheet, layout: Layout, cells: pd.DataFrame) -> None:
    """In a row with more cells than headers, an unquoted `53,333` or `1,7` would shift what follows."""
    if sheet.delimiter != "," or layout.is_football_data or sheet.headers[-1] != OVERFLOW:
        return
    long_rows = cells[cells.iloc[:, -1] != ""]
    for name, rest in (("attendance", r"\d{3}\b"), ("home_xg", r"\d+\b"), ("away_xg", r"\d+\b")):
        if (index := layout.standard.get(name)) is not None:
            split = long_rows[index].str.fullmatch(r"\s*\d{1,3}") & long_rows[index + 1].str.match(rest)
            for line in long_rows.index[split][:1]:
                number = f"{long_rows.at[line, index]},{long_rows.at[line, index + 1]}"
                sheet.refuse(
                    line, f"it has more cells than the header. Put any cell with a comma in quotes, perhaps {number}."
                )


def _with_result(sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Add goals from a one-column score, and the status."""
    stated = table.get("status", pd.Series(None, table.index, "str"))
    if "score" in layout.standard and not {"home_goals", "away_goals"} <= layout.standard.keys():
        scores = _without_kick_off_times(cells[layout.standard["score"]])
        table = table.assign(
            home_goals=sheet.parse(scores, lambda cell: values.parse_score(cell).home, "Int64"),
            away_goals=sheet.parse(scores, lambda cell: values.parse_score(cell).away, "Int64"),
        )
        stated = stated.mask(sheet.parse(scores, lambda cell: values.parse_score(cell).awarded, "bool"), AWARDED)
    for name in layout.extra.keys() & NOTE_COLUMNS:
        stated = stated.fillna(sheet.parse(cells[layout.extra[name]], values.status_in_note, "str"))
    outcomes = outcome_stems(table)
    if not outcomes:
        raise NotResults(
            f"{sheet.where} has no scores. Name them with --column score=HEADER, or home_goals and away_goals."
        )
    deciding = next(([name] for name in ("goals", "points") if name in outcomes), outcomes)
    home, away = (table[[f"{side}_{name}" for name in deciding]].notna().any(axis=1) for side in SIDES)
    for line in table.index[(home != away) & (stated != UNPLAYED)][:1]:
        sheet.refuse(
            line, f"{table.at[line, 'home']} v {table.at[line, 'away']} has one side's score only. Complete it."
        )
    return table.assign(status=stated.fillna(PLAYED).mask(~(home & away) & (stated != AWARDED), UNPLAYED))


def _dates(sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame, options: ReadOptions) -> pd.Series:
    years = None
    if "season" in table:
        years = sheet.parse(table["season"].fillna(""), _first_year, "float64")
    date_format = options.date_format or ("day-first" if layout.is_football_data else None)
    return parse_dates(sheet, cells[layout.standard["date"]], date_format, years)


def _first_year(season: str) -> float:
    found = re.search(r"(18|19|20)\d\d", season)
    return float(found[0]) if found else np.nan


def _with_gaps_filled(table: pd.DataFrame) -> pd.Series:
    """A blank league is that of the rows above, if leagues stand in blocks; otherwise that of the home team."""
    league = table.get("league", pd.Series(None, table.index, "str"))
    named = league.dropna()
    if len(named) < len(league) and (named != named.shift()).sum() > named.nunique():
        teams = pd.concat([table[side] for side in SIDES])
        league = league.fillna(table["home"].map(pd.concat([league, league]).groupby(teams.to_numpy()).first()))
    return league.ffill().bfill()


def _league_from_name(name: str, path: Path) -> str:
    """Without the season, so that one league's files stay together."""
    stem = " ".join(MONTH_IN_NAME.sub(" ", SEASON_IN_NAME.sub(" ", name).replace("_", " ")).split()).strip(" -.")
    return stem if simplified(stem) else path_text(path.resolve().parent.name) or "League"
