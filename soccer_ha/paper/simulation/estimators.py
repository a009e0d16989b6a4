"""Estimates of one season's home advantage, in goals per match."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.diagnostics import Diagnostics
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.retries import Draws, sample_until_good
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.model.design import Design
from soccer_ha.paper.simulation.processes import N_TEAMS, double_round_robin

AVERAGE_TEAMS = pd.DataFrame({"season": [""], "home": "", "away": "", "neutral": False, "period": WHOLE})
"""A team that was not seen has effects of 0."""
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
    attempts = [
        (replace(FIRST_RUN, warmup=FIRST_RUN.warmup * 2**number, draws=FIRST_RUN.draws * 3**number), seed + number)
        for number in range(MAX_ATTEMPTS)
    ]
    sampled = sample_until_good(stan_problem(design), attempts, _judge)
    means = {name: sampled.draws[name].mean(axis=(0, 1), keepdims=True) for name in ("intercept", "home_advantage")}
    home, away = Fit("", GOALS, design.rows, design, means).means(AVERAGE_TEAMS)
    errors, r_hats = sampled.diagnostics.mean_error["home_advantage"], sampled.diagnostics.r_hat["home_advantage"]
    return PoissonEstimate((home - away).item(), means["home_advantage"].item(), errors[0], r_hats[0])


def _judge(draws: Draws, divergent: Floats) -> Diagnostics:
    from soccer_ha.inference.arviz_bridge import mean_error, r_hat

    error = mean_error(draws["home_advantage"]).item()
    missed = f"A simulated season's Monte Carlo error is {error:.4f}, above {MAX_MONTE_CARLO_ERROR}"
    return Diagnostics(
        divergent.size,
        int(divergent.sum()),
        r_hat={"home_advantage": r_hat(draws["home_advantage"]).tolist()},
        ess={},
        mean_error={"home_advantage": [error]},
        missed=() if error <= MAX_MONTE_CARLO_ERROR else (missed,),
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
    home, away = double_round_robin(N_TEAMS)
    coding = np.eye(N_TEAMS)[:, 1:]
    if sum_to_zero:
        coding[0] = -1
    columns = np.column_stack([np.ones(len(home)), coding[home], coding[away]])
    return float(np.linalg.solve(columns.T @ columns, columns.T @ np.subtract(*design.values))[0])
