"""Time `soccerha import` on made-up results files of growing size: python -m benchmarks.importing"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import SOCCERHA, measure_command
from soccer_ha.cli.printing import print_table

SEASONS, ROUNDS, PER_ROUND = 25, 40, 10


def results_file(path: Path, n_matches: int) -> None:
    """Leagues of 20 teams with promotion, day-first dates, scores in one column, and no season column."""
    rng = np.random.default_rng(0)
    league, season, week, _ = np.unravel_index(np.arange(n_matches), (n_matches, SEASONS, ROUNDS, PER_ROUND))
    teams = rng.permuted(np.tile(np.arange(20), (n_matches // PER_ROUND, 1)), axis=1).reshape(-1, 2)
    names = [[f"Club {k}-{n}" for k, n in zip(league, side + 3 * season, strict=True)] for side in teams.T]
    days = pd.Timestamp("1995-08-05") + pd.to_timedelta(season * 365 + week * 7, "D")
    table = {
        "League": [f"League {k}" for k in league],
        "Date": days.strftime("%d/%m/%Y"),
        "Home Team": names[0],
        "Away Team": names[1],
        "Score": [f"{x}-{y}" for x, y in rng.poisson([1.5, 1.1], (n_matches, 2))],
        **{name: rng.poisson(2, n_matches) for name in ("HY", "AY")},
        "Attendance": rng.integers(500, 60_000, n_matches),
        "Odds": rng.uniform(1, 9, n_matches).round(2),
    }
    pd.DataFrame(table).to_csv(path, index=False)


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for n_matches in (100_000, 300_000, 1_000_000):
            results_file(Path(folder, "results.csv"), n_matches)
            cost = measure_command([*SOCCERHA, "import", "results.csv", "--out", "matches.parquet"], folder)
            rows.append((f"{n_matches:,}", f"{cost.wall:.1f}", f"{cost.peak_megabytes:.0f}"))
    print_table(("Matches", "Seconds", "Peak MB"), rows)


if __name__ == "__main__":
    main()
