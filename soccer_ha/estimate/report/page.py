"""The page of an estimate: its answer and one chart, with the rest folded away."""

from collections.abc import Sequence
from dataclasses import replace

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.report.checks import method_line, misfits
from soccer_ha.estimate.report.events import check_lines, controls_lines
from soccer_ha.estimate.report.exhibits import data_note
from soccer_ha.estimate.report.periods import record_lines
from soccer_ha.estimate.report.topics import estimate_charts, estimate_tables, findings, opening_sentences
from soccer_ha.render.page import Bullets, Folded, Opening, Page, Report, Section
from soccer_ha.text import counted


def estimate_report(
    answer: Answer, methods: Sequence[str], provenance: Sequence[str], side_checks: Sequence[str] = ()
) -> Report:
    tables = estimate_tables(answer)
    main, *other_charts = [replace(chart, vector_format="svg") for chart in estimate_charts(answer)]
    cautions = [*(f"{name} has no estimate: {why}" for name, why in answer.failures.items()), *misfits(answer)]
    cautions += answer.notes
    left_out = [f"{counted(count, 'match', 'matches')} {reason}." for reason, count in answer.set_aside.items()]
    checks = [*(misfits(answer) or ["No predictive check casts doubt on the answer."])]
    checks += [*check_lines(answer), *controls_lines(answer)]
    apart = ("overview", "checks", "dates")
    sections = [
        Section("Read with care", [Bullets(cautions)] if cautions else [], open=True),
        Section("All findings", [tables["overview"], Bullets([*findings(answer), *record_lines(answer)])]),
        Section("More figures", other_charts),
        Section("Tables", [table for name, table in tables.items() if name not in apart]),
        Section("Checks", [*checks, Folded("Every predictive check", [tables["checks"]])]),
        Section("Dates used", [tables["dates"]] if "dates" in tables else []),
        Section("Left out", [Bullets(left_out)] if left_out else []),
        Section("Methods", methods),
        Section("Provenance", [Bullets(provenance)]),
    ]
    subtitle = f"{data_note(answer)} {method_line(answer)}"
    opening = Opening([*side_checks, *opening_sentences(answer)], main)
    page = Page(f"Home advantage in {answer.outcome.label}", subtitle, sections, opening=opening)
    return Report({"": [*tables.values(), main, *other_charts]}, page)
