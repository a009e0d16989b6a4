"""The specifications side by side, and the changes pooled over leagues."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from soccer_ha.estimate.answers import PooledValue
from soccer_ha.estimate.leagues import pooled_value
from soccer_ha.estimate.report.tables import pooled_table
from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.opening import WholeRate
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.spec_outputs import data_span, source_name
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.style import Chart
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table
from soccer_ha.text import counted

Pooled = dict[Outcome, PooledValue]


def pooled_changes(spec: SpecResults) -> Pooled:
    fits = {outcome: spec.fits(outcome) for outcome in PAPER_OUTCOMES.values()}
    return {
        outcome: pooled_value(POST, PRE, {k.name: fit.contrast.change for k, fit in leagues.items()}, outcome)
        for outcome, leagues in fits.items()
        if len(leagues) > 1
    }


def pooled_tables(results: Results, pooled: Pooled, rates: Sequence[WholeRate]) -> list[Table]:
    if not pooled:
        return []
    shrunken: list[dict[str, Cell]] = [
        {"Outcome": outcome.label, "League": league, "Change": change}
        for outcome, value in pooled.items()
        for league, change in value.shrunken.items()
    ]
    caption = f"T′ − T under the {results.quoted.spec.name} specification, pooled over leagues, with 95% intervals."
    values = {outcome.label: value for outcome, value in pooled.items()}
    for rate in rates:
        if rate.pooled:
            values[rate.outcome.label + ("" if rate.outcome == GOALS else ", whole rate")] = rate.pooled
    tables = [
        pooled_table(values, caption),
        summary_table("shrunken", "Each league's T′ − T, shrunken towards the pooled mean.", shrunken, 2),
    ]
    return [table.noted(f"Source: {source_name(results.source)}.") for table in tables]


def pooled_by_specification(pooled: Mapping[str, Pooled]) -> list[Table]:
    values = {
        f"{outcome.label}, {name}": changes[outcome]
        for outcome in PAPER_OUTCOMES.values()
        for name, changes in pooled.items()
        if outcome in changes
    }
    return [pooled_table(values, "T′ − T pooled over leagues, with 95% intervals.")] if values else []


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
        "The specifications agree on the sign of the change in " + ", and in ".join(map(_agreement, panels)),
        "Posterior means and 95% intervals of the change, T′ − T. For goals, published and stated are the same fit. "
        "For cards, the published T acts on another share of the rate, so compare its sign and not its size.",
        partial(draw_intervals, rows=rows, panels=panels),
        intervals_height(len(rows), 2.4),
        note=f"{data_span(results.quoted, GOALS)} Source: {source_name(results.source)}.".strip(),
    )


def _agreement(panel: Panel) -> str:
    signs = pd.DataFrame([{league: one.mean > 0 for league, one in series.items()} for series in panel.series.values()])
    signs = signs.loc[:, signs.count() > 1]
    return f"{(signs.nunique() == 1).sum()} of {counted(signs.shape[1], 'league')} for {panel.title.lower()}"
