import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from soccer_ha import api
from soccer_ha.estimate.plan import groups
from soccer_ha.forecast import season
from soccer_ha.inference import likelihood_choice, outliers
from soccer_ha.inference.laplace import many_teams
from soccer_ha.inference.laplace.gaussian import Anchor
from soccer_ha.inference.laplace.hyperparameters import find_mode
from soccer_ha.inference.laplace.many_teams import PolynomialFactor
from soccer_ha.model import teams
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import build_design
from soccer_ha.model.families.normal import NormalMargin
from soccer_ha.model.families.poisson import POISSON


def schools(count=90, seasons=3, margins=False):
    """They meet their neighbours, carry their strength over, and a tenth are replaced each season."""
    rng, parts = np.random.default_rng(4), []
    strength, size = rng.normal(size=count), 6 * count
    for year in range(seasons):
        strength = 0.8 * strength + 0.6 * rng.normal(size=count)
        home = rng.integers(count, size=size)
        away = (home + rng.choice([-1, 1], size) * rng.integers(1, 15, size)) % count
        lead = strength[home] - strength[away]
        if margins:
            scores = 80 + np.round(rng.normal(3 + 12 * lead, 12)), np.full(size, 80)
        else:
            scores = rng.poisson(np.exp([0.45 + 0.25 * lead, 0.15 - 0.25 * lead]))
        names = np.array([f"School {n}" if n % 10 else f"School {n + count * year}" for n in range(count)])
        days = pd.Timestamp(2010 + year, 1, 10) + pd.to_timedelta(np.arange(size) * 300 // size, "D")
        columns = {"season": str(2010 + year), "date": days, "home": names[home], "away": names[away]}
        parts.append(pd.DataFrame(columns | {"home_goals": scores[0], "away_goals": scores[1]}))
    return pd.concat(parts, ignore_index=True)


def design_of(family):
    table = schools(margins=not family.has_level)
    rows = table.assign(
        home_value=table["home_goals"].astype(float),
        away_value=table["away_goals"].astype(float),
        neutral=False,
        period=np.where(table["date"] < "2011-06-01", "before", "after"),
    )
    return build_design(rows, default_model(rows, family, Wanted(("before", "after"))))


@pytest.fixture(scope="module", params=[POISSON, NormalMargin()], ids=lambda family: family.name)
def both_modes(request):
    design = design_of(request.param)
    direct = find_mode(design)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(many_teams, "MAX_DIRECT_SEASON", 0)
        iterated = find_mode(design)
    assert isinstance(iterated.gaussian.factor, PolynomialFactor)
    assert not isinstance(direct.gaussian.factor, PolynomialFactor)
    return direct, iterated


def at_the_direct_mode(direct, iterated):
    anchors = (Anchor(direct.anchor.latent, direct.anchor.offsets) for _ in range(2))
    return [mode.posterior.given(direct.unconstrained, next(anchors)) for mode in (direct, iterated)]


def test_polynomials_give_the_direct_posterior_on_linked_seasons(both_modes):
    exact, found = at_the_direct_mode(*both_modes)
    identity, home = np.eye(len(exact.mean)), both_modes[0].posterior.form.measures_home
    covariance = exact.factor.solve(identity)
    sd = np.sqrt(covariance.diagonal())
    root = found.factor.backward(identity)
    assert np.abs((found.mean - exact.mean) / sd).max() < 0.001
    for own in (found.factor.solve(identity), root @ root.T):
        assert np.abs((own - covariance) / np.outer(sd, sd)).max() < 0.01
    np.testing.assert_allclose(found.factor.precision_columns(home), exact.factor.precision_columns(home), atol=1e-6)
    assert found.factor.half_log_determinant == pytest.approx(exact.factor.half_log_determinant, abs=2)


def test_polynomials_find_the_same_scales_and_home_effects(both_modes):
    direct, iterated = both_modes
    sd = np.sqrt(direct.covariance.diagonal())
    assert np.abs((iterated.unconstrained - direct.unconstrained) / sd).max() < 0.3
    np.testing.assert_allclose(np.sqrt(iterated.covariance.diagonal()), sd, rtol=0.15)
    home = direct.posterior.form.measures_home
    home_sd = np.sqrt(direct.gaussian.factor.solve(np.eye(len(direct.gaussian.mean))[:, home])[home].diagonal())
    assert np.abs((iterated.gaussian.mean - direct.gaussian.mean)[home] / home_sd).max() < 0.02


def test_too_high_a_degree_falls_back_to_the_direct_factor_if_that_fits(both_modes, monkeypatch):
    monkeypatch.setattr(many_teams, "MAX_DEGREE", 5)
    exact, found = at_the_direct_mode(*both_modes)
    assert found.log_evidence == pytest.approx(exact.log_evidence, abs=1e-6)
    monkeypatch.setattr(many_teams, "MAX_DIRECT_ENTRIES", 10)
    with pytest.raises(np.linalg.LinAlgError):
        at_the_direct_mode(*both_modes)


def test_bounds_that_miss_an_eigenvalue_are_widened(monkeypatch):
    chain = sparse.diags_array([-0.49, 1, -0.49], offsets=[-1, 0, 1], shape=(300, 300), format="csr")
    monkeypatch.setattr(many_teams, "eigsh", lambda *_, **__: np.array([0.5, 1.98]))
    target = np.ones(300)
    solved = PolynomialFactor(chain, np.arange(300) == 0).solve(target)
    np.testing.assert_allclose(solved, np.linalg.solve(chain.toarray(), target), rtol=1e-3)


@pytest.mark.parametrize("iterations", [1, 150])
def test_a_large_schedule_is_solved_whether_or_not_gradients_converge(monkeypatch, iterations):
    rng = np.random.default_rng(0)
    meetings = sparse.random_array((600, 200), density=0.02, rng=rng)
    matrix, target = meetings.T @ meetings + sparse.eye_array(200), rng.normal(size=(200, 3))
    monkeypatch.setattr(teams, "MAX_ALWAYS_DIRECT", 0)
    monkeypatch.setattr(teams, "MAX_ITERATIONS", iterations)
    np.testing.assert_allclose(matrix @ teams.solve_symmetric(matrix, target), target, atol=1e-8)


def test_one_trial_fit_judges_both_a_rout_and_the_dispersion(monkeypatch):
    table, trials, trial_fit = schools(seasons=1), [], likelihood_choice.trial_fit
    table.loc[0, "home_goals"] = 13

    def counted(*arguments):
        trials.append(arguments)
        return trial_fit(*arguments)

    for module in (likelihood_choice, outliers):
        monkeypatch.setattr(module, "trial_fit", counted)
    assert not api.estimate(table, workers=1).answer.set_aside
    assert len(trials) == 1 and trials[0][0]["home_value"].max() < 13


def test_the_options_that_a_failed_trial_fit_names_do_without_it(monkeypatch):
    table = schools(seasons=1)
    table.loc[0, "home_goals"] = 13

    def failing(*_, **__):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(likelihood_choice, "find_mode", failing)
    for given in ({}, {"likelihood": "poisson"}, {"keep_outliers": True}):
        with pytest.raises(api.SoccerhaError, match=r"both .*poisson.* and .*keep_outliers"):
            api.estimate(table, workers=1, **given)
    assert api.estimate(table, workers=1, likelihood="poisson", keep_outliers=True).fits


def test_a_season_that_is_played_out_in_batches_gives_the_same_table(monkeypatch):
    result = api.estimate(schools(count=40, seasons=1), workers=1)
    whole = api.predict(result).table
    monkeypatch.setattr(season, "MANY_MATCHES", 70)
    in_batches = api.predict(result).table
    assert in_batches["team"].tolist() == whole["team"].tolist()
    np.testing.assert_allclose(in_batches[["mean", "at_home"]], whole[["mean", "at_home"]])
    np.testing.assert_allclose(in_batches["p_first"], whole["p_first"], atol=0.05)
    np.testing.assert_allclose(in_batches[["lower", "upper"]], whole[["lower", "upper"]], atol=2)


def test_groups_are_the_same_without_their_levels_in_the_fit(monkeypatch):
    rng, table = np.random.default_rng(0), schools(count=40)
    referee = rng.integers(30, size=len(table))
    rate = np.exp(0.6 + rng.normal(0, 0.3, 30)[referee])
    tilt = np.exp(rng.normal(0, 0.15, 30)[referee])
    table = table.assign(crew=referee, home_goals=rng.poisson(rate * tilt), away_goals=rng.poisson(rate / tilt))
    with_levels = api.estimate(table, by=["crew"], workers=1)
    monkeypatch.setattr("soccer_ha.model.defaults.MAX_GROUP_LEVELS", 10)
    without = api.estimate(table, by=["crew"], workers=1)
    assert "group_1_level" not in next(iter(without.fits.values())).draws
    first, second = (result.tidy().query("quantity == 'group'") for result in (with_levels, without))
    assert np.abs((first["mean"].to_numpy() - second["mean"].to_numpy()) / first["sd"]).max() < 0.2
    np.testing.assert_allclose(second["sd"], first["sd"], rtol=0.1)


def test_too_many_clubs_to_compare_or_to_rank_are_refused(monkeypatch):
    table = schools(count=40, seasons=1)
    monkeypatch.setattr(groups, "MAX_CLUBS", 39)
    monkeypatch.setattr(season, "MAX_TABLE", 39)
    with pytest.raises(api.SoccerhaError, match="40 clubs"):
        api.estimate(table, by=["team"], workers=1)
    with pytest.raises(api.SoccerhaError, match="40 teams"):
        api.predict(api.estimate(table, workers=1))
