"""Poisson counts, with 0–0, 0–1, 1–0 and 1–1 reweighted by ρ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import Family, Pair, Parameters
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.priors import Hyperparameter, Normal

SAFETY_MARGIN = 0.99


@dataclass(frozen=True)
class DixonColes(Family):
    name = "dixon-coles"
    description = "The counts were Poisson(λ), with the four lowest scores reweighted by Dixon and Coles' rho."
    stan_number = 3

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter("rho", Normal(0, 0.2)),)

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        factor = _low_score_factor(values, predictors, parameters)
        return np.asarray(POISSON.log_density(values, predictors, {}) + np.log(factor))

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        """The four low scores all gain or lose the same mass, so a losing one hands it to its neighbour."""
        home, away = POISSON.simulate(predictors, {}, rng)
        moves = rng.random(home.shape) > _low_score_factor((home, away), predictors, parameters)
        return home, np.where(moves, 1 - away, away)

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        goalless = np.zeros(()), np.zeros(())
        moved = np.exp(POISSON.log_density(goalless, predictors, {}))
        moved = moved * (_low_score_factor(goalless, predictors, parameters) - 1)
        return np.asarray(POISSON.result_chances(predictors, {}) + np.array([-moved, 2 * moved, -moved]))

    def stan_data(self, values: Pair) -> dict[str, Any]:
        low = np.flatnonzero(np.maximum(*values) <= 1)
        return {"n_low": len(low), "low_match": low + 1}


def _low_score_factor(values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
    """Each match's ρ is kept where all four low scores have a positive probability."""
    (x, y), (home, away), rho = values, POISSON.means(predictors, {}), parameters["rho"]
    bound = np.where(rho < 0, np.maximum(home, away), np.maximum(home * away, 1))
    kept = rho / np.maximum(1, np.abs(rho) * bound / SAFETY_MARGIN)
    shift = np.where(x == y, -kept, kept) * np.where(x == 0, home, 1) * np.where(y == 0, away, 1)
    return np.asarray(np.where((x <= 1) & (y <= 1), 1 + shift, 1))
