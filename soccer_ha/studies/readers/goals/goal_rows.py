"""Parse one sheet that has a row per goal. docs/studies/goal-timing.md describes the layout."""

from dataclasses import replace

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_count, parse_name
from soccer_ha.sources.one_input import SetAside
from soccer_ha.studies.readers import event_lists

PREFIX = "goal_"
"""Marks a `--column` name as one of the goal files."""
HEADERS = {
    **event_lists.MATCH_HEADERS,
    "minute": ["minute", "min", "goalminute", "minutelabel", "goaltime", "time"],
    "team": ["scoringteam", "goalteam", "team", "teamname", "side"],
    "home_after": ["homeafter", "gh"],
    "away_after": ["awayafter", "ga"],
}
FULL_TIME = 90
ENDS_OF_PERIODS = (45, FULL_TIME, 105, 120)
LONG_STOPPAGE, SURELY_EXTRA_TIME = 100, 110


def goal_rows(sheet: Sheet, options: ReadOptions, days: pd.Index) -> tuple[pd.DataFrame, list[SetAside]]:
    """The goals on `days`. `problem` says what is wrong with a row, and `minute` stops at full time."""
    positions = event_lists.event_columns(sheet, HEADERS, options)
    event_lists.require_columns(sheet, positions, ["minute", "team", *options.columns], PREFIX)
    sheet = event_lists.without_repeated_headers(sheet, positions["minute"])

    blank = (sheet.cells[positions["minute"]] + sheet.cells[positions["team"]]).str.strip() == ""
    set_aside = [
        SetAside(f"{sheet.where}, {sheet.unit} {line}", "not a goal: it has no minute and no team")
        for line in sheet.cells.index[blank]
    ]
    sheet = replace(sheet, cells=sheet.cells[~blank])
    dates = event_lists.event_dates(sheet, positions["date"], options)
    if outside := int((~dates.isin(days)).sum()):
        set_aside.append(SetAside(f"{sheet.where}, {outside:,} rows", "goals outside the results' seasons"))
    sheet = replace(sheet, cells=sheet.cells[dates.isin(days)])
    if sheet.cells.empty:
        return pd.DataFrame(), set_aside
    return _goals(sheet, positions, options).assign(date=dates), set_aside


def _goals(sheet: Sheet, positions: dict[str, int], options: ReadOptions) -> pd.DataFrame:
    parsers: dict[str, event_lists.Parser] = {
        "team": (parse_name, "str"),
        "minute": (_minute, object),
        **dict.fromkeys(("home_after", "away_after"), (parse_count, "float64")),
    }
    goals = event_lists.parse_columns(sheet, positions, parsers)
    teams = event_lists.event_teams(sheet, positions, goals["team"], options)
    for line in goals.index[teams["side"].isna() & goals["problem"].isna()]:
        goals.at[line, "problem"] = (
            f"the scoring team {sheet.cells.at[line, positions['team']]!r} is neither {teams.at[line, 'home']!r} nor "
            f"{teams.at[line, 'away']!r}. Correct it, or write home or away."
        )
    minutes = [minute or event_lists.Minute(1) for minute in goals["minute"]]
    clock, added = pd.DataFrame(minutes, goals.index).T.to_numpy()
    return goals.drop(columns="team").assign(
        **{side: event_lists.renamed(teams[side], options) for side in SIDES},
        where=f"{sheet.where}, {sheet.unit} " + goals.index.astype("str"),
        by_home=teams["side"] == "home",
        minute=clock.clip(1, FULL_TIME),
        added=added + (clock - FULL_TIME).clip(0),
        extra_time=clock > _last_minute_of_normal_time(minutes),
    )


def _minute(cell: str) -> event_lists.Minute:
    minute = event_lists.parse_minute(cell)
    if minute is None:
        raise ValueError("gives no minute. Add it.")
    if minute.added and minute.clock not in ENDS_OF_PERIODS:
        raise ValueError("adds time to a minute that ends no half. Correct it.")
    return minute


def _last_minute_of_normal_time(minutes: list[event_lists.Minute]) -> int:
    """Minute 93 is in stoppage time, unless the file has extra time and writes stoppage time as 90+3."""
    latest = max(minute.clock for minute in minutes)
    if latest < SURELY_EXTRA_TIME:
        return latest
    return FULL_TIME if any(minute.added and minute.clock == FULL_TIME for minute in minutes) else LONG_STOPPAGE
