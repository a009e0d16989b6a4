"""The paper's simulation study, resumed from whatever seasons are already stored."""

from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import pandas as pd

from soccer_ha.defaults import DEFAULT_SEASONS, DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.paper.simulation.processes import CELLS, POISSON_MODEL
from soccer_ha.paper.simulation.study import CELL_COLUMNS, Batch, run_batch, simulation_inputs, was_sampled
from soccer_ha.parallel import Pool
from soccer_ha.store.artefacts import DamagedArtefact, Provenance, current_table, read_table, remove_file, write_table
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.staleness import is_reportable
from soccer_ha.store.workspace import DEMO, Workspace

MAX_SEASONS, DEMO_SEASONS = 10_000, 5
BATCH_SIZE, STAN_BATCH_SIZE = 100, 25
SEASON_KEY = [*CELL_COLUMNS, "season"]


@dataclass(frozen=True, eq=False)
class Simulated:
    path: Path
    estimates: pd.DataFrame


def simulate(
    workspace: Workspace = Workspace(),
    seasons: int = DEFAULT_SEASONS,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: str | None = None,
    stan: bool = False,
) -> Simulated:
    """Simulate `seasons` seasons in each of the 18 cells. `stan` samples each one in place of the approximation."""
    with Pool(workers, scheduler) as pool:
        return simulate_on(pool, workspace, seasons, seed, stan)


def simulate_on(pool: Pool, workspace: Workspace, seasons: int, seed: int, stan: bool = False) -> Simulated:
    """`simulate`, on a pool that other stages share."""
    check_seasons(seasons)
    with folder_lock(workspace.simulation.parent):
        return _resume(pool, workspace, seasons, seed, stan)


def stored_simulation(workspace: Workspace) -> pd.DataFrame | None:
    """The finished study, whatever its seed and size, unless it is missing, damaged or stale."""
    try:
        table, stored = read_table(workspace.simulation)
    except DamagedArtefact:
        return None
    return table if is_reportable(stored, Provenance(simulation_inputs(was_sampled(table)))) else None


def simulate_where_needed(pool: Pool, workspace: Workspace) -> None:
    """For `report`: run the usual study if none is stored, unless that would discard another that is unfinished."""
    if stored_simulation(workspace) is not None:
        return
    with suppress(DamagedArtefact):
        _, unfinished = read_table(_checkpoint(workspace))
        if unfinished.settings != _settings(DEFAULT_SEED, stan=False):
            return
    simulate_on(pool, workspace, DEMO_SEASONS if workspace.source == DEMO else DEFAULT_SEASONS, DEFAULT_SEED)


def _checkpoint(workspace: Workspace) -> Path:
    """It holds an unfinished run's seasons, and those beyond the number that was last asked for."""
    return workspace.simulation.with_name("spare.parquet")


def _settings(seed: int, stan: bool) -> dict[str, object]:
    return {"seed": seed} if stan else {"seed": seed, "engine": Engine.QUICK.value}


def _resume(pool: Pool, workspace: Workspace, seasons: int, seed: int, stan: bool) -> Simulated:
    path, checkpoint = workspace.simulation, _checkpoint(workspace)
    provenance = Provenance(simulation_inputs(stan), _settings(seed, stan))
    finished, spare = current_table(path, provenance), current_table(checkpoint, provenance)
    if finished is not None and finished["season"].max() == seasons:
        return Simulated(path, finished)

    parts = [table for table in (finished, spare) if table is not None]
    done = {row for part in parts for row in part[SEASON_KEY].itertuples(index=False, name=None)}
    batches = _batches(seasons, seed, stan, done)
    if stan and not pool.scheduler:
        compile_programs([program_name(POISSON_MODEL)])

    def save_progress(_: Batch, estimates: pd.DataFrame) -> None:
        nonlocal provenance, parts
        provenance = replace(provenance, tools=estimates.attrs.pop("tools"))
        parts = [pd.concat([*parts, estimates])]
        write_table(checkpoint, parts[0], provenance)

    pool.map(run_batch, batches, "Simulating", then=save_progress, runs_stan=stan, on_cluster=True)
    order = [*SEASON_KEY, "estimator"]
    estimates = pd.concat(parts).drop_duplicates(order).sort_values(order, ignore_index=True)
    wanted = estimates[estimates["season"] <= seasons].reset_index(drop=True)
    if len(wanted) < len(estimates):
        write_table(checkpoint, estimates, provenance)
    write_table(path, wanted, provenance)
    if len(wanted) == len(estimates):
        remove_file(checkpoint)
    return Simulated(path, wanted)


def check_seasons(seasons: int) -> None:
    if not 1 <= seasons <= MAX_SEASONS:
        raise SoccerhaError(f"--seasons must be from 1 to {MAX_SEASONS:,}.")


def _batches(seasons: int, seed: int, stan: bool, done: set[tuple[object, ...]]) -> list[Batch]:
    batches, size = [], STAN_BATCH_SIZE if stan else BATCH_SIZE
    for cell in CELLS:
        todo = tuple(number for number in range(1, seasons + 1) if (*astuple(cell), number) not in done)
        batches += [Batch(cell, todo[start : start + size], seed, stan) for start in range(0, len(todo), size)]
    return batches
