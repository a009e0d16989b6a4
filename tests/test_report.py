"""What the paper's report says, from the demo's stored fits. Nothing is drawn."""

import shutil

from soccer_ha.report.paper_report import build_report
from soccer_ha.stages.stored_results import load_results

NORTH = "simulated-north"


def sections(results):
    return {section.title: section.blocks for section in build_report(results).page.sections}


def test_one_published_league_has_findings_and_names_what_is_missing(demo_workspace):
    for folder in (demo_workspace.outputs / "fits").glob("*/*"):
        if folder != demo_workspace.outputs / "fits" / "published" / NORTH:
            shutil.rmtree(folder)
    page = sections(load_results(demo_workspace))
    findings, source, _ = page["Findings"]
    assert findings.items[0].startswith("Simulated North: home advantage in goals")
    assert "from the published specification, because the revised one" in source
    assert "published): every league but Simulated North." in page["Missing or unchecked"][0].items[0]
