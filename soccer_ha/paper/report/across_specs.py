"""The specifications side by side, and the changes pooled over leagues."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.leagues import pooled_estimates
from soccer_ha.estimate.report.exhibits import table_of
from soccer_ha.estimate.report.periods import pooled_table
from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.opening import WholeRate
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.spec_outputs import data_span, source_name
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table

Pooled = dict[Outcome, Estimates]
"""T′ − T pooled over leagues, for each outcome that was fitted in more than one."""


def pooled_changes(spec: SpecResults) -> Pooled:
    pooled = {}
    for outcome in PAPER_OUTCOMES.values():
        rows, fits = [], spec.fits(outcome)
        for league, fit in fits.items():
            before, after = fit.posterior.stacked("home_advantage").T
            rows += [
                Estimate("home_advantage", outcome, before, league=league.name, period=PRE),
                Estimate("home_advantage", outcome, after, league=league.name, period=POST),
                Estimate("change", outcome, after - before, league=league.name, period=POST, earlier=PRE),
            ]
        if len(fits) > 1:
            pooled[outcome] = Estimates(pooled_estimates(Estimates(rows), [league.name for league in fits]))
    return pooled


def _average(estimates: Estimates) -> tuple[Estimate, Estimates]:
    return estimates.select("change", league=AVERAGE)[0], estimates


def pooled_tables(results: Results, pooled: Pooled, rates: Sequence[WholeRate]) -> list[Table]:
    if not pooled:
        return []
    shrunken = [
        {"outcome": outcome.label, "league": row.league, "change": row.summary}
        for outcome, estimates in pooled.items()
        for row in estimates.select("change_shrunken")
    ]
    caption = f"T′ − T under the {results.quoted.spec.name} specification, pooled over leagues, with 95% intervals."
    averages = {outcome.label: _average(estimates) for outcome, estimates in pooled.items()}
    for rate in rates:
        if rate.change.league == AVERAGE:
            averages[rate.outcome.label + ("" if rate.outcome == GOALS else ", whole rate")] = _average(rate.estimates)
    tables = [
        pooled_table(averages, caption),
        table_of("shrunken", "Each league's T′ − T, shrunken towards the pooled mean.", shrunken),
    ]
    return [table.noted(f"Source: {source_name(results.source)}.") for table in tables]


def pooled_by_specification(pooled: Mapping[str, Pooled]) -> list[Table]:
    averages = {
        f"{outcome.label}, {name}": _average(changes[outcome])
        for outcome in PAPER_OUTCOMES.values()
        for name, changes in pooled.items()
        if outcome in changes
    }
    return [pooled_table(averages, "T′ − T pooled over leagues, with 95% intervals.")] if averages else []


def specifications_chart(results: Results) -> Chart | None:
    panels = []
    for outcome in PAPER_OUTCOMES.values():
        series = {
            f"{name}: {spec.spec.role}": {league.name: fit.contrast.change for league, fit in fits.items()}
            for name, spec in results.specs.items()
            if (fits := spec.fits(outcome))
        }
        less = "← less home advantage" if outcome.more_is_better else "less home advantage →"
        if len(series) > 1:
            panels.append(Panel(outcome.label.capitalize(), f"T′ − T, on the log scale\n{less}", series))
    if not panels:
        return None
    changes = {league: value.mean for series in panels[-1].series.values() for league, value in series.items()}
    changes |= {league: value.mean for series in panels[0].series.values() for league, value in series.items()}
    rows = sorted(changes, key=changes.__getitem__)
    return Chart(
        "specifications",
        "On the sign of the change, the specifications " + ", and ".join(map(_agreement, panels)),
        "Posterior means and 95% intervals of the change, T′ − T. For goals, published and stated are the same fit. "
        "For cards, the published T acts on another share of the rate, so compare its sign and not its size.",
        partial(draw_intervals, rows=rows, panels=panels),
        intervals_height(len(rows), 2.4),
        note=f"{data_span(results.quoted, GOALS)} Source: {source_name(results.source)}.".strip(),
    )


def _agreement(panel: Panel) -> str:
    signs = pd.DataFrame([{league: one.mean > 0 for league, one in series.items()} for series in panel.series.values()])
    signs = signs.loc[:, signs.count() > 1]
    agreeing, outcome = (signs.nunique() == 1).sum(), panel.title.lower()
    if signs.shape[1] == 1:
        return f"{'agree' if agreeing else 'disagree'} for {outcome}"
    return f"agree in {agreeing} of {signs.shape[1]} leagues for {outcome}"
