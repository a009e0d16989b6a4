"""`tidy()`, `draws()`, the JSON and the sentences are views of the same draws."""

import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.estimate.estimates import AVERAGE, LABELS
from soccer_ha.estimate.report.topics import findings
from soccer_ha.inference.arviz_bridge import arviz

SPLIT = "2019-07-01"
COLUMNS = ["quantity", *LABELS, "matches", "unit", "mean", "sd", "lower", "upper"]


def league(name="Toy", seasons=4, seed=0):
    table = results(
        np.random.default_rng(seed),
        0.0,
        0.0,
        n_teams=12,
        seasons=seasons,
        league=name,
        home_bonus=lambda t: 0.8 * (t["date"] < SPLIT),
    )
    table = table.assign(home=name + " " + table["home"], away=name + " " + table["away"])
    return table.assign(referee=np.resize(list("PQRST"), len(table)))


def as_cards(table):
    """The sides' counts change places, so that home advantage is what it was."""
    return table.rename(columns={"home_goals": "away_yellow_cards", "away_goals": "home_yellow_cards"})


QUESTIONS = {
    "split": ({"splits": SPLIT}, "change", lambda json: json["leagues"][0]["changes"][0]["per_match"]),
    "trend": ({"trend": True}, "trend", lambda json: json["trend"]["per_match"]),
    "event": ({"events": "rule.csv"}, "event", lambda json: json["events"][0]["per_match"]),
    "group": (
        {"by": "referee"},
        "group",
        lambda json: json["leagues"][0]["groups"]["referee"]["levels"][0]["per_match"],
    ),
    "club": ({"team": "Toy Club 3"}, "club", lambda json: json["leagues"][0]["team"]["overall"]["per_match"]),
    "pooled": ({"splits": SPLIT}, "change", lambda json: json["pooled"]["changes"][0]["per_match"]),
}


@pytest.mark.parametrize("outcome", ["goals", "yellow-cards"])
@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.slow
def test_tidy_equals_the_json_the_sentence_and_the_draws(name, outcome, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rule.csv").write_text(f"league,first\nToy,{SPLIT}\n")
    asked, quantity, in_json = QUESTIONS[name]
    table = league(seasons=11 if name == "trend" else 4)
    if name == "pooled":
        table = pd.concat([table, league("Other", seed=1)])
    result = api.estimate(table if outcome == "goals" else as_cards(table), outcome=outcome, **asked)
    tidy = result.tidy()
    assert list(tidy) == COLUMNS and not tidy.duplicated(["quantity", *LABELS]).any()

    row, json = tidy[tidy["quantity"] == quantity].iloc[0], in_json(result.answer.as_json())
    sign = 1 if outcome == "goals" else -1  # the JSON keeps the model's sign
    assert [row["mean"], row["sd"]] == pytest.approx([sign * json["mean"], json["sd"]])
    assert [row["lower"], row["upper"]] == pytest.approx(sorted([sign * json["lower"], sign * json["upper"]]))
    assert row["league"] == (AVERAGE if name == "pooled" else "Toy")
    assert row["unit"].startswith(f"{outcome.replace('-', ' ')} a match")
    if name in ("split", "event", "pooled"):
        assert row["upper"] < 0

    sentence = findings(result.answer)[0].replace("−", "-").replace(" at a fixed total", "")
    if name == "group":
        assert f"{tidy.loc[tidy['quantity'] == 'group_spread', 'upper'].item():.2f}" in sentence
    else:
        way = -1 if ", by " in sentence and row["mean"] < 0 else 1
        mean, (lower, upper) = way * row["mean"], sorted(way * row[["lower", "upper"]])
        assert f"{mean:z.2f} {row['unit']} (95% interval {lower:z.2f} to {upper:z.2f})" in sentence

    for prob, scale in ((0.95, "per_match"), (0.9, "model")):
        for own, rows in result.tidy(prob, scale).groupby("quantity"):
            limits = np.quantile(result.draws(own, scale), [(1 - prob) / 2, (1 + prob) / 2], axis=0)
            assert pytest.approx(rows[["lower", "upper"]].to_numpy()) == limits.T


def test_the_draws_are_stored_and_go_to_arviz(tmp_path):
    result = api.estimate(league(), trend=True, out=tmp_path)
    for group in (arviz.from_netcdf(tmp_path / "tidy.draws.nc")["posterior"], result.to_arviz()["estimates"]):
        assert group["trend"].values[0] == pytest.approx(result.draws("trend").to_numpy(), abs=1e-6)
        assert list(group["trend_row"].values) == ["Toy"]
    assert pd.read_csv(tmp_path / "tidy.csv")["upper"].tolist() == pytest.approx(result.tidy()["upper"].tolist())
    assert api.predict(tmp_path, "Toy Club 1", "Toy Club 2").league == "Toy"


def test_a_wrong_argument_is_named():
    result = api.estimate(league(seasons=1))
    for call, message in (
        (lambda: result.tidy(90), "prob is the share"),
        (lambda: result.tidy(scale="log"), "scale is 'per_match' or 'model'"),
        (lambda: result.draws("trend"), "no quantity 'trend'. It has: home_advantage"),
    ):
        with pytest.raises(api.SoccerhaError, match=message):
            call()
