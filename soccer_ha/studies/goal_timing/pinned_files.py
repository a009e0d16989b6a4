"""Goal minutes, results and odds of the Premier League in 2008-09 and 2009-10."""

from pathlib import Path

from soccer_ha.sources.pinned import PinnedFile, fetch_pinned

GOALS = PinnedFile(
    "schochastics/football-data/6ba5e7e8f8657b6ccdeb0e89778765423f8d5aaf/data/goals_time/eng-premier-league.csv",
    "ee0c3b3f03b7b09396f48e0eaa60838931da66317bc486a021ecdc33d09d0da4",
)
RESULTS_BASE = "jokecamp/FootballData/53a64a101e064879bade9458bdaf7a76662a7523/football-data.co.uk/england"
RESULTS = {
    "2008-2009": "60819f60ca1c0bc59d987f503f5327085c48a2977e8c25aadad24ea5a7af7beb",
    "2009-2010": "f031c8f28aa1c4ab29e273e97768106ab9fd09764960e3a0cd234eeba0614320",
}
CREDITS = (
    "Goal minutes: schochastics/football-data, under the Open Data Commons Attribution License 1.0.",
    "Results and odds: football-data.co.uk, as copied in jokecamp/FootballData. That repository is under the MIT "
    "licence, and does not state football-data.co.uk's own terms.",
)


def fetch_data(folder: Path, mirror: str | None) -> tuple[list[Path], list[Path]]:
    """The results files and the goal files."""
    results = {
        folder / f"results-{season}.csv": PinnedFile(f"{RESULTS_BASE}/{season}/Premier.csv", sha256)
        for season, sha256 in RESULTS.items()
    }
    goals = {folder / "goals.csv": GOALS}
    for path, file in (results | goals).items():
        fetch_pinned(file, path, mirror)
    return list(results), list(goals)
