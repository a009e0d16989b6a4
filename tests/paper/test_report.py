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
from soccer_ha.paper.report.reproduction import reproduction
from soccer_ha.render.style import Chart, chart_files
from soccer_ha.summaries import summarise

NORTH = "simulated-north"


def sections(results):
    return {section.title: section.blocks for section in build_report(results).page.sections}


def test_one_published_league_has_findings_and_names_what_is_missing(demo_workspace):
    for folder in (demo_workspace.outputs / "fits").glob("*/*"):
        if folder != demo_workspace.outputs / "fits" / "published" / NORTH:
            shutil.rmtree(folder)
    page = sections(load_results(demo_workspace))
    findings, source, *_ = page["Findings"]
    assert findings.items[0].startswith("Simulated North: home advantage in goals")
    assert "from the published specification, because the revised one" in source
    assert "published): every league but Simulated North." in page["Missing or unchecked"][0].items[0]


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


@pytest.mark.parametrize(("sds", "answer"), [(0.1, "Yes, in what"), (1, "Not closely, in what")])
def test_the_answer_on_reproduction_follows_the_numbers(results, sds, answer):
    table = advantage_table(results.specs["published"].fits(GOALS), GOALS)
    printed = {f"printed_{name}": table.data[name] + sds * table.data[f"{name}_sd"] for name in ESTIMATES}
    summary = reproduction(results, [replace(table, data=table.data.assign(**printed))]).summary
    assert summary[0].startswith(answer)


def test_the_headline_gives_the_stated_change_too(results):
    page = sections(results)
    table = page["Three specifications"][1].data.set_index("quantity")
    assert f"put the fall in T at {-table.at['goals, stated', 'mean_mean']:.2f} " in page["Findings"][0].items[1]


def test_letters_that_the_font_lacks_get_one_plain_warning(capsys):
    chart_files(Chart("teams", "FC \U00013000", "", lambda figure: None, height=1, vector_format="svg"))
    assert capsys.readouterr().err.count("show as boxes") == 1
