"""Which leagues, which eras, which measures; a covariate's shape; and doing it again."""

import json
import os
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results, with_shots

from soccer_ha import api


def leagues(advantages, afters=None, seasons=3, **columns):
    rng, afters = np.random.default_rng(1), afters or advantages
    tables = [
        results(rng, before, after, seasons=seasons, league=f"L{number}").assign(
            **{name: values[number] for name, values in columns.items()}
        )
        for number, (before, after) in enumerate(zip(advantages, afters, strict=True))
    ]
    return pd.concat(tables, ignore_index=True)


def plain_log_ratios(table):
    totals = table.groupby("league")[["home_goals", "away_goals"]].sum()
    return np.log(totals["home_goals"] / totals["away_goals"]), np.sqrt((1 / totals).sum(axis=1))


def test_one_league_on_each_side_is_about_those_two():
    table = leagues([0.45, 0.05], sex=["men", "women"])
    result, (ratios, errors) = api.estimate(table, by="sex"), plain_log_ratios(table)
    found = result.as_json()["across_leagues"]["sex"]
    assert [level["level"] for level in found["levels"]] == ["men", "women"]
    assert found["differ"]
    assert found["difference"]["mean"] == pytest.approx(ratios["L1"] - ratios["L0"], abs=0.015)
    assert found["difference"]["sd"] == pytest.approx(np.hypot(*errors), rel=0.1)
    assert "lower for women than for men" in result.findings[0]
    assert "about L0 and L1 alone" in result.findings[0]


def test_the_interval_allows_for_the_leagues_scatter():
    table = leagues([0.0, 0.5, 0.1, 0.6, 0.1, 0.6, 0.2, 0.7], kind="aaaabbbb")
    found = api.estimate(table, by="kind").as_json()["across_leagues"]["kind"]
    ratios = plain_log_ratios(table)[0].to_numpy().reshape(2, 4)
    assert not found["differ"]
    assert found["difference"]["sd"] == pytest.approx(np.sqrt(ratios.var(axis=1, ddof=1).sum() / 4), rel=0.2)


def test_leagues_that_differ_are_named_and_their_average_is_never_alone():
    table = leagues([0.3, 0.3, 0.3, 0.3, 0.75])
    asked = api.estimate(table, by="league")
    found = asked.as_json()["across_leagues"]["league"]
    assert found["differ"]
    assert "above their average in L4" in asked.findings[0]
    assert found["spread"]["mean"] == pytest.approx(
        np.std([level["per_match"]["mean"] for level in found["levels"]], ddof=1), rel=0.2
    )
    assert "The leagues clearly differ" in api.estimate(table).findings[0]
    assert "differ" not in api.estimate(table[table["league"] != "L4"]).findings[0]


def test_a_leagues_column_applies_to_the_change():
    crowds = [5_000, 10_000, 20_000, 30_000, 40_000, 45_000]
    table = leagues([0.4] * 6, [0.5 - crowd / 40_000 for crowd in crowds], seasons=2, mean_crowd=crowds)
    result = api.estimate(table, splits=SPLIT, covariates="mean_crowd")
    found = result.as_json()["across_leagues"]["mean_crowd"]
    assert found["of"]["quantity"] == "change"
    assert found["slope"]["lower"] < -found["slope"]["per"] / 40_000 < found["slope"]["upper"] < 0
    assert "more negative with each 10,000 more of mean_crowd" in result.findings[0]
    assert len(result.plot("across-leagues-1").axes) == 1


def test_one_league_cannot_be_compared():
    with pytest.raises(api.SoccerhaError, match="needs two leagues"):
        api.estimate(leagues([0.3]), by="league")


def test_a_bent_history_is_described_and_a_straight_one_is_not():
    def history(curve):
        table = results(np.random.default_rng(2), 0, 0, seasons=50, home_bonus=lambda t: curve(t["season"]))
        return api.estimate(table, trend=True)

    bent = history(lambda year: 0.7 - 0.6 * ((year - 1990) / 10).clip(0, 1))
    eras = bent.as_json()["trend"]["eras"]
    assert eras["start"]["mean"] == pytest.approx(0.7, abs=0.12)
    assert eras["now"]["mean"] == pytest.approx(0.1, abs=0.12)
    assert eras["most_from_year"]["lower"] <= 1993 <= eras["most_from_year"]["upper"]
    assert eras["most_until_year"]["lower"] <= 1999 <= eras["most_until_year"]["upper"]
    assert "did not move in a straight line" in bent.findings[0]
    assert history(lambda year: 0.7 - 0.6 * (year - 1970) / 50).as_json()["trend"]["eras"] is None


def test_a_league_that_joins_makes_no_era():
    rng = np.random.default_rng(3)
    old, new = results(rng, 0.1, 0.1, seasons=30, league="Old"), results(rng, 0.7, 0.7, seasons=15, league="New")
    assert api.estimate(pd.concat([old, new], ignore_index=True), trend=True).as_json()["trend"]["eras"] is None


@pytest.mark.parametrize(("shape", "is_a_line"), [(lambda x: 0.6 * x, True), (lambda x: 0.6 * (x > 0), False)])
def test_a_covariates_bins_follow_the_data(shape, is_a_line):
    rng = np.random.default_rng(4)
    full = pd.Series(rng.random(2400) * (rng.random(2400) > 0.2))
    table = results(rng, 0, 0, seasons=10, home_bonus=lambda _: shape(full)).assign(full=full)
    result = api.estimate(table, covariates="full")
    assert ("straight line clearly misdescribes" not in result.findings[0]) == is_a_line
    assert "with each 0.1 more of full" in result.findings[0]
    bins = result.answer.estimates.select("covariate_bin")
    assert bins[0].level == "0" and sum(one.matches for one in bins) == len(table)
    for one in bins:
        assert one.summary.mean == pytest.approx(np.log(one.record.home_mean / one.record.away_mean), abs=0.06)


def test_several_outcomes_are_each_ones_usual_answer(tmp_path):
    rng = np.random.default_rng(5)
    table = with_shots(results(rng), rng)
    both = api.estimate(table, outcome=["goals", "shots"], out=tmp_path)
    alone = [api.estimate(table, outcome=name).as_json() | {"folder": str(tmp_path / name)} for name in both.estimates]
    assert both.as_json() == {"estimates": alone}
    home, away = table[["home_shots", "away_shots"]].mean()
    assert both.table()["percent_mean"].iloc[1] == pytest.approx(200 * (home - away) / (home + away), rel=0.03)
    assert (tmp_path / "side-by-side.png").exists() and (tmp_path / "shots" / "report.html").exists()

    api.estimate(table, out=tmp_path)
    assert not list(tmp_path.glob("shots/[!.]*"))


@pytest.mark.parametrize(
    "twice", [["--team", "A", "--team", "B"], ["--since=2019-01-01", "--since", "2020-01-01"], ["--rename=A=B"]]
)
def test_an_option_given_twice_is_refused(soccerha, twice):
    result = soccerha("estimate", "none.csv", *twice, "--rename", "A=C")
    assert result.returncode == 1 and "Keep one." in result.stderr


def test_the_recorded_command_and_call_give_the_same_answer(soccerha, tmp_path):
    path = tmp_path / 'Ann\'s "best" data' / "my results.csv"
    path.parent.mkdir()
    results(np.random.default_rng(6)).to_csv(path, index=False)

    first = soccerha(
        "estimate", path, "--split", SPLIT[:10], "--period-name", "it's $1", "--period-name", "b", "--json"
    )
    (folder,) = (tmp_path / "outputs" / "estimates").iterdir()
    program, *words = shlex.split((folder / "command.txt").read_text())
    assert program == "soccerha"
    assert json.loads(soccerha(*words).stdout) == json.loads(first.stdout)
    page = (folder / "report.html").read_text()
    assert "soccerha estimate" in page and tmp_path.name not in page

    result = api.estimate(path, api.Question(splits=[SPLIT]), sampling=api.Sampling(seed=7), out=tmp_path / "a")
    call = (result.save(tmp_path / "b") / "command.txt").read_text()
    assert eval(call, {"api": api}).as_json() == result.as_json()


def test_a_file_name_that_is_not_utf8_is_spelt_out_on_the_page(soccerha, tmp_path):
    name = os.fsdecode(b"r\xe9sultats.csv")
    results(np.random.default_rng(6), n_teams=6).to_csv(tmp_path / name, index=False)
    assert soccerha("estimate", name, "--quick", "--out", "out").returncode == 0
    assert "r\\xe9sultats.csv&#39; --quick" in (tmp_path / "out" / "report.html").read_text()
    assert b"r\xe9sultats.csv" in (tmp_path / "out" / "command.txt").read_bytes()


def test_a_period_without_hosts_is_left_out():
    table = results(np.random.default_rng(7), seasons=3)
    table["neutral"] = table["date"].between("2018-08-01", "2018-12-31")
    result = api.estimate(table, splits=["2018-08-01", "2019-01-01"])
    assert len(result.answer.leagues[0].periods) == 2
    assert result.answer.set_aside == {"in a period without hosts": table["neutral"].sum()}


def test_leagues_whose_scoring_differs_agree_with_their_plain_margins():
    rng = np.random.default_rng(8)
    low, high = (results(rng, seasons=8, league=name) for name in ("Low", "High"))
    for table, means in ((low, (1.0, 0.55)), (high, (2.7, 2.0))):
        table[["home_goals", "away_goals"]] = rng.poisson(means, (len(table), 2))
    table = pd.concat([low, high], ignore_index=True)
    margins = (table["home_goals"] - table["away_goals"]).groupby(table["league"]).mean()
    result = api.estimate(table, by="league")
    assert result.answer.pooled[0].per_match.mean == pytest.approx(margins.mean(), abs=0.02)
    assert "(as a ratio) is higher in Low than in High" in result.findings[0]
    quoted = re.search(r"own level of scoring it is (\S+) in High and (\S+) in Low", result.findings[0]).groups()
    assert list(map(float, quoted)) == pytest.approx(margins[["High", "Low"]].tolist(), abs=0.02)


def test_a_history_that_fell_and_rose_names_its_low():
    table = results(np.random.default_rng(9), 0, 0, seasons=40, home_bonus=lambda t: abs(t["season"] - 2000) / 28)
    assert "at its lowest in" in api.estimate(table, trend=True).findings[0]


def test_side_by_side_says_what_each_row_is():
    table = leagues([0.45, 0.05], sex=["men", "women"])
    both = api.estimate(table, outcome=["goals", "wins"], by="sex")
    assert set(both.table()["what"]) == {"Worth by sex: women less men", "Worth, overall"}
    assert set(both.tidy()["measure"]) == {"goals", "wins"}
    of_club = api.estimate(table[table["league"] == "L0"], outcome=["goals", "wins"], team="Club 3")
    assert of_club.table()["what"].iloc[0] == "Club 3, less its league"


def test_side_by_side_shows_its_reading_and_says_where_measures_have_fewer_matches():
    rng = np.random.default_rng(5)
    table = with_shots(results(rng), rng)
    both = api.estimate(table, outcome=["goals", "shots"])
    assert both.charts()["side-by-side"].note.startswith("Toy, 2018 to 2020: 480 matches.")
    assert "fewer" not in both.charts()["side-by-side"].note
    assert any(part.words.startswith("For example") for part in both.asides())
    table.loc[:99, ["home_shots", "away_shots"]] = np.nan
    assert "Some measures have fewer" in api.estimate(table, outcome=["goals", "shots"]).charts()["side-by-side"].note


def test_methods_describe_a_bend_only_where_there_is_one():
    table = results(np.random.default_rng(5), n_teams=8, seasons=9).drop(columns="league")
    plain, split = api.estimate(table, trend=True), api.estimate(table, trend=True, splits="2015-07-01")
    assert "bend" not in plain.methods and "bend" in split.methods
    assert "504 matches, played from" in plain.methods and "style + quality" in plain.methods


def test_methods_describe_no_bend_where_the_periods_are_not_stretches_of_time(tmp_path):
    rng = np.random.default_rng(5)
    table = results(rng, n_teams=8, seasons=9)
    table["kick_off"] = rng.choice(["early", "late"], len(table))
    (tmp_path / "rule.csv").write_text(f"league,first\n{table['league'].iloc[0]},2016-07-01\n")
    result = api.estimate(table, period_column="kick_off", events=tmp_path / "rule.csv")
    assert "a step for each state" in result.methods and "bend" not in result.methods


def test_the_figure_of_several_measures_names_them_in_words():
    table = with_shots(results(np.random.default_rng(5)), np.random.default_rng(6))
    table = table.rename(columns={f"{side}_shots": f"{side}_yellow_cards" for side in ("home", "away")})
    title = api.estimate(table, outcome=["goals", "yellow-cards"]).charts()["side-by-side"].title
    assert title == "Home advantage side by side: goals and yellow cards"
