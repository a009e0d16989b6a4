"""What `estimate` prints: the answer, one small table, what was set aside, and where the rest is."""

import json

from soccer_ha.cli.import_output import left_out_line, say_how_it_was_read, say_what_was_left_out
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.report.findings import findings, leading_findings
from soccer_ha.estimate.report.overview import overview_table
from soccer_ha.estimate.report.page import method_line
from soccer_ha.estimate.report.period_findings import compares_periods, has_many_groups
from soccer_ha.estimate.report.sentences import misfits
from soccer_ha.estimate.report.tables import estimate_tables
from soccer_ha.estimate.report.trend_findings import check_verdict, controls_lines, dates_lines
from soccer_ha.estimate.report.trend_tables import short_trend_table
from soccer_ha.estimate.result import Estimated
from soccer_ha.render.table import Table

MAX_ROWS, MAX_WIDTH = 20, 120


def print_estimated(estimated: Estimated, as_json: bool, check: bool, verbose: bool) -> None:
    answer = estimated.answer
    say_how_it_was_read(estimated.imported)
    say_what_was_left_out(answer.set_aside if as_json else {}, answer.notes)
    if as_json:
        print(json.dumps(answer.as_json() | {"folder": str(estimated.folder)}, indent=1))
    else:
        _print_answer(answer, check, verbose)
        print_wrapped(method_line(answer))
        if not verbose:
            print("--verbose prints every table and sentence.")
        print(f"The posterior, figures and report.html are in {estimated.folder}")
    exit_if_failed(answer.failures)


def _print_answer(answer: Answer, check: bool, verbose: bool) -> None:
    for sentence in findings(answer) if verbose else [finding.sentence for finding in leading_findings(answer)]:
        print_wrapped(sentence, hanging=True)
    tables = estimate_tables(answer)
    asked_for = ["comparison", "checks"] if check else ["comparison"]
    if verbose:
        for table in (table for name, table in tables.items() if check or name != "checks"):
            _print(table)
    else:
        for table in _small_tables(answer, tables):
            _print(table, MAX_ROWS)
        for name in (name for name in asked_for if name in tables):
            _print(tables[name])
    print()
    for line in [*map(check_verdict, answer.events.studies), *controls_lines(answer), *misfits(answer)]:
        print_wrapped(line, hanging=True)
    if answer.dates:
        print("Dates used:")
        for line in dates_lines(answer):
            print_wrapped(f"- {line}", hanging=True)
    if answer.set_aside:
        print_wrapped(left_out_line(answer.set_aside), hanging=True)


def _small_tables(answer: Answer, tables: dict[str, Table]) -> list[Table]:
    """One for each kind of question that was asked, with the numbers of its sentences."""
    found = [tables[name] for name in ("club", "verdicts", "covariates") if name in tables]
    over_time = short_trend_table(answer)
    is_plain = not (found or len(over_time.display) or has_many_groups(answer))
    if is_plain or (compares_periods(answer) and not answer.club):
        wide = tables["overview"]
        width = sum(max(map(len, column)) + 2 for column in zip(*wide.text_rows, strict=True))
        found.append(wide if width <= MAX_WIDTH else overview_table(answer, with_periods=False))
    if len(over_time.display):
        found.append(over_time)
    return [*found, tables["seasons"]] if "seasons" in tables else found


def _print(table: Table, most: int | None = None) -> None:
    """Of a long table, the first rows and the last."""
    headings, *rows = table.text_rows
    print()
    print_wrapped(table.caption)
    if most and len(rows) > most:
        rows = [*rows[: most - 2], [f"({len(rows) - most + 1:,} more)", *[""] * (len(headings) - 1)], rows[-1]]
    print_table(headings, rows, table.label_columns)
