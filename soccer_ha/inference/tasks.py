"""One fit as a unit of work. A task carries all that it needs, so a worker reads no project file."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.netcdf import netcdf_bytes
from soccer_ha.inference.posterior import sample_posterior
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.stan.tuned import program_name
from soccer_ha.model.design import Design, build_design
from soccer_ha.model.model import Model
from soccer_ha.store.artefacts import Provenance


@dataclass(frozen=True, eq=False)
class FitTask:
    matches: pd.DataFrame
    """Stored whole with the posterior. If it has a column `used`, only those rows are fitted."""
    periods: tuple[str, ...]
    model: Model
    sampling: Sampling
    identity: str
    provenance: Provenance
    quick: bool = False


def design_of(matches: pd.DataFrame, periods: Sequence[str], model: Model) -> Design:
    used = matches[matches["used"].astype(bool)] if "used" in matches else matches
    return build_design(used, periods, model.covariates)


def run_fit_task(task: FitTask, cores: int = 1) -> bytes | SoccerhaError:
    """The netCDF file's content, or why there is none."""
    try:
        design = design_of(task.matches, task.periods, task.model)
        if task.quick:
            from soccer_ha.inference.laplace import quick_posterior

            posterior, tools = quick_posterior(design, task.model, task.sampling.seed, task.identity), {}
        else:
            from soccer_ha.inference.stan.toolchain import toolchain

            posterior = sample_posterior(design, task.model, task.sampling, task.identity, cores)
            tools = {"cmdstan": toolchain().version}
    except SoccerhaError as error:
        return error
    details = {**task.provenance.details, "model": asdict(task.model)}
    return netcdf_bytes(posterior, replace(task.provenance, details=details, tools=tools), task.matches)


def run_stan_tasks(tasks: Sequence[FitTask], workers: int | None) -> Iterator[tuple[FitTask, bytes | SoccerhaError]]:
    from functools import partial

    from soccer_ha.inference.stan.programs import compile_programs
    from soccer_ha.parallel import as_they_finish, available_cores, local_executor

    if tasks:
        compile_programs(program_name(task.model) for task in tasks)
        workers = workers or available_cores()
        with local_executor(min(workers, len(tasks))) as executor:
            yield from as_they_finish(executor, partial(run_fit_task, cores=max(1, workers // len(tasks))), tasks)
