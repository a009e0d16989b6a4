"""What `estimate` returns: an answer and its fits, in memory."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from soccer_ha.boundary import public
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import PER_MATCH
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.estimate.report.methods import methods
from soccer_ha.estimate.report.page import estimate_report
from soccer_ha.estimate.report.terminal import shown_answer
from soccer_ha.estimate.report.topics import estimate_charts, estimate_tables, findings, opening_sentences
from soccer_ha.inference.datasets import predictive_groups, stored_groups
from soccer_ha.inference.engines import FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes, netcdf_bytes
from soccer_ha.inference.tasks import question_provenance, task_provenance
from soccer_ha.matches.leagues import League, find_league
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.progress import printable
from soccer_ha.render.publishing import publish
from soccer_ha.render.result import Result
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown
from soccer_ha.sources.imported import Imported
from soccer_ha.store.artefacts import Provenance, tool_versions, write_files
from soccer_ha.store.locking import folder_lock
from soccer_ha.text import counted, csv_bytes, slug

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DRAWS_FILE = "tidy.draws.nc"
"""A league's file has only one suffix, so no league can have this name."""
SHOWN_CAUTIONS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Estimated(Result):
    """The result of `estimate`."""

    command = "estimate"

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

    @property
    def findings(self) -> list[str]:
        return [self.python_names.reword(sentence) for sentence in findings(self.answer)]

    @property
    def notes(self) -> list[str]:
        return [self.python_names.reword(note) for note in self.cautions()]

    def cautions(self) -> list[str]:
        """The notes as the command line words them."""
        return [*self.answer.notes, *misfits(self.answer), *self.imported.warnings]

    @property
    def failures(self) -> Mapping[str, str]:
        return self.answer.failures

    def shown(self, verbose: bool = False, check: bool = False) -> list[Shown]:
        """`check` adds the whole predictive check."""
        notes = [note for note in self.answer.notes if note not in self.answer.not_estimated]  # those are sentences
        return [*self.imported.account({}, notes), *shown_answer(self.answer, check, verbose)]

    def asides(self) -> list[Shown]:
        return self.imported.account(self.answer.set_aside, self.answer.notes)

    def tables(self) -> dict[str, Table]:
        tables = estimate_tables(self.answer)
        return {"periods": tables["periods"]} | tables

    def charts(self) -> dict[str, Chart]:
        charts = {chart.name: chart for chart in estimate_charts(self.answer)}
        return {"home-advantage": charts["home-advantage"]} | charts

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

    def plot(self, name: str | None = None) -> "Figure":
        """A figure, as on the page.

        Args:
            name: The figure's file name, such as `home-advantage`, `changes` or `seasons`; or its table's name.
        """
        of_tables = {"periods": "home-advantage", "events": "changes", "teams": "teams-1"}
        if name in of_tables and name not in self.charts():
            name = of_tables[name]
        return super().plot(name)

    def as_json(self) -> dict[str, Any]:
        return self.answer.as_json() | {"folder": self.folder and str(self.folder)}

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

    @public
    def predict(self, fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> pd.DataFrame:
        """A copy of `fixtures` with `p_home`, `p_draw` and `p_away` added, forecast as of the last result.

        Args:
            fixtures: With the columns `home` and `away`, and optionally `league`, `date`, `neutral` and the covariates,
                which are otherwise at their means.
            new_teams: Teams that are new to the league, though their names are like known ones.
        """
        from soccer_ha.forecast.fixture_lists import with_chances

        return with_chances(self.fits, fixtures, new_teams)

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        with folder_lock(folder):
            self.write_posteriors(folder)
            self.published(folder)

    def write_posteriors(self, folder: Path) -> None:
        write_files({folder / name: fit_bytes(fit, task_provenance(task)) for name, (task, fit) in self.files.items()})

    def published(self, folder: Path, pool: Pool = ALONE) -> Self:
        """Write all but the posteriors, which are in the folder already."""
        report = estimate_report(
            self.answer, self.methods.split("\n\n"), list(self._provenance_lines()), self.imported.side_checks
        )
        provenance = estimate_provenance({task: name for name, (task, _) in self.files.items()})
        extra = {"estimate.json": json.dumps(self.answer.as_json(), indent=1).encode()}
        extra["tidy.csv"] = csv_bytes(self.tidy())
        extra[DRAWS_FILE] = netcdf_bytes({"posterior": self.answer.estimates.as_group()}, provenance)
        extra["methods.txt"] = f"{self.methods}\n".encode()
        publish(folder, report, provenance, pool, extra, kept=[folder / name for name in self.files], kind=self.command)
        posteriors = {fit.league: folder / name for name, (_, fit) in self.files.items() if fit in self.fits.values()}
        return replace(self, folder=folder, posteriors={league: posteriors[league] for league in self.fits})

    def _provenance_lines(self) -> Iterator[str]:
        """File names without their folders, since the page is made to be shared."""
        yield from (f"{Path(path).name}: SHA-256 {sha[:16]}" for path, sha in self.imported.input_digests.items())
        yield f"Seed {self._seed}; " + ", ".join(f"{name} {version}" for name, version in tool_versions().items())

    def __repr__(self) -> str:
        heading = f"Home advantage in {self.answer.outcome.label}, {counted(len(self.fits), 'league')}"
        opening = map(self.python_names.reword, opening_sentences(self.answer))
        cautions = [*(f"{name} has no estimate: {reason}" for name, reason in self.failures.items()), *self.notes]
        checks = self.imported.side_checks
        cautions = [caution for caution in cautions if caution not in checks]
        return printable("\n".join([heading, *checks, *opening, *cautions[:SHOWN_CAUTIONS]]))


def estimate_provenance(file_names: Mapping[FitTask, str]) -> Provenance:
    """Of the data and the question, so that a folder keeps its name when soccerha is upgraded."""
    return Provenance({name: question_provenance(task).fingerprint for task, name in file_names.items()})
