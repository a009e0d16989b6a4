"""`estimate` on a DataFrame, and what its result offers."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results
from matplotlib.figure import Figure

from soccer_ha import api
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.model.priors import Normal
from soccer_ha.model.terms.home import HomeAdvantage


@pytest.fixture(scope="module")
def frame():
    table = results(np.random.default_rng(0), 0.5, 0.0, n_teams=8)
    return table.rename(columns={"home": "HomeTeam", "away": "AwayTeam", "home_goals": "FTHG", "away_goals": "FTAG"})


def test_the_example_of_the_manual(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = api.estimate(frame, splits=["2020-03-12"])
    assert not list(tmp_path.iterdir()) and result.folder is None
    change = result.answer.leagues[0].changes[0]
    assert result.table("changes").loc[0, "change_mean"] == change.estimate.mean
    assert isinstance(result.plot("changes"), Figure)
    fixtures = pd.DataFrame({"home": ["Club 8", "club 1"], "away": ["Club 1", "Club 8"]}, index=[7, 7])
    predicted = result.predict(fixtures)
    assert list(predicted) == ["home", "away", "p_home", "p_draw", "p_away"] and list(predicted.index) == [7, 7]
    assert np.allclose(predicted[["p_home", "p_draw", "p_away"]].sum(axis=1), 1)
    assert predicted["p_home"].iloc[0] > predicted["p_home"].iloc[1]
    assert len(repr(result)) < 400 and "<table" in result._repr_html_()

    result.save("folder")
    assert {"report.html", "changes.csv", "estimate.json"} < {path.name for path in (tmp_path / "folder").iterdir()}
    stored, fit = load_fit(tmp_path / "folder" / "toy.nc"), result.fits["Toy"]
    assert stored.model == fit.model and stored.draws.keys() == fit.draws.keys()
    assert all(np.array_equal(stored.draws[name], draws) for name, draws in fit.draws.items())


@pytest.mark.filterwarnings("ignore:Estimated shape parameter", "ignore::matplotlib.MatplotlibDeprecationWarning")
@pytest.mark.parametrize("stan", [False, pytest.param(True, marks=pytest.mark.stan)])
def test_arviz_works_on_the_result_and_on_its_file(frame, stan, tmp_path):
    matplotlib.use("agg")
    result = api.estimate(frame, splits=[SPLIT], stan=stan)
    data, before = result.to_arviz(), result.answer.leagues[0].periods[0].home_advantage
    assert arviz.summary(data, round_to=3).loc[f"home_advantage[before {SPLIT}]", "mean"] == round(before.mean, 3)
    assert list(data["observed_data"]["home_value"].values) == list(frame.sort_values("date", kind="stable")["FTHG"])
    loo = arviz.loo(data)
    assert -3.5 < (loo.elpd if hasattr(loo, "elpd") else loo.elpd_loo) / len(frame) < -2.5
    arviz.plot_trace(data, var_names=["home_advantage"])
    if hasattr(arviz, "plot_ppc_dist"):
        arviz.plot_ppc_dist(data, kind="ecdf", num_samples=5)
    else:
        arviz.plot_ppc(data, num_pp_samples=5)
    matplotlib.pyplot.close("all")

    path = result.save(tmp_path / "saved") / "toy.nc"
    opened = arviz.from_netcdf(path)
    assert "attack[Club 1 2019-2020]" in arviz.summary(opened, kind="stats").index
    assert np.array_equal(opened["posterior"]["attack"].values, result.fits["Toy"].draws["attack"])
    assert opened["constant_data"]["home"].values[0] == result.fits["Toy"].matches["home"][0]
    assert api.predict(path, "Club 1", "Club 2").season == "2019-2020"


def test_several_leagues_are_told_apart(frame):
    other = frame.assign(league="Other").replace(r"Club", "Side", regex=True)
    result = api.estimate(pd.concat([frame, other]))
    with pytest.raises(api.SoccerhaError, match="Name a league"):
        result.to_arviz()
    assert result.to_arviz("other")["posterior"]["team_season"].values[0].startswith("Side")
    chances = result.predict(pd.DataFrame({"home": ["Club 8", "Side 8"], "away": ["Club 1", "Side 1"]}))["p_home"]
    assert chances[0] == pytest.approx(chances[1], abs=0.01)
    with pytest.raises(api.SoccerhaError, match="not clear which league"):
        result.predict(pd.DataFrame({"home": ["Club 8"], "away": ["Side 1"]}))


def test_a_prior_is_used_and_stored(frame, soccerha, tmp_path):
    frame.to_csv(tmp_path / "results.csv", index=False)
    assert soccerha("estimate", "results.csv", "--prior", "home_advantage=-1,0.001", "--out", "out").returncode == 0
    fit = load_fit(tmp_path / "out" / "toy.nc")
    assert fit.model.term(HomeAdvantage).prior == Normal(-1, 0.001)
    assert fit.stacked("home_advantage").mean() == pytest.approx(-1, abs=0.005)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"priors": {"home": (0, 1)}}, "Choose from: home_advantage, intercept"),
        ({"priors": {"home_advantage": (0, 0)}}, "a positive sd"),
        ({"split": SPLIT}, "no argument 'split'"),
        ({"quick": True, "sampling": api.Sampling(draws=500)}, "`quick=True` forbids Stan"),
        ({"since": "2031-01-01"}, "The data runs from 2018-08-19"),
        ({"where": {"season": "1999"}}, "Its values are: 2018-2019, 2019-2020"),
    ],
)
def test_mistakes_name_their_cause(frame, asked, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.estimate(frame, **asked)


def test_rows_are_chosen_by_date_and_value(frame):
    def matches(**asked):
        return api.estimate(frame, **asked).answer.leagues[0].periods[0].matches

    first, last = frame["date"].iloc[[10, 89]].dt.date
    assert matches(since=first, until=str(last)) == 80
    assert matches(where={"Season": "2019/20"}) == 56
    assert matches(where={"neutral": "no", "season": ["2018-19", "2019-20"]}) == 112


def test_power_takes_a_frame_and_keywords(frame):
    (league,) = api.power(frame, change=-0.5, splits=SPLIT, simulations=10, workers=1).leagues
    assert league.matches_before + league.matches_after == len(frame)
