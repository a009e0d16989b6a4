import numpy as np
import pandas as pd
import pytest
from made_up_shots import made_up_shots

from soccer_ha import api
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.model import FIXTURE_DRAWS
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.render.table import with_interval
from soccer_ha.studies.fans.analysis import average_changes
from soccer_ha.studies.fans.study import fans_study

SPLIT = "2019-12-15"
GROUND, FANS = 0.2, 0.6


@pytest.fixture(scope="module")
def shots():
    return made_up_shots(home_shots=lambda day: 14 * np.exp(GROUND + FANS * (day < pd.Timestamp(SPLIT))))


@pytest.fixture(scope="module")
def root(shots, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fans")
    shots.to_csv(folder / "wood.csv", index=False)
    return folder


def run(root, **question):
    return fans_study(root / "wood.csv", **question, workers=1, workspace=api.Workspace(root))


@pytest.fixture(scope="module")
def own(root):
    return run(root, split=SPLIT)


@pytest.mark.stan
def test_both_models_recover_known_effects(own):
    effects = own.table("effects").set_index(["model", "term"])
    for model in ("blog", "revised"):
        for term, truth in (("ground", GROUND), ("fans", FANS)):
            assert abs(effects.loc[(model, term), "mean"] - truth) < 3 * effects.loc[(model, term), "sd"]
        assert effects.loc[(model, "fans"), "lower"] > 0
    assert ("revised", "period_level") in effects.index
    assert ("blog", "period_level") not in effects.index
    assert (own.folder / "traces.png").is_file()


@pytest.mark.stan
def test_the_answer_gives_the_revised_effect_in_percent(own):
    fans = own.table("effects").set_index(["model", "term"]).loc["revised", "fans"]
    assert own.answer[0].startswith("Home advantage in xG was smaller without fans")
    assert "the fans {:.0%} ({:.0%} to {:.0%})".format(*np.expm1(fans[["mean", "lower", "upper"]])) in own.answer[1]


@pytest.mark.stan
def test_penalties_and_other_seasons_are_left_out(own, shots):
    matches = own.table("matches")
    kept = shots.query("season == '2019-2020' and situation != 'penalty'")
    assert (matches["home_shots"] + matches["away_shots"]).sum() == len(kept)
    assert any("56 matches of other seasons" in note for note in own.notes)


@pytest.mark.stan
def test_the_tables_are_those_of_predict_on_the_stored_fits(own):
    points = own.table("points").set_index(["model", "team"])
    for model, fit in (("blog", "blog.nc"), ("revised", "revised")):
        season = api.predict(own.folder / fit).table.set_index(["scenario", "team"])
        assert points.loc[(model, "Elm"), "home_without_fans"] == season.loc[("without fans", "Elm"), "at_home"]
        assert points.loc[(model, "Elm"), "total_with_fans"] == season.loc[("with fans", "Elm"), "mean"]
    assert (points["home_change"] < 0).all()
    fixture = own.table("fixture").query("model == 'blog'")
    assert fixture["scenario"].tolist() == ["with fans", "without fans", "neutral ground"]
    assert fixture["away_goals_mean"].nunique() == 1


@pytest.mark.stan
def test_the_average_change_in_points_has_an_interval_and_agrees_with_predict(own):
    home, total = average_changes(load_fit(own.folder / "blog.nc").thinned(FIXTURE_DRAWS))
    predicted = own.table("points").query("model == 'blog'")[["home_change", "total_change"]].mean()
    np.testing.assert_allclose([home.mean, total.mean], predicted, atol=0.05)
    assert home.lower < home.mean - 1 and home.upper < 0
    assert any(
        f"all 56 matches without fans changes the average team's home points by {with_interval(home, 1)}" in line
        for line in own.findings
    )


@pytest.mark.stan
def test_higher_ratings_are_better(own):
    ratings = own.table("ratings").query("model == 'revised'").set_index("team")
    matches = own.table("matches")
    for column, own_side in (("attack_mean", True), ("defence_mean", False)):
        home, away = ("home_xg", "away_xg") if own_side else ("away_xg", "home_xg")
        total = (matches.groupby("home")[home].sum() + matches.groupby("away")[away].sum()).astype(float)
        assert ratings[column].corr(total) * (1 if own_side else -1) > 0.5


@pytest.mark.stan
def test_own_files_are_published_apart_and_reused(root, own):
    assert not api.Workspace(root).study("fans").exists()
    assert run(root, split=SPLIT).reused


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({}, "wood has no known restart date"),
        ({"split": "2019-07-01"}, "No season of wood has matches both before"),
        ({"split": SPLIT, "home": "Elm"}, "both --home and --away"),
        ({"split": SPLIT, "home": "Elm", "away": "Brich"}, "Did you mean Birch"),
    ],
)
def test_an_unanswerable_question_is_explained(root, question, message):
    with pytest.raises(SoccerhaError, match=message):
        run(root, **question)
