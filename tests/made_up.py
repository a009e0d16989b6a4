"""Results files with known effects, simulated without the product's own models."""

import numpy as np
import pandas as pd
from literal import dixon_coles_pmf
from scipy.stats import skellam

SPLIT = "2020-01-01"


def results(
    rng, before=0.3, after=0.3, drop=0.0, likelihood="poisson", n_teams=16, seasons=2, league="Toy", home_bonus=None
):
    """Double round-robins, the last cut in half by SPLIT, when both rates fall by `drop`. Strengths persist.

    `home_bonus(table)` adds to each match's home advantage.
    """
    pairs = np.argwhere(1 - np.eye(n_teams))
    home, away = np.concatenate([rng.permutation(pairs) for _ in range(seasons)]).T
    year = np.repeat(np.arange(2020 - seasons, 2020), len(pairs))
    days = np.tile(np.arange(len(pairs)) * 270 // len(pairs), seasons)
    dates = pd.to_datetime([f"{y}-08-19" for y in year]) + pd.to_timedelta(days, "D")
    strength = np.linspace(-0.35, 0.35, n_teams)
    table = pd.DataFrame({"league": league, "season": year, "date": dates, "home": home, "away": away})
    table["attendance"] = (20_000 * np.exp(strength[home] * 2 + rng.normal(0, 0.15, len(home)))).astype(int)
    late = dates >= SPLIT
    advantage = np.where(late, after, before) + (home_bonus(table).to_numpy() if home_bonus else 0)
    level, edge = 0.2 + late * np.log1p(-drop), strength[home] - strength[away]
    rates = np.exp([level + advantage + edge, level - edge])
    if likelihood == "normal":
        values = [np.round(rng.normal(80 + 20 * (advantage + edge), 11)), np.full(len(home), 80)]
    elif likelihood == "gamma":
        values = rng.gamma(4, rates / 4).round(2)
    elif likelihood == "dixon-coles":
        grid = np.argwhere(np.ones((12, 12)))
        mass = np.prod(np.exp(-rates.T[:, None]) * rates.T[:, None] ** grid / np.cumprod([1, *range(1, 12)])[grid], 2)
        for cell in (0, 1, 12, 13):
            mass[:, cell] = [dixon_coles_pmf(*grid[cell], *pair, -0.45) for pair in rates.T]
        values = grid[[rng.choice(144, p=row / row.sum()) for row in mass]].T
    else:
        spread = rng.gamma(2, 1 / 2, rates.shape) if likelihood == "negative-binomial" else 1
        values = rng.poisson(rates * spread) + rng.poisson(likelihood == "bivariate-poisson", len(home))
    outcome = {"normal": "points", "gamma": "xg"}.get(likelihood, "goals")
    table[f"home_{outcome}"], table[f"away_{outcome}"] = values
    return table.assign(home=[f"Club {n + 1}" for n in home], away=[f"Club {n + 1}" for n in away])


def with_odds(table, form=0):
    """Odds from the true rates of `results`, with a margin of 5%. `form` adds to the host's edge in each match."""
    home, away = (table[side].str.removeprefix("Club ").astype(int) - 1 for side in ("home", "away"))
    edge = 0.7 * (home - away) / home.max() + form
    margin = skellam(np.exp(0.5 + edge), np.exp(0.2 - edge))
    chances = {"home_odds": margin.sf(0), "draw_odds": margin.pmf(0), "away_odds": margin.cdf(-1)}
    return table.assign(**{name: 1 / (1.05 * chance) for name, chance in chances.items()})


def with_shots(table, rng):
    """Shots that follow the strengths of `results`, ten for each goal that a side could expect."""
    home, away = (table[side].str.removeprefix("Club ").astype(int) - 1 for side in ("home", "away"))
    edge = 0.7 * (home - away) / home.max()
    return table.assign(
        home_shots=rng.poisson(10 * np.exp(0.5 + edge)), away_shots=rng.poisson(10 * np.exp(0.2 - edge))
    )
