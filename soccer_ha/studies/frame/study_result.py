"""What every study returns. It is a view of the study's folder, so a study that is current needs no computing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.render.publishing import publish_files
from soccer_ha.render.result import Result
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text
from soccer_ha.store.artefacts import Provenance, read_table
from soccer_ha.store.manifest import current_manifest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOTS_PER_INCH = 160


@dataclass(frozen=True, eq=False, repr=False)
class StudyResult(Result):
    """The result of a study."""

    folder: Path
    answer: Sequence[str]
    """At most three sentences."""
    findings: Sequence[str]
    notes: Sequence[str]
    """How the files were read, and what was set aside or left out."""
    warnings: Sequence[str]
    failures: Mapping[str, str]
    """Fits whose chains did not converge, and why."""
    summary: Sequence[Table]
    details: Sequence[Table]
    """The tables that `--verbose` adds."""
    is_default: bool
    """Whether this is the document's own sample and question."""
    reused: bool
    """Whether the stored results were current, so that nothing was computed."""
    manifest: Provenance

    @property
    def command(self) -> str:
        return str(self.manifest.details["kind"])

    def shown(self, verbose: bool = False) -> list[Shown]:
        """The answer and its table come first. The notes on a document's own data never change, so they can wait."""
        parts: list[Shown] = [Text(sentence, "item") for sentence in self.answer]
        for table in [*self.summary, *self.details] if verbose else self.summary:
            parts += ["", table] if table.caption in self.answer else ["", table.caption, table]
        parts.append("")
        if verbose:
            parts += [Text(finding, "item") for finding in self.findings if finding not in self.answer]
        if verbose or not self.is_default:
            parts += [Text(note, "remark") for note in self.notes]
        return [*parts, *(Text(warning, "warning") for warning in self.warnings)]

    def tables(self) -> dict[str, Table]:
        """Those that the command prints. `table` gives the others too."""
        return {table.name: table for table in (*self.summary, *self.details)}

    def table(self, name: str | None = None) -> pd.DataFrame:
        """One of the tables in `folder`, by its file's name without the suffix; or else the main one."""
        if name is None:
            return super().table()
        return read_table(self._chosen("table", name, self._files(".parquet")))[0]

    def plot(self, name: str | None = None) -> "Figure":
        """One of the pictures in `folder`, by its file's name without the suffix; or else the page's first."""
        from matplotlib.figure import Figure
        from matplotlib.image import imread

        name = name or Path(self.manifest.details["figure"]).stem or None
        pixels = imread(self._chosen("figure", name, self._files(".png")))
        height, width = (size / DOTS_PER_INCH for size in pixels.shape[:2])
        figure = Figure(figsize=(width, height), dpi=DOTS_PER_INCH)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.imshow(pixels)
        axes.set_axis_off()
        return figure

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {
            "answer": list(self.answer),
            "warnings": list(self.warnings),
            "folder": str(self.folder),
        }

    def _files(self, suffix: str) -> dict[str, Path]:
        paths = sorted(self.folder.rglob(f"*{suffix}"))
        return {path.relative_to(self.folder).as_posix().removesuffix(suffix): path for path in paths}

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        if not self.is_default and folder.resolve().parent.parts[-2:] == ("outputs", "studies"):
            raise SoccerhaError(f"{folder} is kept for a study's default results. Give --out a folder elsewhere.")
        if not current_manifest(self.folder, self.manifest):
            raise SoccerhaError(f"The study's files in {self.folder} have changed. Run the study again.")
        files = {name: (self.folder / name).read_bytes() for name in self.manifest.details["files"]}
        publish_files(folder, files, self.manifest, self.command)
