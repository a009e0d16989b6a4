"""The one path from matches and a model to a checked `Fit`, by either engine."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import Diagnostics, Gates, bulk_ess, diagnose
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.laplace.draws import approximate
from soccer_ha.inference.laplace.hyperparameters import Start, find_mode
from soccer_ha.inference.settings import Run, Sampling, derived_seed
from soccer_ha.inference.stan.problems import stan_problem, usual_run
from soccer_ha.inference.stan.retries import Draws, sample_until_good
from soccer_ha.inference.stan.toolchain import toolchain
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.design import Design, build_design
from soccer_ha.model.model import Model
from soccer_ha.store.artefacts import table_digest


class Engine(StrEnum):
    EITHER = "either"
    """The approximation, unless it doubts its own accuracy."""
    QUICK = "quick"
    STAN = "stan"


@dataclass(frozen=True, eq=False)
class FitTask:
    """One fit as a unit of work. It carries all that it needs, so a worker reads no project file."""

    league: str
    outcome: Outcome
    matches: pd.DataFrame
    """If it has a column `used`, only those rows are fitted."""
    model: Model
    engine: Engine = Engine.EITHER
    sampling: Sampling = field(default_factory=Sampling)
    identity: str = ""
    """Gives each fit its own random stream."""
    gates: Gates = field(default_factory=dict)
    only_run: Run | None = None
    """One run of Stan, kept even if it misses a gate, in place of ever more careful ones."""
    start: Start | None = None
    """The hyperparameters of a trial fit, which save the approximation most of its search."""

    @cached_property
    def matches_digest(self) -> str:
        return table_digest(self.matches)


def infer(task: FitTask, cores: int = 1) -> Fit:
    design = build_design(task.matches, task.model)
    if task.engine == Engine.STAN:
        return _sampled(task, design, cores)
    try:
        # Its draws only stand for a density that is known, so the user's seed is not allowed to tip a verdict.
        approximated = approximate(find_mode(design, task.start), derived_seed(DEFAULT_SEED, task.identity))
    except np.linalg.LinAlgError as error:
        if task.engine == Engine.QUICK:
            raise SoccerhaError("The approximation did not converge on these matches. Leave out --quick.") from error
        return _handed_over(task, design, cores, "it did not converge")
    if approximated.doubt and task.engine == Engine.EITHER:
        return _handed_over(task, design, cores, approximated.doubt)
    return Fit(
        task.league, task.outcome, task.matches, design, _compact(design, approximated.draws), doubt=approximated.doubt
    )


def _handed_over(task: FitTask, design: Design, cores: int, doubt: str) -> Fit:
    try:
        return replace(_sampled(task, design, cores), doubt=doubt)
    except SoccerhaError as error:
        raise SoccerhaError(f"The approximation is in doubt, as {doubt}, and Stan failed: {error}") from error


def _sampled(task: FitTask, design: Design, cores: int) -> Fit:
    runs = [task.only_run] if task.only_run else task.sampling.runs(usual_run(task.model))
    attempts = [(run, derived_seed(task.sampling.seed, task.identity, number)) for number, run in enumerate(runs)]
    per_team = [name for name, variable in design.variables.items() if variable.per_team]

    def judge(draws: Draws, divergent: Floats) -> Diagnostics:
        """Team effects have no gate."""
        return diagnose({name: draws[name] for name in draws if name not in per_team}, divergent, task.gates)

    sampled = sample_until_good(stan_problem(design), attempts, judge, cores, keep_unchecked=bool(task.only_run))
    team_ess = {name: bulk_ess(sampled.draws[name]).tolist() for name in per_team}
    return Fit(
        task.league,
        task.outcome,
        task.matches,
        design,
        _compact(design, sampled.draws),
        sampled.run,
        replace(sampled.diagnostics, ess={**sampled.diagnostics.ess, **team_ess}),
        sampled.sample_stats,
        toolchain().version,
    )


def _compact(design: Design, draws: Draws) -> Draws:
    per_team = [name for name, variable in design.variables.items() if variable.per_team]
    return {
        name: values.astype(np.float32 if name in per_team else float, copy=False) for name, values in draws.items()
    }
