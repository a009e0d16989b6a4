"""Plain tables on standard output, the same in a terminal and in a pipe."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

import typer
from rich.cells import cell_len

from soccer_ha.progress import printable, say

WIDTH = 110


def print_table(headings: Iterable[str], rows: Iterable[Sequence[object]], label_columns: int = 1) -> None:
    """The first `label_columns` are aligned left, and the rest right."""
    lines = [[printable(str(cell)) for cell in row] for row in (list(headings), *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padding = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            cell + pad if i < label_columns else pad + cell
            for i, (cell, pad) in enumerate(zip(line, padding, strict=True))
        ]
        print("  ".join(cells).rstrip())


def print_wrapped(text: str, hanging: bool = False) -> None:
    for line in printable(text).split("\n"):
        print(textwrap.fill(line, WIDTH, subsequent_indent="  " * hanging, break_on_hyphens=False))


def exit_if_failed(failures: Mapping[str, str]) -> None:
    for name, reason in failures.items():
        say(f"Error: {name}: {reason}")
    if failures:
        raise typer.Exit(1)
