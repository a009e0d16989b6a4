"""Read files of goals, beside the results that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.headers import KNOWN_HEADERS, extra_name, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.one_input import SetAside
from soccer_ha.studies.readers.event_lists import event_sheets
from soccer_ha.studies.readers.goals.goal_rows import HEADERS, PREFIX, goal_rows
from soccer_ha.studies.readers.goals.match_of_goal import season_days, with_matches, with_names_of_results


@dataclass(frozen=True, eq=False)
class GoalFiles:
    sheets: Sequence[Sheet]
    options: ReadOptions
    result_options: ReadOptions
    """The user's options, less those that are meant for the goal files."""


@dataclass(frozen=True, eq=False)
class Goals:
    goals: pd.DataFrame
    """In order. `match` is a label of the results."""
    strays: list[SetAside]
    """Goals whose match is not among the results."""
    set_aside: list[SetAside]
    paired_names: dict[str, str]


def open_goal_files(files: Sequence[Path], options: ReadOptions) -> GoalFiles:
    """One set of options serves results and goals, and the goal files' headers show which are whose."""
    columns = {extra_name(name): header for name, header in options.columns.items()}
    ours = {name.removeprefix(PREFIX): header for name, header in columns.items() if name.startswith(PREFIX)}
    if unknown := [name for name in ours if name not in HEADERS]:
        choices = ", ".join(PREFIX + name for name in HEADERS)
        raise SoccerhaError(f"--column names {PREFIX}{unknown[0]}. Choose from: {choices}.")
    goal_options = replace(options, columns=ours)
    sheets = [sheet for path in files for sheet in event_sheets(path, HEADERS, goal_options)]

    only_of_results = KNOWN_HEADERS - {alias for aliases in HEADERS.values() for alias in aliases}
    of_goals = {simplified(header) for sheet in sheets for header in sheet.headers} - only_of_results
    result_options = replace(
        options,
        columns={name: header for name, header in columns.items() if not name.startswith(PREFIX)},
        ignore_columns=[header for header in options.ignore_columns if simplified(header) not in of_goals],
    )
    return GoalFiles(sheets, goal_options, result_options)


def read_goals(files: GoalFiles, matches: pd.DataFrame) -> Goals:
    parts, refusals, days = [], [], season_days(matches)
    set_aside: list[SetAside] = []
    for sheet in files.sheets:
        try:
            rows, unused = goal_rows(sheet, files.options, days)
        except NotResults as error:
            refusals.append(str(error))
        else:
            parts.append(rows)
            set_aside += unused
    if not parts:
        raise SoccerhaError(refusals[0])
    if all(rows.empty for rows in parts):
        raise SoccerhaError(
            f"No goal in {files.sheets[0].where} is dated within the results' seasons. Check both files' dates."
        )
    goals, paired = with_names_of_results(pd.concat([p for p in parts if len(p)], ignore_index=True), matches)
    goals, strays = with_matches(goals, matches)
    if goals.empty:
        raise SoccerhaError(f"No goal belongs to one of the results. At {strays[0].where}, {strays[0].reason}.")
    return Goals(goals, strays, [*(SetAside(refusal, "holds no goals") for refusal in refusals), *set_aside], paired)
