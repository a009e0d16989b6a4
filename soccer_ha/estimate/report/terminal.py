"""What `estimate` prints: its sentences, a small table for each question, and a few closing lines."""

from dataclasses import replace

import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.report.checks import method_line, misfits
from soccer_ha.estimate.report.events import check_lines, controls_lines, dates_lines
from soccer_ha.estimate.report.exhibits import table_of
from soccer_ha.estimate.report.overview import changes, compares_periods, has_many_groups, overview_table
from soccer_ha.estimate.report.periods import record_lines
from soccer_ha.estimate.report.topics import estimate_tables, findings, leading_findings
from soccer_ha.estimate.report.trend import short_table
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text
from soccer_ha.sources.imported import left_out_line

MAX_ROWS, MAX_WIDTH = 20, 120


def shown_answer(answer: Answer, check: bool, verbose: bool) -> list[Shown]:
    sentences = findings(answer) if verbose else [finding.sentence for finding in leading_findings(answer)]
    parts: list[Shown] = [Text(sentence, "item") for sentence in sentences]
    tables = estimate_tables(answer)
    asked_for = ["comparison", "checks"] if check else ["comparison"]
    if verbose:
        for table in (table for name, table in tables.items() if check or name != "checks"):
            parts += ["", table.caption, table]
    else:
        for table in small_tables(answer, tables):
            parts += ["", table.caption, _shortened(table)]
        for name in (name for name in asked_for if name in tables):
            parts += ["", tables[name].caption, tables[name]]
    parts.append("")
    for line in closing_lines(answer):
        parts.append(Text(line, "item"))
    if answer.dates:
        parts += ["Dates used:", *(Text(f"- {line}", "item") for line in dates_lines(answer))]
    if answer.set_aside:
        parts.append(Text(left_out_line(answer.set_aside), "item"))
    return [*parts, method_line(answer)]


def small_tables(answer: Answer, tables: dict[str, Table]) -> list[Table]:
    """One for each kind of question that was asked, with the numbers of its sentences."""
    found = [tables[name] for name in ("club", "across-leagues", "verdicts", "covariates") if name in tables]
    over_time = short_table(answer)
    is_plain = not (found or len(over_time.display) or has_many_groups(answer))
    if is_plain or (compares_periods(answer) and not tables.keys() & {"club", "across-leagues"}):
        found.append(_overview_that_fits(answer, tables["overview"]))
    if len(over_time.display):
        found.append(over_time)
    if "seasons" in tables:
        found.append(tables["seasons"])
    return found


def _overview_that_fits(answer: Answer, table: Table) -> Table:
    """If it is too wide, the periods go. If it still is, the changes of the average or the only league go in rows."""
    if _width(table) > MAX_WIDTH:
        table = overview_table(answer, with_periods=False)
    overall = changes(answer)[answer.subject]
    if _width(table) <= MAX_WIDTH or not overall:
        return table
    caption = f"{answer.subject}: changes in home advantage, in {answer.outcome.unit}, with 95% intervals."
    return table_of("overview", caption, ({"what": what, "change": gain} for what, gain in overall.items()), 2)


def _width(table: Table) -> int:
    return sum(max(map(len, column)) + 2 for column in zip(*table.text_rows, strict=True))


def closing_lines(answer: Answer) -> list[str]:
    """The plain record, and the checks that bear on the answer."""
    return [*record_lines(answer), *check_lines(answer), *controls_lines(answer), *misfits(answer)]


def _shortened(table: Table) -> Table:
    """Of a long table, the first rows and the last."""
    headings, *rows = table.text_rows
    if len(rows) <= MAX_ROWS:
        return table
    gap = [f"({len(rows) - MAX_ROWS + 1:,} more)", *[""] * (len(headings) - 1)]
    return replace(table, display=pd.DataFrame([*rows[: MAX_ROWS - 2], gap, rows[-1]], columns=headings))
