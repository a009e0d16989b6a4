"""Read files with one row per goal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files.dates import parse_dates
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.headers import ALIASES, OVERFLOW, NotResults, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_count, parse_name, tidy
from soccer_ha.sources.importing import SUFFIXES, folder_files
from soccer_ha.sources.one_input import SetAside
from soccer_ha.studies.goal_timing.records import FULL_TIME, HALF_TIME

PREFIX = "goal_"
"""Marks a `--column` name as one of the goal files."""
HEADERS = {
    **{name: ALIASES[name] for name in ("date", *SIDES)},
    "match": ["game", "match", "fixture"],
    "minute": ["minute", "min", "goalminute", "goaltime", "time"],
    "team": ["scoringteam", "goalteam", "team", "side"],
    "home_after": ["homeafter", "gh"],
    "away_after": ["awayafter", "ga"],
}
MINUTE = re.compile(r"(\d{1,3})(?:[.,]0+)?['’′.]? ?(?:\+ ?(\d\d?)['’′]?)?")
FIXTURE = re.compile(r"(.+?) (?:vs?\.?|[-–]) (.+?)(?: \d+[-:–]\d+)?", re.IGNORECASE)
LAST_MINUTE = 120


def goal_paths(paths: Sequence[Path]) -> list[Path]:
    for path in paths:
        if not path.exists():
            raise SoccerhaError(f"There is no file or folder {path}. Check --goals.")
    files = [file for path in paths for file in (folder_files(path, SUFFIXES) if path.is_dir() else [path])]
    if not files:
        raise SoccerhaError(f"No file under --goals ends in {', '.join(SUFFIXES)}. Name the goal file itself.")
    return list({file.resolve(): file for file in files}.values())


def split_options(options: ReadOptions) -> tuple[ReadOptions, ReadOptions]:
    """The options for the results files, and those for the goal files."""
    ours = {name.removeprefix(PREFIX): header for name, header in options.columns.items() if name.startswith(PREFIX)}
    for name in ours.keys() - HEADERS.keys():
        raise SoccerhaError(f"--column names {PREFIX}{name}. Choose from: {', '.join(PREFIX + n for n in HEADERS)}.")
    others = {name: header for name, header in options.columns.items() if not name.startswith(PREFIX)}
    return replace(options, columns=others), replace(options, columns=ours)


def read_goals(paths: Sequence[Path], options: ReadOptions, days: pd.Index) -> tuple[pd.DataFrame, list[SetAside]]:
    """The goals on `days`: `where, date, home, away, by_home, minute, added, home_after, away_after`."""
    parts = []
    set_aside: list[SetAside] = []
    for sheet, positions in (found for path in paths for found in _goal_sheets(path, options, set_aside)):
        cells = _goal_rows(sheet, positions, set_aside)
        dates = parse_dates(sheet, cells[positions["date"]], options.date_format)
        for line in dates.index[dates.isna()][:1]:
            sheet.refuse(line, "this goal has no date. Add it.")
        covered = dates.isin(days)
        if outside := int((~covered).sum()):
            set_aside.append(SetAside(f"{sheet.where}, {outside:,} rows", "goals outside the results' seasons"))
        if covered.any():
            parts.append(_goals(sheet, positions, cells[covered], options).assign(date=dates[covered]))
    if not parts:
        raise SoccerhaError(f"No goal in {paths[0]} is dated within the results' seasons. Check both files' dates.")
    return pd.concat(parts, ignore_index=True), set_aside


def renamed(name: str, options: ReadOptions) -> str:
    return next((new for old, new in options.renames.items() if name_key(old) == name_key(name)), name)


def parse_minute(cell: str) -> tuple[int, int]:
    """The minute on the match clock, and the minutes of stoppage time beyond it."""
    found = MINUTE.fullmatch(tidy(cell))
    if not found or not 1 <= int(found[1]) <= LAST_MINUTE:
        raise ValueError(f"is not a minute from 1 to {LAST_MINUTE}, such as 17 or 45+2. Correct it.")
    minute, added = int(found[1]), int(found[2] or 0)
    if added and minute not in (HALF_TIME, FULL_TIME):
        raise ValueError(f"adds time to a minute that is neither {HALF_TIME} nor {FULL_TIME}. Correct it.")
    return min(minute, FULL_TIME), added + max(minute - FULL_TIME, 0)


def _goal_sheets(path: Path, options: ReadOptions, set_aside: list[SetAside]) -> Iterator[tuple[Sheet, dict[str, int]]]:
    # The header row is found by the names that the reader knows, so tell it ours.
    known = {header: header for header in (*options.columns.values(), *(h for hs in HEADERS.values() for h in hs))}
    sheets, refusals = read_sheets(path, replace(options, columns=known)), []
    for sheet in sheets:
        try:
            yield sheet, _positions(sheet, options)
        except NotResults as error:
            refusals.append(error)
            set_aside.append(SetAside(sheet.where, "holds no goals"))
    if len(refusals) == len(sheets):
        raise refusals[0]


def _positions(sheet: Sheet, options: ReadOptions) -> dict[str, int]:
    headers = [simplified(header) for header in sheet.headers]
    positions = {}
    for name, aliases in HEADERS.items():
        wanted = [simplified(options.columns[name])] if name in options.columns else aliases
        if header := next((alias for alias in wanted if alias in headers), None):
            positions[name] = headers.index(header)
    teams = () if "match" in positions and not positions.keys() & set(SIDES) else SIDES
    if missing := [name for name in ("date", *teams, "minute", "team", *options.columns) if name not in positions]:
        shown = ", ".join(repr(header[:30]) for header in sheet.headers[:12] if header != OVERFLOW)
        raise NotResults(
            f"{sheet.where} has no column for the goal's {missing[0]}; its headers are {shown}. "
            f"Name one with --column {PREFIX}{missing[0]}=HEADER."
        )
    return positions


def _goal_rows(sheet: Sheet, positions: dict[str, int], set_aside: list[SetAside]) -> pd.DataFrame:
    """Without repeated headers, subtitles, and rows that only list a goalless match."""
    minutes, teams = (sheet.cells[positions[name]].str.strip() for name in ("minute", "team"))
    blank = (minutes == "") & (teams == "")
    set_aside += [
        SetAside(f"{sheet.where}, {sheet.unit} {line}", "not a goal: it has no minute and no team")
        for line in sheet.cells.index[blank]
    ]
    return sheet.cells[~blank & (minutes != sheet.headers[positions["minute"]].strip())]


def _goals(sheet: Sheet, positions: dict[str, int], cells: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    def team(cell: str) -> str:
        if not (name := parse_name(cell)):
            raise ValueError("names no team. Add it.")
        return renamed(name, options)

    def fixture(cell: str) -> tuple[str, str]:
        if not (found := FIXTURE.fullmatch(tidy(cell))):
            raise ValueError("is not a match such as 'Ashford v Brigg'. Correct it, or add home and away columns.")
        return team(found[1]), team(found[2])

    goals = pd.DataFrame({"where": [f"{sheet.where}, {sheet.unit} {line}" for line in cells.index]}, cells.index)
    if "home" in positions:
        goals = goals.assign(**{side: sheet.parse(cells[positions[side]], team, "str") for side in SIDES})
    else:
        goals[list(SIDES)] = sheet.parse(cells[positions["match"]], fixture).to_list()
    goals[["minute", "added"]] = sheet.parse(cells[positions["minute"]], parse_minute).to_list()
    for name in ("home_after", "away_after"):
        column = cells[positions[name]] if name in positions else pd.Series("", cells.index)
        goals[name] = sheet.parse(column, parse_count, "float64")
    return goals.assign(by_home=_by_home(sheet, goals, sheet.parse(cells[positions["team"]], team, "str")))


def _by_home(sheet: Sheet, goals: pd.DataFrame, scorers: pd.Series) -> pd.Series:
    keys = scorers.map(name_key)
    home, away = (keys == goals[side].map(name_key) for side in SIDES)
    unnamed = ~home & ~away
    for line in goals.index[unnamed & ~keys.isin(("home", "h", "away", "a"))][:1]:
        sheet.refuse(
            line,
            f"the scoring team {scorers[line]!r} is neither {goals.at[line, 'home']!r} nor "
            f"{goals.at[line, 'away']!r}. Correct it, or write home or away.",
        )
    return home | (unnamed & keys.isin(("home", "h")))
