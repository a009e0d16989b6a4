"""The study of xG on the pinned shots, against an independent calculation."""

import numpy as np
import pandas as pd
import pytest
from made_up_shots import made_up_shots, write_as_statsbomb
from page_commands import run_commands
from quoted import Results

from soccer_ha import api
from soccer_ha.studies.shot_model import TERMS

pytestmark = pytest.mark.reproduction


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return api.Workspace(tmp_path_factory.mktemp("pinned"))


@pytest.fixture(scope="module")
def study(shared, workspace):
    study = api.xg_study(mirror=str(shared / "mirror"), workspace=workspace)
    assert study.folder == workspace.study("xg")
    return study


def test_coefficients_match_an_independent_fit(study):
    table = pd.read_csv(study.folder / "coefficients.csv")
    assert (list(table), table["term"].tolist()) == (["term", "coef", "se"], list(TERMS))
    np.testing.assert_allclose(table["coef"], [-1.2792, -0.1042, 0.0311, 0.9580, 2.6166, -1.1672], atol=0.002)
    np.testing.assert_allclose(table["se"], [0.0613, 0.0026, 0.0009, 0.0558, 0.0598, 0.0267], atol=0.0001)


def test_ten_match_regressions_match_an_independent_fit(study):
    table = study.table("ten-match")
    assert set(table["windows"]) == {8558}
    np.testing.assert_allclose(table["r2"], [0.2561, 0.3087, 0.3048], atol=0.002)
    assert len(study.table("r2-surface")) == 38 * 38


def test_the_halfway_ranking_matches_an_independent_one(study):
    table = study.table("ranking")
    assert table["xg_rank"].tolist() == [5, 1, 6, 3, 2, 4, 8, 12, 7, 15, 19, 9, 14, 11, 13, 16, 10, 18, 20, 17]
    assert table["points"].tolist() == [49, 43, 40, 39, 39, 36, 27, 26, 24, 24, 23, 22, 22, 21, 20, 18, 16, 14, 13, 12]
    official = study.table("comparison").query("where == 'Table 8' and quantity == 'rank'")
    assert table["team"].tolist() == official.sort_values("printed")["item"].tolist()
    gaps = study.table("halfway-rankings")["gap"].abs()
    assert ((gaps >= 7).sum(), len(gaps)) == (43, 294)


def test_showing_another_league_leaves_the_papers_results(study, shared, workspace):
    before = (study.folder / "ranking.csv").read_bytes()
    focus = api.Focus(league="italy-serie-a")
    other = api.xg_study(focus=focus, mirror=str(shared / "mirror"), workspace=workspace)
    assert other.table("ranking")["team"].iloc[0] == "Juventus"
    assert (study.folder / "ranking.csv").read_bytes() == before


def test_the_page_quotes_the_output(study):
    page, compared = Results("xg"), study.table("comparison").set_index(["where", "item", "quantity"]).sort_index()
    printed, ours = compared["printed"], compared["ours"]
    page.quotes("{} shots in {} matches", *ours["Section 3.1", "Sample"][["shots", "matches"]])
    terms = study.table("coefficients").set_index("term")
    for term in ("intercept", "header"):
        page.quotes(f"| {term} | {{}} ({{}}) |", *terms.loc[term])
    for label in ("distance, per metre", "angle, per degree", "free kick", "penalty"):
        name = label.split(",")[0]
        theirs = printed["Table 3", name.capitalize(), "coef"]
        page.quotes(f"| {label} | {{}} ({{}}) | {{}} |", *terms.loc[name.replace(" ", "_")], theirs)

    r2 = study.table("ten-match").set_index("predictor")["r2"]
    gaps = study.table("r2-gaps").query("predictor == 'xg_difference'").set_index("against")[["gap", "lower", "upper"]]
    page.quotes("| xG difference | {} | {} |", r2["xg_difference"], printed["Table 5", "xG difference", "r2"])
    page.quotes("{} | {} | {} ({} to {})", r2["points"], printed["Table 5", "Points", "r2"], *gaps.loc["points"])
    page.quotes("{} | not tested | {} ({} to {})", r2["goal_difference"], *gaps.loc["goal_difference"])
    surface = study.table("r2-surface")
    wins = [(surface["xg_difference"] > surface[other]).sum() for other in ("points", "goal_difference")]
    page.quotes("{} pairs of window lengths it beats points in {} (the paper: all)", len(surface), wins[0])
    page.quotes("goal difference in {}.", wins[1])
    far = 100 * compared.loc[("Figure 3", "Gap of 7 ranks or more", "share"), ["ours", "printed"]]
    page.quotes("{}% of teams are seven places or more from their rank by xG (the paper: {}%)", *far)
    excess = 100 * study.table("calibration").query("0.5 < predicted < 0.7").eval("predicted - observed")
    page.quotes("chances of 0.5 to 0.7 by {} to {} percentage points", excess.min(), excess.max())
    outside = 100 * study.table("short-term-ratios").query("matches == 5").eval("below + above")
    page.quotes("{}% of the offensive and {}% of the defensive", *outside)

    others = study.table("other-models")[["ten_match_r2", "lowest_ratio", "highest_ratio"]].to_numpy()
    for label, row in zip(("above", "post", "headers", "game state"), others, strict=True):
        page.quotes(f"{label} | {{}} | {{}} to {{}} |", *row)
    page.quotes("rises to {}.", printed["Footnote 20", "Game state", "lowest offensive ratio"])
    page.assert_all_checked()


def test_the_pages_commands_run(study, workspace, soccerha):
    (workspace.root / "my-shots").mkdir()
    made_up_shots().to_csv(workspace.root / "my-shots" / "wood.csv", index=False)
    write_as_statsbomb(made_up_shots([2019]), workspace.root / "open-data" / "data")
    run_commands("xg", workspace.root, soccerha)
