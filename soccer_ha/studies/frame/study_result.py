"""What every study returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.store.artefacts import read_table


@dataclass(frozen=True)
class SummaryTable:
    """A table for the terminal, as text."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    label_columns: int


@dataclass(frozen=True)
class StudyResult:
    folder: Path
    answer: Sequence[str]
    """At most three sentences."""
    findings: Sequence[str]
    notes: Sequence[str]
    """How the files were read, and what was set aside or left out."""
    warnings: Sequence[str]
    failures: Mapping[str, str]
    """Fits that missed their gates, and why."""
    summary: Sequence[SummaryTable]
    details: Sequence[SummaryTable]
    """The tables that `--verbose` adds."""
    is_default: bool
    """Whether this is the document's own sample and question."""
    reused: bool
    """Whether the stored results were current, so that nothing was computed."""

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables in `folder`, by its file's name without the suffix."""
        path = self.folder / f"{name}.parquet"
        if not path.is_file():
            names = sorted(other.stem for other in self.folder.glob("*.parquet"))
            raise SoccerhaError(f"This study has no table {name!r}. Choose from: {', '.join(names)}.")
        return read_table(path)[0]
