import numpy as np
import pytest
from made_up_shots import TRUTH, made_up_shots

from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.shot_model import TERMS, fit_shot_model, with_features
from soccer_ha.studies.xg.calibration import calibration, held_out_probabilities
from soccer_ha.studies.xg.other_models import angle_at_nearer_post


def test_the_angle_is_that_between_the_posts():
    shots = made_up_shots((2018,)).head(50)
    shots.loc[0, ["x", "y"]] = 0.99, 0.5  # wider than a right angle
    ball = 105 * shots["x"] + 68j * shots["y"]
    angle = np.abs(np.angle((105 + 37.66j - ball) / (105 + 30.34j - ball), deg=True))
    np.testing.assert_allclose(with_features(shots)["angle"], angle)
    np.testing.assert_allclose(with_features(shots)["distance"], np.abs(105 + 34j - ball))


def test_the_model_recovers_known_coefficients_with_sandwich_errors():
    shots = with_features(made_up_shots(range(2010, 2020)))
    model = fit_shot_model(shots)
    assert ((model.coefficients["coef"] - TRUTH).abs() < 3.5 * model.coefficients["se"]).all()
    x, p = shots.assign(intercept=1)[list(TERMS)].to_numpy(), model.probability(shots).to_numpy()
    bread = np.linalg.inv(x.T * (p * (1 - p)) @ x)
    sandwich = bread @ (x.T * (shots["goal"].to_numpy() - p) ** 2 @ x) @ bread
    np.testing.assert_allclose(model.coefficients["se"], np.sqrt(np.diag(sandwich)), rtol=1e-6)


def test_a_held_out_season_does_not_inform_its_own_predictions():
    shots = with_features(made_up_shots())
    late = shots["season"] == "2019-2020"
    held_out = held_out_probabilities(shots, shots["season"])
    np.testing.assert_allclose(held_out[late], fit_shot_model(shots[~late]).probability(shots[late]))
    bands = calibration(shots["goal"], held_out)
    assert (bands["shots"].sum(), bands["goals"].sum()) == (len(shots), shots["goal"].sum())


def test_samples_that_cannot_identify_the_model():
    shots = made_up_shots()
    penalty = shots["situation"] == "penalty"
    assert fit_shot_model(with_features(shots[~penalty])).absent_terms == ["penalty"]
    for faulty, message in (
        (shots.head(30), "needs 20 goals"),
        (shots[~penalty | (shots["result"] == "goal")], "Every penalty was scored"),
        (shots.assign(x=0.9, y=0.5), "too alike"),
    ):
        with pytest.raises(SoccerhaError, match=message):
            fit_shot_model(with_features(faulty))


def test_the_other_angle_is_taken_at_the_nearer_post():
    ten_out = made_up_shots((2018,)).head(3).assign(x=1 - 10 / 105, y=0.5 + np.array([2, 13.66, -13.66]) / 68)
    np.testing.assert_allclose(angle_at_nearer_post(ten_out), [0, 45, 45])
