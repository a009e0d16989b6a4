"""What `estimate` prints."""

import json

from soccer_ha.analysis.wording.page import method_line
from soccer_ha.analysis.wording.sentences import findings, misfits
from soccer_ha.analysis.wording.tables import estimate_tables
from soccer_ha.cli.import_output import say_how_it_was_read, say_what_was_left_out
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.workflows.estimated import Estimated


def print_estimated(estimated: Estimated, as_json: bool, check: bool) -> None:
    answer = estimated.answer
    say_how_it_was_read(estimated.imported)
    say_what_was_left_out(answer.set_aside, answer.notes)
    if as_json:
        print(json.dumps(answer.as_json() | {"folder": str(estimated.folder)}, indent=1))
    else:
        for table in (table for name, table in estimate_tables(answer).items() if check or name != "checks"):
            print_wrapped(table.caption)
            print_table(table.display.columns, table.display.to_numpy(), table.label_columns)
            print()
        for sentence in findings(answer):
            print_wrapped(sentence, hanging=True)
        print()
        print_wrapped(" ".join([method_line(answer), *misfits(answer)]))
        print(f"The posterior, figures and report.html are in {estimated.folder}")
    exit_if_failed(answer.failures)
