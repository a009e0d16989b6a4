"""What a command returns. Each says what it has to show, and gets the same ways to look at it."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from soccer_ha.boundary import Reworded, public
from soccer_ha.errors import SoccerhaError
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text, is_aside, plain_text
from soccer_ha.store.artefacts import Provenance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from soccer_ha.render.style import Chart

Item = TypeVar("Item")
NOTEBOOK_ROWS = 60


class Result(Reworded, ABC):
    """The answer of a command, with its tables and figures.

    Attributes:
        findings: The answer, in sentences.
        notes: What a reader should know about the data or the fit.
        failures: Why some leagues or fits have no answer, by name.
    """

    if TYPE_CHECKING:  # a result may have each of these as a field or as a property

        @property
        def command(self) -> str:
            """As in `soccerha COMMAND`."""

        @property
        def findings(self) -> Sequence[str]: ...
        @property
        def notes(self) -> Sequence[str]: ...
        @property
        def failures(self) -> Mapping[str, str]: ...

    @abstractmethod
    def shown(self, verbose: bool = False) -> Sequence[Shown]:
        """What the command prints, in order."""

    @abstractmethod
    def tables(self) -> Mapping[str, Table]:
        """Every table by its name, the main one first."""

    def charts(self) -> Mapping[str, "Chart"]:
        """Every figure by its name, not yet drawn, the main one first."""
        return {}

    def asides(self) -> Sequence[Shown]:
        """The remarks and warnings that go to standard error when the answer is printed as JSON or CSV."""
        return [part for part in self.shown() if is_aside(part)]

    def table(self, name: str | None = None) -> pd.DataFrame:
        """A table of unrounded numbers: the one called `name`, or else the main one."""
        return self._chosen("table", name, self.tables()).data

    def plot(self, name: str | None = None) -> "Figure":
        """A matplotlib figure: the one called `name`, or else the main one."""
        from soccer_ha.render.drawing import chart_figure

        return chart_figure(self._chosen("figure", name, self.charts()))

    def as_json(self) -> dict[str, Any]:
        """The result as plain lists and dictionaries. It is what `--json` prints, where a command has that."""
        tables = {name: records(table.data) for name, table in self.tables().items()}
        return {"findings": list(self.findings), **tables, "notes": list(self.notes), "failures": dict(self.failures)}

    @public
    def save(self, folder: str | Path) -> Path:
        """Write the tables, figures and `report.html`.

        Args:
            folder: A new or empty folder, or one with earlier results of the same command, which these then replace.
        """
        from soccer_ha.render.publishing import check_replaceable

        check_replaceable(Path(folder), self.command)
        self._write(Path(folder))
        return Path(folder)

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        """Write a plain page of the findings and tables, for a command that has no page of its own."""
        from soccer_ha.render.page import Bullets, Opening, Page, Report, Section
        from soccer_ha.render.publishing import publish

        tables, charts = list(self.tables().values()), list(self.charts().values())
        cautions = [*self._failure_lines(), *self.notes]
        sections = [
            Section("Read with care", [Bullets(cautions)] if cautions else [], open=True),
            Section("Tables", tables, open=True),
        ]
        page = Page(f"soccerha {self.command}", "", sections, opening=Opening(self.findings, next(iter(charts), None)))
        files = {f"{self.command}.json": json.dumps(self.as_json(), indent=1).encode(), **(extra or {})}
        publish(folder, Report({"": [*tables, *charts]}, page), Provenance(), extra=files, kind=self.command)

    def _chosen(self, what: str, name: str | None, known: Mapping[str, Item]) -> Item:
        if not known:
            raise SoccerhaError(f"This result has no {what}.")
        if name is None:
            return next(iter(known.values()))
        if name not in known:
            raise SoccerhaError(f"This result has no {what} {name!r}. Choose from: {', '.join(known)}.")
        return known[name]

    def _failure_lines(self) -> list[str]:
        return [f"{name} failed: {reason}" for name, reason in self.failures.items()]

    def _shown_in_python(self) -> list[Shown]:
        """The answer, and then the warnings and failures."""
        shown = self.shown()
        parts = [part for part in shown if not is_aside(part)]
        parts += [f"Warning: {part.words}" for part in shown if isinstance(part, Text) and part.style == "warning"]
        parts += self._failure_lines()
        return [self._reworded(part) for part in parts]

    def _reworded(self, part: Shown) -> Shown:
        if isinstance(part, Text):
            return replace(part, words=self.python_names.reword(part.words))
        return self.python_names.reword(part) if isinstance(part, str) else part

    def __repr__(self) -> str:
        return "\n".join(map(plain_text, self._shown_in_python())).strip()

    def _repr_html_(self) -> str:
        html = []
        for part in self._shown_in_python():
            if isinstance(part, Table):
                html.append(part.display.to_html(index=False, max_rows=NOTEBOOK_ROWS))
            elif words := (part if isinstance(part, str) else part.words).strip():
                html.append(f"<p>{escape(words)}</p>")
        return "\n".join(html)


def by_name(*tables: Table) -> dict[str, Table]:
    """Those that have rows."""
    return {table.name: table for table in tables if len(table.data)}


def with_days(table: pd.DataFrame) -> pd.DataFrame:
    """With its dates as text, such as 2020-03-12."""
    return table.assign(**{name: table[name].dt.strftime("%Y-%m-%d") for name in table.select_dtypes("datetime")})


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows for JSON, with None for what is unknown."""
    return list(with_days(table).astype(object).where(table.notna(), None).to_dict("records"))
