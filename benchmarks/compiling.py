"""The wait for the programs that `make all` needs, on first use: python -m benchmarks.compiling"""

import time
from concurrent.futures import ThreadPoolExecutor

from soccer_ha.inference.stan.programs import executable, program_source
from soccer_ha.inference.stan.toolchain import toolchain

PROGRAMS = ("poisson_totals", "shared_rate")


def main() -> None:
    toolchain()
    start = time.perf_counter()
    with ThreadPoolExecutor() as threads:  # a new comment makes each miss the cache
        built = list(threads.map(lambda name: executable(name, f"// {start}\n{program_source(name)}"), PROGRAMS))
    print(f"Compiling {' and '.join(PROGRAMS)} side by side: {time.perf_counter() - start:.0f} s")
    for path in built:
        path.unlink()


if __name__ == "__main__":
    main()
