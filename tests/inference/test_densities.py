"""Each Stan program against the literal per-match density."""

from dataclasses import replace

import numpy as np
import pytest
from literal import bivariate_poisson_pmf, irregular_matches, log_posterior, match_log_likelihoods
from scipy import stats
from stan_probe import Probe

from soccer_ha.inference.fit import Fit
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.matches.winners import as_wins
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.priors import Normal
from soccer_ha.paper.specifications import DOUBLED_SIGMA_PRIOR, PUBLISHED, REVISED, STATED

STEP = 1e-6
EMPIRICAL = {"home_advantage": (Normal(-0.15, 0.13), Normal(-0.08, 0.3))}
EVERY_TERM = Wanted(("pre", "post"), by_season=True, by_team=True, covariates=("crowd",), groups=("group_1",))
MODELS = {
    f"{spec.name} {outcome.name} {covariance}": spec.model(outcome, covariance).with_priors(EMPIRICAL)
    for spec in (PUBLISHED, STATED)
    for outcome in (GOALS, YELLOW_CARDS)
    for covariance in (False, True)
} | {
    "level": REVISED.model(GOALS, False).with_priors({"intercept": Normal(0.5, 2)}),
    "bivariate level": REVISED.model(YELLOW_CARDS, True),
    "level with a prior mean": REVISED.model(GOALS, False).with_priors({"period_level": Normal(0.3, 0.2)}),
    "the paper's terms, dixon-coles": replace(STATED.model(GOALS, False), family=FAMILIES["dixon-coles"]),
    **{
        f"every term, {name}": replace(
            default_model(irregular_matches(np.random.default_rng(1)), family, EVERY_TERM), dispersion=1.3
        )
        for name, family in FAMILIES.items()
    },
}


def literal_density(probe, design, point):
    """In the program's coordinates: the literal density, times the volume change found by finite differences."""
    at_point, *nearby = probe.parameters([point, *(point + STEP * np.eye(len(point)))])
    flat = np.array([free_parameters(values) for values in (at_point, *nearby)])
    return log_posterior(design, probe.with_variables(at_point)) + np.linalg.slogdet((flat[1:] - flat[0]) / STEP)[1]


def free_parameters(values):
    return np.concatenate([value for name, value in values.items() if not name.endswith("_raw")])


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.stan
def test_program_equals_literal_density_up_to_a_constant(name):
    rng = np.random.default_rng(1)
    rows = irregular_matches(rng, amounts=name.endswith(("gamma", "bradley-terry")))
    design = build_design(as_wins(rows) if name.endswith(("bradley-terry", "ordered-logit")) else rows, MODELS[name])
    probe = Probe(design)
    points = rng.normal(0, 1.2, (3, probe.dimension))
    stan = np.array([probe.log_density(point)[0] for point in points])
    literal = np.array([literal_density(probe, design, point) for point in points])
    assert np.ptp(stan) > 0.5
    assert np.ptp(stan - literal) < 1e-4

    parameters = probe.with_variables(*probe.parameters(points[:1]))
    fit = Fit("", GOALS, design.rows, design, {name: value[None, None] for name, value in parameters.items()})
    assert fit.log_likelihood()[0] == pytest.approx(match_log_likelihoods(design, parameters))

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
