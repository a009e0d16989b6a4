"""The second stage's means and widths, against answers that are worked out another way."""

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.estimate.estimates import Estimate, Estimates
from soccer_ha.estimate.leagues import pool, pooled_estimates
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.summaries import Summary, normal_draws


def rng(seed=0):
    return np.random.default_rng(seed)


def fixed_effects(table, effects):
    """A Poisson regression with every team-season free. Each column of `effects` has a home effect and a level."""
    season = table["season"].astype(str)
    scoring, conceding = (
        pd.concat([season + table[a], season + table[b]]) for a, b in (("home", "away"), ("away", "home"))
    )
    teams = np.hstack([pd.get_dummies(scoring), pd.get_dummies(conceding, drop_first=True)])
    effects = np.asarray(effects, float)
    columns = np.hstack([np.vstack([effects / 2, -effects / 2]), np.vstack([effects, effects]), teams])
    counts = np.concatenate([table["home_goals"], table["away_goals"]])
    coefficients = np.zeros(columns.shape[1])
    for _ in range(10):
        means = np.exp(columns @ coefficients)
        covariance = np.linalg.pinv(columns.T * means @ columns, rcond=1e-10, hermitian=True)
        coefficients += (covariance @ columns.T @ (counts - means)).clip(-1, 1)
    size = effects.shape[1]
    return coefficients[:size], covariance[:size, :size]


def with_one_clubs_home_goals_cut(random, seasons):
    table = results(random, n_teams=6, seasons=seasons)
    table[["home_goals", "away_goals"]] += random.poisson(
        table[["home_goals", "away_goals"]].mean() * 5, (len(table), 2)
    )
    hosts = table["home"] == "Club 3"
    table.loc[hosts, "home_goals"] = random.binomial(table.loc[hosts, "home_goals"], np.exp(-1.2))
    return table


@pytest.mark.slow
def test_a_large_club_effect_is_not_understated():
    """One step of the correction gave −1.04."""
    tables = (with_one_clubs_home_goals_cut(rng(seed), 50) for seed in range(8))
    gaps = [api.estimate(table, team="Club 3").answer.club.overall.gap.effect for table in tables]
    assert np.mean([gap.sd for gap in gaps]) < 0.08
    assert np.mean([gap.mean for gap in gaps]) == pytest.approx(-1.2, abs=0.05)


def test_a_clubs_difference_and_its_sd_are_those_of_a_fixed_effects_regression():
    table = results(rng(), n_teams=14, seasons=6, home_bonus=lambda t: -0.8 * (t["home"] == 6))
    club = api.estimate(table, team="Club 7", splits="2017-07-01", likelihood="poisson").answer.club
    hosts, is_late, seasons = table["home"] == "Club 7", table["season"] >= 2017, pd.get_dummies(table["season"])
    for found, columns in (([club.overall], [hosts]), (club.periods, [hosts & ~is_late, hosts & is_late])):
        means, covariance = fixed_effects(table, np.column_stack([*columns, seasons]))
        for period, mean, variance in zip(found, means, covariance.diagonal(), strict=False):
            gap, shrinkage = period.gap.effect, 1 / (1 + variance)  # by the normal(0, 1) prior
            assert gap.mean == pytest.approx(shrinkage * mean, abs=0.1 * gap.sd)
            assert gap.sd == pytest.approx(np.sqrt(shrinkage * variance), rel=0.03)


def test_groups_that_differ_widely_get_the_sds_of_a_fixed_effects_regression():
    table = results(rng(), n_teams=20, seasons=8, home_bonus=lambda t: pd.Series(0.4 * (t.index % 4) - 0.6))
    table["referee"] = np.resize(list("ABCD"), len(table))
    table = table.drop(columns="date")  # so that, like the regression, it has no controls for earlier results
    groups = api.estimate(table, by="referee", likelihood="poisson").answer.leagues[0].groups["referee"]
    means, covariance = fixed_effects(table, pd.get_dummies(table["referee"]))
    centring = np.eye(4) - 1 / 4
    sds = np.sqrt(np.diag(centring @ covariance @ centring))
    assert [level.difference.mean for level in groups.levels] == pytest.approx(centring @ means, abs=0.02)
    assert [level.difference.sd for level in groups.levels] == pytest.approx(sds, rel=0.05)
    assert [level.difference.upper - level.difference.lower for level in groups.levels] == pytest.approx(
        3.92 * sds, rel=0.08
    )


def test_a_seasons_own_sd_is_that_of_its_ratio_of_goals():
    table = results(rng(), seasons=4)
    seasons = api.estimate(table, trend=True, likelihood="poisson").answer.trend.seasons
    goals = table.groupby("season")[["home_goals", "away_goals"]].sum()
    assert [season.raw.sd for season in seasons] == pytest.approx(np.sqrt((1 / goals).sum(axis=1)).tolist(), rel=0.03)


def test_sds_over_the_years_are_those_of_generalised_least_squares(tmp_path):
    """Here every scale is at its prior's root mean square, which noisy seasons hardly change."""
    table, year = results(rng(), n_teams=10, seasons=12), np.arange(12)
    (tmp_path / "rule.csv").write_text("league,first\nToy,2016-07-01\n")
    goals = table.groupby("season")[["home_goals", "away_goals"]].sum()
    walk = 2 * 0.015**2 * np.minimum.outer(year, year)
    noise = np.diag((1 / goals).sum(axis=1) + 0.02**2 + 0.03**2)

    def sds(*steps):
        columns = np.column_stack([np.ones(12), year / 10, *steps])
        prior = np.diag([0, 1 / 0.5**2, *[1] * len(steps)])
        return np.sqrt(np.linalg.inv(columns.T @ np.linalg.solve(walk + noise, columns) + prior).diagonal())

    def ask(**question):
        return api.estimate(table, likelihood="poisson", **question).answer

    events = ask(events=tmp_path / "rule.csv").events
    assert ask(trend=True).trend.per_decade.sd == pytest.approx(
        np.sqrt(noise.diagonal().mean() / np.var(year / 10) / 12), rel=0.1
    )
    assert events.effects[0].estimate.sd == pytest.approx(sds(year >= 8)[2], rel=0.1)
    assert ask(splits="2016-07-01").leagues[0].changes[0].beyond_trend.estimate.sd == pytest.approx(
        sds(year >= 8)[2], rel=0.1
    )
    by_season = sds(*(year == one for one in range(5, 12)))[2:]
    assert [effect.sd for effect in events.studies[0].seasons.values()] == pytest.approx(by_season, rel=0.15)


def test_pooled_sds_match_a_direct_integration():
    value, sd = np.array([-0.3, -0.1, 0.05, -0.2]), np.array([0.1, 0.05, 0.12, 0.2])
    weights, means, variances = [], [], []
    spreads = np.linspace(0.0005, 0.8, 800)
    for spread in spreads:
        prior = 1 + spread**2 * np.eye(4)
        marginal = prior + np.diag(sd**2)
        gain = prior @ np.linalg.inv(marginal)
        misfit = value @ np.linalg.solve(marginal, value) + np.linalg.slogdet(marginal)[1] + (spread / 0.1) ** 2
        weights.append(np.exp(-misfit / 2))
        means.append(gain @ value)
        variances.append(np.diag(prior - gain @ prior))
    mean = np.average(means, axis=0, weights=weights)
    exact = np.sqrt(np.average(variances + (means - mean) ** 2, axis=0, weights=weights))
    pooled = pool([Summary(v, s, 0, 0) for v, s in zip(value, sd, strict=True)])
    assert pooled.values.std(axis=0)[:4] == pytest.approx(exact, rel=0.03)
    rows = [
        Estimate("home_advantage", GOALS, v + s * normal_draws(4000), league=str(v))
        for v, s in zip(value, sd, strict=True)
    ]
    assert [
        row.summary.sd for row in pooled_estimates(Estimates(rows), [row.league for row in rows])[4:]
    ] == pytest.approx(exact, rel=0.03)
    assert pooled.spread.std() == pytest.approx(np.sqrt(np.cov(spreads, aweights=weights)), rel=0.03)


@pytest.mark.stan
def test_clubs_differences_agree_with_a_joint_fit_in_stan():
    """`by="team"` also puts each club's home effect into the fit itself, as u, with the same prior.

    Only the second stage frees each club's scoring level at home. That costs nothing where the sides score alike.
    """
    bonus = rng(1).normal(0, 0.25, 14)
    table = results(rng(), n_teams=14, seasons=5)
    half = (bonus[table["home"].str[5:].astype(int) - 1] + bonus[table["away"].str[5:].astype(int) - 1]) / 4
    table["home_goals"], table["away_goals"] = rng(2).poisson(np.exp([0.75 + half, 0.75 - half]))
    result = api.estimate(table, by="team", likelihood="poisson", stan=True)
    fit, second_stage = result.fits["Toy"], result.draws("group", "model")
    joint = fit.stacked("club_home_effect") - fit.stacked("club_home_effect").mean(axis=1, keepdims=True)
    assert second_stage.columns.get_level_values("level").tolist() == list(
        fit.design.variables["club_home_effect"].labels
    )
    assert second_stage.mean().to_numpy() == pytest.approx(joint.mean(axis=0), abs=0.2 * joint.std(axis=0).mean())
    assert second_stage.std().to_numpy() == pytest.approx(joint.std(axis=0), rel=0.1)


def test_a_prior_does_not_bend_the_trend_and_the_answer_says_what_it_is_for():
    table = results(rng(), seasons=6)
    plain, pulled = (
        api.estimate(table, trend=True, priors=priors).answer for priors in ({}, {"home_advantage": (-1, 0.001)})
    )
    assert pulled.trend.seasons[0].smooth.mean == pytest.approx(plain.trend.seasons[0].smooth.mean, abs=0.01)
    assert any("prior is used for the periods" in note and "not for the trend" in note for note in pulled.notes)


def test_a_leagues_sentence_does_not_depend_on_the_length_of_other_leagues():
    short, long = results(rng(), seasons=4, n_teams=8), results(rng(1), seasons=14, n_teams=6, league="Long")
    alone, together = (api.estimate(data, splits=SPLIT).answer for data in (short, pd.concat([short, long])))
    assert together.leagues[1] == alone.leagues[0] and together.leagues[0].changes[0].beyond_trend
