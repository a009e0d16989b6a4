"""From a sheet of text to typed matches."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import OUTCOME_COLUMNS, UNPLAYED
from soccer_ha.sources.files import values
from soccer_ha.sources.files.aliases import TEAM_LOG
from soccer_ha.sources.files.dates import dates_from_parts, parse_dates
from soccer_ha.sources.files.extras import parse_extras
from soccer_ha.sources.files.forfeits import with_forfeits
from soccer_ha.sources.files.grounds import (
    find_hosts,
    read_neutral,
    said_to_be_neutral,
    shared_ground_warnings,
    with_hosts_at_home,
)
from soccer_ha.sources.files.headers import OVERFLOW, NotResults
from soccer_ha.sources.files.layout import Layout, recognise
from soccer_ha.sources.files.league_names import league_from_name, row_leagues
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.results import with_score, with_status, with_total_first
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.shootouts import without_shootouts
from soccer_ha.sources.files.sites import AWAY, NEUTRAL, SITE, SITE_ROLES, paired_stems, read_sites, swap_sides
from soccer_ha.sources.files.team_logs import Joined, join_rows
from soccer_ha.sources.files.teams import match_rows
from soccer_ha.sources.one_input import PLACE, Reading, SetAside

PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("league", "season"), (values.parse_name, "str")),
    **dict.fromkeys(("referee", "venue"), (values.parse_text, "str")),
    **{
        name: (values.parse_count if kind == "Int64" else values.parse_decimal, kind)
        for name, kind in OUTCOME_COLUMNS.items()
    },
    "attendance": (values.parse_attendance, "Int64"),
    "status": (values.parse_status, "str"),
}
INTERNATIONAL = "International matches"


def read_matches(sheet: Sheet, path: Path, options: ReadOptions) -> Reading:
    layout = recognise(sheet, options)
    cells, teams, set_aside = match_rows(sheet, layout)
    if cells.empty:
        raise NotResults(f"{sheet.where} has a header but no matches.")
    _check_overflow(sheet, layout, cells)
    table = with_score(sheet, layout, cells, _typed(sheet, layout, cells, teams, options))
    joined = _home_side_first(sheet, layout, cells, table)
    table = with_status(sheet, without_shootouts(sheet, layout, cells, with_total_first(joined.matches)))
    table, undated = _without_undated_fixtures(sheet, layout, table)

    guessed = "league" not in table or bool(table["league"].isna().all())
    international = guessed and "tournament" in table and "neutral" in layout.standard
    table = table.assign(
        league=row_leagues(table, INTERNATIONAL if international else league_from_name(sheet.title, path)),
        season=table.get("season", pd.Series(None, table.index, "str")),
        neutral=said_to_be_neutral(table) | table.get("neutral", False),
        **{PLACE: table.index},
    )
    hosts = find_hosts(table, options, sheet.where, neutral_is_stated="neutral" in layout.standard)
    if hosts is not None:
        table = with_hosts_at_home(table, hosts)
    if layout.is_football_data:
        table = with_forfeits(table)
    positions = [str(number) for number in range(1, len(sheet.headers) + 1)]
    return Reading(
        sheet.where,
        table.reset_index(drop=True),
        sheet.unit,
        [*set_aside, *joined.set_aside, *undated],
        league_is_guessed=guessed,
        calendar_seasons=international or hosts is not None,
        headers=[*sheet.headers, *positions],
        warnings=[*joined.warnings, *shared_ground_warnings(table, sheet.where)],
    )


def _typed(
    sheet: Sheet, layout: Layout, cells: pd.DataFrame, teams: pd.DataFrame, options: ReadOptions
) -> pd.DataFrame:
    standard = layout.standard
    typed = {name: sheet.parse(cells[index], *PARSERS[name]) for name, index in standard.items() if name in PARSERS}
    if "neutral" in standard:
        typed["neutral"] = read_neutral(sheet, cells[standard["neutral"]])
    typed["date"] = _dates(sheet, layout, cells, typed.get("season"), options)
    extras = parse_extras(cells, layout.extra, sheet.delimiter)
    return pd.concat([teams, pd.DataFrame(typed), extras], axis=1)


def _home_side_first(sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame) -> Joined:
    """One row per match, whichever side the file names first."""
    if SITE_ROLES.isdisjoint(layout.standard):
        return Joined(table, [], [], [])
    sites = read_sites(sheet, layout.standard, cells).mask(table.get("neutral", pd.Series(False, table.index)), NEUTRAL)
    table = table.assign(**{SITE: sites})
    if layout.shape is TEAM_LOG:
        by_signs = not layout.standard.keys() & {"site", "home_flag", "away_flag"}
        joined = join_rows(sheet, table, layout.sided, by_signs)
    else:
        joined = Joined(
            table, [*paired_stems(table.columns.intersection(list(OUTCOME_COLUMNS))), *layout.sided], [], []
        )
    sites = joined.matches[SITE]
    matches = swap_sides(joined.matches.drop(columns=SITE), sites == AWAY, joined.sided)
    return Joined(matches.assign(neutral=sites == NEUTRAL), joined.sided, joined.set_aside, joined.warnings)


def _without_undated_fixtures(sheet: Sheet, layout: Layout, table: pd.DataFrame) -> tuple[pd.DataFrame, list[SetAside]]:
    """A file gives the date of every result, or of none."""
    undated = table["date"].isna()
    if not undated.any() or not layout.standard.keys() & {"date", "day"}:
        return table, []
    for line in table.index[undated & (table["status"] != UNPLAYED)][:1]:
        advice = "Add it."
        if undated.all() and "date" in layout.standard:
            advice = f'To do without dates, add --ignore-column "{sheet.headers[layout.standard["date"]]}".'
        sheet.refuse(line, f"{table.at[line, 'home']} v {table.at[line, 'away']} has a result but no date. {advice}")
    if undated.all():
        raise NotResults(f"{sheet.where} has a header but no matches.")
    places = (f"{sheet.where}, {sheet.unit} {line}" for line in table.index[undated])
    return table[~undated], [SetAside(place, "a fixture with no date") for place in places]


def _check_overflow(sheet: Sheet, layout: Layout, cells: pd.DataFrame) -> None:
    """In a row with more cells than headers, an unquoted `53,333` or `1,7` would shift what follows."""
    if sheet.delimiter != "," or layout.is_football_data or sheet.headers[-1] != OVERFLOW:
        return
    long_rows = cells[cells.iloc[:, -1] != ""]
    for name, rest in (("attendance", r"\d{3}\b"), ("home_xg", r"\d+\b"), ("away_xg", r"\d+\b")):
        if (index := layout.standard.get(name)) is not None:
            split = long_rows[index].str.fullmatch(r"\s*\d{1,3}") & long_rows[index + 1].str.match(rest)
            for line in long_rows.index[split][:1]:
                number = f"{long_rows.at[line, index]},{long_rows.at[line, index + 1]}"
                sheet.refuse(
                    line, f"it has more cells than the header. Put any cell with a comma in quotes, perhaps {number}."
                )


def _dates(
    sheet: Sheet, layout: Layout, cells: pd.DataFrame, seasons: pd.Series | None, options: ReadOptions
) -> pd.Series:
    standard = layout.standard
    if standard.keys() >= {"year", "month", "day"}:
        return dates_from_parts(sheet, *(cells[standard[part]] for part in ("year", "month", "day")))
    if "date" not in standard:
        return pd.Series(pd.NaT, cells.index, "datetime64[ms]")
    years = None if seasons is None else sheet.parse(seasons.fillna(""), _first_year, "float64")
    date_format = options.date_format or ("day-first" if layout.is_football_data else None)
    return parse_dates(sheet, cells[standard["date"]], date_format, years)


def _first_year(season: str) -> float:
    found = re.search(r"(18|19|20)\d\d", season)
    return float(found[0]) if found else np.nan
