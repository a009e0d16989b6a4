"""What a user can tell the reader about their files."""

import codecs
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from soccer_ha.boundary import public
from soccer_ha.errors import SoccerhaError


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """A match-table column, and the header that holds it."""
    ignore_columns: Collection[str] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    """A team's or league's name in the files, and the name to use."""
    league_name: str | None = None
    season_start: str | None = None
    """`MM-DD`, for rows that have no season."""
    date_format: str | None = None
    """`day-first`, `month-first`, `year-first`, `excel`, `days-since-1970` or a `strptime` pattern."""
    encoding: str | None = None
    hosts: Collection[str] = ()
    """A tournament's hosts. Matches without one of them are neutral."""
    skip_bad_rows: bool = False
    """Set aside the rows that cannot be read, and list them."""

    @public
    def __post_init__(self) -> None:
        for name in ("ignore_columns", "hosts"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if self.season_start is not None:
            try:
                datetime.strptime(f"2001-{self.season_start}", "%Y-%m-%d")
            except ValueError:
                raise SoccerhaError(f"--season-start takes MM-DD, such as 07-01, not {self.season_start!r}.") from None
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise SoccerhaError(f"There is no encoding {self.encoding!r}. Try a name such as cp1250.") from None
        if self.date_format and not re.search("%|^((day|month|year)-first|excel|days-since-1970)$", self.date_format):
            raise SoccerhaError(
                "--date-format takes day-first, month-first, year-first, excel, days-since-1970 or a pattern such as "
                "%d/%m/%Y."
            )


@dataclass(frozen=True)
class Purpose:
    """The parts of a command's question that bear on how its files are read."""

    where: Mapping[str, object] = field(default_factory=dict)
    """Rows with other values need not be readable."""
    outcome: str | None = None
    """A file that has it needs no score."""
    keep_outliers: bool = False
    """A long run of 0–0 counts as played."""
    needs_all_odds: bool = True
    """If not, football-data.co.uk's files give only the odds that `market_chances` reads, which are a quarter."""
