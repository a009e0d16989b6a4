"""Check the toolchain, installing it if need be."""

import platform

import pandas as pd

from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.programs import compile_programs, program_names
from soccer_ha.inference.stan.sampler import sample
from soccer_ha.inference.stan.toolchain import toolchain
from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.parallel import available_cores
from soccer_ha.store.artefacts import tool_versions
from soccer_ha.user_cache import cache_dir


def doctor() -> dict[str, str]:
    """Compile every program and sample from one. Returns the facts that a bug report needs."""
    compile_programs(program_names())
    _sample_a_tiny_league()
    return {
        **tool_versions(),
        "cmdstan": f"{toolchain().version} at {toolchain().cmdstan}",
        "programs": ", ".join(program_names()),
        "cache": str(cache_dir()),
        "system": f"{platform.platform()}, {available_cores()} cores",
    }


def _sample_a_tiny_league() -> None:
    scores = {"home": ["A", "B"], "away": ["B", "A"], "home_value": [2, 1], "away_value": [0, 1]}
    rows = pd.DataFrame(scores).assign(season="1", date=0, neutral=False, period=WHOLE)
    problem = stan_problem(build_design(rows, default_model(rows, POISSON, Wanted((WHOLE,)))))
    sample(problem.program, problem.data, Run(1, 50, 50), seed=0)
