import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results
from scipy import stats

from soccer_ha import api
from soccer_ha.estimate.power import _detectable
from soccer_ha.forecast.fixture import fixture_by_period
from soccer_ha.forecast.season import season_by_period
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A fit of a season whose last 30 fixtures are not played yet."""
    folder = tmp_path_factory.mktemp("running")
    table = results(np.random.default_rng(0), 0.6, 0.1, n_teams=12)
    table.loc[table.index[-30:], ["home_goals", "away_goals"]] = None
    table.to_csv(folder / "results.csv", index=False)
    return table, api.estimate(folder / "results.csv", api.Question(splits=[SPLIT]), quick=True, out=folder / "fit")


def test_a_fixture_equals_a_calculation_from_the_posterior(running):
    prediction = api.predict(running[1].folder, "club 12", "CLUB 3")
    posterior = load_fit(running[1].posteriors["Toy"])
    home, away = (posterior.design.teams.labels.index(f"Club {n} 2019-2020") for n in (12, 3))
    draws = {name: posterior.thinned(2000).stacked(name).astype(float) for name in posterior.draws}
    level = draws["intercept"][:, 1] + draws["period_level"][:, 0]
    first = np.exp(level + draws["attack"][:, home] + draws["defence"][:, away])
    second = np.exp(level + draws["attack"][:, away] + draws["defence"][:, home])
    before, after, neutral = prediction.forecasts
    halfway = np.exp(draws["home_advantage"][:, 1] / 2)
    assert neutral.home_more.mean == pytest.approx(
        stats.skellam.sf(0, first * halfway, second * halfway).mean(), abs=1e-4
    )
    assert after.scores["0-0"] == pytest.approx(np.exp(-first * np.exp(draws["home_advantage"][:, 1]) - second).mean())
    assert before.home_more.mean + before.level.mean + before.away_more.mean == pytest.approx(1)


def test_the_rest_of_a_season_adds_to_the_real_points(running):
    table, estimated = running
    rest, whole = api.predict(estimated.folder), api.predict(estimated.folder, season="2019/20", whole=True)
    assert (rest.counted_matches, rest.simulated_matches, whole.simulated_matches) == (102, 30, 132)
    played = table[table["season"] == 2019].dropna()
    points = (2 + (played["home_goals"] != played["away_goals"])).sum()
    assert rest.table.groupby("scenario")["mean"].sum().between(points + 60, points + 90).all()
    assert np.allclose(rest.table.groupby("scenario")["p_first"].sum(), 1)
    at_home = whole.table.groupby("scenario")["at_home"].sum()
    assert at_home[f"before {SPLIT}"] > at_home["neutral ground"] + 30


@pytest.mark.slow
def test_expected_points_are_the_fixtures_chances_whatever_the_seed(running):
    first, second = (api.predict(running[1].folder, whole=True, seed=seed).table for seed in (1, -1))
    assert first["mean"].tolist() == second["mean"].tolist()
    forecasts = [api.predict(running[1].folder, "Club 1", f"Club {n}").forecasts[0] for n in range(2, 13)]
    at_home = first.query("team == 'Club 1'")["at_home"].iloc[0]
    assert at_home == pytest.approx(sum(3 * f.home_more.mean + f.level.mean for f in forecasts), abs=0.15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"home": "Club 1"}, "both `home` and `away`"),
        ({"home": "Clb 12", "away": "Club 1"}, "Did you mean Club 12"),
        ({"season": "1999"}, "It has 2018-2019"),
    ],
)
def test_mistakes(running, arguments, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.predict(running[1].folder, **arguments)


def test_the_papers_fits_predict_too(finished_demo, soccerha):
    fits = finished_demo[0] / "outputs/demo/fits"
    cards = soccerha(
        "predict", fits / "published/simulated-north/yellow-cards.nc", "--home", "Club 1", "--away", "Club 2"
    )
    assert "Home has more" in cards.stdout
    season = json.loads(soccerha("predict", fits / "revised/simulated-north/goals.nc", "--json").stdout)
    assert {row["scenario"] for row in season["table"]} == {"pre", "post", "neutral ground"}


@pytest.mark.slow
def test_power_follows_the_normal_theory(soccerha, tmp_path):
    table = results(np.random.default_rng(0), seasons=3)
    table.to_csv(tmp_path / "results.csv", index=False)
    result = soccerha("power", "results.csv", "--split", SPLIT, "--change", "-0.25", "--json")
    (league,) = json.loads(result.stdout)["leagues"]
    totals = table.groupby(table["date"] >= SPLIT)[["home_goals", "away_goals"]].sum().to_numpy() * [[1, 1], [0.78, 1]]
    sd = np.sqrt((1 / totals).sum())
    assert league["power"] == pytest.approx(stats.norm.cdf(0.25 / sd - 1.96), abs=0.08)
    assert league["detectable_change"] == pytest.approx(2.8 * sd, rel=0.1)
    assert len(league["placebos"]) == 20 and max(placebo["date"] for placebo in league["placebos"]) < SPLIT


def test_in_tiny_data_the_detectable_change_allows_for_the_prior():
    prior_sds, sd = np.ones(2), 0.8
    change, error = _detectable(sd, prior_sds), (sd**-2 - 1 / 2) ** -0.5
    estimates = np.random.default_rng(0).normal(change, error, 100_000) * sd**2 / error**2
    assert np.mean(estimates > 1.96 * sd) == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("factor", [100, 10_000])
def test_high_counts_take_little_memory(running, factor):
    fit = load_fit(running[1].posteriors["Toy"])
    fit = replace(fit, draws=fit.draws | {"intercept": fit.draws["intercept"] + np.log(factor)})
    tracemalloc.start()
    forecast = fixture_by_period(fit, "Club 1", "Club 2").forecasts[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6 and forecast.home_mean.mean > factor / 2


def test_a_table_of_points_counts_wins_whatever_the_likelihood(running):
    fit = replace(load_fit(running[1].posteriors["Toy"]).thinned(50), outcome=KNOWN_OUTCOMES["points"])
    season = season_by_period(fit, None, whole=True, seed=1)
    assert season.unit == "wins" and np.allclose(season.table.groupby("scenario")["mean"].sum(), 132)


def test_a_team_without_a_usable_result_is_left_out_unless_it_has_fixtures(running):
    fit = load_fit(running[1].posteriors["Toy"]).thinned(50)

    def with_guest(status):
        guest = fit.matches.tail(1).assign(away="Guest", status=status, home_value=np.nan, used=False)
        return season_by_period(replace(fit, matches=pd.concat([fit.matches, guest])), None, whole=True, seed=1)

    season = with_guest("played")
    assert (season.teams_left_out, season.simulated_matches) == (["Guest"], 132)
    with pytest.raises(api.SoccerhaError, match="Guest has no usable result"):
        with_guest("unplayed")


def test_points_at_a_neutral_ground_are_not_won_at_home(running):
    fit = load_fit(running[1].posteriors["Toy"]).thinned(50)
    fit = replace(fit, matches=fit.matches.assign(neutral=fit.matches["home"] == "Club 1"))
    table = season_by_period(fit, None, whole=False, seed=1).table
    assert ((table["at_home"] == 0) == (table["team"] == "Club 1")).all()


def test_power_names_the_likelihoods_that_it_covers(running):
    question = api.Question(splits=[SPLIT], likelihood="dixon-coles")
    with pytest.raises(api.SoccerhaError, match="Choose a `likelihood` from: poisson"):
        api.power(running[1].folder.with_name("results.csv"), question, -0.2)
