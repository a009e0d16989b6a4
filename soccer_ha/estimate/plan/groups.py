"""The columns that `--by` names, as labels for each match."""

from collections import defaultdict

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.question import SEASON, TEAM, Question
from soccer_ha.matches.people import names_people, usual_names
from soccer_ha.matches.schema import OUTCOME_COLUMNS
from soccer_ha.matches.team_names import usual_spellings
from soccer_ha.model.terms.groups import group_column
from soccer_ha.sources.named_columns import as_labels, find_column, yes_no_words

MAX_LEVELS, MAX_CLUBS = 2000, 5000
MIN_MATCHES_A_LEVEL = 2
"""On average."""
CLOCK = r"^\s*(\d{1,2})[:.h]\d\d\s*(?::\d\d\s*)?([ap]m)?"


def added_columns(question: Question) -> dict[str, str]:
    """Where each column of `--by` is in the rows. Seasons and teams are there already."""
    names = [name for name in question.by if name not in (SEASON, TEAM)]
    return {name: group_column(index) for index, name in enumerate(names)}


def row_columns(question: Question) -> dict[str, str]:
    """The columns whose levels are compared. A club's matches, as a group, are those that it hosts."""
    return added_columns(question) | ({TEAM: "home"} if TEAM in question.by else {})


def group_labels(table: pd.DataFrame, name: str) -> pd.Series:
    """The weekday, month and hour are worked out, unless the data has a column of that name."""
    wanted = name.lower()
    if wanted not in table and wanted in ("weekday", "month") and table["date"].notna().any():
        return (table["date"].dt.day_name() if wanted == "weekday" else table["date"].dt.month_name()).astype("str")
    if wanted not in table and wanted == "hour":
        return _hours(table)
    column = find_column(table, name)
    if column in OUTCOME_COLUMNS:
        raise SoccerhaError(
            f"{name} is part of the match itself. --by needs something that is known before the match, such as the "
            "referee."
        )
    labels = as_labels(table[column])
    return labels.replace(yes_no_words(labels, name))


def _hours(table: pd.DataFrame) -> pd.Series:
    hour = table["date"].dt.hour.where(table["date"] != table["date"].dt.normalize())
    if "time" in table:
        clock = table["time"].astype("str").str.lower().str.extract(CLOCK)
        written = clock[0].astype("float64")
        hour = written.mask(clock[1] == "am", written % 12).mask(clock[1] == "pm", written % 12 + 12).fillna(hour)
    if hour.isna().all():
        raise SoccerhaError("--by hour needs a column `time` with kick-off times, such as 15:00.")
    return hour.map("{:02.0f}:00".format, na_action="ignore").astype("str")


def settle_groups(rows: pd.DataFrame, question: Question) -> list[str]:
    """Give each level of one league's rows one spelling, and check that they can be compared. Returns notes."""
    notes = []
    if TEAM in question.by and (clubs := rows.loc[rows["used"], "home"].nunique()) > MAX_CLUBS:
        raise SoccerhaError(
            f"It has {clubs:,} clubs, and --by team compares at most {MAX_CLUBS:,}. For one club, use --team."
        )
    for name, column in added_columns(question).items():
        spellings = (usual_names if names_people(name) else _usual_labels)(rows[column].dropna())
        rows[column] = rows[column].map(spellings).astype("str")
        hosted = rows[rows["used"] & ~rows["neutral"]]
        _check_levels(hosted, column, name)
        if merges := _merges(spellings):
            notes.append(f"spellings of {name} taken as one: {merges}.")
        if unknown := int(hosted[column].isna().sum()):
            notes.append(f"{name} is unknown in {unknown:,} of its matches, which count only towards the league.")
    return notes


def _usual_labels(labels: pd.Series) -> dict[str, str]:
    """A hyphen tells −1 from 1, so labels with digits stay as they are."""
    has_digit = labels.str.contains(r"\d")
    return {label: label for label in labels[has_digit].unique()} | usual_spellings(labels[~has_digit])


def _check_levels(hosted: pd.DataFrame, column: str, name: str) -> None:
    count, known = hosted[column].nunique(), hosted[column].count()
    if count < 2:
        raise SoccerhaError(
            f"--by {name} needs two values or more, and its matches have {count}. Choose another --league or column."
        )
    if count > MAX_LEVELS or known < MIN_MATCHES_A_LEVEL * count:
        raise SoccerhaError(
            f"{name} has {count:,} different values in {known:,} matches. --by compares at most {MAX_LEVELS:,}, with "
            "several matches each. For a number, use --covariate."
        )


def _merges(spellings: dict[str, str]) -> str:
    others = defaultdict(list)
    for spelling, usual in sorted(spellings.items()):
        if spelling != usual:
            others[usual].append(f"“{spelling}”")
    return "; ".join(f"{usual} for {', '.join(merged)}" for usual, merged in sorted(others.items()))
