"""What `estimate` prints: the answer, one small table, what was set aside, and where the rest is."""

import json

from soccer_ha.cli.import_output import left_out_line, say_how_it_was_read, say_what_was_left_out
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.report.checks import method_line
from soccer_ha.estimate.report.events import dates_lines
from soccer_ha.estimate.report.terminal import closing_lines, small_tables
from soccer_ha.estimate.report.topics import estimate_tables, findings, leading_findings
from soccer_ha.estimate.result import Estimated
from soccer_ha.render.table import Table

MAX_ROWS = 20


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
        for table in small_tables(answer, tables):
            _print(table, MAX_ROWS)
        for name in (name for name in asked_for if name in tables):
            _print(tables[name])
    print()
    for line in closing_lines(answer):
        print_wrapped(line, hanging=True)
    if answer.dates:
        print("Dates used:")
        for line in dates_lines(answer):
            print_wrapped(f"- {line}", hanging=True)
    if answer.set_aside:
        print_wrapped(left_out_line(answer.set_aside), hanging=True)


def _print(table: Table, most: int | None = None) -> None:
    """Of a long table, the first rows and the last."""
    headings, *rows = table.text_rows
    print()
    print_wrapped(table.caption)
    if most and len(rows) > most:
        rows = [*rows[: most - 2], [f"({len(rows) - most + 1:,} more)", *[""] * (len(headings) - 1)], rows[-1]]
    print_table(headings, rows, table.label_columns)
