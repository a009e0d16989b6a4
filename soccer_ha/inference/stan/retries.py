"""Sample longer, and then more carefully, until the draws are good enough."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import Diagnostics
from soccer_ha.inference.settings import Run, derived_seed
from soccer_ha.inference.stan.programs import executable, program_source

Draws = dict[str, Floats]
"""By variable, with the axes chain, draw and element."""
Judge = Callable[[Draws, Floats], Diagnostics]
MIN_EXTRA_DRAWS = 150
"""Per chain. Fewer would not be worth starting Stan again."""


@dataclass(frozen=True, eq=False)
class StanProblem:
    program: str
    data: Mapping[str, Any]
    variables: Callable[[Draws], Draws] = dict
    """From the program's output to the model's own variables."""


@dataclass(frozen=True, eq=False)
class Sampled:
    draws: Draws
    sample_stats: dict[str, Floats]
    run: Run
    diagnostics: Diagnostics


def sample_until_good(
    problem: StanProblem,
    attempts: Sequence[tuple[Run, int]],
    judge: Judge,
    cores: int = 1,
    keep_unchecked: bool = False,
) -> Sampled:
    """Sample until `judge`, which gets the draws and which of them diverged, finds no gate missed.

    `attempts` are ever more careful runs, each with its seed. A run that misses is continued, which wastes no draw,
    until it is as long as the next. Only then, or if too many draws diverged, does the next start afresh.

    If none passes, that is an error; or with `keep_unchecked`, the last is returned with what it missed.
    """
    for number, (run, seed) in enumerate(attempts):
        following, _ = attempts[min(number + 1, len(attempts) - 1)]
        sampled = _sample_up_to(following.draws, problem, run, seed, judge, cores)
        if not sampled.diagnostics.missed:
            return sampled
    if keep_unchecked:
        return sampled
    raise SoccerhaError(
        f"{'; '.join(sampled.diagnostics.missed)}, even with {sampled.diagnostics.draws:,} careful draws. "
        "Nothing was stored; try more --draws."
    )


def _sample_up_to(most_draws: int, problem: StanProblem, run: Run, seed: int, judge: Judge, cores: int) -> Sampled:
    """One run, whose chains are continued while they miss a gate and have fewer than `most_draws` each."""
    from soccer_ha.inference.stan.sampler import run_chains

    program = executable(problem.program, program_source(problem.program))
    output, ends = run_chains(program, problem.data, run, seed, cores)
    while True:
        stats = {name: values[:, :, 0] for name, values in output.items() if name.endswith("__")}
        draws = problem.variables({name: values for name, values in output.items() if name not in stats})
        diagnostics = judge(draws, stats["divergent__"])
        if not diagnostics.missed or diagnostics.diverged_too_often or run.draws >= most_draws:
            return Sampled(draws, stats, run, diagnostics)
        extra = min(max(run.draws // 3, MIN_EXTRA_DRAWS), most_draws - run.draws)
        more, ends = run_chains(
            program, problem.data, replace(run, draws=extra), derived_seed(seed, run.draws), cores, start=ends
        )
        output = {name: np.concatenate([values, more[name]], axis=1) for name, values in output.items()}
        run = replace(run, draws=run.draws + extra)
