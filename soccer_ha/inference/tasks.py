"""Run many fits, store each as it finishes, and record what it depends on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes, load_fit, read_provenance
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import compile_programs, program_digest
from soccer_ha.model.record import model_record
from soccer_ha.parallel import Pool, attempted
from soccer_ha.store.artefacts import Provenance, digest, write_bytes
from soccer_ha.store.staleness import CODE, PROGRAM, code_digest, is_current


@dataclass(frozen=True)
class Destination:
    """The files that a fit is stored in, and the record of its inputs that is stored with it."""

    paths: Sequence[Path]
    provenance: Provenance


def task_provenance(task: FitTask) -> Provenance:
    """All that its fit depends on."""
    asked = question_provenance(task)
    program = {} if task.engine == Engine.QUICK else {PROGRAM: program_digest(program_name(task.model))}
    return replace(asked, inputs={**asked.inputs, **program, CODE: code_digest(__name__)})


def question_provenance(task: FitTask) -> Provenance:
    """The data, the model and the settings, without the code."""
    inputs = {"matches": task.matches_digest, "model": digest(model_record(task.model))}
    subject = {"league": task.league, "outcome": task.outcome.name, "more_is_better": task.outcome.more_is_better}
    if task.outcome.label != task.outcome.name.replace("-", " ") and task.outcome.noun:
        subject["noun"] = task.outcome.noun
    return Provenance(inputs, {**asdict(task.sampling), **subject, "engine": task.engine.value})


def fit_or_reuse(
    file_names: Mapping[FitTask, str], folder: Path | None, pool: Pool
) -> dict[FitTask, Fit | SoccerhaError]:
    """Each task's fit, or why there is none. A current one in `folder` is reused, and a new one is stored there."""
    if folder is None:
        return run_fits(list(file_names), pool)
    results: dict[FitTask, Fit | SoccerhaError] = {}
    stale = {}
    for task, name in file_names.items():
        provenance = task_provenance(task)
        if is_current(read_provenance(folder / name), provenance):
            results[task] = load_fit(folder / name)
        else:
            stale[task] = Destination([folder / name], provenance)
    return results | run_fits(list(stale), pool, stale)


def run_fits(
    tasks: Sequence[FitTask],
    pool: Pool,
    destinations: Mapping[FitTask, Destination] | None = None,
    variables: Collection[str] | None = None,
    label: str = "Fitting",
) -> dict[FitTask, Fit | SoccerhaError]:
    """Each task's fit, or why there is none.

    Args:
        tasks: The fits to make.
        pool: Where to make them.
        destinations: Where to store each, as soon as it is finished. By default nothing is stored.
        variables: Return the draws of these alone, to save memory. A stored fit always has them all.
        label: Names the progress bar.
    """
    if not tasks:
        return {}
    for_stan = [task for task in tasks if task.engine == Engine.STAN]
    if for_stan and not pool.scheduler:
        compile_programs(program_name(task.model) for task in for_stan)
    cores_each = 1 if pool.scheduler else max(1, pool.cores // len(tasks))

    def store(job: tuple[FitTask, Provenance | None], result: tuple[Fit, bytes] | SoccerhaError) -> Fit | SoccerhaError:
        if isinstance(result, SoccerhaError):
            return result
        fit, content = result
        if destinations:
            for path in destinations[job[0]].paths:
                write_bytes(path, content)
        return fit

    jobs = [(task, destinations[task].provenance if destinations else None) for task in tasks]
    work = attempted(partial(_fit_and_pack, cores=cores_each, variables=variables))
    fits = pool.map(work, jobs, label, then=store, runs_stan=bool(for_stan), on_cluster=True)
    return dict(zip(tasks, fits, strict=True))


def _fit_and_pack(
    job: tuple[FitTask, Provenance | None], cores: int, variables: Collection[str] | None
) -> tuple[Fit, bytes]:
    """The fit, and its file if it is to be stored. Packing is slow enough to belong in the worker."""
    task, provenance = job
    fit = infer(task, cores)
    content = fit_bytes(fit, provenance) if provenance else b""
    if variables is not None:
        fit = replace(fit, draws={name: fit.draws[name] for name in variables}, sample_stats={})
    return fit, content
