"""Read the fixtures to forecast: two teams a row, and perhaps a date, a league and a ground."""

from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.aliases import WIDE
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.data_frames import frame_sheet
from soccer_ha.sources.files.dates import parse_dates
from soccer_ha.sources.files.extras import parse_extras
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.grounds import read_neutral, said_to_be_neutral
from soccer_ha.sources.files.headers import ALIASES, OVERFLOW, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.other_columns import name_extras
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_name

FOOTBALL_DATA_HEADERS = {"div", "hometeam", "awayteam"}


def read_fixtures(source: str | Path | pd.DataFrame, date_format: str | None = None) -> pd.DataFrame:
    """A row for each of the source's, in order, with `league, date, home, away, neutral` and then its other columns."""
    options = ReadOptions(date_format=date_format)
    sheet = _sheet(source, options)
    columns, cells = Columns(sheet, options), sheet.cells
    found = {name: columns.take(ALIASES[name]) for name in (*SIDES, "date", "league", "neutral")}
    if found["home"] is None or found["away"] is None:
        raise SoccerhaError(f"{sheet.where} needs the columns home and away, with a team in every row.")
    table = pd.DataFrame({"league": None, "date": pd.NaT, "home": None, "away": None, "neutral": False}, cells.index)
    for name in (*SIDES, "league"):
        if found[name] is not None:
            table[name] = sheet.parse(cells[found[name]], parse_name, "str")
    for line in table.index[table[list(SIDES)].isna().any(axis=1)][:1]:
        sheet.refuse(line, "a fixture needs a home team and an away team.")
    if found["date"] is not None and len(cells):
        is_football_data = set(map(simplified, sheet.headers)) >= FOOTBALL_DATA_HEADERS
        usual = "day-first" if is_football_data else None
        table["date"] = parse_dates(sheet, cells[found["date"]], date_format or usual)
    if found["neutral"] is not None:
        table["neutral"] = read_neutral(sheet, cells[found["neutral"]])
    others = {index: header for index, header in columns.free.items() if header != OVERFLOW}
    table = pd.concat([table, _other_columns(sheet, others)], axis=1)
    table["neutral"] |= said_to_be_neutral(table)
    return table.astype({"league": "str", "date": "datetime64[ms]"}).reset_index(drop=True)


def _sheet(source: str | Path | pd.DataFrame, options: ReadOptions) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return frame_sheet("The DataFrame of fixtures", source)
    if not Path(source).is_file():
        raise SoccerhaError(f"There is no file {source}.")
    return read_sheets(Path(source), options)[0]


def _other_columns(sheet: Sheet, headers: dict[int, str]) -> pd.DataFrame:
    """Under the names that `import` gives them."""
    known = {alias: name for name in ("attendance", "venue") for alias in ALIASES[name]}
    standard = {known[simplified(header)]: index for index, header in headers.items() if simplified(header) in known}
    extras = name_extras({index: header for index, header in headers.items() if index not in standard.values()}, WIDE)
    return pd.DataFrame(parse_extras(sheet.cells, standard | extras[0], sheet.delimiter), sheet.cells.index)
