"""`--since`, `--until` and `--where`: the rows that a user asks about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.periods import parse_day
from soccer_ha.matches.seasons import year_range

TRUTHS = {"yes": "true", "no": "false", "1": "true", "0": "false"}
MAX_LISTED = 12


@dataclass(frozen=True)
class RowFilter:
    since: str | date | None = None
    until: str | date | None = None
    """Both days are included."""
    where: Mapping[str, object] = field(default_factory=dict)
    """By column, a value or a list of them. They are compared as text or as numbers, and never evaluated."""

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """The chosen rows, with their index. It is an error to choose none."""
        chosen = table
        for column, wanted in self.where.items():
            if column not in table:
                raise SoccerhaError(f"--where: the data has no column {column!r}.")
            for value in _as_list(wanted):
                _require_value(table[column], column, value)
            chosen = chosen[holds_any(chosen[column], wanted)]
        if chosen.empty:
            raise SoccerhaError("No match meets every --where at once.")
        return self._within_dates(chosen) if self.since or self.until else chosen

    def _within_dates(self, table: pd.DataFrame) -> pd.DataFrame:
        days = table["date"].dt.normalize()
        if days.isna().all():
            raise SoccerhaError("The data has no dates for --since or --until. Try --where season=NAME.")
        first = pd.Timestamp(parse_day(self.since, "--since")) if self.since else days.min()
        last = pd.Timestamp(parse_day(self.until, "--until")) if self.until else days.max()
        if not days.between(first, last).any():
            span = f"{days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}"
            raise SoccerhaError(f"--since and --until leave no match. The data runs from {span}.")
        return table[days.between(first, last)]


def holds_any(column: pd.Series, wanted: object) -> pd.Series:
    """The rows with the value, or with one of a list of values."""
    is_flag = pd.api.types.is_bool_dtype(column)
    values = {_comparable(value, is_flag) for value in _as_list(wanted)}
    return column.isin([cell for cell in column.dropna().unique() if _comparable(cell, is_flag) in values])


def _as_list(wanted: object) -> list[object]:
    return list(wanted) if isinstance(wanted, list | tuple | set) else [wanted]


def _require_value(column: pd.Series, name: str, value: object) -> None:
    if not holds_any(column, value).any():
        present = sorted(str(cell)[:60] for cell in column.dropna().unique())
        shown = ", ".join(present[:MAX_LISTED]) + (", ..." if len(present) > MAX_LISTED else "")
        raise SoccerhaError(f"No match has {name} = {value}. Its values are: {shown or 'none'}.")


def _comparable(value: object, is_flag: bool) -> str | float:
    text = " ".join(str(value).casefold().split()).removesuffix(" 00:00:00")
    if is_flag:
        return TRUTHS.get(text, text)
    number = pd.to_numeric(text, errors="coerce")
    return year_range(text) or (text if pd.isna(number) else float(number))
