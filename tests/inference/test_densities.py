"""Each Stan program against the literal per-match density."""

from dataclasses import replace

import numpy as np
import pytest
from literal import bivariate_poisson_pmf, irregular_design, log_posterior, match_log_likelihood
from scipy import stats
from stan_probe import Probe

from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.model.defaults import LIKELIHOODS
from soccer_ha.model.model import HalfNormal, Model, Normal, Priors
from soccer_ha.model.terms import pointwise_log_likelihood
from soccer_ha.paper.specifications import DOUBLED_SIGMA_PRIOR, PUBLISHED, STATED

STEP = 1e-6
EMPIRICAL = (Normal(-0.15, 0.13), Normal(-0.08, 0.3))
GENERAL = Priors(sigma=HalfNormal(0.5), rho_sd=0.4)
MODELS = {
    f"{spec.name} {outcome.name} {covariance}": replace(model, priors=replace(model.priors, home_advantage=EMPIRICAL))
    for spec in (PUBLISHED, STATED)
    for outcome in (GOALS, YELLOW_CARDS)
    for covariance in (False, True)
    if (model := spec.model(outcome, covariance))
} | {
    "level": Model(period_level=True, priors=Priors(intercept=Normal(0.5, 2), sigma=HalfNormal(0.5))),
    "bivariate level": Model("bivariate-poisson", "own", period_level=True),
    "plain dixon-coles": Model("dixon-coles"),
    **{
        f"every term, {name}": Model(
            name, "own" if name == "normal" else "attack-defence", True, GENERAL, True, True, ("crowd",)
        )
        for name in LIKELIHOODS
    },
}


def literal_density(probe, design, model, point):
    """In the program's coordinates: the literal density, times the volume change found by finite differences."""
    at_point, *nearby = probe.parameters([point, *(point + STEP * np.eye(len(point)))])
    flat = np.array([free_parameters(values) for values in (at_point, *nearby)])
    idle = stats.norm.logpdf(at_point.get("season_step_raw", [])[:1]).sum()
    return log_posterior(design, model, at_point) + idle + np.linalg.slogdet((flat[1:] - flat[0]) / STEP)[1]


def free_parameters(values):
    """A centred random walk is fixed by its steps, which leaves its first raw value idle."""
    own = {name: value for name, value in values.items() if not name.endswith("_raw")}
    if len(own.get("season_home_effect", [])):
        own["season_home_effect"] = np.append(np.diff(own["season_home_effect"]), values["season_step_raw"][0])
    return np.concatenate(list(own.values()))


@pytest.mark.parametrize("name", MODELS)
def test_program_equals_literal_density_up_to_a_constant(name):
    rng = np.random.default_rng(1)
    model = MODELS[name]
    design = irregular_design(rng, model.covariates, amounts=model.likelihood == "gamma")
    probe = Probe(design, model)
    points = rng.normal(0, 1.2, (3, probe.dimension))
    stan = np.array([probe.log_density(point)[0] for point in points])
    literal = np.array([literal_density(probe, design, model, point) for point in points])
    assert np.ptp(stan) > 0.5
    assert np.ptp(stan - literal) < 1e-4

    (parameters,) = probe.parameters(points[:1])
    in_numpy = pointwise_log_likelihood(design, model, {name: value[None] for name, value in parameters.items()})[0]
    assert in_numpy == pytest.approx([match_log_likelihood(design, model, parameters, i) for i in range(len(in_numpy))])

    direction = rng.normal(size=probe.dimension)
    value, gradient = probe.log_density(points[0])
    slope = (probe.log_density(points[0] + STEP * direction)[0] - value) / STEP
    assert gradient @ direction == pytest.approx(slope, abs=1e-3)


def test_bivariate_mass_sums_to_one_with_covariance_lambda3():
    counts = np.arange(30)
    mass = np.array([[bivariate_poisson_pmf(x, y, 1.3, 2.1, 0.7) for y in counts] for x in counts])
    assert mass.sum() == pytest.approx(1)
    assert counts @ mass @ counts - (counts @ mass.sum(1)) * (counts @ mass.sum(0)) == pytest.approx(0.7)


def test_doubled_prior_is_the_paper_prior_twice():
    sigma = np.array([0.1, 0.4, 2.0])
    doubled = stats.invgamma.logpdf(sigma, DOUBLED_SIGMA_PRIOR.shape, scale=DOUBLED_SIGMA_PRIOR.scale)
    assert np.ptp(doubled - 2 * stats.invgamma.logpdf(sigma, 1)) < 1e-12
