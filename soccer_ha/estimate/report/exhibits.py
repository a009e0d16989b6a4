"""What the tables and figures of every question have in common."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import TypeVar

import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE
from soccer_ha.estimate.report.phrases import league_name, where_clause, years
from soccer_ha.estimate.worth import Record
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.number_table import Format, number_table
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.text import counted

Cell = TypeVar("Cell")
MAX_ROWS = 40
MAX_PANELS = 4
MAX_LEAGUE_PANELS = 20
FORMATS: dict[str, Format] = {
    "per_match": 2,
    "points_a_season": 1,
    "win_chance": 1,
    "percent": 1,
    "p_decline": "probability",
    "p_decline_beyond_trend": "probability",
    "its_mean": "significant",
    **dict.fromkeys(("elpd", "elpd_difference", "elpd_difference_se"), 4),
}
HEADINGS = {
    "win_chance": "Win chance +%",
    "p_decline": "P(decline)",
    "p_decline_beyond_trend": "P(decline beyond trend)",
    "elpd": "ELPD",
    "elpd_difference": "ELPD difference",
    "elpd_difference_se": "ELPD difference se",
}


def table_of(
    name: str, caption: str, rows: Iterable[Mapping[str, object]], digits: int = 3, headings: Mapping[str, str] = {}
) -> Table:
    """A `number_table` with the usual format and heading for each key. A column with nothing in it is left out.

    A `Record` under the key `record` is two cells for people, and five columns in the data.
    """
    frame = pd.DataFrame(list(rows), dtype=object).dropna(axis=1, how="all").infer_objects()
    if "record" in frame:
        return _with_records(
            table_of(name, caption, frame.drop(columns="record").to_dict("records"), digits, headings), frame["record"]
        )
    formats: dict[str, Format] = {}
    for key, cells in frame.items():
        first = cells.dropna().iloc[0]
        if isinstance(first, str):
            formats[key] = "text"
        elif pd.api.types.is_integer(first) or key == "matches":
            formats[key] = "count"
        else:
            formats[key] = FORMATS.get(key, digits)
    return number_table(name, caption, frame, formats, HEADINGS | dict(headings))


def _with_records(table: Table, cells: pd.Series) -> Table:
    records = [cell if isinstance(cell, Record) else None for cell in cells]
    data = pd.DataFrame([asdict(record) if record else {} for record in records])
    data = data.astype(dict.fromkeys(("home_wins", "draws", "away_wins"), "Int64"))
    shown = {
        "Home–level–away": [f"{one.home_wins:,}–{one.draws:,}–{one.away_wins:,}" if one else "" for one in records],
        "Means": [f"{one.home_mean:.2f}–{one.away_mean:.2f}" if one else "" for one in records],
    }
    table = table.noted(
        "The last two columns are the plain record at home grounds: which side had more, and their means."
    )
    return replace(table, data=table.data.join(data), display=table.display.assign(**shown))


def keys_for(headings: Iterable[str]) -> dict[str, str]:
    """A column's key for each heading that holds a user's own words. No two headings get the same."""
    keys: dict[str, str] = {}
    for heading in dict.fromkeys(headings):
        spelt_out = re.sub(r"(?<!\w)[-−](?=\d)", "minus ", heading.lower())
        stem = key = "_".join(re.findall(r"[^\W_]+", spelt_out))
        repeats = 1
        while key in keys.values():
            repeats += 1
            key = f"{stem}_{repeats}"
        keys[heading] = key
    return keys


def with_scale(table: Table, answer: Answer) -> Table:
    """Say in the data what scale its effects are on. For people, a margin is not repeated as a count a match."""
    if table.data.empty:
        return table
    display = table.display.drop(columns="Per match") if answer.scale == "margin" else table.display
    return replace(table, data=table.data.assign(scale=answer.scale), display=display)


def yes_or_no(is_so: bool) -> str:
    return "yes" if is_so else "no"


def data_note(answer: Answer, names: Sequence[str] = ()) -> str:
    """The line under a figure's title: the data, years and number of matches, of these leagues or of all."""
    leagues = [answer.fitted[name] for name in names or answer.fitted]
    where = counted(len(leagues), "league") if len(leagues) > 1 else league_name(leagues[0])
    span = years(min(league.span[0] for league in leagues), max(league.span[1] for league in leagues))
    matches = counted(sum(league.matches for league in leagues), "match", "matches")
    return f"{where}{where_clause(answer)}, {span}: {matches}."


def percent_axis(answer: Answer) -> str:
    """The label of an axis of `Estimate.percent_gain`."""
    if answer.scale == "log":
        return f"% {'more' if answer.outcome.more_is_better else 'fewer'} {answer.outcome.label} at home than away"
    return f"Home advantage, in {answer.outcome.unit}"


def interval_chart(name: str, title: str, caption: str, note: str, panels: Sequence[Panel]) -> Chart:
    rows = list(dict.fromkeys(row for panel in panels for series in panel.series.values() for row in series))
    height = intervals_height(len(rows), max(len(panel.series) for panel in panels))
    draw = partial(draw_intervals, rows=rows, panels=panels, bold=AVERAGE)
    key = (
        "Lines are 95% intervals; × is the plain data."
        if any(panel.plain for panel in panels)
        else "Lines are 95% intervals."
    )
    return Chart(name, title, caption, draw, height, note=f"{note} {key}")


def by_column(rows: Mapping[str, Mapping[str, Cell]]) -> dict[str, dict[str, Cell]]:
    """The first rows of a table, column by column."""
    columns: dict[str, dict[str, Cell]] = {}
    for row, cells in list(rows.items())[:MAX_ROWS]:
        for heading, value in cells.items():
            columns.setdefault(heading, {})[row] = value
    return columns


def cut_note(answer: Answer) -> str:
    return f" The first {MAX_ROWS} rows are shown." if len(answer.fitted) >= MAX_ROWS else ""
