"""Each team's chance of each place."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.forecast.positions import position_chances


@pytest.fixture(scope="module")
def halfway(tmp_path_factory):
    table = results(np.random.default_rng(0), n_teams=10).iloc[:-45]
    return api.estimate(table, quick=True, out=tmp_path_factory.mktemp("halfway"))


def test_places_go_by_total_then_by_margin_then_by_chance():
    totals, margins = np.tile([5, 9, 5, 1, 1], (4000, 1)), np.tile([0, -3, 2, 7, 7], (4000, 1))
    found = position_chances(list("ABCDE"), totals, margins, np.random.default_rng(0))
    assert found.loc["B", 1] == found.loc["C", 2] == found.loc["A", 3] == 1
    assert np.allclose(found.loc[["D", "E"], [4, 5]], 0.5, atol=0.03)


def test_the_command_gives_the_top_the_bottom_and_every_place(halfway, soccerha, tmp_path):
    printed = soccerha("predict", halfway.folder, "--top", 4, "--bottom", 2, "--json", "--out", "season")
    answer = json.loads(printed.stdout)
    positions, today = pd.DataFrame(answer["positions"]).T, pd.DataFrame(answer["today"]).set_index("team")
    assert positions.shape == (10, 10) and list(positions.index) == list(today.index)
    assert np.allclose(positions.sum(axis=0), 1) and np.allclose(positions.sum(axis=1), 1)
    for column, places in (("p_first", [0]), ("p_top", [0, 1, 2, 3]), ("p_bottom", [8, 9])):
        assert np.allclose(today[column], positions[places].sum(axis=1))
    assert today["p_top"].iloc[0] > 0.9 and today["p_bottom"].iloc[-1] > 0.5
    assert (tmp_path / "season" / "positions.png").exists()


def test_a_forecast_shows_the_bottom_three_unasked(halfway):
    assert "Bottom 3, %" in str(api.predict(halfway)) and "Top" not in str(api.predict(halfway))


def test_a_replay_has_places_too():
    estimate = api.estimate(results(np.random.default_rng(0), n_teams=6), splits=SPLIT, quick=True)
    replay = api.predict(estimate, top=2)
    assert np.allclose(replay.table.groupby("scenario")["p_top"].sum(), 2) and "then in the top 2" in str(replay)
    last_period = replay.table[replay.table["scenario"] == estimate.fits["Toy"].model.periods[-1]]
    assert list(replay.positions[1]) == list(last_period["p_first"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"top": 10}, "10 teams, so `top` must be from 1 to 9"),
        ({"bottom": 0}, "`bottom` must be from 1 to 9"),
        ({"top": 2, "home": "Club 2", "away": "Club 3"}, "go with a season's table"),
    ],
)
def test_mistakes(halfway, arguments, message):
    with pytest.raises(api.SoccerhaError, match=message):
        api.predict(halfway, **arguments)
