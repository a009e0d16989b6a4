"""The goal-timing study on made-up matches."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.goal_timing import goal_timing_study
from soccer_ha.studies.goal_timing.cox import CoxFit, fit_cox
from soccer_ha.studies.goal_timing.curves import Baseline, residuals
from soccer_ha.studies.goal_timing.findings import hazard_ratio
from soccer_ha.studies.goal_timing.frailty import PenalisedLikelihood, fit_frailty
from soccer_ha.studies.goal_timing.models import MODELS, design
from soccer_ha.studies.goal_timing.records import goal_records, split_at_events
from soccer_ha.studies.goal_timing.sample import read_sample

SLOPE, RATE = 1.9, 0.008
RESULTS = """Date,Home,Away,Score,home_odds,draw_odds,away_odds
2023-08-12,Ashford,Brigg,2-1,2,4,4
2023-08-19,Brigg,Colne,0-0,3,3,2
2023-08-26,Colne,Ashford,0-1,4,3,2
"""
GOALS = """date,home,away,minute,team
2023-08-12,Ashford,Brigg,45+3,Ashford
2023-08-12,Ashford,Brigg,45+1,Brigg
2023-08-12,Ashford,Brigg,70,home
2023-08-26,Colne,Ashford,90+2,away
"""


def simulate(count, variance=0.0, rate=RATE):
    """Home goals at `rate` a minute times exp(SLOPE × ProbWin), times a gamma frailty of this variance."""
    rng = np.random.default_rng(0)
    matches = pd.DataFrame({"season": "2023", "prob_win": rng.uniform(0.1, 0.8, count)})
    frailty = rng.gamma(1 / variance, variance, count) if variance else 1
    home = rng.poisson(90 * rate * frailty * np.exp(SLOPE * matches["prob_win"]))
    sides = [(True, home), (False, rng.poisson(1, count))]
    goals = pd.concat(pd.DataFrame({"match": matches.index.repeat(n), "by_home": side}) for side, n in sides)
    time = rng.uniform(0, 90, len(goals))
    return matches, goals.assign(minute=np.ceil(time).astype(int)).iloc[np.argsort(time)].reset_index(drop=True)


def untied_records():
    """No two events share a minute, so the plain textbook formulas apply."""
    records = goal_records(*simulate(150, variance=1.0))
    return records.assign(event=records["event"] & ~records.duplicated(["stop", "event"]))


def read(folder, results=RESULTS, goals=GOALS, options=ReadOptions(), skip_faulty=False):
    (folder / "results.csv").write_text(results, "utf-8")
    (folder / "goals.csv").write_text(goals, "utf-8")
    return read_sample([folder / "results.csv"], [folder / "goals.csv"], options, skip_faulty, Workspace(folder))


def waits(sample):
    return goal_records(sample.matches, sample.goals)[["start", "stop", "event"]].to_numpy().tolist()


def test_records_are_censored_truncated_and_moved_out_of_a_shared_minute(tmp_path):
    sample = read(tmp_path)
    assert waits(sample) == [[0, 45, False], [45, 46, True], [0, 90, False], [0, 90, False]]
    assert sample.matches["prob_win"].to_list() == pytest.approx([1 / 2, 2 / 7, 3 / 13])


def test_goal_files_may_be_laid_out_otherwise(tmp_path):
    goals = """Our goals

Day;Game;When;Side
13.08.2023;ASHFORD v Brigg Town;45+3';H
13.08.2023;ASHFORD v Brigg Town;45+1';Brigg Town
Day;Game;When;Side
13.08.2023;ASHFORD v Brigg Town;70';H
26.08.2023;COLNE VS. ASHFORD 0:1;92;A
01.01.2020;Colne v Brigg;5;A
"""
    options = ReadOptions({"goal_date": "Day", "goal_minute": "When"}, renames={"Brigg Town": "Brigg"})
    sample = read(tmp_path, goals=goals, options=options)
    assert [item.reason for item in sample.set_aside] == ["goals outside the results' seasons"]
    assert waits(sample) == waits(read(tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("70,home", "70,away", "goals.csv, line 3: .* goals make 1-2, but the score is 2-1"),
        ("0-0", "1-0", "results.csv, line 3: .* goals make 0-0, but the score is 1-0"),
        ("3,3,2", "3,,2", "results.csv, line 3: in Brigg v Colne .* odds are missing"),
        ("4,3,2", "3/1,3,2", "results.csv, line 4: .* not decimal odds"),
        ("4,3,2", "25,33,50", "results.csv, line 4: .* inverses add up to about 1"),
        ("4,3,2", "4,3,210", "results.csv, line 4: .* inverses add up to about 1"),
        ("draw_odds", "x", "results.csv has no odds"),
        ("70,home", "61+1,home", "goals.csv, line 4: .* neither 45 nor 90"),
        ("70,home", "0,home", "goals.csv, line 4: .* is not a minute"),
        ("70,home", "70,Colne", "goals.csv, line 4: the scoring team 'Colne' is neither"),
        ("Ashford,Brigg,70", "Ashfield,Brigg,70", "goals.csv, line 4: .* no team 'Ashfield'.* --rename"),
        ("26,Colne,Ashford,90", "22,Colne,Ashford,90", "goals.csv, line 5: the results have no match"),
        ("minute", "when", "goals.csv has no column .* --column goal_minute=HEADER"),
    ],
)
def test_bad_input_gets_its_file_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(SoccerhaError, match=message):
        read(tmp_path, RESULTS.replace(old, new), GOALS.replace(old, new))


def test_a_running_score_orders_and_checks_the_goals(tmp_path):
    rows = zip(
        GOALS.replace("45+3", "45").replace("45+1", "45").split(), ["GH,GA", "1,1", "0,1", "2,1", "0,1"], strict=True
    )
    goals = "".join(f"{row},{score}\n" for row, score in rows)
    assert waits(read(tmp_path, goals=goals))[:2] == [[0, 45, False], [45, 46, True]]
    with pytest.raises(SoccerhaError, match=r"line 3: .* running score"):
        read(tmp_path, goals=goals.replace("Brigg,0,1", "Brigg,1,0"))


def test_skipped_matches_are_listed(tmp_path):
    sample = read(tmp_path, RESULTS.replace("3,3,2", ",,"), skip_faulty=True)
    assert sample.matches["home"].to_list() == ["Ashford", "Colne"]
    assert [item.where for item in sample.set_aside] == ["Brigg v Colne on 2023-08-19"]
    assert not sample.warnings


def test_skipping_matches_with_goals_is_said_to_favour_goalless_ones(tmp_path):
    sample = read(tmp_path, goals=GOALS.rsplit("2023", 1)[0], skip_faulty=True)
    assert "goalless ones from 33.3% to 50.0%" in sample.warnings[0]


def test_skipping_every_match_gives_the_cause(tmp_path):
    with pytest.raises(SoccerhaError, match=r"Every match is set aside, .* Ashford v Brigg .* odds are missing"):
        read(tmp_path, RESULTS.replace(",2\n", ",\n").replace(",4\n", ",\n"), skip_faulty=True)


def test_minutes_that_restart_at_half_time_are_noticed(tmp_path):
    goals = GOALS.splitlines()[0] + "".join(f"\n2023-08-12,Ashford,Brigg,{minute},home" for minute in range(1, 46))
    sample = read(tmp_path, RESULTS.replace("2-1", "45-0").replace("0-1", "0-0"), goals)
    assert "No goal comes after minute 45" in sample.warnings[-1]


@pytest.mark.parametrize("variance", [0.0, 0.8])
def test_the_frailty_fit_recovers_a_known_variance(variance):
    records = goal_records(*simulate(3000, variance, rate=0.012))
    frailty = fit_frailty(records, fit_cox(records, MODELS["III"]))
    assert frailty.variance == pytest.approx(variance, abs=0.2)
    assert abs(frailty.fit.coef["ProbWin"] - SLOPE) < 3 * frailty.fit.se["ProbWin"]


def test_the_frailty_likelihood_is_the_one_that_em_reaches():
    records, shape = untied_records(), 2.0
    plain = fit_cox(records, MODELS["III"])
    likelihood = PenalisedLikelihood(records, plain)
    rows = split_at_events(records)
    match, minute = rows["match"].to_numpy(), pd.factorize(rows["minute"])[0]
    ratio = np.exp(plain.coef["ProbWin"] * rows["prob_win"].to_numpy())
    events = np.bincount(match, rows["event"])
    frailty = np.ones(len(events))
    for _ in range(300):
        hazard = ratio / np.bincount(minute, ratio * frailty[match])[minute]
        frailty = (shape + events) / (shape + np.bincount(match, hazard))
    by_match = gammaln(shape + events) - gammaln(shape) + shape * np.log(shape) + events
    by_match -= (shape + events) * np.log(shape + np.bincount(match, hazard))
    expected = by_match.sum() + np.log(hazard[rows["event"]]).sum()
    assert likelihood.maximise(1 / shape, np.zeros(1))[0] == pytest.approx(expected, abs=1e-6)


def test_frailty_errors_follow_the_curvature_and_vanishing_frailty_is_statsmodels_fit():
    records = goal_records(*simulate(400, variance=1.0, rate=0.012))
    plain = fit_cox(records, MODELS["III"])
    likelihood, frailty = PenalisedLikelihood(records, plain), fit_frailty(records, plain)
    assert likelihood.maximise(1e-6)[0] == pytest.approx(plain.log_likelihood, abs=1e-3)
    one_error_away = (frailty.fit.coef + frailty.fit.se - plain.coef) / plain.se
    drop = frailty.fit.log_likelihood - likelihood.maximise(frailty.variance, one_error_away.to_numpy())[0]
    assert drop == pytest.approx(0.5, abs=0.01)


def test_residuals_count_only_the_minutes_at_risk():
    records = untied_records()
    fit = fit_cox(records, MODELS["VI"])
    expected = np.zeros(len(records))
    for minute in records.loc[records["event"], "stop"]:
        at_risk = records[(records["start"] < minute) & (minute <= records["stop"])]
        ratio = np.exp(design(at_risk.assign(minute=minute), fit.model, fit.seasons) @ fit.coef)
        expected[at_risk.index] += ratio / ratio.sum()
    found, event = residuals(records, fit), records["event"].to_numpy()
    assert found["martingale"].to_numpy() == pytest.approx(event - expected)
    assert found["deviance"][~event].to_numpy() == pytest.approx(-np.sqrt(2 * expected[~event]))


def test_survival_curves_recover_a_constant_rate():
    records = goal_records(*simulate(2000))
    baseline = Baseline.of(records, fit_cox(records, MODELS["IV"]))
    for first_goal in (0, 30):
        curve = baseline.survival(0.5, first_goal).set_index("minute")
        truth = np.exp(-RATE * np.exp(SLOPE * 0.5) * (75 - first_goal))
        width = curve.at[75, "upper"] - curve.at[75, "lower"]
        assert abs(curve.at[75, "survival"] - truth) < 0.75 * width < 0.06


def test_a_combined_hazard_ratio_counts_the_covariance():
    covariance = np.array([[9, 0, 0], [0, 0.05, -0.01], [0, -0.01, 0.01]])
    fit = CoxFit(MODELS["VI"], ["2023"], pd.Series({"a": 5, "b": -1, "c": 0.5}), covariance, 0)
    # The variance is 0.05 - 4 × 0.01 + 4 × 0.01.
    assert hazard_ratio(fit, {"c": 2, "b": 1}) == "1.00 (95% interval 0.65 to 1.55)"


def test_own_files_get_their_own_folder_which_is_reused(tmp_path, soccerha):
    matches, goals = simulate(132)
    matches[["home", "away"]] = list(permutations([f"=Club {letter}" for letter in "ABCDEFGHIJKL"], 2))
    scores = pd.crosstab(goals["match"], goals["by_home"]).reindex(matches.index, fill_value=0)
    matches = matches.assign(date=pd.date_range("2023-03-01", periods=132), hg=scores[True], ag=scores[False])
    other = 2 / (1 - matches["prob_win"])
    matches.assign(AvgH=1 / matches["prob_win"], AvgD=other, AvgA=other).to_csv(tmp_path / "r.csv", index=False)
    goals = goals.join(matches[["date", "home", "away"]], on="match")
    goals.assign(team=np.where(goals["by_home"], "home", "away")).to_parquet(tmp_path / "g.parquet")

    result = soccerha("study", "goal-timing", tmp_path / "r.csv", "--goals", tmp_path / "g.parquet", "--out", "mine")
    assert "In 132 matches" in result.stdout, result.stderr
    folder = tmp_path / "mine"
    manifest = (folder / "manifest.json").read_text()
    assert (folder / json.loads(manifest)["details"]["figure"]).is_file()
    assert not (folder / "comparison.csv").exists() and not (tmp_path / "outputs").exists()
    written = (folder / "report.html").stat().st_mtime_ns
    study = goal_timing_study(tmp_path / "r.csv", tmp_path / "g.parquet", folder, workspace=Workspace(tmp_path))
    assert study.reused and (folder / "report.html").stat().st_mtime_ns == written
    assert list(study.coefficients["model"].unique()) == ["I", "II", "III", "IV", "V", "VI", "VII"]


@pytest.mark.parametrize(
    ("out", "message"),
    [("outputs/studies/goal-timing", "is kept for a study"), (".", "holds other files"), ("mine", "need 20 of each")],
)
def test_own_files_replace_nothing_and_must_be_enough(tmp_path, out, message):
    read(tmp_path)
    files = tmp_path / "results.csv", tmp_path / "goals.csv"
    with pytest.raises(SoccerhaError, match=message):
        goal_timing_study(*files, tmp_path / out, workspace=Workspace(tmp_path))


def test_a_season_without_a_home_goal_is_refused():
    records = goal_records(*simulate(100))
    records.loc[records.index[~records["event"]][:2], "season"] = "2024"
    with pytest.raises(SoccerhaError, match="do not determine the effects"):
        fit_cox(records, MODELS["III"])
