"""Reading shots, and the shot model. `made_up_shots` serves the other tests of these studies too."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import paper_leagues
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.studies.xg.checks import oddities
from soccer_ha.studies.xg.reading import read_shots
from soccer_ha.studies.xg.shot_model import (
    TERMS,
    calibration,
    fit_shot_model,
    held_out_probabilities,
    match_table,
    with_features,
)

TRUTH = pd.Series([-1.0, -0.1, 0.03, 0.9, 2.0, -1.1], TERMS)
TEAMS = ("Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "=Oak & <Co>")
SMALL = """\
date,home,away,home_goals,away_goals,side,x,y,result,situation,body_part
2021-08-14,Alder,Birch,2,0,home,0.9,0.5,goal,open play,foot
2021-08-14,Alder,Birch,2,0,home,0.8,0.4,saved,free kick,foot
2021-08-14,Alder,Birch,2,0,away,0.02,0.5,own goal,corner,head
2021-08-21,Birch,Alder,0,0,away,0.95,0.6,missed,corner,head
"""


def made_up_shots(years=(2018, 2019), home_shots=lambda day: 14, seed=1):
    """Double round robins with a match every four days, and goals from the coefficients TRUTH."""
    rng = np.random.default_rng(seed)
    sides = []
    for year in years:
        for number, (home, away) in enumerate(rng.permutation(list(permutations(TEAMS, 2)))):
            day = pd.Timestamp(year, 8, 15) + pd.Timedelta(days=4 * number)
            for side, team, other, rate in (("home", home, away, home_shots(day)), ("away", away, home, 14)):
                attack, leakiness = 0.1 * (3.5 - TEAMS.index(team)), 0.25 * (-1) ** TEAMS.index(other)
                count = rng.poisson(rate * np.exp(attack + leakiness))
                sides += [(f"{year}-{year + 1}", day, home, away, side)] * count
    shots = pd.DataFrame(sides, columns=["season", "date", "home", "away", "side"])
    n = len(shots)
    shots = shots.assign(
        x=rng.uniform(0.72, 0.96, n).round(3),
        y=rng.uniform(0.3, 0.7, n).round(3),
        situation=rng.choice(["open play", "free kick", "penalty"], n, p=[0.85, 0.1, 0.05]),
        body_part=rng.choice(["foot", "header"], n, p=[0.8, 0.2]),
        result="",
    )
    goal = rng.random(n) < expit(with_features(shots).assign(intercept=1)[TERMS] @ TRUTH)
    goals = {
        f"{side}_goals": (goal & (shots["side"] == side)).groupby(shots["date"]).transform("sum")
        for side in ("home", "away")
    }
    return shots.assign(result=np.where(goal, "goal", "no goal"), **goals)


def read(tmp_path, *texts, keep_incomplete=False, **options):
    paths = [tmp_path / f"wood-{2021 + index}.csv" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    return read_shots(paths, paper_leagues(), ReadOptions(**options), keep_incomplete)


def test_own_goals_count_in_the_score_but_are_not_shots(tmp_path):
    sample = read(tmp_path, SMALL)
    table = match_table(sample.matches, sample.shots.assign(xg=[0.5, 0.25, 0.1]))
    columns = ["league", "season", "home_goals", "home_shots", "away_shots", "home_xg", "away_xg"]
    assert table[columns].to_numpy().tolist() == [
        ["wood", "2021-2022", 2, 2, 0, 0.75, 0],
        ["wood", "2021-2022", 0, 0, 1, 0, 0.1],
    ]
    assert oddities(sample.shots, sample.matches)[0].startswith("2 matches in which a side has no shot")


def test_spreadsheet_habits_are_read_alike(tmp_path):
    text = SMALL.replace(",", ";").replace("0.", "0,").replace("side", "Who").replace("Alder;0", " ALDER ;0")
    text = "\ufeffMy shots\n\n" + text.replace("2021-08-14", "14/08/2021").replace("2021-08-21", "21/08/2021")
    plain, odd = read(tmp_path, SMALL), read(tmp_path, text, columns={"side": "who"})
    pd.testing.assert_frame_equal(plain.shots, odd.shots)
    pd.testing.assert_frame_equal(plain.matches.drop(columns="line"), odd.matches.drop(columns="line"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.8,0.4", "80,0.4", "line 3: '80' under 'x' is off the pitch"),
        ("0.8,0.4", "0.8,-0.4", "line 3: '-0.4' under 'y' is off the pitch"),
        ("0.8,0.4", "0.8,", "line 3: 'y' is empty"),
        ("saved", "parried", "line 3: 'parried' under 'result' is not one of"),
        ("missed", "goal", "line 5: this goal for Alder contradicts the score"),
        ("own goal", "missed", "line 2: .* no row for 1 goal"),
        ("2,0,home,0.8", "3,0,home,0.8", "line 3: .* another score at .*line 2"),
        ("Birch,2,0,home,0.8", "Brich,2,0,home,0.8", "line 3: .* does not join with .*line 2.*--rename"),
        ("Birch,Alder", "Alder,Alder", "line 5: 'Alder' plays itself"),
        ("free kick,foot", "free kick,foot,1", "line 3: there are more cells than headers"),
        ("0,home,0.8", "0,Cedar,0.8", "line 3: the side 'Cedar' is neither 'Alder' nor 'Birch'"),
        ("body_part", "limb", "has no column for body_part"),
    ],
)
def test_bad_input_is_refused_with_its_place(tmp_path, old, new, message):
    with pytest.raises(SoccerhaError, match=f"wood-2021.csv,? {message}"):
        read(tmp_path, SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0,away,", "0,ALDER,"),
        ("0.02,0.5,own goal,corner,head", ",,own goal,,"),
        ("2021-08-21", f"{SMALL.splitlines()[0]}\n2021-08-21"),
    ],
    ids=["a team for its side", "an own goal without details", "files pasted together"],
)
def test_other_ways_to_write_the_same_shots(tmp_path, old, new):
    head, tail = SMALL.rsplit(old, 1)
    pd.testing.assert_frame_equal(read(tmp_path, head + new + tail).shots, read(tmp_path, SMALL).shots)


def test_a_league_in_two_letter_cases_and_a_season_with_a_decimal_comma(tmp_path):
    extra = ["league,season", *['Wood,"2021,0"'] * 3, "WOOD,2021"]
    sample = read(tmp_path, "\n".join(map(",".join, zip(SMALL.splitlines(), extra, strict=True))))
    assert (sample.leagues, sample.seasons) == (["Wood"], ["2021"])


def test_files_that_split_a_league_by_their_names_are_reported(tmp_path):
    header, *rows = SMALL.splitlines()
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for path, part in zip(paths, (rows[:3], rows[3:]), strict=True):
        path.write_text("\n".join([header, *part]), "utf-8")
    apart = read_shots(paths, paper_leagues())
    assert "'first' and 'second' within a month" in oddities(apart.shots, apart.matches)[-1]


def test_a_repeated_row_is_reported(tmp_path):
    sample = read(tmp_path, SMALL + SMALL.splitlines()[-1])
    assert oddities(sample.shots, sample.matches)[-1].endswith("too high (kept): Birch v Alder on 2021-08-21.")


def test_wrong_axes_are_refused_even_in_one_match(tmp_path):
    shots = made_up_shots((2018,))
    turned = shots["x"].mask(shots["date"] == shots["date"].max(), 1 - shots["x"])
    for faulty in (shots.assign(x=turned), shots.assign(x=shots["y"], y=shots["x"])):
        with pytest.raises(SoccerhaError, match=r"csv, line \d+: .* shots from its own half"):
            read(tmp_path, faulty.to_csv(index=False))


def test_a_match_in_two_files_is_refused(tmp_path):
    with pytest.raises(SoccerhaError, match=r"wood-2022.csv, line 2: .* is also at .*wood-2021.csv, line 2"):
        read(tmp_path, SMALL, SMALL)


def test_an_incomplete_match_is_kept_on_request_and_named(tmp_path):
    sample = read(tmp_path, SMALL.replace("own goal", "missed"), keep_incomplete=True)
    assert sample.matches["missing_goals"].tolist() == [1, 0]
    assert "Alder v Birch on 2021-08-14" in oddities(sample.shots, sample.matches)[0]


def test_a_name_that_changes_between_files_is_reported_and_can_be_joined(tmp_path):
    texts = SMALL, SMALL.replace("2021", "2022").replace("Birch", "Birch City")
    apart = read(tmp_path, *texts, season_start="07-01")
    assert "wood-2022.csv, line 2: 'Birch City' may be 'Birch'" in oddities(apart.shots, apart.matches)[-1]
    assert set(read(tmp_path, *texts, renames={"birch city": "Birch"}).matches["home"]) == {"Alder", "Birch"}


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
    x, p = shots.assign(intercept=1)[TERMS].to_numpy(), model.probability(shots).to_numpy()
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
