"""What the report says, mostly from the demo's stored fits."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from soccer_ha import api
from soccer_ha.estimate.average_match import period_effects
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.paper.report.league_tables import ESTIMATES, advantage_table
from soccer_ha.paper.report.loading import load_results
from soccer_ha.paper.report.page import build_report
from soccer_ha.paper.report.simulation_table import published_bias_table
from soccer_ha.paper.report.verdict import list_exhibits, verdict
from soccer_ha.paper.specifications import PUBLISHED
from soccer_ha.render.drawing import chart_files
from soccer_ha.render.style import Chart
from soccer_ha.summaries import summarise

NORTH = "simulated-north"


def sections(results):
    return {section.title: section.blocks for section in build_report(results)[0].page.sections}


def test_one_published_league_has_findings_and_names_what_is_missing(demo_workspace):
    for folder in (demo_workspace.outputs / "fits").glob("*/*"):
        if folder != demo_workspace.outputs / "fits" / "published" / NORTH:
            shutil.rmtree(folder)
    page = sections(load_results(demo_workspace))
    findings, source, *_ = page["Findings"]
    assert findings.items[0].startswith("Simulated North: home advantage in goals")
    assert "from the published specification, because the revised one" in source
    assert page["Missing or unchecked"][0].items == [
        "Not fitted: goals and yellow cards in every league but Simulated North; goals (stated, revised) and yellow "
        "cards (stated, revised) in Simulated North. Run `soccerha demo`."
    ]


@pytest.fixture(scope="module")
def results(finished_demo):
    return load_results(api.Workspace(finished_demo[0], "demo"))


@pytest.mark.parametrize("period", ["pre", "post"])
def test_a_percentage_is_of_all_cards_and_not_of_their_unshared_part(results, period):
    for league, fit in results.quoted.fits(YELLOW_CARDS).items():
        matches = results.quoted.matches[YELLOW_CARDS][league]
        home, away = matches.loc[matches["period"] == period, ["home_value", "away_value"]].mean()
        effect = summarise(period_effects(fit.posterior)[:, fit.posterior.model.periods.index(period)])
        assert effect.mean == pytest.approx(np.log(home / away), abs=effect.sd / 4)


def judged(results, shifts=(), seasons=100):
    """The verdict and exhibits, if the paper had printed the demo's numbers with one cell of some tables moved."""
    published = results.specs["published"]
    tables = [advantage_table(fits, outcome) for outcome in (GOALS, YELLOW_CARDS) if (fits := published.fits(outcome))]
    bias = published_bias_table(results.simulation)
    tables.append(replace(bias, data=bias.data.assign(seasons=seasons)))
    for index, table in enumerate(tables):
        data = table.data.join(table.data.add_prefix("printed_"))
        for column, amount, unit in (shift[1:] for shift in shifts if shift[0] == table.name):
            data.loc[1, f"printed_{column}"] += amount * (data.loc[1, unit] if unit else 1)
        tables[index] = replace(table, data=data)
    results = replace(results, source="archive")
    exhibits = list_exhibits(results, {"published": tables, "stated": [], "revised": []})
    return verdict(results, exhibits).removeprefix("Did the paper reproduce? "), {one.name: one for one in exhibits}


@pytest.mark.parametrize(
    ("table", "column", "unit", "small", "large"),
    [
        *((f"table{number}", name, f"{name}_sd", 0.2, 0.3) for number in (4, 5) for name in ESTIMATES),
        ("table4", "p_decline", None, 0.05, -0.15),
        ("table2", "mean_bias", "mean_bias_mcse", 5, -6),  # a difference has √2 times the error of one mean
        ("table2", "mean_abs_bias", "mean_abs_bias_mcse", 5, 6),
    ],
)
def test_one_made_up_difference_turns_the_verdict(results, table, column, unit, small, large):
    assert judged(results, [(table, column, small, unit)])[0] == "Yes. Tables 2, 4 and 5 agree with the paper's."
    answer, exhibits = judged(results, [(table, column, large, unit)])
    assert answer.startswith(f"No. Table {table[-1]} differs from the paper's.")
    assert [name for name, exhibit in exhibits.items() if exhibit.agrees is False] == [f"Table {table[-1]}"]


def test_the_largest_differences_are_given(results):
    _, exhibits = judged(results, [("table5", "post", -0.5, None), ("table5", "p_decline", 0.02, None)])
    assert exhibits["Table 5"].comparison == "0.500 in a mean, 0.020 in P(decline): differs"


def test_the_verdict_claims_no_more_than_was_compared(results):
    def with_goals_of(count):
        published = results.specs["published"]
        variants = {variant: {} for variant in published.variants}
        variants[GOALS, False] = dict(list(published.fits(GOALS).items())[:count])
        return replace(results, specs=results.specs | {PUBLISHED.name: replace(published, variants=variants)})

    assert (
        judged(results, seasons=5)[0] == "Yes, so far. Tables 4 and 5 agree with the paper's. Table 2 is not compared."
    )
    assert judged(with_goals_of(2))[0] == (
        "Yes, so far. Tables 2 and 4 agree with the paper's. Table 4 has 2 of the 4 leagues. Table 5 is not compared."
    )
    assert judged(with_goals_of(0))[0].startswith("Not checked yet.")


def test_the_headline_gives_the_stated_change_too(results):
    page = sections(results)
    table = page["Three specifications"][1].data.set_index("quantity")
    assert f"put the fall in T at {-table.at['goals, stated', 'mean_mean']:.2f} " in page["Findings"][0].items[1]


def test_letters_that_the_font_lacks_get_one_plain_warning(capsys):
    chart_files(Chart("teams", "FC \U00013000", "", lambda figure: None, height=1, vector_format="svg"))
    assert capsys.readouterr().err.count("show as boxes") == 1
