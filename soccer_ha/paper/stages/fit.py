"""Fit the paper's models league by league, redoing only what is missing or stale."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.netcdf import fit_bytes, load_fit, read_provenance
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.inference.tasks import try_to_infer
from soccer_ha.matches.leagues import choose_leagues
from soccer_ha.matches.outcomes import PAPER_OUTCOMES
from soccer_ha.model.model import Model
from soccer_ha.model.terms.strength import TeamEffects
from soccer_ha.paper.contrast import Contrast, contrast
from soccer_ha.paper.fit_keys import CleanData, FitKey, leagues_of, load_clean_data, no_clean_data, specifications_of
from soccer_ha.paper.sampling import gates_of, paper_run
from soccer_ha.paper.specifications import default_covariance, with_empirical_bayes_prior
from soccer_ha.parallel import as_they_finish, available_cores, task_executor
from soccer_ha.progress import progress, warn
from soccer_ha.store.artefacts import Provenance, write_bytes
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.staleness import is_current
from soccer_ha.store.workspace import Workspace

Item = TypeVar("Item")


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
    stop the others: see `failures`.
    """
    data = load_clean_data(workspace)
    keys = _requested(workspace, data, list(leagues), outcomes, specs, covariance)
    job = _Job(workspace, data, sampling, workers or available_cores(), scheduler)
    with folder_lock(workspace.outputs / "fits"):
        job.run(keys)
        fits = [_summary(workspace, key) for key in keys if key not in job.failures]
    return FitResults(fits, job.failures)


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
        raise no_clean_data(workspace)
    if leagues and (missing := [league.name for league in chosen if league not in data.tables]):
        raise no_clean_data(workspace, f"matches for {', '.join(missing)}")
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


def _choose(kind: str, names: Iterable[str], known: Mapping[str, Item]) -> list[Item]:
    wanted = {name.strip().lower().replace("_", "-").replace(" ", "-") for name in names}
    if unknown := sorted(wanted - known.keys()):
        raise SoccerhaError(f"There is no {kind} {unknown[0]!r} here. Choose from: {', '.join(known)}.")
    return [item for name, item in known.items() if name in wanted or not wanted]


def _summary(workspace: Workspace, key: FitKey) -> Fitted:
    path = key.path(workspace)
    posterior = load_fit(path, ["home_advantage"])
    return Fitted(key, path, contrast(posterior.draws["home_advantage"], key.outcome), posterior.diagnostics.missed)


@dataclass(frozen=True)
class _Job:
    workspace: Workspace
    data: CleanData
    sampling: Sampling
    workers: int
    scheduler: str | None
    failures: dict[FitKey, str] = field(default_factory=dict)

    def run(self, keys: Sequence[FitKey]) -> None:
        for key in keys:
            if lacking := self.data.lacking(key):
                self.failures[key] = (
                    f"its prior needs all {len(self.data.leagues)} leagues, and {len(lacking)} are not cleaned. "
                    f"Run {self.workspace.command('scrape', 'clean')} without --league."
                )
        keys = [key for key in keys if key not in self.failures]
        stale = [key for key in keys if not self._is_current(key)]
        if not stale:
            return
        if not self.scheduler:
            compile_programs(program_name(key.model) for key in stale)
        with task_executor(self.workers, self.scheduler) as executor, progress("Fitting", len(stale)) as advance:
            self._sample(stale, executor, advance)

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

    def _sample(self, keys: Sequence[FitKey], executor: Executor, advance: Callable[[], None]) -> None:
        models = {(key.spec, key.outcome, key.covariance): key for key in keys}
        with_prior = {variant: self._model(key, executor) for variant, key in models.items()}
        twins: dict[str, list[FitKey]] = {}
        for key in keys:
            model = with_prior[key.spec, key.outcome, key.covariance]
            if isinstance(model, Model):
                twins.setdefault(self._provenance(key).fingerprint, []).append(key)
            else:
                self.failures[key] = model
                advance()
        tasks = [
            (self._task(key, model), self._provenance(key))
            for key, *_ in twins.values()
            if isinstance(model := with_prior[key.spec, key.outcome, key.covariance], Model)
        ]
        work = partial(_stored_fit, cores=1 if self.scheduler else max(1, self.workers // max(1, len(tasks))))
        for (_, provenance), result in as_they_finish(executor, work, tasks):
            for key in twins[provenance.fingerprint]:
                if isinstance(result, SoccerhaError):
                    self.failures[key] = str(result)
                else:
                    write_bytes(key.path(self.workspace), result)
                advance()

    def _model(self, key: FitKey, executor: Executor) -> Model | str:
        """With its empirical-Bayes prior, if it has one; or why that cannot be made."""
        if not key.needs_all_leagues:
            return key.model
        tasks = [self._task(other, other.model) for other in key.preliminary(self.data.leagues)]
        means = []
        for task, mean in zip(tasks, executor.map(_mean_home_advantage, tasks), strict=True):
            if mean is None:
                return f"its prior needs the λ3 = 0 fit of {task.league}, which failed."
            means.append(mean)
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


def _mean_home_advantage(task: FitTask) -> list[float] | None:
    """In each period. A prior needs no more than that, so the approximation will do."""
    result = try_to_infer(replace(task, engine=Engine.EITHER, gates={}))
    return None if isinstance(result, SoccerhaError) else list(map(float, result.at_mean.pooled("home_advantage")[0]))


def _stored_fit(job: tuple[FitTask, Provenance], cores: int) -> bytes | SoccerhaError:
    """The file's content, made in the worker; or why there is none."""
    task, provenance = job
    result = try_to_infer(task, cores)
    return result if isinstance(result, SoccerhaError) else fit_bytes(result, provenance)
