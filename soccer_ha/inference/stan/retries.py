"""Sample again, ever more carefully, until the draws are good enough."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import Diagnostics
from soccer_ha.inference.settings import Run

Draws = dict[str, Floats]
"""By variable, with the axes chain, draw and element."""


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
    judge: Callable[[Draws, Floats], Diagnostics],
    cores: int = 1,
    keep_unchecked: bool = False,
) -> Sampled:
    """Try each run with its seed in turn. `judge` gets the draws, and which of them diverged.

    If none passes, that is an error; or with `keep_unchecked`, the last is returned with what it missed.
    """
    from soccer_ha.inference.stan.sampler import sample

    for run, seed in attempts:
        output = sample(problem.program, problem.data, run, seed, cores)
        stats = {name: values[:, :, 0] for name, values in output.items() if name.endswith("__")}
        draws = problem.variables({name: values for name, values in output.items() if name not in stats})
        diagnostics = judge(draws, stats["divergent__"])
        if not diagnostics.missed:
            break
    if diagnostics.missed and not keep_unchecked:
        raise SoccerhaError(
            f"{'; '.join(diagnostics.missed)}, even with {diagnostics.draws:,} careful draws. "
            "Nothing was stored; try more --draws."
        )
    return Sampled(draws, stats, run, diagnostics)
