"""Find and parse the columns that files of shots and files of goals share: the date, the teams and the minute.

In both, a row is one event and names its match.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files.columns import Columns, unless_flag
from soccer_ha.sources.files.dates import parse_dates
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.headers import ALIASES, OVERFLOW, extra_name, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_name, parse_text, tidy
from soccer_ha.sources.importing import SUFFIXES, folder_files

Files = str | Path | Iterable[str | Path]
Aliases = Mapping[str, Sequence[str]]
Parser = tuple[Callable[[str], Any], str | type]
"""What reads a cell, and the type of its column."""

MATCH_HEADERS = {
    **{name: ALIASES[name] for name in ("date", "home", "away")},
    "match": ["game", "match", "fixture", "matchname"],
}
SCORE = ["home_goals", "away_goals"]
SIDE_WORDS = {"home": "home", "h": "home", "away": "away", "a": "away"}
MINUTE = re.compile(r"(\d{1,3})(?:[.,]\d+)?['’′.]? ?(?:\+ ?(\d\d?)['’′]?)?(?: ?\(.*\)| ?(?:p|pen|o\.?g)\.?)?", re.I)
FIXTURE = re.compile(r"(.+?) (?:vs?\.?|[-–]) (.+?)(?: \d+[-:–]\d+)?", re.IGNORECASE)
LAST_MINUTE = 140


@dataclass(frozen=True)
class Minute:
    clock: int
    added: int = 0
    """The 2 of 45+2."""


def as_paths(paths: Files) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]


def input_files(paths: Files) -> list[Path]:
    """The files that are named and those in the folders that are, once each."""
    found: dict[Path, Path] = {}
    for path in as_paths(paths):
        if not path.is_file() and not path.is_dir():
            raise SoccerhaError(f"There is no file or folder {path}.")
        inside = folder_files(path, SUFFIXES) if path.is_dir() else [path]
        if not inside:
            raise SoccerhaError(f"No file in {path} ends in {', '.join(SUFFIXES)}. Name the file itself.")
        found |= {file.resolve(): file for file in inside}
    return list(found.values())


def event_sheets(path: Path, aliases: Aliases, options: ReadOptions) -> list[Sheet]:
    """The header row is found by the names that the reader knows, so it is told these too."""
    known = [*options.columns.values(), *(alias for spellings in aliases.values() for alias in spellings)]
    return read_sheets(path, replace(options, columns={header: header for header in known}))


def event_columns(sheet: Sheet, aliases: Aliases, options: ReadOptions) -> dict[str, int]:
    """The position of each column that is there. What `--column` names comes first, a match column included.

    A `home_team` of 0s and 1s says who scored, and is no team.
    """
    columns = Columns(sheet, options)
    found = {extra_name(name): columns.take_named(header) for name, header in options.columns.items()}
    for name, spellings in aliases.items():
        if name in found or (name in SIDES and "match" in options.columns):
            continue
        found[name] = columns.take(spellings, unless_flag) if name in SIDES else columns.take(spellings, trusted=True)
    return {name: position for name, position in found.items() if position is not None}


def require_columns(sheet: Sheet, positions: Mapping[str, int], needed: Iterable[str], prefix: str = "") -> None:
    """Beside `needed`, the date and the teams. `prefix` marks the names in `--column`."""
    teams = () if "match" in positions else SIDES
    if missing := [name for name in dict.fromkeys(("date", *teams, *needed)) if name not in positions]:
        shown = ", ".join(repr(header[:30]) for header in sheet.headers[:12] if header != OVERFLOW)
        raise NotResults(
            f"{sheet.where} has no column for {', '.join(missing)}; its headers are {shown}. "
            f"Name {'it' if len(missing) == 1 else 'each'} as in --column {prefix}{missing[0]}=HEADER."
        )


def require_headers(wanted: Iterable[str], headers: Iterable[str]) -> None:
    known = set(map(simplified, headers))
    if unknown := [header for header in wanted if simplified(header) not in known]:
        raise SoccerhaError(f"The input has no column {unknown[0]!r}. Check --column and --ignore-column.")


def without_repeated_headers(sheet: Sheet, column: int) -> Sheet:
    """Files that were pasted together keep theirs."""
    return replace(sheet, cells=sheet.cells[sheet.cells[column].str.strip("\ufeff ") != sheet.headers[column].strip()])


def event_dates(sheet: Sheet, column: int, options: ReadOptions) -> pd.Series:
    dates = parse_dates(sheet, sheet.cells[column], options.date_format)
    if dates.isna().any():
        sheet.refuse(dates.isna().idxmax(), "this row has no date, so its match is unknown. Add it.")
    return dates


def parse_columns(sheet: Sheet, positions: Mapping[str, int], parsers: Mapping[str, Parser]) -> pd.DataFrame:
    """A cell that cannot be read is null, and the column `problem` says why. An absent column is null."""
    columns, problems = {}, pd.Series(None, sheet.cells.index, "str")
    for name, (parser, dtype) in parsers.items():
        if name not in positions:
            columns[name] = pd.Series(None, sheet.cells.index, dtype)
            continue
        cells, values, complaints = sheet.cells[positions[name]], {}, {}
        for cell in cells.unique():
            try:
                values[cell] = parser(cell)
            except ValueError as error:
                complaints[cell] = f"{cell[:60]!r} under {sheet.headers[positions[name]].strip()!r} {error}"
        columns[name] = sheet.parse(cells, values.get, dtype)
        if complaints:
            problems = problems.fillna(cells.map(complaints))
    return pd.DataFrame(columns).assign(problem=problems)


def cause_and_remedy(problem: str) -> tuple[str, str]:
    """The two sentences of a parser's complaint."""
    cause, stop, remedy = problem.removesuffix(".").rpartition(". ")
    return (cause, remedy) if stop else (remedy, "Correct it")


def parse_minute(cell: str) -> Minute | None:
    """Such as 17, 45+2, 120'+1' or 69' (penalty.)."""
    text = parse_text(cell)
    if text is None:
        return None
    found = MINUTE.fullmatch(text)
    if not found or int(found[1]) > LAST_MINUTE:
        raise ValueError("is not a minute such as 17 or 45+2. Correct it.")
    return Minute(int(found[1]), int(found[2] or 0))


def event_teams(sheet: Sheet, positions: Mapping[str, int], team: pd.Series, options: ReadOptions) -> pd.DataFrame:
    """`home`, `away` and the event's `side`, from its `team`: a name, or a word for the side. Null if neither."""
    if "home" in positions and "away" in positions:
        teams = pd.DataFrame({side: sheet.parse(sheet.cells[positions[side]], _team_name, "str") for side in SIDES})
    else:
        known = team.dropna().unique()
        pairs = sheet.parse(sheet.cells[positions["match"]], lambda cell: _fixture(cell, known))
        teams = pd.DataFrame(pairs.to_list(), pairs.index, ["home", "away"], "str")
    own, home, away = (team_keys(names, options) for names in (team.fillna(""), teams["home"], teams["away"]))
    sides = own.map(SIDE_WORDS).astype("str")
    if sides.isna().any():  # only then can "A" be a team
        sides = sides.mask(own == home, "home").mask(own == away, "away")
    return teams.assign(side=sides)


def renamed(names: pd.Series, options: ReadOptions) -> pd.Series:
    renames = {name_key(old): new for old, new in options.renames.items()}
    return names.map({name: renames.get(name_key(name), name) for name in names.unique()})


def team_keys(names: pd.Series, options: ReadOptions) -> pd.Series:
    """Equal for two spellings of one team."""
    names = renamed(names, options)
    return names.map({name: name_key(name) for name in names.unique()})


def _team_name(cell: str) -> str:
    if not (name := parse_name(cell)):
        raise ValueError("names no team, so the match is unknown. Add it.")
    return name


def _fixture(cell: str, known: Iterable[str]) -> tuple[str, str]:
    """soccerdata writes `2021-08-14 Saint-Etienne-Lyon`, where only a known name shows which hyphen divides."""
    text = re.sub(r"^\d{4}-\d\d-\d\d ", "", tidy(cell))
    if found := FIXTURE.fullmatch(text):
        return found[1], found[2]
    cuts = [(text[: hyphen.start()], text[hyphen.end() :]) for hyphen in re.finditer("(?<=.)-(?=.)", text)]
    if len(cuts) > 1:
        cuts = [cut for cut in cuts if set(cut) <= set(known)] or [cut for cut in cuts if set(cut) & set(known)]
    if len(cuts) != 1:
        raise ValueError("is not a match such as 'Ashford v Brigg'. Correct it, or add home and away columns.")
    return cuts[0]
