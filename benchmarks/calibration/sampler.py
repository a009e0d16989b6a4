"""Simulation-based calibration of the paper's tuned Stan program.

Parameters are drawn from the prior, and matches from them. If the sampler is right, the truth's rank among the
posterior draws is uniform. The paper's priors would give rates of e^10, so narrower ones are used on both sides.
"""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.calibration.cases import Row
from soccer_ha.arrays import Floats
from soccer_ha.inference.stan.problems import stan_problem, usual_run
from soccer_ha.inference.stan.programs import compile_programs
from soccer_ha.inference.stan.sampler import sample
from soccer_ha.model.design import Design, build_design
from soccer_ha.model.families.bivariate_poisson import BivariatePoisson
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.model import Model
from soccer_ha.model.priors import InverseGamma, Normal
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage
from soccer_ha.model.terms.levels import PeriodLevel, SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects

REPLICATIONS, BROKEN_REPLICATIONS = 500, 200
KEPT_DRAWS, THINNING, BINS = 199, 3, 10
FAMILY_ERROR = 0.01
PERIODS = ("0", "1")
SHARED_TERMS = (
    HomeAdvantage(PERIODS, Normal(0, 0.3), LIKE_AWAY),
    SeasonLevel(Normal(0.3, 0.3)),
    PeriodLevel(PERIODS, Normal(0, 0.2)),
)
MODELS = {
    "goals": Model(POISSON, (TeamEffects("attack-defence", InverseGamma(8, 2)), *SHARED_TERMS)),
    "bivariate": Model(
        BivariatePoisson().with_priors(log_covariance=Normal(0, 0.5)),
        (TeamEffects("own", InverseGamma(8, 2)), *SHARED_TERMS),
    ),
}
N_TEAMS, SEASON_MATCHES, LATE_MATCHES = 8, 70, 30


@dataclass(frozen=True)
class Replication:
    model: str
    number: int
    broken: bool


def simulate(model: Model, rng: np.random.Generator) -> tuple[Design, dict[str, float]]:
    """Two irregular seasons, written out without the product's own simulators."""
    intercept, advantage = rng.normal(0.3, 0.3, 2), rng.normal(0, 0.3, 2)
    level, log_covariance = rng.normal(0, 0.2), rng.normal(0, 0.5)
    sigma = 2 / rng.gamma(8, size=2)
    attack, defence = rng.normal(0, sigma[:, None, None], (2, 2, N_TEAMS)) * [
        [[1]],
        [[model.term(TeamEffects).has_defence]],
    ]
    season = np.repeat([0, 1], SEASON_MATCHES)
    home = np.arange(len(season)) % N_TEAMS
    away = (home + rng.integers(1, N_TEAMS, len(season))) % N_TEAMS
    late = (np.arange(len(season)) >= len(season) - LATE_MATCHES) * 1
    base = intercept[season] + level * late
    shared = rng.poisson(np.exp(log_covariance) * bool(model.family.parameters), len(season))
    values = {
        "home_value": shared
        + rng.poisson(np.exp(base + advantage[late] + attack[season, home] + defence[season, away])),
        "away_value": shared + rng.poisson(np.exp(base + attack[season, away] + defence[season, home])),
    }
    labels = {
        "season": season.astype(str),
        "date": season,
        "home": home,
        "away": away,
        "neutral": False,
        "period": late.astype(str),
    }
    drawn = {
        "home_advantage": advantage,
        "intercept": intercept,
        "period_level": np.array([level]),
        "sigma": sigma[: 1 + model.term(TeamEffects).has_defence],
        "attack": attack[0],
        "log_covariance": np.array([log_covariance]),
    }
    truth = {name: float(value) for name, value in quantities(drawn, model).items()}
    return build_design(pd.DataFrame(labels | values), model), truth


def quantities(values: dict[str, Floats], model: Model) -> dict[str, Floats]:
    advantage = values["home_advantage"]
    return {
        "T": advantage[..., 0],
        "T′": advantage[..., 1],
        "T′ − T": advantage[..., 1] - advantage[..., 0],
        "μ": values["intercept"][..., 0],
        "level": values["period_level"][..., 0],
        "σ": values["sigma"][..., -1],
        "α": values["attack"][..., 0],
        **({"γ": values["log_covariance"][..., 0]} if model.family.parameters else {}),
    }


def ranks(replication: Replication) -> dict[str, int]:
    model = MODELS[replication.model]
    design, truth = simulate(model, np.random.default_rng([list(MODELS).index(replication.model), replication.number]))
    data = dict(stan_problem(design).data)
    if replication.broken and model.family.parameters:
        data["n_matches"] = int(0.8 * data["n_matches"])  # the −λ3 term is a fifth too small
    elif replication.broken:  # the −Σλ term is a fifth too small
        data |= {name: 0.8 * data[name] for name in ("cell_matches_in_rounds", "remainder_matches")}
    run = replace(usual_run(model), chains=1, draws=KEPT_DRAWS * THINNING)
    draws = sample("poisson_totals", data, run, replication.number)
    return {name: int((values[0, ::THINNING] < truth[name]).sum()) for name, values in quantities(draws, model).items()}


def _row(table: pd.DataFrame, name: str, broken: bool) -> Row:
    """By a chi-squared test of each quantity's ranks, with a Bonferroni correction. A broken model must fail it."""
    share = (table + 0.5) / (KEPT_DRAWS + 1)
    p_values = share.apply(lambda column: stats.chisquare(np.histogram(column, BINS, (0, 1))[0]).pvalue)
    is_uniform = bool(p_values.min() > FAMILY_ERROR / len(p_values))
    coverage = ((share - 0.5).abs() < 0.95 / 2).mean()
    figures = f"lowest p {p_values.min():.3f}, covers {coverage.min():.1%} to {coverage.max():.1%}"
    case = f"Stan's ranks, {name}" + (", deliberately broken" if broken else "")
    return Row(case, len(table), figures, is_uniform != broken)


def rows(executor: Executor) -> list[Row]:
    compile_programs(["poisson_totals"])
    found = []
    for broken, count in ((False, REPLICATIONS), (True, BROKEN_REPLICATIONS)):
        for name in MODELS:
            tasks = [Replication(name, number, broken) for number in range(count)]
            found.append(_row(pd.DataFrame(list(executor.map(ranks, tasks, chunksize=20))), name, broken))
    return found
