"""What reading one file, sheet or DataFrame gives: its matches, the rows set aside, and the warnings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

INPUT = "_input"
"""A working column: the position of a match's reading among all the readings."""
PLACE = "_place"
"""A working column: the line or row that a match came from."""


@dataclass(frozen=True)
class SetAside:
    where: str
    reason: str


@dataclass(frozen=True, eq=False)
class Notice:
    """A doubt about some matches, which is worth telling only if one of them is asked about."""

    text: str
    rows: Sequence[int]
    """In a reading, their lines. Later, their labels in the table of matches."""
    is_about_sides: bool = False
    """Whether it doubts which side was at home, and so every answer."""


def renumbered(notices: Iterable[Notice], labels: pd.Index) -> list[Notice]:
    """For a table of the rows with these `labels`, numbered from 0. A notice about none of them is dropped."""
    moved = ((notice, labels.get_indexer(notice.rows)) for notice in notices)
    return [replace(notice, rows=rows[rows >= 0]) for notice, rows in moved if (rows >= 0).any()]


@dataclass(frozen=True, eq=False)
class Reading:
    where: str
    matches: pd.DataFrame
    """Typed as the match table is, with `PLACE`. `season` may be null, and names are as they were written."""
    unit: str = "line"
    set_aside: list[SetAside] = field(default_factory=list)
    league_is_guessed: bool = False
    calendar_seasons: bool = False
    headers: Sequence[str] = ()
    league_is_final: bool = False
    """The name needs no look-up among the aliases."""
    row_labels: pd.Index | None = None
    """A DataFrame's index, where `PLACE` is a position in it."""
    labels: tuple[str, ...] = ()
    """The names of its folders and sheet, which may be all that tells one competition from another."""
    folder: str = ""
    notices: Sequence[Notice] = ()
    columns_used: str = ""
    """Which columns became the date, the sides and the score, in words."""
