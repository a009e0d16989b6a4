"""Made-up leagues with known effects, for the demo and for tests."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import GOALS, Outcome
from soccer_ha.matches.schema import PLAYED, conform
from soccer_ha.paper.simulation.processes import double_round_robin

RESTART, CLOSED_UNTIL = date(2020, 6, 1), date(2020, 12, 31)
SHARE_AFTER_RESTART = 0.5


@dataclass(frozen=True)
class Truth:
    """Home advantage on the log scale, before and after the restart."""

    goals: tuple[float, float]
    yellow_cards: tuple[float, float]
    card_covariance: float = 0.4

    def change(self, outcome: Outcome) -> float:
        before, after = self.goals if outcome == GOALS else self.yellow_cards
        return after - before


DEMO_LEAGUES = {
    League("simulated-north", "Simulated North", "Nowhere", 1, RESTART, CLOSED_UNTIL): Truth((0.35, 0.0), (-0.3, 0.0)),
    League("simulated-south", "Simulated South", "Nowhere", 1, RESTART, CLOSED_UNTIL): Truth(
        (0.3, 0.15), (-0.15, -0.15)
    ),
    League("simulated-east", "Simulated East", "Nowhere", 1, RESTART, CLOSED_UNTIL): Truth((0.25, 0.25), (-0.35, -0.1)),
    League("simulated-west", "Simulated West", "Nowhere", 1, RESTART, CLOSED_UNTIL): Truth((0.15, 0.3), (-0.1, -0.25)),
}


def simulate_league(
    league: League, truth: Truth, rng: np.random.Generator, n_teams: int = 24, n_seasons: int = 2
) -> pd.DataFrame:
    """A match table from Models (3) and (4). The last season is cut by the restart."""
    seasons = [_season(truth, rng, n_teams, years_ago) for years_ago in reversed(range(n_seasons))]
    return conform(pd.concat(seasons).assign(league=league.name, status=PLAYED, neutral=False))


def _season(truth: Truth, rng: np.random.Generator, n_teams: int, years_ago: int) -> pd.DataFrame:
    home, away = rng.permutation(np.stack(double_round_robin(n_teams)), axis=1)
    position = np.arange(len(home)) / len(home)
    post = ((years_ago == 0) & (position >= 1 - SHARE_AFTER_RESTART)).astype(int)
    year = RESTART.year - 1 - years_ago
    opening = pd.Timestamp(RESTART) - pd.DateOffset(years=years_ago, days=290)
    days = (position * 250).astype(int) + post * 140
    attack, defence, tendency = rng.normal(0, [[0.25], [0.2], [0.15]], (3, n_teams))
    shared_cards = rng.poisson(truth.card_covariance, len(home))
    return pd.DataFrame(
        {
            "season": f"{year}-{year + 1}",
            "date": opening + pd.to_timedelta(days, "D"),
            "home": [f"Club {number + 1}" for number in home],
            "away": [f"Club {number + 1}" for number in away],
            "home_goals": rng.poisson(np.exp(0.15 + np.take(truth.goals, post) + attack[home] + defence[away])),
            "away_goals": rng.poisson(np.exp(0.15 + attack[away] + defence[home])),
            "home_yellow_cards": shared_cards
            + rng.poisson(np.exp(0.5 + np.take(truth.yellow_cards, post) + tendency[home])),
            "away_yellow_cards": shared_cards + rng.poisson(np.exp(0.5 + tendency[away])),
        }
    )
