"""A study's results in the form that the runner takes, and their layout as `report.html`.

A study supplies its opening and its own sections. The warnings, findings, notes and sources go around them here.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from soccer_ha.render.page import Block, Bullets, Folded, Opening, Page, Report, Section
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.sources.one_input import SetAside

MAX_UNFOLDED_FILES = 20


@dataclass(frozen=True)
class Remarks:
    """What a reader should know about the data."""

    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    set_aside: Sequence[SetAside] = ()


@dataclass(frozen=True, eq=False)
class StudyReport:
    title: str
    subtitle: str
    opening: Opening
    findings: Sequence[str]
    sections: Sequence[Section]
    """Each table and chart in them is also written to files of its name. An empty table is dropped."""
    summary: Sequence[str]
    """The names of the tables to print with the opening."""
    details: Sequence[str]
    """And of those that `--verbose` adds."""
    remarks: Remarks
    credits: Sequence[str] = ()
    long_tables: Sequence[Table] = ()
    """Written, but too long for the page."""
    data_tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """For other programs, as CSV and parquet."""
    other_files: Mapping[str, bytes] = field(default_factory=dict)
    failures: Mapping[str, str] = field(default_factory=dict)


def paired_note(paired: Mapping[str, str]) -> list[str]:
    pairs = "; ".join(f"{other} = {name}" for other, name in paired.items())
    return [f"Names paired by dates and scores: {pairs}."] if paired else []


def publishable(study: StudyReport, remarks: Remarks, files: Sequence[str]) -> Report:
    """`files` has a line for each input."""
    inputs: Block = Bullets(files) if len(files) <= MAX_UNFOLDED_FILES else Folded("The files", [Bullets(files)])
    own = [replace(section, blocks=_filled(section.blocks)) for section in study.sections]
    sections = [
        Section("Warnings", _filled([Bullets(remarks.warnings)]), open=True),
        Section("All findings", _filled([Bullets(study.findings)])),
        *own,
        Section("Notes", _filled([Bullets(remarks.notes)])),
        Section("Data", _filled([Bullets(study.credits), inputs])),
    ]
    blocks = [*(block for section in own for block in section.blocks), *_filled(study.long_tables)]
    if study.opening.chart:
        blocks.append(study.opening.chart)
    page = Page(study.title, study.subtitle, sections, opening=study.opening)
    return Report({"": list(dict.fromkeys(_exhibits(blocks)))}, page)


def _filled(blocks: Sequence[Block]) -> list[Block]:
    def is_empty(block: Block) -> bool:
        if isinstance(block, Table):
            return bool(block.data.empty)
        if isinstance(block, Folded):
            return not block.blocks
        return isinstance(block, Bullets) and not block.items

    pruned = (replace(b, blocks=_filled(b.blocks)) if isinstance(b, Folded) else b for b in blocks)
    return [block for block in pruned if not is_empty(block)]


def _exhibits(blocks: Sequence[Block]) -> Iterator[Table | Chart]:
    for block in blocks:
        if isinstance(block, Folded):
            yield from _exhibits(block.blocks)
        elif isinstance(block, Table | Chart):
            yield block
