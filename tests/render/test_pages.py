"""The pages, in a headless browser."""

import shutil

import numpy as np
import pytest
from conftest import PROJECT, skip_or_fail
from made_up import SPLIT, results
from playwright.sync_api import sync_playwright

from soccer_ha import api

HOSTILE = '<img src=x onerror="document.title=1">&amp;'


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("google-chrome")
    if not found:
        skip_or_fail("needs chromium or google-chrome on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


def opened(browser, path, width):
    """Offline, and with every fold open. The page may ask for nothing but itself."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert [url for url in requested if not url.startswith("data:")] == [path.as_uri()]
    assert page.evaluate("document.images.length > 0 && [...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    return page


@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_fits_the_screen_and_opens_with_its_findings(browser, finished_demo, width):
    page = opened(browser, finished_demo[1].reported.page, width)
    assert page.locator("h2").all_inner_texts()[:2] == ["Findings", "Three specifications"]
    first = page.locator("#opening p").first.inner_text()
    assert first.startswith("On average in these 4 leagues, home advantage in goals")


def test_folded_sections_are_printed(browser, finished_demo):
    page = browser.new_page()
    page.goto(finished_demo[1].reported.page.as_uri())
    hidden = "[...document.querySelectorAll('table')].filter(table => !table.checkVisibility()).length"
    assert page.evaluate(hidden) > 0
    page.emulate_media(media="print")
    assert page.evaluate(hidden) == 0


def test_names_stay_text_in_an_estimate(browser, tmp_path):
    table = results(np.random.default_rng(0), n_teams=5, league=HOSTILE).replace("Club 1", HOSTILE + "x" * 80)
    table.to_csv(tmp_path / "results.csv", index=False)
    api.estimate(tmp_path / "results.csv", api.Question(splits=[SPLIT], by="team"), quick=True, out=tmp_path / "out")
    page = opened(browser, tmp_path / "out" / "report.html", 360)
    assert page.title() == "Home advantage in goals"
    assert page.locator("#opening p").first.inner_text().startswith(HOSTILE)


def test_a_table_of_teams_sorts_by_its_numbers(browser, tmp_path):
    api.estimate(results(np.random.default_rng(0)), by="team", out=tmp_path)
    table = opened(browser, tmp_path / "report.html", 1200).locator("table", has_text="Best rank")
    table.get_by_role("button", name="Difference").click()
    cells = table.locator("tbody td:nth-child(5)").all_inner_texts()
    numbers = [float(cell.split()[0].replace("−", "-")) for cell in cells]
    assert len(set(numbers)) > 2 and numbers == sorted(numbers)


def assert_opens_with_its_chart(browser, path):
    for width in (1200, 390):
        page = opened(browser, path, width)
        chart = page.locator("#opening img").bounding_box()
        assert 1 <= page.locator("#opening p").count() <= 3 and chart["y"] + chart["height"] <= 900


@pytest.mark.reproduction
def test_the_papers_run_is_short_and_its_page_opens_with_the_same_verdict(browser, shared, soccerha):
    printed = soccerha("run", cwd=PROJECT, SOCCERHA_MIRROR=str(shared / "mirror")).stdout
    assert 10 < len(printed.splitlines()) <= 40
    for width in (1200, 390):
        page = opened(browser, PROJECT / "outputs" / "report.html", width)
        verdict, exhibits = page.locator("main p").first.inner_text(), page.locator("#lead table").bounding_box()
        assert verdict == "Did the paper reproduce? Yes. Tables 2, 4 and 5 agree with the paper's."
        assert verdict in printed and exhibits["y"] + exhibits["height"] <= 900


@pytest.mark.reproduction
def test_thirty_years_are_short_and_their_page_opens_with_the_chart(browser, shared, soccerha, tmp_path):
    printed = soccerha(
        "estimate", shared / "samples" / "long_run", "--trend", "--event", "covid", "--out", "out"
    ).stdout
    assert 10 < len(printed.splitlines()) <= 40
    assert_opens_with_its_chart(browser, tmp_path / "out" / "report.html")
