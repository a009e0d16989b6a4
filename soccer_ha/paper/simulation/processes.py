"""The two data-generating processes of the paper's simulation study."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.design import Design, build_design
from soccer_ha.model.families.poisson import Poisson
from soccer_ha.model.model import Model
from soccer_ha.paper.specifications import paper_terms

POISSON, NORMAL = "bivariate-poisson", "bivariate-normal"
N_TEAMS = 20
POISSON_MODEL = Model(Poisson(), paper_terms((WHOLE,)))
STRENGTH_SD = 0.35
NORMAL_MEAN, NORMAL_SD, NORMAL_FLOOR = 0.2, 1.75, -0.49


@dataclass(frozen=True)
class Cell:
    process: str
    true_advantage: float
    rho: float


CELLS = tuple(Cell(*cell) for cell in product((POISSON, NORMAL), (0.0, 0.25, 0.5), (-0.8, -0.4, 0.0)))


@dataclass(frozen=True, eq=False)
class Season:
    design: Design
    expected_margin: float
    """The mean home margin that these teams' strengths imply."""


def double_round_robin(n_teams: int) -> tuple[Ints, Ints]:
    home, away = np.nonzero(1 - np.eye(n_teams))
    return home, away


def simulate_season(cell: Cell, rng: np.random.Generator) -> Season:
    attack, other = STRENGTH_SD * rng.standard_normal((2, N_TEAMS))
    defence = cell.rho * attack + np.sqrt(1 - cell.rho**2) * other
    home, away = double_round_robin(N_TEAMS)
    home_strength, away_strength = attack[home] + defence[away], attack[away] + defence[home]
    if cell.process == POISSON:
        # The released code's rule, T = log(1 + T*), which puts T* on the goal scale.
        home_rate, away_rate = (1 + cell.true_advantage) * np.exp(home_strength), np.exp(away_strength)
        home_goals, away_goals = rng.poisson(home_rate) * 1.0, rng.poisson(away_rate) * 1.0
        expected_margin = float(np.mean(home_rate - away_rate))
    else:
        home_goals = _rounded_normal(home_strength, rng) + (rng.random(len(home)) < cell.true_advantage)
        away_goals = _rounded_normal(away_strength, rng)
        # Each fixture's reverse is played too, so the strengths cancel.
        expected_margin = cell.true_advantage
    return Season(schedule().with_values((home_goals, away_goals)), expected_margin)


@cache
def schedule() -> Design:
    """The fixtures that every simulated season has."""
    home, away = ([f"Team {number + 1:02}" for number in side] for side in double_round_robin(N_TEAMS))
    rows = pd.DataFrame({"season": "simulated", "date": 0, "home": home, "away": away, "neutral": False})
    return build_design(rows.assign(period=WHOLE, home_value=0, away_value=0), POISSON_MODEL)


def _rounded_normal(strength: Floats, rng: np.random.Generator) -> Floats:
    """A normal truncated below, drawn by inversion."""
    from scipy.special import ndtr, ndtri

    mean = NORMAL_MEAN + strength
    quantile = rng.uniform(ndtr((NORMAL_FLOOR - mean) / NORMAL_SD), 1)
    goals: Floats = np.abs(np.round(mean + NORMAL_SD * ndtri(quantile)))
    return goals
