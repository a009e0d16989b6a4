"""Made-up leagues that break the model's assumptions. Each function returns a table as a user would have it."""

import numpy as np
import pandas as pd

from benchmarks.calibration import schedules as make
from soccer_ha.arrays import Floats, Ints

Rng = np.random.Generator
POINTS_ADVANTAGE = 2.5


def _rounds(rng: Rng, n_teams: int) -> list[Ints]:
    """A double round-robin by the circle method. Each round has the axes side and match."""
    order, half = rng.permutation(n_teams), n_teams // 2
    first_half = []
    for turn in range(n_teams - 1):
        circle = np.append(order[0], np.roll(order[1:], turn))
        pairs = np.array([circle[:half], circle[half:][::-1]])
        first_half.append(np.where(rng.random(half) < 0.5, pairs, pairs[::-1]))
    return [*first_half, *(pairs[::-1] for pairs in first_half)]


def _as_table(rounds: list[dict[str, object]]) -> pd.DataFrame:
    """From each round's columns, of which `season` and `week` are single numbers."""
    table = pd.DataFrame(rounds)
    table = table.explode([name for name in table if name not in ("season", "week")], ignore_index=True).infer_objects()
    years = (make.FIRST_YEAR + table["season"]).astype("str")
    dates = pd.to_datetime(years + "-01-15") + pd.to_timedelta(7 * table.pop("week"), "D")
    names = {side: "Team " + table[side].astype("str") for side in ("home", "away")}
    return table.assign(league="Made up", season=years, date=dates, **names)


def moving_form(rng: Rng, n_teams: int = 12, seasons: int = 5, form_sd: float = 0.12) -> pd.DataFrame:
    """Form comes and goes over about ten rounds, and home advantage falls from 0.6 to 0.1 over the seasons.

    Three columns have no effect. `crowd` follows the size of the club, which goes with its strength, and its last four
    results. `host_above` says whether the host has more points so far. A random `flag` spreads from 10% of the matches
    to 70%.
    """
    advantages, flagged = np.linspace(0.6, 0.1, seasons), np.linspace(0.1, 0.7, seasons)
    strengths = make.drifting_strengths(rng, n_teams, seasons, 0.2)
    size, played = 60 + 40 * np.mean(strengths, axis=0) + rng.normal(0, 4, n_teams), []
    for season, strength in enumerate(strengths):
        form, points = rng.normal(0, form_sd, n_teams), np.zeros((0, n_teams))
        for week, (home, away) in enumerate(_rounds(rng, n_teams)):
            form = 0.9 * form + rng.normal(0, form_sd * np.sqrt(1 - 0.9**2), n_teams)
            edge = (strength + form)[home] - (strength + form)[away]
            goals = rng.poisson(np.exp([0.15 + advantages[season] + edge, 0.15 - edge]))
            so_far, lately = points.sum(axis=0), (points[-4:] - 1.4).sum(axis=0)
            columns = {
                "crowd": np.round(size[home] + 2.5 * lately[home] + rng.normal(0, 4, len(home))),
                "host_above": so_far[home] > so_far[away],
                "flag": rng.random(len(home)) < flagged[season],
            }
            results = {"home": home, "away": away, "home_goals": goals[0], "away_goals": goals[1]}
            played.append({"season": season, "week": week, **results, **columns})
            points = np.vstack([points, np.zeros(n_teams)])
            points[-1, [home, away]] = 3 * (goals > goals[::-1]) + (goals == goals[::-1])
    return _as_table(played)


def play_offs(rng: Rng, by_record: bool = True, n_teams: int = 16, seasons: int = 10) -> pd.DataFrame:
    """Ten rounds against random opponents, and then a knock-out of the best eight, in which the higher seed hosts.

    Seeds go by wins and then by margin, or else by true strength. Home advantage is the same in both stages.
    """
    played: list[dict[str, object]] = []

    def play(season: int, week: int, stage: str, home: Ints, away: Ints, strength: Floats) -> Floats:
        margin = np.round(rng.normal(POINTS_ADVANTAGE + strength[home] - strength[away], 13))
        loser = rng.integers(14, 28, len(home))
        points = {"home_points": loser + margin.clip(0), "away_points": loser + (-margin).clip(0)}
        played.append({"season": season, "week": week, "home": home, "away": away, "stage": [stage] * len(home)})
        played[-1] |= points
        return np.asarray(margin)

    for season, strength in enumerate(make.drifting_strengths(rng, n_teams, seasons, 5)):
        record = np.zeros(n_teams)
        for week in range(10):
            home, away = rng.permutation(n_teams).reshape(2, -1)
            margin = play(season, week, "regular", home, away, strength)
            record[[home, away]] += np.outer([1, -1], np.sign(margin) + margin / 1000)
        by_seed, left = np.argsort(-(record if by_record else strength)), np.arange(8)
        for week in range(10, 13):
            high, low = left[: len(left) // 2], left[::-1][: len(left) // 2]
            margin = play(season, week, "play-off", by_seed[high], by_seed[low], strength)
            left = np.sort(np.where(margin >= 0, high, low))
    return _as_table(played)


def s_shaped_decline(rng: Rng, seasons: int = 24, n_teams: int = 8, step: float = 0) -> pd.DataFrame:
    """Home advantage falls from 0.6 to 0.3, five sixths of it within 15 years, and seasons wobble around that.

    The fall is steepest between the two middle seasons, where `step` is added. Few teams with high scores are quick
    to fit, and give a season about the sd of a real league's.
    """
    from_middle = np.arange(seasons) - (seasons - 1) / 2
    advantages = 0.3 + 0.3 / (1 + np.exp(from_middle / 3)) + step * (from_middle > 0) + rng.normal(0, 0.03, seasons)
    table = make.round_robins(rng, make.drifting_strengths(rng, n_teams, seasons, 0.15))
    goals = rng.poisson(make.rates(table, advantages[table["season"].astype(int) - make.FIRST_YEAR], level=1.8))
    names = {side: "Team " + table[side].astype("str") for side in ("home", "away")}
    return make.with_scores(table, goals).assign(league="Made up", **names).drop(columns="edge")
