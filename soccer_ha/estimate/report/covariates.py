"""The sentences, table and figure of `--covariate`."""

from dataclasses import replace

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.report.exhibits import MAX_PANELS, by_column, data_note, interval_chart, table_of
from soccer_ha.estimate.report.phrases import Finding, about, amount
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary


def findings(answer: Answer) -> list[Finding]:
    """The average's slopes come first among the rows, and lead."""
    slopes = answer.estimates.select("covariate")
    return [replace(_finding(slope, answer), leads=slope.league == slopes[0].league) for slope in slopes]


def _finding(slope: Estimate, answer: Answer) -> Finding:
    outcome, gain = slope.outcome, slope.gain
    when = f"with each {slope.details['per']:,.6g} more of {slope.column}"
    if slope.details["is_yes_or_no"]:
        when = f"with {slope.column} than without"
    if not slope.is_clear:
        which, size = "not clearly higher or lower", f": {amount(gain, outcome.unit, 3)}"
    elif gain.mean > 0:
        which, size = "higher", f", by {amount(gain, outcome.unit, 3)}"
    else:
        which, size = "lower", f", by {amount(gain.times(-1), outcome.unit, 3)}"
    claim = f"advantage in {outcome.label} is {which} {when}"
    return Finding(f"{about(slope, answer)}home {claim}{size}.", f"Home {claim}", [slope], "covariates")


def tables(answer: Answer) -> list[Table]:
    slopes = answer.estimates.select("covariate")
    if not slopes:
        return []
    rows = (
        {
            "league": slope.league,
            "covariate": slope.column,
            "its_mean": slope.details["centre"],
            "per": "with, against without" if slope.details["is_yes_or_no"] else f"{slope.details['per']:,.6g}",
            "slope": slope.summary,
            "slope_per_match": slope.gain,
        }
        for slope in slopes
    )
    caption = f"How home advantage, in {answer.outcome.unit}, moves with each step of a covariate, with 95% intervals."
    table = table_of("covariates", caption, rows)
    steps = [slope.details["per"] for slope in slopes]
    return [replace(table, data=table.data.assign(per=steps), display=table.display.drop(columns="Slope"))]


def charts(answer: Answer) -> list[Chart]:
    slopes = answer.estimates.select("covariate")
    if not slopes:
        return []
    steps: dict[str, str] = {}
    rows: dict[str, dict[str, Summary]] = {}
    for slope in slopes:
        step = "With" if slope.details["is_yes_or_no"] else f"{slope.details['per']:,.6g} more of"
        rows.setdefault(slope.league, {})[steps.setdefault(slope.column, f"{step} {slope.column}")] = slope.gain
    axis = direction_label(f"Change in {answer.outcome.unit}", more_is_better=True)
    panels = [Panel(step, axis, {"": own}) for step, own in list(by_column(rows).items())[:MAX_PANELS]]
    caption = "How home advantage moves with a covariate. That is an association, and need not be a cause."
    return [interval_chart("covariates", findings(answer)[0].title, caption, data_note(answer), panels)]
