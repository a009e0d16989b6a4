"""What `backtest` prints."""

import json

from soccer_ha.cli.import_output import say_how_it_was_read, say_what_was_left_out
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.forecast.backtest import FORECASTS, Backtest
from soccer_ha.forecast.backtest_report import KEY, tables
from soccer_ha.progress import printable
from soccer_ha.render.publishing import PAGE


def print_backtest(result: Backtest, as_json: bool, verbose: bool) -> None:
    say_how_it_was_read(result.imported)
    say_what_was_left_out({}, result.notes)
    if as_json:
        print(json.dumps(result.as_json(), indent=1))
    else:
        print_wrapped(" ".join(result.findings))
        for name, table in tables(result.scored).items():
            if verbose or name == "scores":
                headings, *rows = table.text_rows
                print()
                print_table(headings, rows, table.label_columns)
        print_wrapped(f"\n{KEY}\n")
        print(printable(f"{FORECASTS} and {PAGE} are in {result.folder}"))
    exit_if_failed(result.failures)
