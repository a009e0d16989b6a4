"""The leagues, specifications and fits that belong to a workspace, and what each fit depends on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import program_digest
from soccer_ha.matches.leagues import League, all_leagues, paper_leagues
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.model import Model
from soccer_ha.model.record import model_record
from soccer_ha.paper.rows import select_matches
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES
from soccer_ha.paper.specifications import REVISED, SPECIFICATIONS, Specification, default_covariance
from soccer_ha.store.artefacts import digest, read_table, table_digest
from soccer_ha.store.staleness import CODE, PROGRAM, code_digest
from soccer_ha.store.workspace import ARCHIVE, DEMO, Workspace


def leagues_of(workspace: Workspace) -> tuple[League, ...]:
    if workspace.source == DEMO:
        return tuple(DEMO_LEAGUES)
    return paper_leagues() if workspace.source == ARCHIVE else all_leagues(workspace.leagues_file)


def specifications_of(workspace: Workspace) -> dict[str, Specification]:
    """The paper's own specifications belong to its own data."""
    return SPECIFICATIONS if workspace.source in (ARCHIVE, DEMO) else {REVISED.name: REVISED}


@dataclass(frozen=True)
class FitKey:
    spec: Specification
    league: League
    outcome: Outcome
    covariance: bool

    @property
    def model(self) -> Model:
        return self.spec.model(self.outcome, self.covariance)

    @property
    def is_default(self) -> bool:
        return self.covariance == default_covariance(self.outcome)

    @property
    def needs_all_leagues(self) -> bool:
        return self.covariance and self.spec.empirical_bayes

    @property
    def variant(self) -> str:
        return self.spec.variant(self.outcome, self.covariance)

    def path(self, workspace: Workspace) -> Path:
        suffix = "" if self.is_default else ".covariance" if self.covariance else ".no-covariance"
        return workspace.fit(self.spec.name, self.league.slug, self.outcome.name + suffix)

    def preliminary(self, leagues: Iterable[League]) -> list["FitKey"]:
        """The fits that this one's empirical-Bayes prior is made from."""
        return [FitKey(self.spec, league, self.outcome, False) for league in leagues if self.needs_all_leagues]


@dataclass(frozen=True)
class CleanData:
    """A workspace's cleaned tables, with each selection of rows made once."""

    leagues: tuple[League, ...]
    """Those that a complete report covers."""
    tables: dict[League, pd.DataFrame]
    _selections: dict[tuple[League, Outcome, bool], tuple[pd.DataFrame, str]] = field(default_factory=dict)

    def matches(self, key: FitKey) -> pd.DataFrame:
        return self._selection(key)[0]

    def lacking(self, key: FitKey) -> list[League]:
        """The leagues that `key` needs and that are not cleaned."""
        needed = self.leagues if key.needs_all_leagues else [key.league]
        return [league for league in needed if league not in self.tables]

    def inputs(self, key: FitKey) -> dict[str, str]:
        """Hashes of all that defines the posterior. A fit with other hashes is stale."""
        inputs = {
            "matches": self._selection(key)[1],
            "model": digest(model_record(key.model)),
            PROGRAM: program_digest(program_name(key.model)),
            CODE: code_digest("soccer_ha.paper.stages.fit"),
        }
        if key.needs_all_leagues:
            inputs["prior_matches"] = digest([self._selection(other)[1] for other in key.preliminary(self.leagues)])
        return inputs

    def _selection(self, key: FitKey) -> tuple[pd.DataFrame, str]:
        index = (key.league, key.outcome, key.spec.rows_as_published)
        if index not in self._selections:
            selected = select_matches(self.tables[key.league], key.outcome, key.spec.rows_as_published)
            self._selections[index] = selected, table_digest(selected)
        return self._selections[index]


def load_clean_data(workspace: Workspace) -> CleanData:
    leagues = leagues_of(workspace)
    paths = {league: workspace.matches(league.slug) for league in leagues}
    tables = {league: read_table(path)[0] for league, path in paths.items() if path.exists()}
    return CleanData(leagues if workspace.source in (ARCHIVE, DEMO) else tuple(tables), tables)


def no_matches(workspace: Workspace, leagues: Sequence[League] = ()) -> SoccerhaError:
    """The error for a stage that finds nothing scraped, of `leagues` or of any."""
    whose = f" for {', '.join(league.name for league in leagues)}" if leagues else ""
    return SoccerhaError(f"There are no matches{whose} in {workspace.raw}. Run {workspace.command('scrape')} first.")
