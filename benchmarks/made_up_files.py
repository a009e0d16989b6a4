"""Made-up files of results, shots, goals and events, of any size, for timing the commands."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.matches.odds import OWN_COLUMNS
from soccer_ha.matches.schema import SIDES
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, simulate_league

MATCHES_A_REFEREE = 100
MISSES_A_SIDE = 11
SEASON_DAYS = 266


@dataclass(frozen=True)
class Size:
    """Each team meets each other of its league twice a season. The last season is 2019-20."""

    leagues: int = 1
    seasons: int = 5
    teams: int = 20

    @property
    def matches(self) -> int:
        return self.leagues * self.seasons * self.teams * (self.teams - 1)


def write_files(folder: Path, size: Size, with_shots: bool) -> None:
    """results.csv and events.csv; `with_shots`, also odds, and a shots.csv and goals.csv that agree with the scores."""
    rng = np.random.default_rng(0)
    results = pd.concat([_league(number, size, rng) for number in range(size.leagues)], ignore_index=True)
    if with_shots:
        results = results.assign(**_odds(len(results), rng))
    results.to_csv(folder / "results.csv", index=False)
    _events(results).to_csv(folder / "events.csv", index=False)
    if with_shots:
        shots = _shots(results, rng)
        shots.to_csv(folder / "shots.csv", index=False)
        goals = shots.loc[shots["result"] == "goal", ["date", "home", "away", "minute", "side"]]
        goals.to_csv(folder / "goals.csv", index=False)


def _league(number: int, size: Size, rng: np.random.Generator) -> pd.DataFrame:
    league, truth = next(iter(DEMO_LEAGUES.items()))
    table = simulate_league(replace(league, name=f"League {number}"), truth, rng, size.teams, size.seasons)
    table = table.assign(date=_match_days(table, size.teams)).sort_values("date", kind="stable")
    count = len(table)
    return table[["league", "season", "date", "home_goals", "away_goals"]].assign(
        **{side: table[side] + f"-{number}" for side in SIDES},
        **{f"{side}_fouls": rng.poisson(12, count) for side in SIDES},
        attendance=rng.integers(500, 60_000, count),
        referee=[f"Referee {referee}" for referee in rng.integers(count // MATCHES_A_REFEREE, size=count)],
    )


def _match_days(table: pd.DataFrame, teams: int) -> pd.Series:
    """Rounds by the circle method, for an even number of teams, so that no team plays twice on one day."""
    home, away = (pd.factorize(table[side], sort=True)[0] for side in SIDES)
    low, high, rounds = np.minimum(home, away), np.maximum(home, away), teams - 1
    first_leg_round = np.where(high == rounds, 2 * low, low + high) % rounds
    is_second_leg = (home < away) == ((home + away) % 2 == 0)
    played_round = np.where(is_second_leg, first_leg_round + rounds, first_leg_round)
    opening = pd.to_datetime(table["season"].str[:4] + "-08-10")
    return opening + pd.to_timedelta(played_round * SEASON_DAYS // (2 * rounds), "D")


def _events(results: pd.DataFrame) -> pd.DataFrame:
    """A change of rule, which the leagues take up in different years."""
    leagues = results["league"].unique()
    return pd.DataFrame({"league": leagues, "first": [f"{2014 + n % 4}-08-01" for n in range(len(leagues))]})


def _odds(count: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Possible ones, which say nothing of the result."""
    chances = rng.dirichlet([18, 10, 12], count)
    return dict(zip(OWN_COLUMNS, (1 / chances.T).round(2), strict=True))


def _shots(results: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Goals come from nearer the goal than misses do."""
    matches = results[["league", "season", "date", "home", "away", "home_goals", "away_goals"]]
    parts = []
    for side in SIDES:
        counts = {"goal": matches[f"{side}_goals"].astype(int), "miss": rng.poisson(MISSES_A_SIDE, len(matches))}
        for result, count in counts.items():
            parts.append(matches.loc[matches.index.repeat(count)].assign(side=side, result=result))
    shots = pd.concat(parts)
    count = len(shots)
    shots = shots.assign(
        minute=rng.integers(1, 91, count),
        x=(1 - rng.beta(np.where(shots["result"] == "goal", 3, 4), 24)).round(3),
        y=rng.beta(8, 8, count).round(3),
        situation=rng.choice(["open play", "free kick", "penalty"], count, p=[0.94, 0.05, 0.01]),
        body_part=rng.choice(["foot", "header", "other"], count, p=[0.81, 0.18, 0.01]),
    )
    return shots.rename_axis("match").sort_values(["match", "minute"])
