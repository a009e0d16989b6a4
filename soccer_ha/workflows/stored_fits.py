"""Fit only what a folder does not already hold."""

from collections.abc import Mapping
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes, load_fit, read_provenance
from soccer_ha.inference.tasks import run_tasks, task_provenance
from soccer_ha.progress import progress
from soccer_ha.store.artefacts import write_bytes
from soccer_ha.store.staleness import is_current


def fit_or_reuse(
    file_names: Mapping[FitTask, str], folder: Path | None, workers: int | None = None, scheduler: str | None = None
) -> dict[FitTask, Fit | SoccerhaError]:
    """Each task's fit, or why there is none. With a folder, each new fit is stored as soon as it is finished."""
    results: dict[FitTask, Fit | SoccerhaError] = {}
    for task, name in file_names.items():
        if folder and is_current(read_provenance(folder / name), task_provenance(task)):
            results[task] = load_fit(folder / name)
    stale = [task for task in file_names if task not in results]
    with progress("Fitting", len(stale)) as advance:
        for task, result in run_tasks(stale, workers, scheduler):
            results[task] = result
            if folder and isinstance(result, Fit):
                write_bytes(folder / file_names[task], fit_bytes(result, task_provenance(task)))
            advance()
    return results
