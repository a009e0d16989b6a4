"""Check the toolchain, installing it if need be."""

import platform

import numpy as np

from soccer_ha.artefacts import tool_versions
from soccer_ha.inference.programs import compile_programs, program_names
from soccer_ha.inference.toolchain import toolchain
from soccer_ha.parallel import available_cores
from soccer_ha.simulation.estimators import poisson_regression
from soccer_ha.simulation.seasons import CELLS, simulate_season
from soccer_ha.user_cache import cache_dir


def doctor() -> dict[str, str]:
    """Compile every program and fit one simulated season. Returns the facts that a bug report needs."""
    compile_programs(program_names())
    poisson_regression(simulate_season(CELLS[0], np.random.default_rng(0)).design, seed=0)
    return {
        **tool_versions(),
        "cmdstan": f"{toolchain().version} at {toolchain().cmdstan}",
        "programs": ", ".join(program_names()),
        "cache": str(cache_dir()),
        "system": f"{platform.platform()}, {available_cores()} cores",
    }
