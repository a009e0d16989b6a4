"""Each likelihood is a distribution, and its simulator and derivatives agree with its density."""

import numpy as np
import pytest
from scipy import stats

from soccer_ha.errors import SoccerhaError
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.families.base import Family

FIRST, SECOND = np.log(1.7), np.log(1.1)
COUNTS = [
    ("poisson", None),
    ("bivariate-poisson", np.log(0.6)),
    ("shared-rate", np.log(0.6)),
    ("negative-binomial", 0.5),
    *(("dixon-coles", rho) for rho in (-3.0, -0.2, 0.2, 3.0)),
]


def own(name, value):
    return {parameter.variable: value for parameter in FAMILIES[name].parameters}


def mass_of(name, extra, size=80):
    counts = np.arange(float(size))
    return np.exp(FAMILIES[name].log_density((counts[:, None], counts), np.array([FIRST, SECOND]), own(name, extra)))


@pytest.mark.parametrize(("name", "extra"), COUNTS)
def test_counts_sum_to_one_and_are_simulated_as_they_are_scored(name, extra):
    mass, n = mass_of(name, extra), 200_000
    assert mass.sum() == pytest.approx(1) and mass[:2, :2].min() > 0
    home, away = FAMILIES[name].simulate(
        (np.full(n, FIRST), np.full(n, SECOND)), own(name, extra), np.random.default_rng(0)
    )
    seen = np.histogram2d(home, away, [np.arange(6) - 0.5] * 2)[0] / n
    assert np.all(np.abs(seen - mass[:5, :5]) < 4 * np.sqrt(mass[:5, :5] / n))


@pytest.mark.parametrize(("name", "extra"), COUNTS)
def test_results_are_the_sums_of_their_scores(name, extra):
    mass = mass_of(name, extra)
    summed = [np.tril(mass, -1).sum(), np.trace(mass), np.triu(mass, 1).sum()]
    assert FAMILIES[name].result_chances(np.array([[FIRST], [SECOND]]), own(name, extra))[:, 0] == pytest.approx(
        summed, abs=1e-6
    )


def test_the_bivariate_covariance_is_lambda3():
    mass, counts = mass_of("bivariate-poisson", np.log(0.6)), np.arange(80)
    assert counts @ mass @ counts - (counts @ mass.sum(1)) * (counts @ mass.sum(0)) == pytest.approx(0.6)


@pytest.mark.parametrize(("name", "low", "mean", "sd"), [("gamma", 0, 1.7, 0.85), ("normal", -10, FIRST, 0.5)])
def test_amounts_integrate_to_one_and_are_simulated_as_they_are_scored(name, low, mean, sd):
    step = 0.001
    values = np.arange(low + step / 2, 30, step)
    away = np.array(1.0 if name == "gamma" else 0.0)
    mass = np.exp(FAMILIES[name].log_density((values, away), np.array([FIRST, 0]), own(name, 0.5))) * step
    mass /= stats.gamma.pdf(away, 4, scale=0.25) if name == "gamma" else 1
    assert (mass.sum(), mass @ values, np.sqrt(mass @ (values - mean) ** 2)) == pytest.approx((1, mean, sd))
    drawn = FAMILIES[name].simulate(
        (np.full(100_000, FIRST), np.zeros(100_000)), own(name, 0.5), np.random.default_rng(0)
    )[0]
    assert (drawn.mean(), drawn.std()) == pytest.approx((mean, sd), abs=0.01)


@pytest.mark.parametrize("name", ["poisson", "negative-binomial", "gamma", "normal"])
def test_derivatives_equal_finite_differences(name):
    at = np.array([[1.0, 4.0], [2.0, 1.0]]), np.array([[FIRST] * 2, [SECOND] * 2]), own(name, 0.5)
    exact, rough = FAMILIES[name].derivatives(*at), Family.derivatives(FAMILIES[name], *at)
    assert np.allclose([*exact.slope, *exact.curvature], [*rough.slope, *rough.curvature], rtol=1e-5)
    assert np.allclose(0 if exact.cross_curvature is None else exact.cross_curvature, rough.cross_curvature, atol=1e-5)


@pytest.mark.parametrize(("name", "extra"), COUNTS)
def test_means_and_variances_are_those_of_the_density(name, extra):
    mass, counts, at = mass_of(name, extra), np.arange(80), (np.array([FIRST, SECOND]), own(name, extra))
    means = np.array([counts @ mass.sum(1), counts @ mass.sum(0)])
    assert FAMILIES[name].means(*at) == pytest.approx(means)
    assert FAMILIES[name].variances(*at) == pytest.approx([counts**2 @ mass.sum(1), counts**2 @ mass.sum(0)] - means**2)


def test_counts_too_high_to_sum_over_are_refused():
    with pytest.raises(SoccerhaError, match="--likelihood normal"):
        FAMILIES["negative-binomial"].result_chances(np.log([[6000.0], [6000.0]]), {"noise": np.array([0.2])})
