"""normal_totals.stan, which sees totals only, against SciPy on the values themselves."""

import cmdstanpy
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from stan_probe import Probe

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.stan import sampler as sampling
from soccer_ha.inference.stan.programs import executable, program_source
from soccer_ha.studies.factors.normal_fits import PROGRAM, Task, fit, modelled_seasons, regression_totals, season_totals

STEP = 1e-6


class TotalsProbe(Probe):
    def __init__(self, totals, **sizes):
        self.program = cmdstanpy.CmdStanModel(exe_file=executable(PROGRAM, program_source(PROGRAM)))
        self.data, self.sizes = totals, sizes
        self.dimension = sum(int(np.prod(shape)) for shape in sizes.values())

    def excess(self, point, names, literal):
        """Stan's log density, less the literal one and a numerical Jacobian."""
        nearby = self.parameters([point, *(point + STEP * np.eye(self.dimension))])
        values = np.array([np.concatenate([found[name] for name in names]) for found in nearby])
        jacobian = np.linalg.slogdet((values[1:] - values[0]) / STEP)[1]
        return self.log_density(point)[0] - literal(*(nearby[0][name] for name in names)) - jacobian


@pytest.fixture
def rows():
    rng = np.random.default_rng(3)
    season = np.repeat(np.arange(5), [8, 12, 20, 9, 30])
    first = rng.uniform(size=len(season))
    second = first + rng.normal(2, 1, len(season))
    y = rng.normal(0.5 * season + first - second, 1 + 0.2 * season)
    return pd.DataFrame({"season": season.astype(str), "first": first, "second": second, "y": y})


def assert_same_up_to_a_constant(probe, names, literal):
    points = np.random.default_rng(0).normal(0, 1.5, (3, probe.dimension))
    assert np.ptp([probe.excess(point, names, literal) for point in points]) < 1e-4


@pytest.mark.stan
def test_hierarchical_density(rows):
    def literal(level, sigma, spread):
        return sum(
            stats.multivariate_normal.logpdf(y, np.full(len(y), level[0]), sd**2 * np.eye(len(y)) + spread**2)
            for sd, (_, y) in zip(sigma, rows.groupby("season")["y"], strict=True)
        )

    totals = season_totals(rows, "y", modelled_seasons(rows, "y"))
    probe = TotalsProbe(totals, level_raw=(), sigma_raw=(5,), spread_raw=(1,))
    assert_same_up_to_a_constant(probe, ("level", "sigma", "spread"), literal)


@pytest.mark.stan
def test_regression_density(rows):
    def literal(intercept, slope, sigma):
        return stats.norm.logpdf(rows["y"], intercept + rows[["first", "second"]].to_numpy() @ slope, sigma).sum()

    probe = TotalsProbe(regression_totals(rows, "y", ["first", "second"]), level_raw=(), slope_raw=(2,), sigma_raw=(1,))
    assert_same_up_to_a_constant(probe, ("intercept", "slope", "sigma"), literal)


@pytest.mark.stan
def test_season_means_follow_their_conditional_distribution(rows):
    seasons, groups = modelled_seasons(rows, "y"), rows.groupby("season")["y"]
    draws = fit(Task("toy", season_totals(rows, "y", seasons), seasons), Sampling()).draws
    precision = groups.size().to_numpy() / draws["sigma"] ** 2 + draws["spread"] ** -2
    centre = (groups.sum().to_numpy() / draws["sigma"] ** 2 + draws["level"] / draws["spread"] ** 2) / precision
    assert stats.kstest(((draws["season_mean"] - centre) * precision**0.5).ravel(), "norm").statistic < 0.02


@pytest.mark.stan
def test_slopes_with_too_few_effective_draws_are_not_reported(rows, monkeypatch):
    def sticky_chains(program, data, run, seed, cores, start=None):
        """They move once in 20 draws, which is enough for the usual gate but not for a slope's."""
        slope = np.random.default_rng(seed).normal(size=(4, run.draws, 1)).repeat(20, axis=1)[:, : run.draws]
        return {"slope": slope, "divergent__": np.zeros_like(slope)}, None

    monkeypatch.setattr(sampling, "run_chains", sticky_chains)
    with pytest.raises(SoccerhaError, match="below 4000"):
        fit(Task("toy", regression_totals(rows, "y", ["first"]), ["first"]), Sampling())


def test_data_that_flat_priors_cannot_carry_is_turned_away(rows):
    assert modelled_seasons(rows[rows["season"] != "0"], "y") == []
    with pytest.raises(SoccerhaError, match="follows exactly"):
        regression_totals(rows.assign(second=2 * rows["first"]), "y", ["first", "second"])
