"""Every benchmark, in one run: `make bench`. Nothing else should be running."""

import platform
import tempfile
from pathlib import Path

from benchmarks import commands, compiling, forecasts, importing, release
from benchmarks.samplers import compare_samplers
from benchmarks.stages import time_stages
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.parallel import available_cores
from soccer_ha.store.workspace import Workspace

print(f"{platform.platform()}, {available_cores()} cores, Python {platform.python_version()}\n")
compile_programs(compiling.PROGRAMS)
with tempfile.TemporaryDirectory() as folder:
    ours = time_stages(Path(folder))
    print()
    baseline = compare_samplers(Workspace(Path(folder)))
print(f"Everything published: {ours:.0f} CPU s; baseline {baseline:,.0f}, {baseline / ours:.0f} times as much.")
for part in (compiling, importing, commands, release, forecasts):
    print()
    part.main()
