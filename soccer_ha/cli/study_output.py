"""What every study prints."""

import sys

from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.progress import say, warn
from soccer_ha.studies.frame.study_result import StudyResult


def print_study(study: StudyResult, verbose: bool) -> None:
    """The answer and its table come first. The notes on a document's own data never change, so they can wait."""
    for sentence in study.answer:
        print_wrapped(sentence, hanging=True)
    for table in (*study.summary, *(study.details if verbose else ())):
        print()
        if table.caption not in study.answer:
            print_wrapped(table.caption)
        print_table(table.headings, table.rows, table.label_columns)
    print()
    if verbose:
        for finding in study.findings:
            if finding not in study.answer:
                print_wrapped(finding, hanging=True)
    sys.stdout.flush()
    if verbose or not study.is_default:
        for note in study.notes:
            say(note)
    for warning in study.warnings:
        warn(warning)
    hint = "" if verbose else " (--verbose prints more of it)"
    print(f"{'Already current' if study.reused else 'Wrote'}: {study.folder / 'report.html'}{hint}")
    exit_if_failed(study.failures)
