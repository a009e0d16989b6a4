"""The outputs of `make all` against the paper and against independent fits. Run with `make check`."""

import pandas as pd
import pytest
from conftest import PROJECT

from soccer_ha.paper.report.printed import printed_table

pytestmark = pytest.mark.reproduction


def ours(spec, number):
    return pd.read_csv(PROJECT / "outputs" / spec / f"table{number}.csv")


def largest_gaps(table, reference, columns):
    gaps = table.set_index("league")[columns] - reference.set_index("league")[columns]
    assert len(gaps) == 17 and gaps.notna().all(axis=None)
    print(gaps.abs().max().round(4).to_dict())
    return gaps.abs().max()


@pytest.mark.parametrize("number", [2, 3, 4, 5])
def test_tables_start_with_the_printed_columns(number):
    columns = list(printed_table(number))
    assert list(ours("published", number))[: len(columns)] == columns


def test_table3_is_exact():
    printed = printed_table(3)
    pd.testing.assert_frame_equal(ours("published", 3)[list(printed)], printed)


@pytest.mark.parametrize(("number", "means", "probabilities"), [(4, 0.01, 0.035), (5, 0.03, 0.055)])
def test_published_tables(number, means, probabilities):
    gaps = largest_gaps(ours("published", number), printed_table(number), ["pre", "post", "change", "p_decline"])
    assert gaps[["pre", "post", "change"]].max() <= means
    assert gaps["p_decline"] <= probabilities


@pytest.mark.parametrize(
    ("spec", "outcome", "number"),
    [("stated", "yellow-cards", 5), ("revised", "goals", 4), ("revised", "yellow-cards", 5)],
)
def test_independent_fits(shared, spec, outcome, number):
    reference = pd.read_csv(shared / "reference" / "independent_fits.csv")
    reference = reference.query("spec == @spec and outcome == @outcome and covariance == (@number == 5)")
    gaps = largest_gaps(ours(spec, number), reference, ["pre", "post", "p_decline"])
    assert gaps[["pre", "post"]].max() <= 0.015
    assert gaps["p_decline"] <= 0.03


def test_table2():
    table = ours("published", 2)
    assert len(table) == 54 and (table["seasons"] == 100).all()
    bias = table.groupby("estimator")["mean_abs_bias"].mean()
    print(bias.round(4).to_dict())
    assert bias["bivariate-poisson"] == pytest.approx(0.064, abs=0.006)
    assert bias["paired-comparisons"] == pytest.approx(0.072, abs=0.006)
    assert bias["linear-regression"] == pytest.approx(0.460, abs=0.04)
