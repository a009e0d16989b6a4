"""Report all the rows that cannot be read in one message, grouped by cause, so that one edit can mend them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from soccer_ha.sources.files.remedies import Mendable, Remedy
from soccer_ha.text import counted

MAX_RANGES, MAX_PARAGRAPHS = 50, 40
MISREAD_COLUMN = (
    "That is most of the rows. If a column was misunderstood, name the right one with --column, or leave it out with "
    "--ignore-column. To read just the other rows, add --skip-bad-rows."
)


@dataclass(frozen=True)
class Fault:
    where: str
    unit: str
    line: int
    cause: str
    """The same for all rows that fail in the same way."""
    problem: str
    """What is wrong with this row, and what to do about it."""

    @property
    def place(self) -> str:
        return f"{self.where}, {self.unit} {self.line}"


class BadRows(Mendable):
    """The rows that stop a file. Without them it may be readable."""

    faults: Sequence[Fault] = ()

    @classmethod
    def of(cls, faults: Sequence[Fault], are_most: bool = False) -> "BadRows":
        """Where they `are_most` of a sheet's rows, skipping them is no remedy, since a column is likelier misread."""
        paragraphs = [_paragraph(alike) for alike in by_cause(faults)]
        if len(paragraphs) > MAX_PARAGRAPHS:
            paragraphs[MAX_PARAGRAPHS:] = [
                f"There are {len(paragraphs) - MAX_PARAGRAPHS:,} more problems, which are not shown."
            ]
        if len(paragraphs) > 1:
            paragraphs.insert(0, f"{counted(len(faults), 'row')} cannot be read.")
        if are_most:
            paragraphs.append(MISREAD_COLUMN)
        error = cls("\n".join(paragraphs), [] if are_most else [Remedy(skip_bad_rows=True)])
        error.faults = faults
        return error


def by_cause(faults: Sequence[Fault]) -> list[list[Fault]]:
    """Each input's faults of each cause, in the order of their lines."""
    groups = defaultdict(list)
    for fault in faults:
        groups[fault.where, fault.cause].append(fault)
    return [sorted(group, key=lambda fault: fault.line) for group in groups.values()]


def _paragraph(alike: Sequence[Fault]) -> str:
    first, *others = alike
    likewise = f" Likewise {line_list(first.unit, [fault.line for fault in others])}." if others else ""
    return f"{first.place}: {first.problem}{likewise}"


def line_list(unit: str, lines: Sequence[int]) -> str:
    """As in "lines 4, 7 to 9, 12", for lines in ascending order."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    shown = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs[:MAX_RANGES]]
    if more := sum(map(len, runs[MAX_RANGES:])):
        shown.append(f"and {more:,} more")
    return f"{unit}{'s' if len(lines) > 1 else ''} {', '.join(shown)}"
