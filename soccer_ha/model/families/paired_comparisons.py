"""Who won, from the difference d of the two predictors: Bradley and Terry's model, and its ordered logit with draws."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit

from soccer_ha.arrays import Floats
from soccer_ha.model.families.base import RESULTS, Derivatives, Family, Pair, Parameters
from soccer_ha.model.priors import HalfNormal, Hyperparameter

DRAW_BAND = "draw_band"


@dataclass(frozen=True)
class BradleyTerry(Family):
    """A side's value is 1 for a win, a half for a draw and 0 for a loss. Without a `draw_band` there are no draws."""

    name = "bradley-terry"
    description = "The home side won with the chance logistic(d), where d is the difference of the two η."
    stan_number = 8
    observes = RESULTS
    offered = False
    approximates_well = True

    def log_density(self, values: Pair, predictors: Pair, parameters: Parameters) -> Floats:
        lead, band = predictors[0] - predictors[1], parameters.get(DRAW_BAND, 0.0)
        won, lost = values[0] > values[1], values[0] < values[1]
        # A draw's chance is logistic(d + c) logistic(c − d) (1 − exp(−2c)).
        with np.errstate(divide="ignore"):
            of_draw = log_expit(lead + band) + log_expit(band - lead) + np.log(-np.expm1(-2 * band))
        return np.asarray(np.where(won, log_expit(lead - band), np.where(lost, log_expit(-lead - band), of_draw)))

    def derivatives(self, values: Pair, predictors: Pair, parameters: Parameters) -> Derivatives:
        lead, band = predictors[0] - predictors[1], parameters.get(DRAW_BAND, 0.0)
        won, lost = values[0] > values[1], values[0] < values[1]
        # The latent difference was above a lower cut unless the host lost, and below an upper one unless it won.
        below_lower = np.where(lost, 0, expit(np.where(won, band, -band) - lead))
        above_upper = np.where(won, 0, expit(lead - np.where(lost, -band, band)))
        slope = below_lower - above_upper
        curvature = below_lower * (1 - below_lower) + above_upper * (1 - above_upper)
        return Derivatives((slope, -slope), (curvature, curvature), -curvature)

    def result_chances(self, predictors: Pair, parameters: Parameters) -> Floats:
        lead, band = predictors[0] - predictors[1], parameters.get(DRAW_BAND, 0.0)
        win, loss = expit(lead - band), expit(-lead - band)
        return np.array([win, expit(lead + band) - win, loss])

    def means(self, predictors: Pair, parameters: Parameters) -> Pair:
        """Each side's chance of winning, with a draw as half."""
        win, draw, loss = self.result_chances(predictors, parameters)
        return win + draw / 2, loss + draw / 2

    def home_effect(self, predictors: Pair, parameters: Parameters) -> Floats:
        """d itself, in log odds."""
        return np.asarray(predictors[0] - predictors[1])

    def simulate(self, predictors: Pair, parameters: Parameters, rng: np.random.Generator) -> Pair:
        win, draw, _ = self.result_chances(predictors, parameters)
        luck = rng.random(win.shape)
        home = np.where(luck < win, 1.0, np.where(luck < win + draw, 0.5, 0.0))
        return home, 1 - home

    def unsuitable(self, values: Floats, label: str) -> str | None:
        return None


@dataclass(frozen=True)
class OrderedLogit(BradleyTerry):
    name = "ordered-logit"
    description = (
        "The home side won with the chance logistic(d − c) and lost with the chance logistic(−d − c), where d is the "
        "difference of the two η and c is draw_band."
    )
    stan_number = 9

    parameters: tuple[Hyperparameter, ...] = (Hyperparameter(DRAW_BAND, HalfNormal(1)),)

    def starting_point(self, values: Pair) -> list[float]:
        draws = np.clip(np.mean(values[0] == values[1]), 0.001, 0.9)
        return [float(np.log(logit(0.5 + draws / 2)))]
