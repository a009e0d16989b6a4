"""The goal-timing study on made-up matches."""

import json
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln
from statsmodels.duration.hazard_regression import PHReg
from test_goal_timing_sample import read

from soccer_ha.cli.study_options import print_study
from soccer_ha.errors import SoccerhaError
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.goal_timing.analysis import analyse
from soccer_ha.studies.goal_timing.cox_fit import CoxFit, fit_cox
from soccer_ha.studies.goal_timing.cox_models import MODELS, design
from soccer_ha.studies.goal_timing.findings import hazard_ratio, headline
from soccer_ha.studies.goal_timing.frailty import PenalisedLikelihood, fit_frailty
from soccer_ha.studies.goal_timing.study import goal_timing_study
from soccer_ha.studies.goal_timing.survival_curves import Baseline, residuals
from soccer_ha.studies.goal_timing.waits import goal_records, split_at_events

SLOPE, RATE = 1.9, 0.008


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


@pytest.fixture(scope="module")
def null_analysis():
    return analyse(goal_records(*simulate(400)))


def untied_records():
    """No two events share a minute, so the plain textbook formulas apply."""
    records = goal_records(*simulate(150, variance=1.0))
    return records.assign(event=records["event"] & ~records.duplicated(["stop", "event"]))


@pytest.mark.parametrize("name", MODELS)
def test_the_cox_fits_are_those_of_statsmodels(name):
    matches, goals = simulate(200)
    records, model = goal_records(matches.assign(season=np.resize(["2021", "2022", "2023"], 200)), goals), MODELS[name]
    fit, rows = fit_cox(records, model), split_at_events(records)
    theirs = PHReg(
        rows["minute"].to_numpy(float),
        fit.design(rows),
        status=rows["event"].to_numpy(int),
        entry=rows["minute"].to_numpy() - 0.5,
        strata=rows["goal"].to_numpy() if model.stratified else None,
        ties="efron",
    ).fit()
    assert fit.coef.to_numpy() == pytest.approx(theirs.params, abs=1e-8)
    assert fit.covariance == pytest.approx(theirs.cov_params(), abs=1e-8)
    assert fit.log_likelihood == pytest.approx(theirs.llf, abs=1e-8)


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


def test_frailty_errors_follow_the_curvature_and_vanishing_frailty_is_the_plain_fit():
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


def test_without_odds_unknown_strength_is_not_called_an_effect_of_scoring_first():
    analysis = analyse(goal_records(*simulate(1200, variance=1.0)))
    assert analysis.fits["I"].coef["FirstGoalTeam"] > 3 * analysis.fits["I"].se["FirstGoalTeam"]
    verdict, scorer = headline(analysis, has_odds=False)
    assert "conceded" not in verdict and "may only show that it was the stronger team" in scorer


@pytest.mark.parametrize(
    ("p", "verdict", "is_named"), [(0.5, "no clear", False), (0.03, "no clear", True), (0.001, "mixed", True)]
)
def test_the_headline_does_not_hide_another_test_of_timing(null_analysis, p, verdict, is_named):
    tests = null_analysis.tests.assign(p=np.where(null_analysis.tests["model"] == "IV", p, 0.5))
    sentence = headline(replace(null_analysis, tests=tests), has_odds=True)[0]
    assert f"there is {verdict} evidence" in sentence
    assert (f"other tests of timing has p = {p:.3f}" in sentence) == is_named


def test_own_files_get_their_own_folder_which_is_reused(tmp_path, soccerha, capsys):
    matches, goals = simulate(132)
    matches[["home", "away"]] = list(permutations([f"=Club {letter}" for letter in "ABCDEFGHIJKL"], 2))
    scores = pd.crosstab(goals["match"], goals["by_home"]).reindex(matches.index, fill_value=0)
    matches = matches.assign(date=pd.date_range("2023-03-01", periods=132), hg=scores[True], ag=scores[False])
    other = 2 / (1 - matches["prob_win"])
    matches.assign(AvgH=1 / matches["prob_win"], AvgD=other, AvgA=other).to_csv(tmp_path / "r.csv", index=False)
    goals = goals.join(matches[["date", "home", "away"]], on="match")
    goals.assign(team=np.where(goals["by_home"], "home", "away")).to_parquet(tmp_path / "g.parquet")

    result = soccerha("study", "goal-timing", tmp_path / "r.csv", "--goals", tmp_path / "g.parquet", "--out", "mine")
    assert result.stdout.startswith("In 132 matches") and "Likelihood-ratio" not in result.stdout, result.stderr
    folder = tmp_path / "mine"
    manifest = (folder / "manifest.json").read_text()
    assert (folder / json.loads(manifest)["details"]["figure"]).is_file()
    assert not (folder / "comparison.csv").exists() and not (tmp_path / "outputs").exists()
    written = (folder / "report.html").stat().st_mtime_ns
    study = goal_timing_study(tmp_path / "r.csv", tmp_path / "g.parquet", folder, workspace=Workspace(tmp_path))
    assert study.reused and (folder / "report.html").stat().st_mtime_ns == written
    assert list(study.table("coefficients")["model"].unique())[:7] == ["I", "II", "III", "IV", "V", "VI", "VII"]
    print_study(study, verbose=True)
    printed = " ".join(capsys.readouterr().out.split())
    assert "Likelihood-ratio" in printed and all(printed.count(finding) == 1 for finding in study.findings)


@pytest.mark.parametrize(
    ("out", "message"),
    [("outputs/studies/goal-timing", "is kept for a study"), (".", "holds other files"), ("mine", "need 20 of each")],
)
def test_own_files_replace_nothing_and_must_be_enough(tmp_path, out, message):
    read(tmp_path)
    files = tmp_path / "results.csv", tmp_path / "goals.csv"
    with pytest.raises(SoccerhaError, match=message):
        goal_timing_study(*files, tmp_path / out, workspace=Workspace(tmp_path))


def test_terms_that_cannot_be_told_apart_are_refused():
    records = goal_records(*simulate(100))
    is_later = records["match"] >= 50
    records = records.assign(season=np.where(is_later, "2024", "2023"), prob_win=np.where(is_later, 0.7, 0.3))
    with pytest.raises(SoccerhaError, match="do not determine the effects"):
        fit_cox(records, MODELS["III"])


def test_a_season_without_a_home_goal_is_refused():
    records = goal_records(*simulate(100))
    records.loc[records.index[~records["event"]][:2], "season"] = "2024"
    with pytest.raises(SoccerhaError, match="do not determine the effects"):
        fit_cox(records, MODELS["III"])
