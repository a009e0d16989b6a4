"""Read the rows of a sheet that can be read, and account for the others."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.odds import are_spare_odds
from soccer_ha.matches.row_filter import holds_any
from soccer_ha.matches.schema import MATCH_KEY
from soccer_ha.sources.files.bad_rows import BadRows, Fault
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.layout import Layout, recognise
from soccer_ha.sources.files.missing_columns import OnlyWinners
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.rows import typed_matches
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.winner_column import ADDED
from soccer_ha.sources.one_input import Reading, SetAside


def read_matches(sheet: Sheet, path: Path, options: ReadOptions, purpose: Purpose = Purpose()) -> Reading:
    """A sheet is read whole if it can be, since seasons and names are best judged from all its rows.

    If it cannot, or if it has several rows for a match, `--where` chooses its rows first.
    """
    try:
        layout = recognise(sheet, options, purpose.outcome)
    except OnlyWinners as found:
        sheet = found.sheet
        layout = recognise(sheet, replace(options, columns={**options.columns, **ADDED}))
    if layout.is_football_data and not purpose.needs_all_odds:
        layout = replace(layout, extra={name: at for name, at in layout.extra.items() if not are_spare_odds(name)})
    chosen = _chosen_cells(sheet, layout, purpose.where)
    if chosen is None:
        return _read_good_rows(sheet, layout, path, options)
    try:
        whole = typed_matches(sheet, layout, path, options)
        if not whole.matches.dropna(subset="date").duplicated(MATCH_KEY).any() or chosen.empty:
            return whole
    except SoccerhaError as error:
        if chosen.empty:
            raise NotResults(f"{sheet.where} has no row that meets every --where.") from error
    return _read_good_rows(replace(sheet, cells=chosen), layout, path, options)


def _chosen_cells(sheet: Sheet, layout: Layout, where: Mapping[str, object]) -> pd.DataFrame | None:
    """The rows that `--where` keeps, or None if the sheet's own words cannot tell."""
    if not where:
        return None
    positions = {simplified(header): index for index, header in enumerate(sheet.headers)}
    positions |= {name: index for name, index in layout.standard.items() if name in ("league", "season")}
    cells = sheet.cells
    for name, wanted in where.items():
        index = positions.get(simplified(name))
        role = next((role for role, position in layout.standard.items() if position == index), None)
        if index is not None and role in (None, "league", "season"):
            kept = holds_any(cells[index], wanted)
            # A league or a season may be asked for by its standard name, which the file does not use.
            if role is None or kept.any():
                cells = cells[kept]
    return None if len(cells) == len(sheet.cells) else cells


def _read_good_rows(sheet: Sheet, layout: Layout, path: Path, options: ReadOptions) -> Reading:
    """Each check names all the rows that it rejects, and the rest are read again, so every bad row is found."""
    faults: list[Fault] = []
    rest, reading = sheet, None
    while reading is None:
        try:
            reading = typed_matches(rest, layout, path, options)
        except BadRows as error:
            faults += error.faults
            rest = replace(rest, cells=rest.cells.drop([fault.line for fault in error.faults]))
        except SoccerhaError as error:
            if not faults or (options.skip_bad_rows and not isinstance(error, NotResults)):
                raise
            break
    if not faults:
        assert reading is not None
        return reading
    if reading is not None and options.skip_bad_rows:
        skipped = [SetAside(fault.place, fault.cause) for fault in faults]
        return replace(reading, set_aside=[*reading.set_aside, *skipped])
    raise BadRows.of(faults, are_most=len(faults) > max(len(rest.cells), 1))
