"""Each likelihood is a distribution, and its simulator and derivatives agree with its density."""

import numpy as np
import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.model.families import FAMILIES

FIRST, SECOND = np.log(1.7), np.log(1.1)
COUNTS = [
    ("poisson", None),
    ("bivariate-poisson", np.log(0.6)),
    ("shared-rate", np.log(0.6)),
    ("negative-binomial", 0.5),
    *(("dixon-coles", rho) for rho in (-3.0, -0.2, 0.2, 3.0)),
]


def mass_of(name, extra, size=80):
    counts = np.arange(float(size))
    return np.exp(FAMILIES[name].log_density(counts[:, None], counts, np.array(FIRST), np.array(SECOND), extra))


@pytest.mark.parametrize(("name", "extra"), COUNTS)
def test_counts_sum_to_one_and_are_simulated_as_they_are_scored(name, extra):
    mass, n = mass_of(name, extra), 200_000
    assert mass.sum() == pytest.approx(1) and mass[:2, :2].min() > 0
    home, away = FAMILIES[name].simulate(np.full(n, FIRST), np.full(n, SECOND), extra, np.random.default_rng(0))
    seen = np.histogram2d(home, away, [np.arange(6) - 0.5] * 2)[0] / n
    assert np.all(np.abs(seen - mass[:5, :5]) < 4 * np.sqrt(mass[:5, :5] / n))


@pytest.mark.parametrize(("name", "extra"), COUNTS)
def test_results_are_the_sums_of_their_scores(name, extra):
    mass = mass_of(name, extra)
    summed = [np.tril(mass, -1).sum(), np.trace(mass), np.triu(mass, 1).sum()]
    assert FAMILIES[name].results(np.array([FIRST]), np.array([SECOND]), extra)[:, 0] == pytest.approx(summed, abs=1e-6)


def test_the_bivariate_covariance_is_lambda3():
    mass, counts = mass_of("bivariate-poisson", np.log(0.6)), np.arange(80)
    assert counts @ mass @ counts - (counts @ mass.sum(1)) * (counts @ mass.sum(0)) == pytest.approx(0.6)


@pytest.mark.parametrize(("name", "low", "mean", "sd"), [("gamma", 0, 1.7, 0.85), ("normal", -10, FIRST, 0.5)])
def test_amounts_integrate_to_one_and_are_simulated_as_they_are_scored(name, low, mean, sd):
    step = 0.001
    values = np.arange(low + step / 2, 30, step)
    mass = np.exp(FAMILIES[name].terms(values, np.array(FIRST), 0.5)[0]) * step
    assert (mass.sum(), mass @ values, np.sqrt(mass @ (values - mean) ** 2)) == pytest.approx((1, mean, sd))
    drawn = FAMILIES[name].simulate(np.full(100_000, FIRST), np.zeros(100_000), 0.5, np.random.default_rng(0))[0]
    assert (drawn.mean(), drawn.std()) == pytest.approx((mean, sd), abs=0.01)


@pytest.mark.parametrize("name", [name for name, family in FAMILIES.items() if family.terms])
def test_derivatives(name):
    values, step = np.array([1.0, 4.0]), 1e-4
    below, here, above = (FAMILIES[name].terms(values, np.full(2, FIRST + h), 0.5) for h in (-step, 0, step))
    assert here[1] == pytest.approx((above[0] - below[0]) / (2 * step), rel=1e-5)
    assert here[2] == pytest.approx((below[1] - above[1]) / (2 * step), rel=1e-5)


def test_counts_too_high_to_sum_over_are_refused():
    with pytest.raises(SoccerhaError, match="--likelihood normal"):
        FAMILIES["negative-binomial"].results(np.log([6000.0]), np.log([6000.0]), np.array([0.2]))
