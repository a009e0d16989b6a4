"""Recognise a sheet's shape, and what each of its columns holds."""

import difflib
import re
from dataclasses import dataclass, field

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import OUTCOME_COLUMNS, SIDES
from soccer_ha.sources.files import aliases, values
from soccer_ha.sources.files.aliases import TEAM_LOG, WIDE, WINNER_FIRST, Shape
from soccer_ha.sources.files.columns import CellTest, Columns, unless_flag
from soccer_ha.sources.files.contents import NOT_OF_THE_MATCH
from soccer_ha.sources.files.dates import looks_like_date, parse_month
from soccer_ha.sources.files.headers import (
    ALIASES,
    LOG_ALIASES,
    OVERFLOW,
    WIDE_ALIASES,
    WINNER_ALIASES,
    extra_name,
    simplified,
)
from soccer_ha.sources.files.missing_columns import require_columns
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.other_columns import name_extras
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import MATCHUP, SITE_ROLES, take_site

# What --column may call the columns of a team log.
LOG_NAMES = {"team": "home", "opponent": "away", "goals_for": "home_goals", "goals_against": "away_goals"}
CELL_TESTS: dict[str, CellTest] = {
    "date": looks_like_date,
    "score": lambda cell: values.parse_score(cell).home,
    "league": unless_flag,
    "season": re.compile(r"(?:18|19|20)\d\d|\d\d[-/]\d\d").search,
    "status": values.parse_status,
    "neutral": values.parse_neutral,
    "attendance": values.parse_attendance,
}
DECIDE_WHAT_COUNTS = ("date", "league", "season", "status", "neutral")
GOALS, POINTS = ({f"{side}_{outcome}" for side in SIDES} for outcome in ("goals", "points"))


@dataclass(frozen=True)
class Layout:
    """Column positions, by their names in the match table. A row's first side stands as `home`, wherever it played."""

    shape: Shape
    standard: dict[str, int]
    """Also the columns that only serve the reading, such as `score`, `site`, `matchup` and `year`."""
    extra: dict[str, int]
    is_football_data: bool
    sided: list[str] = field(default_factory=list)
    """Each `x` whose extras `home_x` and `away_x` follow a row's first and second side."""


def recognise(sheet: Sheet, options: ReadOptions, outcome: str | None = None) -> Layout:
    """A sheet needs a score, unless it has the `outcome` that is asked about."""
    columns = Columns(sheet, options)
    keys = set(map(simplified, columns.free.values()))
    found = _take_chosen(columns, options)
    shape, spellings = _shape(columns, found)
    _take_teams(columns, found, shape, spellings)
    _take_twins(columns, found)
    if has_site := shape is not WIDE or _sides_are_only_numbered(sheet, found):
        found |= take_site(columns, found, by_cells_alone=shape is not WIDE)
    _take_date(columns, found)
    _take_outcomes(columns, found, shape, spellings)
    for name in ("league", "season", "status", "neutral", "attendance", "referee", "venue"):
        _take_single(columns, found, name)
    if not found.keys() & {"date", "day", "season"}:
        _keep(found, "season", columns.take(aliases.YEAR_AS_SEASON.split()))
    roles = {*ALIASES, *(() if "date" in found else aliases.DATE_PARTS), *(SITE_ROLES if has_site else ())}
    chosen = {name: found.pop(name) for name in list(found) if name not in roles}
    extra, sided = name_extras(columns.free, shape)
    named = [name for name in map(extra_name, options.columns) if name.startswith("home_")]
    require_columns(columns, shape, found, extra | chosen, [*named, f"home_{outcome}"] if outcome else named, options)
    return Layout(shape, found, extra | chosen, {"div", "fthg"} <= keys or {"hg", "res"} <= keys, sided)


def _keep(found: dict[str, int], name: str, index: int | None) -> None:
    if index is not None:
        found[name] = index


def _take_chosen(columns: Columns, options: ReadOptions) -> dict[str, int]:
    chosen = {extra_name(name): header for name, header in options.columns.items()}
    found: dict[str, int] = {}
    for name, header in chosen.items():
        if name not in ALIASES and (near := difflib.get_close_matches(name, ALIASES, n=1, cutoff=0.85)):
            raise SoccerhaError(f"--column names {name!r}. Did you mean {near[0]}?")
        _keep(found, name, columns.take_named(header))
    return found


def _shape(columns: Columns, found: dict[str, int]) -> tuple[Shape, dict[str, list[str]]]:
    def has(side: str, spellings: dict[str, list[str]]) -> bool:
        return columns.find(spellings[side], unless_flag) is not None

    first = simplified(columns.sheet.headers[found["home"]]) if "home" in found else ""
    wide = [side in found or has(side, WIDE_ALIASES) for side in SIDES]
    if first in WINNER_ALIASES["home"] or (not all(wide) and all(has(side, WINNER_ALIASES) for side in SIDES)):
        return WINNER_FIRST, WINNER_ALIASES
    if all(wide) and not (first in LOG_ALIASES["home"] and take_site(columns, found, True, peek=True)):
        return WIDE, WIDE_ALIASES
    matchup = columns.find(aliases.MATCHUP.split(), MATCHUP.fullmatch) is not None
    logged = has("home", LOG_ALIASES) and take_site(columns, found, by_cells_alone=False, peek=True)
    if logged or matchup or has("away", LOG_ALIASES) or found.keys() & {*LOG_NAMES, "site"} or all(wide):
        found |= {role: found.pop(name) for name, role in LOG_NAMES.items() if name in found}
        return TEAM_LOG, LOG_ALIASES
    return WIDE, WIDE_ALIASES


def _take_teams(columns: Columns, found: dict[str, int], shape: Shape, spellings: dict[str, list[str]]) -> None:
    for side in (side for side in SIDES if side not in found):
        # A name is better than an id, even where only the gist of its header is known.
        taken = (columns.take_if_single([alias], None, shape is WIDE) for alias in columns.in_use(spellings[side]))
        _keep(found, side, next((index for index in taken if index is not None), None))
    if shape is TEAM_LOG:
        _keep(found, "matchup", columns.take(aliases.MATCHUP.split(), MATCHUP.fullmatch))


def _sides_are_only_numbered(sheet: Sheet, found: dict[str, int]) -> bool:
    """Then a column may say that the first side was away. Beside "Home Team", such a column is one club's view."""
    return "home" in found and "team1" in simplified(sheet.headers[found["home"]])


def _take_twins(columns: Columns, found: dict[str, int]) -> None:
    """Two columns with one header, if each stands by its team. pandas and R number the second, as in `PTS.1`."""
    if not found.keys() >= set(SIDES):
        return
    plain = {index: simplified(re.sub(r"\.+\d+$", "", header)) for index, header in columns.free.items()}
    for outcome, words in aliases.TWIN_WORDS.items():
        names = [f"{side}_{outcome}" for side in sorted(SIDES, key=found.__getitem__)]
        for word in set(words.split()) & set(plain.values()):
            twins = [index for index, key in plain.items() if key == word and index in columns.free]
            if len(twins) != 2 or found.keys() & names:
                continue
            if _stand_by_their_teams(columns.sheet, twins, sorted(found[side] for side in SIDES)):
                found |= dict(zip(names, twins, strict=True))
                del columns.free[twins[0]], columns.free[twins[1]]
            else:
                columns.disregard_headers(twins)


def _stand_by_their_teams(sheet: Sheet, twins: list[int], teams: list[int]) -> bool:
    """As in `Visitor,PTS,Home,PTS` or `Home,xG,Score,xG,Away`. Headers in alphabetical order have lost their places."""
    if teams[0] < twins[0] < teams[1] < twins[1]:
        return True
    headers = [header for header in sheet.headers if header != OVERFLOW]
    is_sorted = headers in (sorted(headers), sorted(headers, key=str.casefold))
    is_numbered = sheet.headers[twins[0]] != sheet.headers[twins[1]]
    is_beside = all(abs(twin - team) == 1 for twin, team in zip(twins, teams, strict=True))
    return is_beside and not (is_sorted and is_numbered)


def _take_single(columns: Columns, found: dict[str, int], name: str) -> None:
    test = CELL_TESTS.get(name)
    if name not in found:
        take = columns.take if name in DECIDE_WHAT_COUNTS else columns.take_if_single
        _keep(found, name, take(ALIASES[name], test, True))
    if name not in found:
        _keep(found, name, columns.take(aliases.TENTATIVE_ALIASES.get(name, "").split(), test))


def _take_date(columns: Columns, found: dict[str, int]) -> None:
    if "date" in found:
        return
    tests: dict[str, CellTest] = {"year": values.parse_count, "month": parse_month, "day": _day_of_month}
    parts: dict[str, int] = {}
    for name, words in aliases.DATE_PARTS.items():
        _keep(parts, name, found.get(name, columns.find(words.split(), tests[name])))
        if name not in parts:
            break
    if len(parts) < len(tests) or columns.find(ALIASES["date"], looks_like_date) is not None:
        _take_single(columns, found, "date")
        if "date" not in found:
            _keep(found, "date", columns.take(_date_like_headers(columns), looks_like_date))
        return
    found |= parts
    columns.free = {index: header for index, header in columns.free.items() if index not in parts.values()}


def _date_like_headers(columns: Columns) -> list[str]:
    """Such as `date_time_GMT`, if it is the only one, and not the day on which the file was made."""
    keys = [key for key in map(simplified, columns.free.values()) if re.search("date|datum|fecha", key)]
    return keys if len(keys) == 1 and not NOT_OF_THE_MATCH.search(keys[0]) else []


def _day_of_month(cell: str) -> int | None:
    day = values.parse_count(cell)
    return day if day and day <= 31 else None


def _take_outcomes(columns: Columns, found: dict[str, int], shape: Shape, spellings: dict[str, list[str]]) -> None:
    named_score = "score" in found
    if shape is TEAM_LOG and not named_score:  # "Score" may hold one side's or both
        both = ALIASES["score"] + aliases.TENTATIVE_ALIASES["score"].split()
        _keep(found, "score", columns.take(both, lambda cell: values.parse_own_score(cell).home))
    for name in (name for name in OUTCOME_COLUMNS if name not in found):
        _keep(found, name, columns.take_if_single(spellings[name], _number, shape is WIDE))
    if shape is TEAM_LOG:
        _release_lookalikes(columns, found)
    elif not found.keys() >= POINTS or found.keys() >= GOALS:
        _take_single(columns, found, "score")
        if "score" in found and not named_score and not found.keys() >= GOALS and _holds_words(columns, found["score"]):
            _release(columns, found, "score")
    elif not named_score:
        _keep(found, "score", columns.take(ALIASES["score"], CELL_TESTS["score"]))
    if named_score:
        for name in GOALS:
            found.pop(name, None)


def _holds_words(columns: Columns, index: int) -> bool:
    """As a "Result" of W and L does. Words such as "postponed" stand in for scores."""
    cells = columns.sample(index)
    return bool(cells) and not re.search(r"\d", "".join(cells)) and not columns.passes(index, values.parse_score)


def _number(cell: str) -> float | None:
    return values.parse_decimal(re.sub(r"\(\d+\)", "", cell))


def _release_lookalikes(columns: Columns, found: dict[str, int]) -> None:
    """PF, F, R and Tm are a score only beside PA, A, RA and Opp. Alone they are fouls and the like."""
    for outcome in ("goals", "points"):
        own, other = f"home_{outcome}", f"away_{outcome}"
        short = own in found and simplified(columns.sheet.headers[found[own]]) in ("pf", "f", "tm")
        lone = other if own not in found else own if short and other not in found else None
        if lone is not None and lone in found:
            _release(columns, found, lone)


def _release(columns: Columns, found: dict[str, int], name: str) -> None:
    index = found.pop(name)
    columns.free[index] = columns.sheet.headers[index]
