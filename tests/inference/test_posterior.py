import sys
from dataclasses import replace

import numpy as np
import pytest
from literal import irregular_matches

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference import diagnostics
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.inference.diagnostics import Gate, missed_gates
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.inference.settings import Run, Sampling
from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.programs import executable, program_source
from soccer_ha.inference.stan.retries import sample_until_good
from soccer_ha.inference.stan.sampler import run_chains, sample
from soccer_ha.inference.tasks import run_fits
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.model.design import build_design
from soccer_ha.paper.cleaning import clean_matches
from soccer_ha.paper.rows import select_matches
from soccer_ha.paper.sampling import gates_of, paper_run
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, Truth, simulate_league
from soccer_ha.paper.specifications import PUBLISHED, STATED
from soccer_ha.parallel import Pool

LEAGUE = next(iter(DEMO_LEAGUES))


def small_fit(sampling, cores=1):
    only_run = paper_run(sampling, False) if sampling.paper_settings else None
    matches, model = irregular_matches(np.random.default_rng(3)), STATED.model(GOALS, False)
    return infer(FitTask("", GOALS, matches, model, Engine.STAN, sampling, only_run=only_run), cores)


@pytest.mark.parametrize("outcome", [GOALS, YELLOW_CARDS], ids=lambda outcome: outcome.name)
@pytest.mark.stan
def test_known_effects_are_recovered(outcome):
    truth = Truth(goals=(0.4, -0.1), yellow_cards=(-0.4, 0.1), card_covariance=0.6)
    table = clean_matches(simulate_league(LEAGUE, truth, np.random.default_rng(0), n_teams=36, n_seasons=2), LEAGUE)
    matches, model = select_matches(table, outcome, True), STATED.model(outcome, outcome == YELLOW_CARDS)
    posterior = infer(FitTask("", outcome, matches, model, Engine.STAN, identity="test"), cores=2)
    draws = posterior.stacked("home_advantage")
    assert draws.std(axis=0).max() < 0.06
    expected = truth.goals if outcome == GOALS else truth.yellow_cards
    assert np.all(np.abs(draws.mean(axis=0) - expected) < 3 * draws.std(axis=0))
    if outcome == YELLOW_CARDS:
        covariance = np.exp(posterior.stacked("log_covariance"))
        assert abs(covariance.mean() - truth.card_covariance) < 3 * covariance.std() < 0.2


@pytest.mark.stan
def test_too_few_draws_are_sampled_again():
    posterior = small_fit(Sampling(draws=50))
    assert posterior.run.draws > 50
    assert posterior.diagnostics.ess["change"][0] >= 4000


@pytest.mark.parametrize("adapt_metric", [False, True])
@pytest.mark.stan
def test_a_short_run_is_continued_and_not_discarded(adapt_metric):
    """With the tuning of its warm-up, and whatever the cores."""
    problem = stan_problem(build_design(irregular_matches(np.random.default_rng(3)), STATED.model(GOALS, False)))
    first = Run(2, 150, 100, adapt_delta=0.9, adapt_metric=adapt_metric)

    def judge(_, divergent):
        return replace(diagnostics.UNSAMPLED, missed=("too short",) if divergent.shape[1] < 400 else ())

    one, two = (sample_until_good(problem, [(first, 1), (Run(2, 150, 900), 2)], judge, cores) for cores in (1, 2))
    assert one.run == replace(first, draws=400)
    assert np.array_equal(one.draws["sigma"], two.draws["sigma"])
    assert np.array_equal(one.draws["sigma"][:, :100], sample(problem.program, problem.data, first, 1)["sigma"])
    assert not np.array_equal(one.draws["sigma"][:, 110:250], one.draws["sigma"][:, 260:])
    assert not np.ptp(one.sample_stats["stepsize__"], axis=1).any()


@pytest.mark.stan
def test_a_continued_chain_starts_at_its_last_draw():
    problem = stan_problem(build_design(irregular_matches(np.random.default_rng(3)), STATED.model(GOALS, False)))
    program, run = executable(problem.program, program_source(problem.program)), Run(2, 75, 10)
    draws, ends = run_chains(program, problem.data, run, seed=1)
    # A step so long that every proposal is rejected leaves each chain where it started.
    more, _ = run_chains(program, problem.data, run, seed=2, start=replace(ends, step_sizes=[1e3, 1e3]))
    assert more["attack"][:, 0] == pytest.approx(draws["attack"][:, -1], abs=1e-3)


@pytest.mark.stan
def test_a_run_that_diverges_is_started_afresh():
    problem = stan_problem(build_design(irregular_matches(np.random.default_rng(3)), STATED.model(GOALS, False)))
    careful, lengths = Run(2, 150, 900, adapt_delta=0.95), []

    def judge(_, divergent):
        lengths.append(divergent.shape[1])
        return replace(
            diagnostics.UNSAMPLED, draws=200, divergences=1, missed=("diverged",) if lengths == [100] else ()
        )

    assert sample_until_good(problem, [(Run(2, 75, 100), 1), (careful, 2)], judge).run == careful
    assert lengths == [100, 900]


@pytest.mark.stan
def test_paper_settings_flag_a_missed_gate_and_do_not_retry():
    posterior = small_fit(Sampling(draws=50, paper_settings=True))
    assert (posterior.run.chains, posterior.run.warmup, posterior.run.draws) == (3, 2000, 50)
    assert any("ESS of change" in message for message in posterior.diagnostics.missed)


@pytest.mark.stan
def test_a_fit_that_never_passes_is_refused(monkeypatch):
    monkeypatch.setattr(diagnostics, "CHANGE_GATE", Gate(ess=1e9))
    with pytest.raises(SoccerhaError, match="ESS of change"):
        small_fit(Sampling(), cores=2)


@pytest.mark.stan
def test_draws_depend_on_the_seed_and_not_on_the_cores():
    def draws(seed, cores):
        sampling = Sampling(seed, draws=50, paper_settings=True)
        return small_fit(sampling, cores).draws["home_advantage"]

    assert np.array_equal(draws(1, 1), draws(1, 2))
    assert not np.array_equal(draws(1, 1), draws(2, 1))


@pytest.mark.parametrize(
    ("variable", "r_hat", "ess", "released", "passes"),
    [
        ("sigma", 1.01, 400, False, True),
        ("sigma", 1.011, 400, False, False),
        ("sigma", 1.0, 399, False, False),
        ("sigma", np.nan, 400, False, False),
        ("sigma", 1.02, 200, True, True),
        ("log_covariance", 1.0, 199, True, False),
        ("home_advantage", 1.015, 400, True, False),
        ("change", 1.0, 3999, True, False),
    ],
)
def test_gates(variable, r_hat, ess, released, passes):
    spec = PUBLISHED if released else STATED
    assert (
        not missed_gates({variable: [1.0, r_hat]}, {variable: [9000, ess]}, 0.001, gates_of(spec, YELLOW_CARDS, True))
    ) == passes


def test_divergences_miss_a_gate():
    assert "diverged" in missed_gates({}, {}, 0.0011, {})[0]


def test_settings_are_checked_before_sampling():
    for bad in ({"chains": 1}, {"draws": 0}, {"draws": 10**7}):
        with pytest.raises(SoccerhaError):
            replace(Sampling(), **bad)


@pytest.mark.stan
def test_sampling_does_not_import_arviz():
    """Its import is slow, and every worker would pay for it."""
    task = FitTask("", GOALS, irregular_matches(np.random.default_rng(3)), STATED.model(GOALS, False), Engine.STAN)
    with Pool(1) as pool:
        run_fits([task], pool)
        (imported,) = pool.map(lambda _: set(sys.modules), [None], "Listing", runs_stan=True)
    assert "arviz_stats" in imported and "arviz" not in imported


def test_diagnostics_are_per_element_and_notice_a_stuck_chain():
    draws = np.random.default_rng(0).standard_normal((4, 1000, 2))
    draws[0, :, 1] += 1
    found = diagnostics.diagnose({"sigma": draws}, np.zeros((4, 1000)), {})
    assert found.r_hat["sigma"][0] < 1.01 < found.r_hat["sigma"][1]
    assert found.ess["sigma"] == pytest.approx([float(arviz.ess(draws[:, :, element])) for element in (0, 1)])
