"""Sentences and tables as plain text, the same in a terminal, in a pipe and in a result's repr."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from rich.cells import cell_len

from soccer_ha.progress import printable

if TYPE_CHECKING:
    from soccer_ha.render.table import Table

WIDTH = 110


@dataclass(frozen=True)
class Text:
    """Words that are not shown as an ordinary paragraph.

    An `item` is wrapped with a hanging indent, and a `line` is never wrapped. A `remark` or a `warning` is about the
    answer and no part of it, so it goes to standard error.
    """

    words: str
    style: Literal["item", "line", "remark", "warning"]


Shown: TypeAlias = "str | Text | Table"
"""One part of what a result shows. A string is a paragraph, and a table is shown without its caption."""


def is_aside(part: Shown) -> bool:
    return isinstance(part, Text) and part.style in ("remark", "warning")


def plain_text(part: Shown) -> str:
    if isinstance(part, str):
        return wrapped(part)
    if isinstance(part, Text):
        return wrapped(part.words, hanging=True) if part.style == "item" else printable(part.words)
    headings, *rows = part.text_rows
    return aligned(headings, rows, part.label_columns)


def wrapped(text: str, hanging: bool = False) -> str:
    indent = "  " if hanging else ""
    lines = printable(text).split("\n")
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False) for line in lines)


def aligned(headings: Iterable[str], rows: Iterable[Sequence[object]], label_columns: int = 1) -> str:
    """A table whose first `label_columns` are aligned left, and the rest right."""
    cells = [[printable(str(cell)) for cell in row] for row in (list(headings), *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(cell))
            padded.append(cell + padding if index < label_columns else padding + cell)
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)
