"""Turn a sheet of text whose layout is known into a table of matches, one step after another."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import LEADING_COLUMNS, OUTCOME_COLUMNS, UNPLAYED
from soccer_ha.sources.files import values
from soccer_ha.sources.files.aliases import TEAM_LOG, WIDE
from soccer_ha.sources.files.bad_rows import BadRows, by_cause, line_list
from soccer_ha.sources.files.dates import dates_from_parts, parse_dates
from soccer_ha.sources.files.extras import parse_extras
from soccer_ha.sources.files.forfeits import with_forfeits
from soccer_ha.sources.files.grounds import (
    find_hosts,
    read_neutral,
    said_to_be_neutral,
    shared_ground_notices,
    with_hosts_at_home,
)
from soccer_ha.sources.files.headers import OVERFLOW
from soccer_ha.sources.files.layout import GOALS, POINTS, Layout
from soccer_ha.sources.files.league_names import league_from_name, row_leagues
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.results import fixture, with_marked_status, with_score, with_status, with_total_first
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.shootouts import kicks_in_the_score, without_shootouts
from soccer_ha.sources.files.sites import AWAY, NEUTRAL, SITE, SITE_ROLES, paired_stems, read_sites, swap_sides
from soccer_ha.sources.files.team_logs import Joined, join_rows
from soccer_ha.sources.files.teams import match_rows
from soccer_ha.sources.one_input import PLACE, Notice, Reading, SetAside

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
KICKS_INCLUDED = "its score includes the kicks of a shoot-out"


def typed_matches(sheet: Sheet, layout: Layout, path: Path, options: ReadOptions) -> Reading:
    """It stops at the first check that finds bad rows."""
    cells, teams, set_aside = match_rows(sheet, layout)
    if cells.empty:
        raise NotResults(f"{sheet.where} has a header but no matches.")
    _check_overflow(sheet, layout, cells)
    if len(unknowable := kicks_in_the_score(sheet, layout, cells)):
        cells, teams = cells.drop(unknowable), teams.drop(unknowable)
        set_aside += [SetAside(f"{sheet.where}, {sheet.unit} {line}", KICKS_INCLUDED) for line in unknowable]
    table, blanked = _typed(sheet, layout, cells, teams, options)
    table, remarks = with_score(sheet, layout, cells, table)
    joined = _home_side_first(sheet, layout, cells, with_marked_status(sheet, layout, cells, table))
    table = with_status(sheet, without_shootouts(sheet, layout, cells, with_total_first(joined.matches)))
    table, undated = _without_undated_fixtures(sheet, layout, table)

    guessed = "league" not in table or bool(table["league"].isna().all())
    international = guessed and "tournament" in table and "neutral" in layout.standard
    table = table.assign(
        league=row_leagues(table, INTERNATIONAL if international else league_from_name(sheet.title, path)),
        season=table["season"] if "season" in table else _season_of_title(sheet, table["date"], options),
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
        notices=[*blanked, *remarks, *joined.notices, *shared_ground_notices(table, sheet.where)],
        columns_used=_columns_used(sheet, layout),
    )


def _typed(
    sheet: Sheet, layout: Layout, cells: pd.DataFrame, teams: pd.DataFrame, options: ReadOptions
) -> tuple[pd.DataFrame, list[Notice]]:
    """A cell that cannot be read makes its row bad only if the result depends on it. Any other is unknown."""
    standard = layout.standard
    needed = {"league", "season", "status", *_score_columns(layout)}
    typed, notices = {}, []
    for name in (name for name in standard if name in PARSERS):
        column = cells[standard[name]]
        try:
            typed[name] = sheet.parse(column, *PARSERS[name])
        except BadRows as error:
            if name in needed:
                raise
            typed[name] = sheet.parse(
                column.mask(column.index.isin([one.line for one in error.faults]), ""), *PARSERS[name]
            )
            for alike in by_cause(error.faults):
                lines = [fault.line for fault in alike]
                place = f"{sheet.where}, {line_list(sheet.unit, lines)}"
                text = f"{place}: {alike[0].problem} For now the match is kept, with that value unknown."
                notices.append(Notice(text, lines))
    if "neutral" in standard:
        typed["neutral"] = read_neutral(sheet, cells[standard["neutral"]])
    typed["date"] = _dates(sheet, layout, cells, typed.get("season"), options)
    columns = {name: column.array for name, column in (*teams.items(), *typed.items())}
    return pd.DataFrame(columns | parse_extras(cells, layout.extra, sheet.delimiter), cells.index), notices


def _score_columns(layout: Layout) -> list[str]:
    """The roles that the result comes from, with the first side's first."""
    for roles in (GOALS, {"score"}, POINTS):
        if layout.standard.keys() >= roles:
            return sorted(roles, reverse=True)
    return sorted(layout.standard.keys() & {"home_goals", "home_points"})[:1]


def _columns_used(sheet: Sheet, layout: Layout) -> str:
    def headers(*roles: str) -> str:
        positions = [layout.standard[role] for role in roles if role in layout.standard]
        plain = [sheet.headers[index].strip()[:40] for index in positions]
        return " and ".join(
            repr(header) if header and sheet.has_header and plain.count(header) == 1 else f"column {index + 1}"
            for header, index in zip(plain, positions, strict=True)
        )

    if layout.shape is WIDE and SITE_ROLES.isdisjoint(layout.standard):
        sides = {"home side": headers("home"), "away side": headers("away")}
    else:
        sides = {"teams": headers("home", "away") or headers("matchup"), "site": headers(*sorted(SITE_ROLES))}
    used = {"date": headers("date", "year", "month", "day"), **sides, "score": headers(*_score_columns(layout))}
    return ", ".join(f"{role} from {source}" for role, source in used.items() if source)


def _season_of_title(sheet: Sheet, dates: pd.Series, options: ReadOptions) -> pd.Series:
    """The season that the file states for all its matches, unless their dates are mostly from other years."""
    season = None
    if sheet.season and not options.season_start:
        years = dates.dropna().dt.year
        if years.empty or years.between(int(sheet.season[:4]), int(sheet.season[:4]) + 1).mean() > 0.8:
            season = sheet.season
    return pd.Series(season, dates.index, "str")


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
    return Joined(matches.assign(neutral=sites == NEUTRAL), joined.sided, joined.set_aside, joined.notices)


def _without_undated_fixtures(sheet: Sheet, layout: Layout, table: pd.DataFrame) -> tuple[pd.DataFrame, list[SetAside]]:
    """A file gives the date of every result, or of none. Only an earlier import may lack some."""
    undated = table["date"].isna()
    is_match_table = sheet.headers[: len(LEADING_COLUMNS)] == list(LEADING_COLUMNS)
    if is_match_table or not undated.any() or not layout.standard.keys() & {"date", "day"}:
        return table, []
    results = table.index[undated & (table["status"] != UNPLAYED)]
    if len(results) and undated.all() and "date" in layout.standard:
        advice = f'To do without dates, add --ignore-column "{sheet.headers[layout.standard["date"]]}".'
        sheet.refuse(results[0], f"{fixture(table, results[0])} has a result but no date. {advice}")
    problems = {line: f"{fixture(table, line)} has a result but no date. Add it." for line in results}
    sheet.reject("it has a result but no date", problems)
    if undated.all():
        raise NotResults(f"{sheet.where} has a header but no matches.")
    places = (f"{sheet.where}, {sheet.unit} {line}" for line in table.index[undated])
    return table[~undated], [SetAside(place, "a fixture with no date") for place in places]


def _check_overflow(sheet: Sheet, layout: Layout, cells: pd.DataFrame) -> None:
    """In a row with more cells than headers, an unquoted `53,333` or `1,7` would shift what follows."""
    if sheet.delimiter != "," or layout.is_football_data or sheet.headers[-1] != OVERFLOW:
        return
    is_long = cells[len(sheet.headers) - 1].array != ""
    if not is_long.any():
        return
    long_rows = cells[is_long]
    for name, rest in (("attendance", r"\d{3}\b"), ("home_xg", r"\d+\b"), ("away_xg", r"\d+\b")):
        if (index := layout.standard.get(name)) is not None:
            split = long_rows[index].str.fullmatch(r"\s*\d{1,3}") & long_rows[index + 1].str.match(rest)
            numbers = (long_rows[index] + "," + long_rows[index + 1])[split]
            cause = "it has more cells than the header"
            advice = f"{cause}. Put any cell with a comma in quotes, perhaps " + numbers + "."
            sheet.reject(cause, advice.to_dict())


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
