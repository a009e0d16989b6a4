"""The sentences, table and figure of `--covariate`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from scipy.special import chdtrc

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.report.exhibits import MAX_LEAGUE_PANELS, data_note, table_of
from soccer_ha.estimate.report.phrases import Finding, about, amount
from soccer_ha.matches.factors import MEANINGS
from soccer_ha.render.intervals import Point, draw_lines
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.text import listed, rounded, signed

MISFIT_P = 0.01
BINS_AND_LINE = "covariate_bin", "covariate_line"


def findings(answer: Answer) -> list[Finding]:
    """The average's slopes come first among the rows, and lead."""
    slopes = answer.estimates.select("covariate")
    return [replace(_finding(slope, answer), leads=slope.league == slopes[0].league) for slope in slopes]


def step_words(slope: Estimate) -> tuple[str, str]:
    """The step that a slope is for; and a clause that gives the column's range, and says what a derived one is."""
    name, details = slope.column, slope.details
    if details["is_yes_or_no"]:
        return f"with {name} than without", ""
    meaning = f", {MEANINGS[name]}," if name in MEANINGS else ""
    ends = (rounded(details[end]) for end in ("lowest", "highest"))
    return f"with each {details['per']:,.6g} more of {name}", f"; {name}{meaning} ran from {' to '.join(ends)}"


def _finding(slope: Estimate, answer: Answer) -> Finding:
    outcome, gain, (when, its_range) = slope.outcome, slope.gain, step_words(slope)
    if not slope.is_clear:
        which, size = "not clearly higher or lower", f": {amount(gain, outcome.unit, 3)}"
    elif gain.mean > 0:
        which, size = "higher", f", by {amount(gain, outcome.unit, 3)}"
    else:
        which, size = "lower", f", by {amount(gain.times(-1), outcome.unit, 3)}"
    claim = f"advantage in {outcome.label} is {which} {when}"
    sentence, title = f"{about(slope, answer)}home {claim}{size}{its_range}.", f"Home {claim}"
    if _is_not_a_line(slope, answer):
        sentence += f" But a straight line clearly misdescribes it{_bins_in_words(slope, answer)}."
        title = f"Home advantage in {outcome.label} changes with {slope.column}, but not in a straight line"
    number = list(dict.fromkeys(answer.question.covariates)).index(slope.column) + 1
    return Finding(sentence, title, [slope], "covariates" if number == 1 else f"covariates-{number}")


def _is_not_a_line(slope: Estimate, answer: Answer) -> bool:
    """For an average, its leagues' tests are added up."""
    leagues = slope.details.get("leagues", [slope.league])
    own = [row for row in answer.estimates.select("covariate", column=slope.column) if row.league in leagues]
    freedom, chi_square = (sum(row.details[name] for row in own) for name in ("misfit_freedom", "misfit_chi_square"))
    return bool(freedom and chdtrc(freedom, chi_square) < MISFIT_P)


def _bins_in_words(slope: Estimate, answer: Answer) -> str:
    bins = answer.estimates.select("covariate_bin", league=slope.league, column=slope.column)
    parts = [f"{signed(one.gain.mean, 2)} at {one.level}" for one in bins]
    return f": home advantage is {listed(parts)}" if parts else ": see the figure"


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
    table = replace(table, data=table.data.assign(per=steps), display=table.display.drop(columns="Slope"))
    bins = (
        {"league": one.league, "covariate": one.column, "bin": one.level, "matches": one.matches}
        | {"per_match": one.gain, "record": one.record}
        for one in answer.estimates.select("covariate_bin")
    )
    caption = f"Home advantage by bins of a covariate, in {answer.outcome.unit}, with 95% intervals."
    return [table, table_of("covariate-bins", caption, bins)]


def line_points(rows: Sequence[Estimate], lines: Sequence[Estimate]) -> list[Point]:
    """From left to right. `lines` hold the line's value at each of the rows."""
    points = (Point(row.details["value"], row.gain, line.gain) for row, line in zip(rows, lines, strict=True))
    return sorted(points, key=lambda point: point.x)


def charts(answer: Answer) -> list[Chart]:
    """One for each covariate, with a panel for each league."""
    found = []
    for column in dict.fromkeys(slope.column for slope in answer.estimates.select("covariate")):
        slopes = answer.estimates.select("covariate", column=column)
        finding, leagues = _finding(slopes[0], answer), [slope.league for slope in slopes if slope.league != AVERAGE]
        panels = {}
        for league in leagues[:MAX_LEAGUE_PANELS]:
            bins, lines = (answer.estimates.select(name, league=league, column=column) for name in BINS_AND_LINE)
            panels[league if len(leagues) > 1 else ""] = line_points(bins, lines)
        x_axis = f"{column}: {MEANINGS[column]}" if column in MEANINGS else column
        y_axis = f"Home advantage, in {answer.outcome.unit}"
        draw = partial(draw_lines, panels=panels, x_axis=x_axis, y_axis=y_axis, point="A bin of matches")
        caption = (
            "Home advantage by bins of a covariate, and the line. That is an association, and need not be a cause."
        )
        height = max(4.0, 1.5 + 1.6 * math.ceil(len(panels) / 2))
        note = data_note(answer, leagues[:MAX_LEAGUE_PANELS])
        found.append(Chart(finding.figure, finding.title, caption, draw, height, note=note))
    return found
