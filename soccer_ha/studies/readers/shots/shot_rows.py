"""Parse one sheet that has a row per shot. docs/studies/xg.md describes the layout."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.seasons import season_name, year_range
from soccer_ha.sources.files.headers import ALIASES, OVERFLOW, extra_name, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_count, parse_decimal, parse_name, parse_text
from soccer_ha.studies.readers import event_lists

GOAL, OWN_GOAL, NO_GOAL = "goal", "own goal", "no goal"
OPEN_PLAY, FREE_KICK, PENALTY = "open play", "free kick", "penalty"
FOOT, HEADER, OTHER_BODY_PART = "foot", "header", "other"
PITCH_LENGTH, PITCH_WIDTH = 105, 68
"""In metres: what x and y are shares of."""

HEADERS = {
    **event_lists.MATCH_HEADERS,
    **{name: ALIASES[name] for name in ("home_goals", "away_goals", "league", "season")},
    "side": ["side", "ha", "homeaway", "team", "teamname"],
    "x": ["x", "locationx"],
    "y": ["y", "locationy"],
    "result": ["result", "outcome", "goal"],
    "situation": ["situation"],
    "body_part": ["bodypart", "shottype"],
    "minute": ["minute", "min"],
    "player": ["player", "playername"],
}
DETAILS = ("x", "y", "situation", "body_part")
"""What every shot needs, and an own goal does not."""
WORDS = {
    "result": {
        GOAL: "goal yes true 1",
        OWN_GOAL: "owngoal",
        NO_GOAL: "nogoal no false 0 miss missed missedshot missedshots offtarget offt wayward saved savedshot "
        "savedofftarget savedtopost blocked blockedshot post shotonpost woodwork",
    },
    "situation": {
        OPEN_PLAY: "openplay corner fromcorner setpiece kickoff",
        FREE_KICK: "freekick directfreekick",
        PENALTY: "penalty penaltykick",
    },
    "body_part": {
        FOOT: "foot leftfoot rightfoot",
        HEADER: "header head",
        OTHER_BODY_PART: "other otherbodypart otherbodyparts",
    },
}
UNDERSTAT_HEADERS = frozenset(("ha", "shottype"))
SOCCERDATA_HEADERS = frozenset(("game", "shotid", "locationx"))
SOCCERDATA_BLANKS = {"situation": PENALTY, "body_part": HEADER}
"""Its tables of Understat's words lack these two, so it leaves their cells empty. "Other body part" is empty too."""


@dataclass(frozen=True, eq=False)
class ShotRows:
    path: Path
    sheet: Sheet
    rows: pd.DataFrame
    """By line. `problem` says what is wrong with a row, and a `repeated` one equals an earlier one in every cell."""
    other_columns: pd.DataFrame
    """As text, by header. Those that describe a match, such as its venue, go into the match table."""
    has_scores: bool


def shot_rows(path: Path, sheet: Sheet, options: ReadOptions) -> ShotRows:
    positions = _positions(sheet, options)
    sheet = event_lists.without_repeated_headers(sheet, positions["date"])
    if sheet.cells.empty:
        raise NotResults(f"{sheet.where} has headers but no shots.")
    if sheet.headers[-1] == OVERFLOW and (long := sheet.cells.iloc[:, -1] != "").any():
        sheet.refuse(long.idxmax(), "there are more cells than headers. Put quotes around a cell that has a comma.")
    parsers: dict[str, event_lists.Parser] = {
        **dict.fromkeys(("side", "league", "player"), (parse_name, "str")),
        "season": (lambda cell: parse_name(re.sub(r"[.,]0$", "", cell.strip())), "str"),
        **dict.fromkeys(("home_goals", "away_goals"), (parse_count, "Int64")),
        **dict.fromkeys(("x", "y"), (_coordinate, "float64")),
        **{name: (_one_of(words), "str") for name, words in WORDS.items()},
        "minute": (_minute, "float64"),
    }
    rows = event_lists.parse_columns(sheet, positions, parsers)
    rows["moment"] = event_lists.parse_columns(sheet, positions, {"minute": (_moment, "float64")})["minute"]
    keys = [simplified(header) for header in sheet.headers]
    rows["is_taken_as_header"] = rows["body_part"].isna() & SOCCERDATA_HEADERS.issubset(keys)
    if SOCCERDATA_HEADERS.issubset(keys):
        rows = rows.fillna(SOCCERDATA_BLANKS)
    teams = event_lists.event_teams(sheet, positions, rows["side"], options)
    rows = rows.assign(
        problem=_problems(sheet, positions, rows, teams),
        date=event_lists.event_dates(sheet, positions["date"], options),
        season=_whole_seasons(rows["season"], path, UNDERSTAT_HEADERS.issubset(keys)),
        repeated=sheet.cells.duplicated(),
        **teams,
    )
    taken = {*(alias for aliases in HEADERS.values() for alias in aliases), *map(simplified, options.ignore_columns)}
    others = {
        header: sheet.cells[index]
        for index, header in enumerate(sheet.headers)
        if index not in positions.values() and keys[index] not in taken and keys[index] and header != OVERFLOW
    }
    return ShotRows(path, sheet, rows, pd.DataFrame(others, rows.index), "home_goals" in positions)


def _positions(sheet: Sheet, options: ReadOptions) -> dict[str, int]:
    chosen = [extra_name(name) for name in options.columns]
    if unknown := [name for name in chosen if name not in HEADERS]:
        raise SoccerhaError(f"--column names {unknown[0]!r}. Shots have the columns {', '.join(HEADERS)}.")
    positions = event_lists.event_columns(sheet, HEADERS, options)
    if "x" not in positions and {"location", "shotoutcome"} <= set(map(simplified, sheet.headers)):
        raise NotResults(
            f"{sheet.where} is a table of StatsBomb's events, which lacks the matches' dates and sides. Give "
            "StatsBomb's own JSON files instead: those of the events, and the list of their matches."
        )
    scores = event_lists.SCORE if positions.keys() & event_lists.SCORE else []
    event_lists.require_columns(sheet, positions, [*scores, "side", "result", *DETAILS, *chosen])
    return positions


def _problems(sheet: Sheet, positions: Mapping[str, int], rows: pd.DataFrame, teams: pd.DataFrame) -> pd.Series:
    problems = rows["problem"].copy()
    for name in ("home_goals", "away_goals", "side", "result", *DETAILS):
        if name in positions:
            empty = rows[name].isna() & (rows["result"] != OWN_GOAL if name in DETAILS else True)
            problems[empty & problems.isna()] = f"{sheet.headers[positions[name]]!r} is empty. Fill it in."
    for line in rows.index[teams["side"].isna() & problems.isna()]:
        problems[line] = (
            f"the side {rows.at[line, 'side']!r} is neither {teams.at[line, 'home']!r} nor "
            f"{teams.at[line, 'away']!r}. Correct it, or write home or away."
        )
    return problems


def _whole_seasons(seasons: pd.Series, path: Path, is_understat: bool) -> pd.Series:
    """Dates cannot show that the autumn of "2021" belongs to 2021-22. Understat's layout or the file's name does."""
    in_name = {year_range(years) for years in re.findall(r"(?<!\d)\d{2,4}[-_]\d{2,4}(?!\d)", path.stem)}
    years = [label for label in seasons.dropna().unique() if re.fullmatch(r"(19|20)\d\d", label)]
    whole = {year: season_name(int(year), int(year) + 1) for year in years}
    return seasons.replace({year: name for year, name in whole.items() if is_understat or name in in_name})


def _coordinate(cell: str) -> float | None:
    text = parse_text(cell) or ""
    value = parse_decimal(text.lstrip("-−"))
    if value and (value > 1 or text[0] in "-−"):
        raise ValueError("is off the pitch. Give x and y from 0 to 1, with the attacked goal at x = 1, y = 0.5.")
    return value


def _minute(cell: str) -> int | None:
    minute = event_lists.parse_minute(cell)
    return minute.clock + minute.added if minute else None


def _moment(cell: str) -> float | None:
    """A number that puts shots in their order, with 45+2 before 46."""
    minute = event_lists.parse_minute(cell)
    return minute.clock + minute.added / 100 if minute else None


def _one_of(words: Mapping[str, str]) -> Callable[[str], str | None]:
    meanings = {word: meaning for meaning, spellings in words.items() for word in spellings.split()}

    def parse(cell: str) -> str | None:
        text = parse_text(cell)
        if text is None:
            return None
        if (word := simplified(text.removesuffix(".0"))) not in meanings:
            raise ValueError(f"is not one of: {', '.join(words)}. Correct it.")
        return meanings[word]

    return parse
