"""Run many fits, and record what each depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import compile_programs, program_digest
from soccer_ha.model.record import model_record
from soccer_ha.parallel import as_they_finish, available_cores, task_executor
from soccer_ha.store.artefacts import Provenance, digest, table_digest
from soccer_ha.store.staleness import CODE, PROGRAM, source_digest

MATCHES_WORTH_WORKERS = 30_000
"""With fewer, the approximation is done before worker processes would have started."""


def task_provenance(task: FitTask) -> Provenance:
    inputs = {"matches": table_digest(task.matches), "model": digest(model_record(task.model))}
    if task.engine != Engine.QUICK:
        inputs[PROGRAM] = program_digest(program_name(task.model))
    inputs[CODE] = source_digest("model") if task.engine == Engine.STAN else source_digest("model", "inference/laplace")
    subject = {"league": task.league, "outcome": task.outcome.name, "more_is_better": task.outcome.more_is_better}
    return Provenance(inputs, {**asdict(task.sampling), **subject, "engine": task.engine.value})


def try_to_infer(task: FitTask, cores: int = 1) -> Fit | SoccerhaError:
    """The fit, or why there is none."""
    try:
        return infer(task, cores)
    except SoccerhaError as error:
        return error


def run_tasks(
    tasks: Sequence[FitTask], workers: int | None = None, scheduler: str | None = None
) -> Iterator[tuple[FitTask, Fit | SoccerhaError]]:
    """In the order in which they finish."""
    workers, for_stan = workers or available_cores(), [task for task in tasks if task.engine == Engine.STAN]
    is_small = min(workers, len(tasks)) == 1 or sum(len(task.matches) for task in tasks) < MATCHES_WORTH_WORKERS
    if not tasks or (is_small and not for_stan and not scheduler):
        yield from ((task, try_to_infer(task, workers)) for task in tasks)
        return
    if for_stan and not scheduler:
        compile_programs(program_name(task.model) for task in for_stan)
    work = partial(try_to_infer, cores=1 if scheduler else max(1, workers // len(tasks)))
    with task_executor(min(workers, len(tasks)), scheduler) as executor:
        yield from as_they_finish(executor, work, tasks)
