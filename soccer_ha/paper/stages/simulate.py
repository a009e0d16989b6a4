"""The paper's simulation study, resumed from whatever seasons are already stored."""

from dataclasses import astuple, dataclass, replace
from pathlib import Path

import pandas as pd

from soccer_ha.defaults import DEFAULT_SEASONS, DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine
from soccer_ha.inference.stan.problems import program_name
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.paper.simulation.processes import CELLS, POISSON_MODEL
from soccer_ha.paper.simulation.study import CELL_COLUMNS, Batch, run_batch, simulation_inputs
from soccer_ha.parallel import Pool
from soccer_ha.store.artefacts import Provenance, current_table, remove_file, write_table
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.workspace import Workspace

MAX_SEASONS = 10_000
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


def _resume(pool: Pool, workspace: Workspace, seasons: int, seed: int, stan: bool) -> Simulated:
    # The checkpoint holds an unfinished run's seasons, and those beyond the number that was last asked for.
    path, checkpoint = workspace.simulation, workspace.simulation.with_name("spare.parquet")
    provenance = Provenance(
        simulation_inputs(stan), {"seed": seed} if stan else {"seed": seed, "engine": Engine.QUICK.value}
    )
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
