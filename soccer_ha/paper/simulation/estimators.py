"""Estimates of one season's home advantage, in goals per match."""

from dataclasses import dataclass, replace

import numpy as np

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.tuned import program_name, stan_data
from soccer_ha.model.design import Design
from soccer_ha.model.model import Model

POISSON_MODEL = Model()
FIRST_RUN = Run(chains=2, warmup=15, draws=105, adapt_delta=0.65)
MAX_MONTE_CARLO_ERROR = 0.005
MAX_ATTEMPTS = 4
PAIRED_PRIOR_SD = 10


@dataclass(frozen=True)
class PoissonEstimate:
    estimate: float
    log_advantage: float
    monte_carlo_error: float
    r_hat: float


def poisson_regression(design: Design, seed: int) -> PoissonEstimate:
    """Model (2) with λ3 = 0, as exp(μ + T) − exp(μ) at the posterior means. Samples until T is precise enough."""
    from soccer_ha.inference.arviz_bridge import mean_error, r_hat
    from soccer_ha.inference.stan.sampler import sample

    data = stan_data(design, POISSON_MODEL)
    for attempt in range(MAX_ATTEMPTS):
        run = replace(FIRST_RUN, warmup=FIRST_RUN.warmup * 2**attempt, draws=FIRST_RUN.draws * 3**attempt)
        draws = sample(program_name(POISSON_MODEL), data, run, seed + attempt)
        error = mean_error(draws["home_advantage"])[0]
        if error <= MAX_MONTE_CARLO_ERROR:
            intercept, advantage = draws["intercept"].mean(), draws["home_advantage"].mean()
            estimate = np.exp(intercept + advantage) - np.exp(intercept)
            return PoissonEstimate(estimate, advantage, error, r_hat(draws["home_advantage"])[0])
    raise SoccerhaError(f"A simulated season's Monte Carlo error stayed at {error:.4f}, above {MAX_MONTE_CARLO_ERROR}.")


def paired_comparisons(design: Design) -> float:
    """Model (6)'s posterior mean in a double round-robin, where the home term is orthogonal to team strength.

    It is the mean margin, shrunk by the prior by about one part in 10,000.
    """
    margin = design.home_value - design.away_value
    strength = (np.bincount(design.home, margin) - np.bincount(design.away, margin)) / (2 * design.n_teams)
    residual = margin - margin.mean() - strength[design.home] + strength[design.away]
    variance = residual @ residual / (len(margin) - design.n_teams)
    return float(margin.sum() / (len(margin) + variance / PAIRED_PRIOR_SD**2))


def linear_regression(design: Design, sum_to_zero: bool) -> float:
    """Model (5)'s intercept. Under treatment coding, as in the paper, it is the first team's margin over itself."""
    coding = np.eye(design.n_teams)[:, 1:]
    if sum_to_zero:
        coding[0] = -1
    columns = np.column_stack([np.ones(len(design.home)), coding[design.home], coding[design.away]])
    return float(np.linalg.solve(columns.T @ columns, columns.T @ (design.home_value - design.away_value))[0])
