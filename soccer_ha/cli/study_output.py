"""What every study prints."""

from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.progress import say, warn
from soccer_ha.studies.frame.study_result import StudyResult


def print_study(study: StudyResult) -> None:
    for note in study.notes:
        say(note)
    for warning in study.warnings:
        warn(warning)
    for table in study.summary:
        print_wrapped(table.caption)
        print_table(table.headings, table.rows, table.label_columns)
        print()
    for finding in study.findings:
        print_wrapped(finding, hanging=True)
    print(f"\n{'Already current' if study.reused else 'Wrote'}: {study.folder / 'report.html'}")
    exit_if_failed(study.failures)
