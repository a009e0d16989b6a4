"""Estimates of one season's home advantage, in goals per match."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.diagnostics import Diagnostics, mean_error, r_hat
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.laplace.gaussian import LatentPosterior, latent_posterior
from soccer_ha.inference.laplace.hyperparameters import mode_of
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.retries import Draws, sample_until_good
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.design import Design
from soccer_ha.model.latent import named_draws
from soccer_ha.model.terms.base import Columns
from soccer_ha.paper.simulation.processes import N_TEAMS, double_round_robin, schedule

AVERAGE_TEAMS = pd.DataFrame({"season": [""], "home": "", "away": "", "neutral": False, "period": WHOLE})
"""A team that was not seen has effects of 0."""
FIRST_RUN = Run(chains=2, warmup=15, draws=105, adapt_delta=0.65)
MAX_MONTE_CARLO_ERROR = 0.005
MAX_R_HAT = 1.05
MAX_ATTEMPTS = 4
PAIRED_PRIOR_SD = 10


@dataclass(frozen=True)
class PoissonEstimate:
    estimate: float
    log_advantage: float
    monte_carlo_error: float = math.nan
    """Like `r_hat`, it is unknown unless Stan sampled."""
    r_hat: float = math.nan


def poisson_regression(design: Design) -> PoissonEstimate:
    """Model (2) with λ3 = 0, as exp(μ + T) − exp(μ) at the approximation's means, given the likeliest scales."""
    mode = mode_of(replace(_coded_schedule(), design=design))
    scales = mode.posterior.hyperparameters(mode.unconstrained)
    return _at_means(named_draws(design, mode.posterior.form, mode.gaussian.mean[None, None], scales[None, None]))


def sampled_poisson_regression(design: Design, seed: int) -> PoissonEstimate:
    """The same at the means of Stan's draws. Samples until the chains agree and T is precise enough."""
    attempts = [
        (replace(FIRST_RUN, warmup=FIRST_RUN.warmup * 2**number, draws=FIRST_RUN.draws * 3**number), seed + number)
        for number in range(MAX_ATTEMPTS)
    ]
    sampled = sample_until_good(stan_problem(design), attempts, _judge)
    errors, r_hats = sampled.diagnostics.mean_error["home_advantage"], sampled.diagnostics.r_hat["home_advantage"]
    return replace(_at_means(sampled.draws), monte_carlo_error=errors[0], r_hat=r_hats[0])


@cache
def _coded_schedule() -> LatentPosterior:
    return latent_posterior(schedule())


@cache
def _coded_average_teams() -> Columns:
    return schedule().columns(AVERAGE_TEAMS)


def _at_means(draws: Draws) -> PoissonEstimate:
    means = {name: draws[name].mean(axis=(0, 1), keepdims=True) for name in ("intercept", "home_advantage")}
    fit = Fit("", GOALS, schedule().rows, schedule(), means)
    home, away = fit.family.means(fit.predictors_of(_coded_average_teams()), fit.parameters)
    return PoissonEstimate((home - away).item(), means["home_advantage"].item())


def _judge(draws: Draws, divergent: Floats) -> Diagnostics:
    error, agreement = mean_error(draws["home_advantage"]).item(), r_hat(draws["home_advantage"]).item()
    gates = {"Monte Carlo error": (error, MAX_MONTE_CARLO_ERROR), "R-hat": (agreement, MAX_R_HAT)}
    return Diagnostics(
        divergent.size,
        int(divergent.sum()),
        r_hat={"home_advantage": [agreement]},
        ess={},
        mean_error={"home_advantage": [error]},
        missed=tuple(
            f"A simulated season's {name} is {value:.4f}, above {limit}"
            for name, (value, limit) in gates.items()
            if not value <= limit
        ),
    )


def paired_comparisons(design: Design) -> float:
    """Model (6)'s posterior mean in a double round-robin, where the home term is orthogonal to team strength.

    It is the mean margin, shrunk by the prior by about one part in 10,000.
    """
    margin, (home, away) = np.subtract(*design.values), double_round_robin(N_TEAMS)
    strength = (np.bincount(home, margin) - np.bincount(away, margin)) / (2 * N_TEAMS)
    residual = margin - margin.mean() - strength[home] + strength[away]
    variance = residual @ residual / (len(margin) - N_TEAMS)
    return float(margin.sum() / (len(margin) + variance / PAIRED_PRIOR_SD**2))


def linear_regression(design: Design, sum_to_zero: bool) -> float:
    """Model (5)'s intercept. Under treatment coding, as in the paper, it is the first team's margin over itself."""
    return float(_intercept_weights(sum_to_zero) @ np.subtract(*design.values))


@cache
def _intercept_weights(sum_to_zero: bool) -> Floats:
    """The least-squares intercept is this weighted sum of the margins."""
    home, away = double_round_robin(N_TEAMS)
    coding = np.eye(N_TEAMS)[:, 1:]
    if sum_to_zero:
        coding[0] = -1
    columns = np.column_stack([np.ones(len(home)), coding[home], coding[away]])
    return np.asarray(np.linalg.solve(columns.T @ columns, columns.T)[0])
