"""The goal-timing study on the pinned data, against an independent calculation."""

import re
import shutil

import pandas as pd
import pytest
from page_commands import LAYOUTS, run_commands
from quoted import Results

from soccer_ha import api

pytestmark = pytest.mark.reproduction

TERMS = ("ProbWin", "Season", "Goal", "TimeOfFirstGoal", "FirstGoalTeam", "TimeFromFirstGoal", "log TimeFromFirstGoal")
REFERENCE = {
    "I": (1.9242, 0.1395, -0.2962, 0.0120, -0.0963, 0.0087),
    "III": (1.8724, 0.1443),
    "IV": (1.8778, 0.1412, None, 0.0056),
    "V": (1.8846, 0.1396, -0.3589, 0.0120, None, 0.0088),
    "VI": (1.8906, 0.1404, -0.6497, 0.0116, None, None, 0.1841),
    "VII": (1.8829, 0.1342),
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return api.Workspace(tmp_path_factory.mktemp("timing"))


@pytest.fixture(scope="module")
def study(shared, workspace):
    return api.goal_timing_study(mirror=str(shared / "mirror"), workspace=workspace)


def test_the_records(study):
    records = study.table("records")
    assert (len(records), (records["goal"] == 2).sum(), (~records["event"]).sum()) == (1433, 673, 697)
    example = records.query("home == 'Newcastle' and away == 'West Ham'")
    assert example[["start", "stop", "event"]].to_numpy().tolist() == [[0, 19, True], [19, 29, False]]


@pytest.mark.parametrize("model", REFERENCE)
def test_coefficients_are_within_a_twentieth_of_a_standard_error(study, model):
    table = pd.read_csv(study.folder / "coefficients.csv")
    assert list(table.columns[:4]) == ["model", "term", "coef", "se"]
    ours = table[table["model"] == model].set_index("term")
    reference = pd.Series(dict(zip(TERMS, REFERENCE[model], strict=False))).dropna()
    assert list(ours.index) == list(reference.index)
    assert ((ours["coef"] - reference).abs() / ours["se"]).max() < 0.05


def test_the_likelihood_ratio_tests(study):
    tests = study.table("tests").set_index(["model", "against"])
    pairs = [("IV", "III"), ("V", "III"), ("V", "IV"), ("VI", "IV")]
    assert tests.loc[pairs, "chi2"].to_list() == pytest.approx([6.13, 11.08, 4.95, 7.48], abs=0.005)
    assert (tests.loc[[("II", "I"), ("III with frailty", "III")], "p"] > 0.05).all()


def test_every_coefficient_is_near_the_printed_one(study):
    compared = pd.read_csv(study.folder / "comparison.csv").set_index(["quantity", "item"]).sort_index()
    assert (compared.loc["coef", "difference"].abs() / compared.loc["se", "ours"]).max() < 0.4


def test_the_page_quotes_the_output(study):
    page, compared = Results("goal-timing"), study.table("comparison").set_index(["item", "quantity"]).sort_index()
    both, ours = compared[["printed", "ours"]], compared["ours"]
    page.quotes("{} matches give {} records", *ours["Sample"][["matches", "records"]])
    for term in study.table("coefficients").query("model == 'VI'")["term"]:
        cells = both.loc[f"VI: {term}"].loc[["coef", "se"]].to_numpy().T.ravel()
        page.quotes(f"| `{term}` | {{}} ({{}}) | {{}} ({{}}) |", *cells)
    at_first = next(line for line in study.findings if line.startswith("Just after"))
    template = "rate by {} (95% interval {} to {}), and one in minute 80 by {} ({} to {})"
    page.quotes(template, *map(float, re.findall(r"\d\.\d+", at_first)))
    page.quotes("minute {} (paper: {})", *both.loc["VI", "minute of no immediate effect"][::-1])

    tests = study.table("tests").set_index("model")
    page.quotes("15 minutes (p = {})", tests.at["VI with early term", "p"])
    frailty = tests.loc["III with frailty", ["frailty_variance", "p"]]
    page.quotes("variance is {} in model II", tests.at["II", "frailty_variance"])
    page.quotes("{} in III (p = {})", *frailty)
    page.quotes("{} records are censored against its {}", *both.loc["Sample", "censored records"][::-1])
    page.quotes("within 0.4 standard errors")  # the test above

    p_values = both.xs("p", level="quantity")
    differing = p_values[(p_values["printed"] < 0.05) != (p_values["ours"] < 0.05)]
    page.quotes("{} of its {} printed p-values", len(differing), len(p_values))
    for item, values in differing.iterrows():
        page.quotes(re.sub(r"(\w+): (.*)", r"`\2` in \1", item) + " | {} | {} |", *values)
    page.assert_all_checked()


def test_the_pages_commands_run(study, workspace, soccerha):
    for name in ("results", "goals"):
        shutil.copy(LAYOUTS / f"leader-slows-{name}.csv", workspace.root / f"{name}.csv")
    run_commands("goal-timing", workspace.root, soccerha)
