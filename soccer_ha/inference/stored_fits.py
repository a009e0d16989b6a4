"""Fit only what a folder does not already hold."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes, load_fit, read_provenance
from soccer_ha.inference.tasks import MATCHES_WORTH_WORKERS, run_tasks, task_provenance, try_to_infer
from soccer_ha.parallel import Crew
from soccer_ha.progress import progress
from soccer_ha.store.artefacts import write_bytes
from soccer_ha.store.staleness import is_current

Packed = tuple[Fit | SoccerhaError, bytes | None]
"""A fit and its file; or why there is none."""


def fit_or_reuse(
    file_names: Mapping[FitTask, str], folder: Path | None, crew: Crew, scheduler: str | None = None
) -> dict[FitTask, Fit | SoccerhaError]:
    """Each task's fit, or why there is none. With a folder, each new fit is stored as soon as it is finished."""
    results: dict[FitTask, Fit | SoccerhaError] = {}
    for task, name in file_names.items():
        if folder and (folder / name).exists() and is_current(read_provenance(folder / name), task_provenance(task)):
            results[task] = load_fit(folder / name)
    stale = [task for task in file_names if task not in results]
    with progress("Fitting", len(stale)) as advance:
        for task, (result, content) in _fitted(stale, folder is not None, crew, scheduler):
            results[task] = result
            if folder and content:
                write_bytes(folder / file_names[task], content)
            advance()
    return results


def _fitted(
    tasks: Sequence[FitTask], pack: bool, crew: Crew, scheduler: str | None
) -> Iterator[tuple[FitTask, Packed]]:
    """Packing takes about as long as the approximation, so the process that made a fit packs it too."""
    if scheduler or any(task.engine == Engine.STAN for task in tasks):
        return ((task, _packed(task, fit, pack)) for task, fit in run_tasks(tasks, crew.helpers + 1, scheduler))
    is_large = sum(len(task.matches) for task in tasks) >= MATCHES_WORTH_WORKERS
    work = partial(_infer_and_pack, pack, 1 if is_large and len(tasks) > 1 else crew.helpers + 1)
    return zip(tasks, crew.map(work, tasks, is_large), strict=True)


def _infer_and_pack(pack: bool, cores: int, task: FitTask) -> Packed:
    return _packed(task, try_to_infer(task, cores), pack)


def _packed(task: FitTask, result: Fit | SoccerhaError, pack: bool) -> Packed:
    return result, fit_bytes(result, task_provenance(task)) if pack and isinstance(result, Fit) else None
