"""Read a user's own calendar: a table with `league,first` and optionally `last,name`."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.calendars import Spell
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.dates import YEARS_AHEAD, parse_dates
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.text import path_text

COLUMNS = ("league", "first", "last", "name")
MAX_ROWS = 10_000


@dataclass(frozen=True)
class Entry:
    event: str
    league: str
    spell: Spell | None
    """None for a league that is listed as never having had the event."""
    where: str


def read_event_file(path: Path) -> list[Entry]:
    """An event without a name is called after the file."""
    sheet = read_sheets(path, ReadOptions())[0]
    columns = Columns(sheet, ReadOptions())
    places = {name: columns.headed(name)[0] for name in COLUMNS if columns.headed(name)}
    if not {"league", "first"} <= places.keys() or not 0 < len(sheet.cells) <= MAX_ROWS:
        raise SoccerhaError(
            f"{sheet.where} is not a calendar of events. It needs the header league,first (and optionally last,name), "
            f"and then from 1 to {MAX_ROWS:,} rows such as: My League,2019-08-09"
        )
    cells = {name: sheet.cells[index].str.strip() for name, index in places.items()}
    if "last" in cells:  # a day such as 2099-12-31 stands for "still going on"
        year = cells["last"].str.extract(r"\b(\d{4})\b", expand=False).astype(float)
        cells["last"] = cells["last"].mask(year > date.today().year + YEARS_AHEAD, "")
    table = pd.DataFrame({"name": "", "last": pd.NaT} | cells | _days(sheet, cells))
    entries = []
    for line, league, first, last, name in table[list(COLUMNS)].itertuples():
        if not league:
            sheet.refuse(line, "the league is blank. Give each league a row of its own.")
        if pd.notna(last) and not first <= last:
            sheet.refuse(line, "the first day is missing, or comes after the last day. Correct it.")
        event = " ".join((name or path_text(path.stem)).split())
        spell = None if pd.isna(first) else Spell(event, first.date(), None if pd.isna(last) else last.date())
        entries.append(Entry(event, league, spell, f"{sheet.where}, {sheet.unit} {line}"))
    return entries


def _days(sheet: Sheet, cells: dict[str, pd.Series]) -> dict[str, pd.Series]:
    try:
        return {name: parse_dates(sheet, cells[name], None) for name in ("first", "last") if name in cells}
    except SoccerhaError as error:
        # The reader's own next step is an option that applies to results alone.
        cause = str(error).split(". ")[0]
        raise SoccerhaError(f"{cause}. In a calendar of events, write dates as in 2019-08-09.") from error
