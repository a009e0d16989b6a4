"""Fit the paper's models league by league, redoing only what is missing or stale."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import load_fit, read_provenance
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import Destination, run_fits
from soccer_ha.matches.leagues import choose_leagues
from soccer_ha.matches.outcomes import PAPER_OUTCOMES
from soccer_ha.model.model import Model
from soccer_ha.model.terms.strength import TeamEffects
from soccer_ha.paper.contrast import Contrast, contrast
from soccer_ha.paper.fit_keys import CleanData, FitKey, leagues_of, load_clean_data, no_matches, specifications_of
from soccer_ha.paper.sampling import gates_of, paper_run
from soccer_ha.paper.specifications import default_covariance, with_empirical_bayes_prior
from soccer_ha.paper.stages.clean import clean_where_needed
from soccer_ha.parallel import Pool, attempted
from soccer_ha.progress import warn
from soccer_ha.store.artefacts import Provenance, write_bytes
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.staleness import is_current
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import listed

Item = TypeVar("Item")
SUMMARISED = ("home_advantage",)


@dataclass(frozen=True)
class Fitted:
    key: FitKey
    path: Path
    contrast: Contrast
    missed_gates: tuple[str, ...]
    """Empty, except under the paper's sampler settings."""


@dataclass(frozen=True)
class FitResults:
    fits: list[Fitted]
    failures: dict[FitKey, str]


def fit(
    workspace: Workspace = Workspace(),
    leagues: Iterable[str] = (),
    outcomes: Iterable[str] = (),
    specs: Iterable[str] = (),
    covariance: bool | None = None,
    sampling: Sampling = Sampling(),
    workers: int | None = None,
    scheduler: str | None = None,
) -> FitResults:
    """Fit the named leagues, outcomes and specifications; all of a kind if none is named.

    `covariance` chooses λ3 > 0 or λ3 = 0; by default, the variant that the paper reports. A fit that fails does not
    stop the others: see `failures`. Leagues that are scraped are cleaned first, if need be.
    """
    with Pool(workers, scheduler) as pool:
        return fit_on(pool, workspace, leagues, outcomes, specs, covariance, sampling)


def fit_on(
    pool: Pool,
    workspace: Workspace,
    leagues: Iterable[str] = (),
    outcomes: Iterable[str] = (),
    specs: Iterable[str] = (),
    covariance: bool | None = None,
    sampling: Sampling = Sampling(),
) -> FitResults:
    """`fit`, on a pool that other stages share."""
    clean_where_needed(workspace)
    data = load_clean_data(workspace)
    keys = _requested(workspace, data, list(leagues), outcomes, specs, covariance)
    keys = _with_a_prior(workspace, data, keys)
    with folder_lock(workspace.outputs / "fits"):
        results = _Job(workspace, data, sampling, pool).run(keys)
    return FitResults(
        [_summary(workspace, key, fit) for key in keys if isinstance(fit := results[key], Fit)],
        {key: str(error) for key in keys if isinstance(error := results[key], SoccerhaError)},
    )


def _requested(
    workspace: Workspace,
    data: CleanData,
    leagues: list[str],
    outcomes: Iterable[str],
    specs: Iterable[str],
    covariance: bool | None,
) -> list[FitKey]:
    chosen = choose_leagues(leagues, leagues_of(workspace))
    chosen_outcomes = _choose("outcome", outcomes, PAPER_OUTCOMES)
    chosen_specs = _choose("specification", specs, specifications_of(workspace))
    if not data.tables:
        raise no_matches(workspace)
    if leagues and (missing := [league for league in chosen if league not in data.tables]):
        raise no_matches(workspace, missing)
    keys = [
        FitKey(spec, league, outcome, default_covariance(outcome) if covariance is None else covariance)
        for outcome in chosen_outcomes
        for spec in chosen_specs
        for league in chosen
        if league in data.tables
    ]
    if undated := [league for league in chosen if league.restart is None and (leagues or league in data.tables)]:
        message = (
            f"{undated[0].name} has no restart date. Give restart and closed_until under [{undated[0].slug}] in "
            f"leagues.toml, or run `soccerha estimate {workspace.matches(undated[0].slug)} --split DATE`."
        )
        if leagues or all(key.league in undated for key in keys):
            raise SoccerhaError(message)
        warn(message)
    keys = [key for key in keys if key.league not in undated]
    absent = [key for key in keys if data.matches(key).empty]
    if len(absent) == len(keys):
        return keys
    for key in absent:
        warn(f"{key.league.name} has no usable {key.outcome.label} in this source, so they are not fitted.")
    return [key for key in keys if key not in absent]


def _with_a_prior(workspace: Workspace, data: CleanData, keys: list[FitKey]) -> list[FitKey]:
    """Without the fits whose empirical-Bayes prior needs leagues that are not here. No other prior stands in."""
    left_out = [key for key in keys if data.lacking(key)]
    if not left_out:
        return keys
    specs = listed(list(dict.fromkeys(key.spec.name for key in left_out)))
    outcomes = listed(list(dict.fromkeys(key.outcome.label for key in left_out)))
    message = (
        f"Not fitted: {outcomes} under {specs}, where the prior comes from all {len(data.leagues)} leagues. "
        f"Run {workspace.command('scrape')} with no --league, and fit again."
    )
    if len(left_out) == len(keys):
        raise SoccerhaError(message)
    warn(message)
    return [key for key in keys if key not in left_out]


def _choose(kind: str, names: Iterable[str], known: Mapping[str, Item]) -> list[Item]:
    wanted = {name.strip().lower().replace("_", "-").replace(" ", "-") for name in names}
    if unknown := sorted(wanted - known.keys()):
        raise SoccerhaError(f"There is no {kind} {unknown[0]!r} here. Choose from: {', '.join(known)}.")
    return [item for name, item in known.items() if name in wanted or not wanted]


def _summary(workspace: Workspace, key: FitKey, fit: Fit) -> Fitted:
    return Fitted(key, key.path(workspace), contrast(fit.draws["home_advantage"], key.outcome), fit.diagnostics.missed)


@dataclass(frozen=True)
class _Job:
    workspace: Workspace
    data: CleanData
    sampling: Sampling
    pool: Pool

    def run(self, keys: Sequence[FitKey]) -> dict[FitKey, Fit | SoccerhaError]:
        """Each key's fit, with the draws of home advantage alone; or why there is none."""
        results: dict[FitKey, Fit | SoccerhaError] = {}
        stale = []
        for key in keys:
            if self._is_current(key):
                results[key] = load_fit(key.path(self.workspace), SUMMARISED)
            else:
                stale.append(key)
        return results | self._sample(stale)

    def _provenance(self, key: FitKey) -> Provenance:
        return Provenance(self.data.inputs(key), {**asdict(self.sampling), "league": key.league.slug})

    def _is_current(self, key: FitKey) -> bool:
        """Two specifications can ask for the same fit; then one's file is copied to the other."""
        wanted = self._provenance(key)
        for spec in dict.fromkeys([key.spec, *specifications_of(self.workspace).values()]):
            path = replace(key, spec=spec).path(self.workspace)
            if is_current(read_provenance(path), wanted):
                if spec != key.spec:
                    write_bytes(key.path(self.workspace), path.read_bytes())
                return True
        return False

    def _sample(self, keys: Sequence[FitKey]) -> dict[FitKey, Fit | SoccerhaError]:
        """Fit and store them. Keys that ask for the same fit share one task."""
        one_of_each = {key.variant: key for key in keys}
        models = {variant: attempted(self._model)(key) for variant, key in one_of_each.items()}
        alike = defaultdict(list)
        for key in keys:
            alike[self._provenance(key).fingerprint].append(key)

        results: dict[FitKey, Fit | SoccerhaError] = {}
        keys_of, destinations = {}, {}
        for same in alike.values():
            model = models[same[0].variant]
            if isinstance(model, SoccerhaError):
                results |= dict.fromkeys(same, model)
                continue
            task = self._task(same[0], model)
            keys_of[task] = same
            destinations[task] = Destination([key.path(self.workspace) for key in same], self._provenance(same[0]))
        for task, result in run_fits(list(keys_of), self.pool, destinations, SUMMARISED).items():
            results |= dict.fromkeys(keys_of[task], result)
        return results

    def _model(self, key: FitKey) -> Model:
        """With its empirical-Bayes prior, if it has one. That needs only means, so the approximation will do."""
        if not key.needs_all_leagues:
            return key.model
        tasks = [
            replace(self._task(other, other.model), engine=Engine.EITHER, gates={})
            for other in key.preliminary(self.data.leagues)
        ]
        means = []
        for task, fit in run_fits(tasks, self.pool, variables=SUMMARISED, label="Estimating a prior").items():
            if isinstance(fit, SoccerhaError):
                raise SoccerhaError(f"its prior needs the λ3 = 0 fit of {task.league}, which failed.")
            means.append(fit.stacked("home_advantage").mean(axis=0).tolist())
        return with_empirical_bayes_prior(key.model, means)

    def _task(self, key: FitKey, model: Model) -> FitTask:
        identity = f"{key.league.slug} {key.outcome.name} {model.family.name} {model.term(TeamEffects).whose}"
        return FitTask(
            key.league.name,
            key.outcome,
            self.data.matches(key),
            model,
            Engine.STAN,
            self.sampling,
            identity,
            gates=gates_of(key.spec, key.outcome, key.covariance),
            only_run=paper_run(self.sampling, key.covariance) if self.sampling.paper_settings else None,
        )
