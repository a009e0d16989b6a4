"""What `estimate` returns: an answer and its fits, in memory."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any, Self, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import PER_MATCH
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.estimate.report.methods import methods
from soccer_ha.estimate.report.page import estimate_report
from soccer_ha.estimate.report.topics import estimate_charts, estimate_tables, opening_sentences
from soccer_ha.inference.datasets import predictive_groups, stored_groups
from soccer_ha.inference.engines import FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes, netcdf_bytes
from soccer_ha.inference.tasks import task_provenance
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.render.publishing import check_replaceable, publish
from soccer_ha.render.style import chart_figure
from soccer_ha.sources.match_table import Imported
from soccer_ha.store.artefacts import Provenance, tool_versions, write_files
from soccer_ha.store.locking import folder_lock
from soccer_ha.text import counted, csv_bytes, slug

Item = TypeVar("Item")
DRAWS_FILE = "tidy.draws.nc"
"""A league's file has only one suffix, so no league can have this name."""
SHOWN_CAUTIONS = 3
SHOWN_TABLES = ("overview", "club", "verdicts", "covariates")


@dataclass(frozen=True, eq=False, repr=False)
class Estimated:
    """The result of `estimate`."""

    answer: Answer
    fits: Mapping[str, Fit]
    """By league."""
    imported: Imported
    files: Mapping[str, tuple[FitTask, Fit]]
    """Every fit, those of `compare` too, by the name that it is stored under."""
    folder: Path | None = None
    """Where it was written, if it was."""
    posteriors: dict[str, Path] = field(default_factory=dict)
    """Each league's file in `folder`."""

    def table(self, name: str = "periods") -> pd.DataFrame:
        """A tidy table of unrounded numbers.

        Args:
            name: Such as `overview`, `periods`, `changes`, `pooled`, `trend`, `events`, `groups` or `club`.
        """
        return _chosen("table", name, estimate_tables(self.answer)).data

    def tidy(self, prob: float = 0.95, scale: str = PER_MATCH) -> pd.DataFrame:
        """Every estimate, with the same columns for every question. A fall in home advantage is negative.

        Args:
            prob: The share of the draws between `lower` and `upper`.
            scale: `per_match`, in the outcome's own units as the sentences are; or `model`, for log ratios.
        """
        return self.answer.estimates.tidy(prob, scale)

    def draws(self, quantity: str, scale: str = PER_MATCH) -> pd.DataFrame:
        """The draws behind a quantity's rows in `tidy`, with a column for each row.

        Args:
            quantity: Such as `home_advantage`, `change`, `trend`, `event`, `group` or `club`.
            scale: As for `tidy`.
        """
        return self.answer.estimates.draws(quantity, scale)

    def plot(self, name: str = "home-advantage") -> Figure:
        """A figure, as on the page.

        Args:
            name: The figure's file name, such as `home-advantage`, `changes` or `seasons`; or its table's name.
        """
        charts = {chart.name: chart for chart in estimate_charts(self.answer)}
        aliases = {"periods": "home-advantage", "events": "changes"} | (
            {} if "teams" in charts else {"teams": "teams-1"}
        )
        return chart_figure(_chosen("figure", aliases.get(name, name), charts))

    @property
    def methods(self) -> str:
        """A methods section for a paper, in paragraphs."""
        return "\n\n".join(methods(self.answer, self.fits, self._seed))

    @property
    def _seed(self) -> int:
        return next(task.sampling.seed for task, _ in self.files.values())

    def to_arviz(self, league: str | None = None) -> Any:
        """One league's posterior, with its observed data, pointwise log likelihood and posterior predictive draws.

        The group `estimates` has the draws of every row of `tidy`.

        Args:
            league: Its name or slug, where there are several.

        Returns:
            What the installed ArviZ works with: InferenceData in 0.23, and a DataTree from 1.0.
        """
        import xarray

        from soccer_ha.inference.arviz_bridge import for_arviz

        hint = f"The estimate has: {', '.join(self.fits)}."
        if league is None and len(self.fits) > 1:
            raise SoccerhaError(f"Name a league. {hint}")
        known = [League(slug(name), name) for name in self.fits]
        fit = self.fits[find_league(league, known, hint).name if league else known[0].name]
        groups = stored_groups(fit) | predictive_groups(fit) | {"estimates": self.answer.estimates.as_group()}
        return for_arviz({name: xarray.Dataset(group) for name, group in groups.items()})

    def predict(self, fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> pd.DataFrame:
        """A copy of `fixtures` with `p_home`, `p_draw` and `p_away` added, forecast as of the last result.

        Args:
            fixtures: With the columns `home` and `away`, and optionally `league`, `date`, `neutral` and the covariates,
                which are otherwise at their means.
            new_teams: Teams that are new to the league, though their names are like known ones.
        """
        from soccer_ha.forecast.fixture_lists import predict_fixtures

        return predict_fixtures(self.fits, fixtures, [new_teams] if isinstance(new_teams, str) else new_teams)

    def save(self, folder: str | Path) -> Path:
        """Write the posteriors, tables, figures, `estimate.json` and `report.html`, as the command does.

        Args:
            folder: A new or empty folder, or an earlier estimate's, which this one then replaces.
        """
        folder = Path(folder)
        check_replaceable(folder)
        with folder_lock(folder):
            write_files(
                {folder / name: fit_bytes(fit, task_provenance(task)) for name, (task, fit) in self.files.items()}
            )
            self.published(folder)
        return folder

    def published(self, folder: Path, pool: Pool = ALONE) -> Self:
        """Write all but the posteriors, which are in the folder already."""
        report = estimate_report(self.answer, self.methods.split("\n\n"), list(self._provenance_lines()))
        provenance = estimate_provenance({task: name for name, (task, _) in self.files.items()})
        extra = {"estimate.json": json.dumps(self.answer.as_json(), indent=1).encode()}
        extra["tidy.csv"] = csv_bytes(self.tidy())
        extra[DRAWS_FILE] = netcdf_bytes({"posterior": self.answer.estimates.as_group()}, provenance)
        extra["methods.txt"] = f"{self.methods}\n".encode()
        publish(folder, report, provenance, pool, extra, kept=[folder / name for name in self.files])
        posteriors = {fit.league: folder / name for name, (_, fit) in self.files.items() if fit in self.fits.values()}
        return replace(self, folder=folder, posteriors={league: posteriors[league] for league in self.fits})

    def _provenance_lines(self) -> Iterator[str]:
        """File names without their folders, since the page is made to be shared."""
        yield from (f"{Path(path).name}: SHA-256 {sha[:16]}" for path, sha in self.imported.input_digests.items())
        yield f"Seed {self._seed}; " + ", ".join(f"{name} {version}" for name, version in tool_versions().items())

    def _cautions(self) -> list[str]:
        failures = [f"{name} has no estimate: {reason}" for name, reason in self.answer.failures.items()]
        return [*failures, *self.answer.notes, *misfits(self.answer), *self.imported.warnings]

    def __repr__(self) -> str:
        heading = f"Home advantage in {self.answer.outcome.label}, {counted(len(self.fits), 'league')}"
        cautions = self._cautions()
        return "\n".join([heading, *opening_sentences(self.answer), *cautions[:SHOWN_CAUTIONS]])

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(text)}</p>" for text in (*opening_sentences(self.answer), *self._cautions())]
        for name, table in estimate_tables(self.answer).items():
            if name in SHOWN_TABLES:
                parts += [f"<p><em>{escape(table.caption)}</em></p>", table.display.to_html(index=False, max_rows=20)]
        return "\n".join(parts)


def estimate_provenance(file_names: Mapping[FitTask, str]) -> Provenance:
    """Of the data and the question, so that a folder keeps its name when soccerha is upgraded."""
    inputs = {}
    for task, name in file_names.items():
        own = task_provenance(task)
        inputs[name] = replace(own, inputs={key: own.inputs[key] for key in ("matches", "model")}).fingerprint
    return Provenance(inputs)


def _chosen(kind: str, name: str, known: Mapping[str, Item]) -> Item:
    if name not in known:
        raise SoccerhaError(f"This estimate has no {kind} {name!r}. Choose from: {', '.join(known)}.")
    return known[name]
