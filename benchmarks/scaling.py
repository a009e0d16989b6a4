"""How time and memory grow from 5 to 50 seasons of one league: python -m benchmarks.scaling"""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import SOCCERHA, measure_command
from soccer_ha.cli.printing import print_table
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, RESTART, simulate_league


def main() -> None:
    league, truth = next(iter(DEMO_LEAGUES.items()))
    rows = []
    for method, flags in (("Stan", ["--stan"]), ("--quick", ["--quick"])):
        measured = []
        for n_seasons in (5, 50):
            with tempfile.TemporaryDirectory() as folder:
                table = simulate_league(league, truth, np.random.default_rng(0), n_teams=18, n_seasons=n_seasons)
                table.to_parquet(Path(folder, "league.parquet"))
                arguments = ["estimate", "league.parquet", "--split", str(RESTART), "--out", "out", *flags]
                cost = measure_command([*SOCCERHA, *arguments], folder)
                posterior = load_fit(Path(folder, "out", f"{league.slug}.nc"), ["home_advantage"])
            ess = posterior.diagnostics.ess["change"][0] if posterior.run else len(posterior.pooled("home_advantage"))
            measured.append(np.array([1000 * cost.cpu / ess, cost.peak_megabytes]))
        for name, few, many in zip(("CPU ms per effective draw", "peak MB"), *measured, strict=True):
            rows.append((method, name, f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}"))
    print_table(("Method", "Measure", "5 seasons", "50 seasons", "Growth"), rows, label_columns=2)


if __name__ == "__main__":
    main()
