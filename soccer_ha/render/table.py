"""A table, and the four formats in which it is written."""

from dataclasses import dataclass, replace

import pandas as pd

from soccer_ha.store.artefacts import Provenance, parquet_bytes
from soccer_ha.summaries import Summary
from soccer_ha.text import csv_bytes, interval, latex, markdown, signed

LONG_TABLE_ROWS = 45


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    caption: str
    data: pd.DataFrame
    """Unrounded, for parquet and CSV."""
    display: pd.DataFrame
    """Text, for people."""
    label_columns: int = 1
    """How many leading columns are aligned left."""

    def noted(self, note: str) -> "Table":
        return replace(self, caption=f"{self.caption} {note}".strip())


def table_files(table: Table, provenance: Provenance) -> dict[str, bytes]:
    return {
        f"{table.name}.parquet": parquet_bytes(table.data, provenance),
        f"{table.name}.csv": csv_bytes(table.data),
        f"{table.name}.md": as_markdown(table).encode(),
        f"{table.name}.tex": as_latex(table).encode(),
    }


def as_markdown(table: Table) -> str:
    header, *body = ([markdown(cell) for cell in row] for row in _rows(table))
    rule = [":--" if side == "l" else "--:" for side in _alignment(table)]
    return f"{markdown(table.caption)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def as_latex(table: Table) -> str:
    header, *body = (" & ".join(latex(cell) for cell in row) + r" \\" for row in _rows(table))
    caption, columns = rf"\caption*{{{latex(table.caption)}}}", "".join(_alignment(table))
    rules = [r"\toprule", header, r"\midrule"]
    if len(body) > LONG_TABLE_ROWS:
        start = [rf"{{\scriptsize\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *rules, r"\endhead"]
        end = [r"\bottomrule", r"\end{longtable}}"]
    else:
        start = [r"\begin{table}[htbp]", r"\centering", caption, r"\begin{adjustbox}{max width=\linewidth}"]
        start += [rf"\begin{{tabular}}{{{columns}}}", *rules]
        end = [r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join([r"% \usepackage{adjustbox, booktabs, caption, longtable}", *start, *body, *end, ""])


def _rows(table: Table) -> list[list[str]]:
    return [[str(cell) for cell in row] for row in (table.display.columns, *table.display.to_numpy())]


def _alignment(table: Table) -> list[str]:
    return ["l" if index < table.label_columns else "r" for index in range(table.display.shape[1])]


def with_interval(summary: Summary, digits: int = 3, factor: float = 1) -> str:
    return (
        f"{signed(summary.mean * factor, digits)} ({interval(summary.lower * factor, summary.upper * factor, digits)})"
    )
