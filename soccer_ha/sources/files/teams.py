"""Read the two teams of each row, and leave out the rows that are not matches."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import SIDES, UNPLAYED
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files import values
from soccer_ha.sources.files.aliases import WIDE
from soccer_ha.sources.files.headers import KNOWN_HEADERS, header_score, simplified
from soccer_ha.sources.files.layout import Layout
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import split_matchup, split_sign
from soccer_ha.sources.files.team_ids import with_namesakes_apart
from soccer_ha.sources.one_input import SetAside

PLACEHOLDERS = ["tbd", "tba", "tbc"]
POLL_RANK = re.compile(r"^\(\d{1,2}\)\s+")


def match_rows(sheet: Sheet, layout: Layout) -> tuple[pd.DataFrame, pd.DataFrame, list[SetAside]]:
    """The cells and teams of the matches. Blank rows, repeated headers, subtitles and totals are left out."""
    cells = sheet.cells
    teams = with_namesakes_apart(sheet, layout, _teams(sheet, layout))
    named = [side for side in SIDES if side in layout.standard or "matchup" in layout.standard]
    keys = np.column_stack([_name_keys(teams[side]) for side in SIDES])
    repeated_header = _repeated_headers(sheet, layout)
    lacks_a_team = np.any([teams[side].array.isna() for side in named], axis=0) | _undrawn(sheet, layout, keys)
    set_aside, teamless = [], {}
    for line, row in _rows(cells, lacks_a_team & ~repeated_header):
        if _is_dated(row, layout, teams.loc[line]) and _is_scored(row, layout):
            teamless[line] = "this match has a score, but a team is missing. Add it."
        if "".join(row).strip():
            set_aside.append(SetAside(f"{sheet.where}, {sheet.unit} {line}", "not a match: it lacks a team"))
    keep = ~lacks_a_team & ~repeated_header
    sheet.reject("a team is missing", teamless)
    alone = cells.index[keep & (keys[:, 0] == keys[:, 1])]
    sheet.reject(
        "a team plays itself",
        {line: f"{teams.at[line, 'home']!r} plays itself. Correct one of the teams." for line in alone},
    )
    return (cells, teams, set_aside) if keep.all() else (cells[keep], teams[keep], set_aside)


def _name_keys(teams: pd.Series) -> np.ndarray:
    """The key of a team that is missing is empty."""
    codes, names = teams.array.factorize()
    keys: np.ndarray = np.array([*map(name_key, names.tolist()), ""], object)[codes]  # a missing one's code is -1
    return keys


def _rows(cells: pd.DataFrame, chosen: np.ndarray) -> list[tuple[int, list[str]]]:
    if not chosen.any():
        return []
    return list(zip(cells.index[chosen], cells[chosen].to_numpy().tolist(), strict=True))


def _teams(sheet: Sheet, layout: Layout) -> pd.DataFrame:
    parse = values.parse_name if layout.shape is WIDE else _bare_name
    standard = layout.standard
    teams = {side: sheet.parse(sheet.cells[standard[side]], parse, "str") for side in SIDES if side in standard}
    if "matchup" in standard and len(teams) < 2:
        matchups = sheet.cells[standard["matchup"]]
        own = sheet.parse(matchups, lambda cell: values.parse_name(split_matchup(cell)[0]), "str")
        other = sheet.parse(matchups, lambda cell: values.parse_name(split_matchup(cell)[2]), "str")
        team = teams.setdefault("home", own)
        # A code, as in "BOS @ MIA", stands for the team whose own rows start with it, that season.
        seasons = sheet.cells[standard["season"]] if "season" in standard else ""
        by_season, ever = team.groupby(seasons + "\n" + own).first(), team.groupby(own).first()
        teams.setdefault(
            "away", (seasons + "\n" + other).map(by_season).astype("str").fillna(other.map(ever)).fillna(other)
        )
    unknown = {side: pd.Series(None, sheet.cells.index, "str") for side in SIDES if side not in teams}
    return pd.DataFrame({side: names.array for side, names in (teams | unknown).items()}, sheet.cells.index, copy=False)


def _bare_name(cell: str) -> str | None:
    """Without the sign in "@ Boston", or the week's rank in "(3) Alabama"."""
    return values.parse_name(POLL_RANK.sub("", split_sign(cell)[1]))


def _undrawn(sheet: Sheet, layout: Layout, keys: np.ndarray) -> np.ndarray:
    """TBA stands for a team that is not yet known, unless it has a result. `keys` has a column for each side."""
    placeholder = np.isin(keys, PLACEHOLDERS)
    on_one_side = placeholder[:, 0] != placeholder[:, 1]
    scored = [_is_scored(row, layout) for _, row in _rows(sheet.cells, on_one_side)]
    real = set(keys[on_one_side][scored].flat)
    on_both_sides = placeholder[:, 0] & (keys[:, 0] == keys[:, 1])
    without_results = [name for name in PLACEHOLDERS if name not in real]
    return np.asarray(on_both_sides | np.isin(keys, without_results).any(axis=1))


def _is_dated(row: Sequence[str], layout: Layout, teams: pd.Series) -> bool:
    """In a file without dates, it is a lone team that tells a match from a row of totals."""
    if "date" in layout.standard:
        return bool(re.search(r"\d\D+\d|\d{5}", row[layout.standard["date"]]))
    if "day" in layout.standard:
        return bool(re.search(r"\d", row[layout.standard["day"]]))
    return any(not re.match(r"(grand )?total|sum|average|mean", team.casefold()) for team in teams.dropna())


def _is_scored(row: Sequence[str], layout: Layout) -> bool:
    standard = layout.standard
    if "status" in standard and values.STATUS_WORDS[UNPLAYED].search(values.status_text(row[standard["status"]])):
        return False
    scores = [row[standard[name]] for name in ("score", "home_goals", "home_points") if name in standard]
    return any(re.search(r"\d", score) and not values.CLOCK_TIME.fullmatch(score) for score in scores)


def _repeated_headers(sheet: Sheet, layout: Layout) -> np.ndarray:
    """A header may recur, as when files are pasted together, but not with its columns in other places."""
    index = layout.standard.get("home", layout.standard.get("matchup", 0))
    header = sheet.headers[index]
    named = sheet.parse(sheet.cells[index], lambda cell: simplified(cell) in KNOWN_HEADERS or cell == header, "bool")
    repeated = np.array(named)
    for position, (line, row) in zip(np.flatnonzero(repeated), _rows(sheet.cells, repeated), strict=True):
        same = all(simplified(row[index]) == simplified(sheet.headers[index]) for index in layout.standard.values())
        if not same and header_score(row, ReadOptions()) >= 3 and not any(map(str.isdecimal, row)):
            sheet.refuse(line, "a second table starts here, with other columns. Put it in a file of its own.")
        repeated[position] = same
    return repeated
