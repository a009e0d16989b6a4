"""A table, and the four formats in which it is written."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from soccer_ha.store.artefacts import Provenance, digest, parquet_bytes
from soccer_ha.summaries import Summary
from soccer_ha.text import csv_bytes, interval, latex, markdown, signed, slug

ROWS_PER_PAGE = 36
LATEX_PACKAGES = r"\usepackage[T1]{fontenc} \usepackage{booktabs, caption, graphicx}"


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

    @property
    def text_rows(self) -> list[list[str]]:
        """The headings, and then each row."""
        return [[str(cell) for cell in row] for row in (self.display.columns, *self.display.to_numpy())]

    def noted(self, note: str) -> "Table":
        return replace(self, caption=f"{self.caption} {note}".strip())


def table_files(table: Table, folder: Path, provenance: Provenance) -> dict[str, bytes]:
    """The table in each format, by file name. `folder` is where they will be written."""
    return {
        f"{table.name}.parquet": parquet_bytes(table.data, provenance),
        f"{table.name}.csv": csv_bytes(table.data),
        f"{table.name}.md": as_markdown(table).encode(),
        f"{table.name}.tex": as_latex(table, latex_label(folder / table.name)).encode(),
    }


def as_markdown(table: Table) -> str:
    header, *body = ([markdown(cell) for cell in row] for row in table.text_rows)
    rule = [":--" if side == "l" else "--:" for side in _alignment(table)]
    return f"{markdown(table.caption)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def latex_label(path: Path) -> str:
    """A label for the table at `path` that no table elsewhere has, and that stays the same when it is written again.

    Below `outputs/`, it is the path from there: `tab:published:table4`. Any other folder's name need not be unique, so
    it gets a few digits from its whole path.
    """
    parts = path.resolve().parts
    if "outputs" in parts[:-1]:
        below = parts[len(parts) - parts[::-1].index("outputs") :]
        if all(part == slug(part) for part in below[:-1]):
            return ":".join(["tab", *below[:-1], slug(path.name)])
    return f"tab:{slug(parts[-2])}-{digest(os.fsencode(path.resolve().parent))[:6]}:{slug(path.name)}"


def as_latex(table: Table, label: str) -> str:
    """A table that is too wide is scaled down, and one that is too long is cut into parts of a page each."""
    header, *body = (" & ".join(latex(cell) for cell in row) + r" \\" for row in table.text_rows)
    parts = [
        [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\small",
            rf"\begin{{tabular}}{{{''.join(_alignment(table))}}}",
            *(r"\toprule", header, r"\midrule", *body[first : first + ROWS_PER_PAGE], r"\bottomrule"),
            r"\end{tabular}}",
        ]
        for first in range(0, max(len(body), 1), ROWS_PER_PAGE)
    ]
    first = [r"\centering", r"\captionsetup{justification=raggedright}", _latex_caption(table, label), *parts[0]]
    if len(parts) == 1:
        lines = [r"\begin{table}[htbp]", *first, r"\end{table}"]
    else:
        lines = []
        for part in ([r"\captionsetup{type=table}", *first], *([r"\centering", *part] for part in parts[1:])):
            lines += [r"\par\bigskip\noindent\begin{minipage}{\linewidth}", *part, r"\end{minipage}\par"]
    return "\n".join([f"% {LATEX_PACKAGES}", *lines, ""])


def _latex_caption(table: Table, label: str) -> str:
    """A caption that has a document's own number gets no other, and a reference to its label gives that number."""
    if own := re.match(r"Table (\d+)", table.caption):
        number = rf"\expandafter\def\csname @currentlabel\endcsname{{{own[1]}}}"
        return rf"\caption*{{{latex(table.caption)}}}{number}\label{{{label}}}"
    return rf"\caption{{{latex(table.caption)}}}\label{{{label}}}"


def _alignment(table: Table) -> list[str]:
    return ["l" if index < table.label_columns else "r" for index in range(table.display.shape[1])]


def enough_digits(summary: Summary, least: int) -> int:
    """More than `least` only where the ends of the interval would otherwise look the same, as for red cards."""
    width = summary.upper - summary.lower
    return next((digits for digits in range(least, least + 3) if width * 10**digits >= 1.5), least)


def with_interval(summary: Summary, digits: int = 3, factor: float = 1) -> str:
    digits = enough_digits(summary.times(factor), digits)
    return (
        f"{signed(summary.mean * factor, digits)} ({interval(summary.lower * factor, summary.upper * factor, digits)})"
    )
