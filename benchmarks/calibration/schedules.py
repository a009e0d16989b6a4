"""Made-up schedules and results, simulated without the product's own models. `edge` is the host's extra strength."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.matches.schema import PLAYED, conform

FIRST_YEAR = 2000


def fixtures(home: Ints, away: Ints, season: int, strength: Floats) -> pd.DataFrame:
    """Spread over a calendar year, in the order given."""
    year = FIRST_YEAR + season
    dates = np.datetime64(f"{year}-01-15") + np.arange(len(home)) * 300 // len(home)
    edge = strength[home] - strength[away]
    return pd.DataFrame(
        {"season": str(year), "date": dates, "home": home, "away": away, "edge": edge, "neutral": False}
    )


def drifting_strengths(rng: np.random.Generator, n_teams: int, seasons: int, sd: float) -> list[Floats]:
    strengths = [rng.normal(0, sd, n_teams)]
    for _ in range(seasons - 1):
        strengths.append(0.8 * strengths[-1] + rng.normal(0, 0.6 * sd, n_teams))
    return strengths


def round_robins(rng: np.random.Generator, strengths: list[Floats]) -> pd.DataFrame:
    pairs = np.argwhere(1 - np.eye(len(strengths[0])))
    seasons = []
    for season, strength in enumerate(strengths):
        home, away = rng.permutation(pairs).T
        seasons.append(fixtures(home, away, season, strength))
    return pd.concat(seasons, ignore_index=True)


def college_season(rng: np.random.Generator, sd: float, n_teams: int = 48) -> pd.DataFrame:
    """Conferences of unequal strength play among themselves. Between them, the stronger side mostly hosts."""
    conference = np.arange(n_teams) // 6
    strength = rng.normal(0, 0.7 * sd, conference.max() + 1)[conference] + rng.normal(0, 0.7 * sd, n_teams)
    within = np.argwhere((conference[:, None] == conference) & ~np.eye(n_teams, dtype=bool))
    between = np.concatenate([rng.permutation(n_teams).reshape(-1, 2) for _ in range(9)])
    flipped = (strength[between[:, 0]] < strength[between[:, 1]]) == (rng.random(len(between)) < 0.85)
    between[flipped] = between[flipped, ::-1]
    home, away = np.concatenate([between, within]).T
    return fixtures(home, away, 0, strength)


def seeded_play_offs(rng: np.random.Generator, seasons: int, sd: float, n_teams: int = 8) -> pd.DataFrame:
    """Series of three games, of which the stronger side hosts two."""
    played = []
    for season in range(seasons):
        strength = np.sort(rng.normal(0, sd, n_teams))[::-1]
        left, games = list(range(n_teams)), []
        while len(left) > 1:
            series = list(zip(left[: len(left) // 2], left[::-1], strict=False))
            games += [game for high, low in series for game in ((high, low), (low, high), (high, low))]
            left = sorted(high if strength[high] - strength[low] > rng.normal(0, sd) else low for high, low in series)
        home, away = np.array(games).T
        table = fixtures(home, away, season, strength)
        names = rng.permutation(2 * n_teams)
        played.append(table.assign(home=names[home], away=names[away]))
    return pd.concat(played, ignore_index=True)


def cups(rng: np.random.Generator, advantage: float, lower_tier_hosts: bool, seasons: int = 5) -> pd.DataFrame:
    """Knock-outs of 32 teams in four tiers, with goals. The winners go on."""
    tier, played = np.arange(32) // 8 + 1, []
    for season in range(seasons):
        strength, left = np.array([0.45, 0.1, -0.15, -0.4])[tier - 1] + rng.normal(0, 0.12, 32), np.arange(32)
        rounds = []
        while len(left) > 1:
            pairs = rng.permutation(left).reshape(-1, 2)
            if lower_tier_hosts:
                flipped = tier[pairs[:, 0]] < tier[pairs[:, 1]]
                pairs[flipped] = pairs[flipped, ::-1]
            edge = strength[pairs[:, 0]] - strength[pairs[:, 1]]
            goals = rng.poisson(np.exp([0.2 + advantage + edge, 0.2 - edge]))
            left = np.where(goals[0] - goals[1] + rng.normal(0, 0.1, len(pairs)) > 0, *pairs.T)
            rounds.append(np.column_stack([pairs, goals.T]))
        home, away, home_goals, away_goals = np.concatenate(rounds).T
        results = {"home_goals": home_goals, "away_goals": away_goals, "home_tier": tier[home], "away_tier": tier[away]}
        played.append(fixtures(home, away, season, strength).assign(**results))
    return pd.concat(played, ignore_index=True)


def rates(table: pd.DataFrame, advantage: Floats | float, level: Floats | float = 0.15) -> Floats:
    """With the axes side and match. Neutral ground is halfway."""
    neutral, edge = table["neutral"].to_numpy(), table["edge"].to_numpy()
    at_home, away = np.where(neutral, 0.5, 1) * advantage, np.where(neutral, 0.5, 0) * advantage
    return np.asarray(np.exp([level + at_home + edge, level + away - edge]))


def with_scores(table: pd.DataFrame, scores: Floats) -> pd.DataFrame:
    return table.assign(home_goals=scores[0], away_goals=scores[1])


def as_match_table(table: pd.DataFrame, league: str = "Made up") -> pd.DataFrame:
    names = {side: "Team " + table[side].astype("str") for side in ("home", "away")}
    return conform(table.assign(league=league, status=PLAYED, **names))
