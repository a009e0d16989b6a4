"""The specifications side by side, and the changes pooled over leagues."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from soccer_ha.analysis.answers import PooledValue
from soccer_ha.analysis.pooling import pooled_value
from soccer_ha.analysis.scenarios import period_effects
from soccer_ha.analysis.wording.tables import pooled_table
from soccer_ha.matches.outcomes import PAPER_OUTCOMES, YELLOW_CARDS, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.spec_outputs import source_name
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.style import Chart
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table
from soccer_ha.summaries import summarise

Pooled = dict[Outcome, PooledValue]


def pooled_changes(spec: SpecResults) -> Pooled:
    fits = {outcome: spec.fits(outcome) for outcome in PAPER_OUTCOMES.values()}
    return {
        outcome: pooled_value(POST, PRE, {k.name: fit.contrast.change for k, fit in leagues.items()}, outcome)
        for outcome, leagues in fits.items()
        if len(leagues) > 1
    }


def whole_rate_change(spec: SpecResults, outcome: Outcome) -> PooledValue:
    """On the scale of `estimate`. With λ3 > 0, T acts only on the part of the rate that the sides do not share."""
    fits = spec.fits(outcome)
    changes = {league.name: summarise(np.diff(period_effects(fit.posterior))) for league, fit in fits.items()}
    return pooled_value(POST, PRE, changes, outcome)


def pooled_tables(results: Results, pooled: Pooled) -> list[Table]:
    if not pooled:
        return []
    shrunken: list[dict[str, Cell]] = [
        {"Outcome": outcome.label, "League": league, "Change": change}
        for outcome, value in pooled.items()
        for league, change in value.shrunken.items()
    ]
    caption = f"T′ − T under the {results.quoted.spec.name} specification, pooled over leagues, with 95% intervals."
    values = {outcome.label: value for outcome, value in pooled.items()}
    if YELLOW_CARDS in pooled and not results.quoted.spec.released_code:
        values[f"{YELLOW_CARDS.label}, whole rate"] = whole_rate_change(results.quoted, YELLOW_CARDS)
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
        "The change in home advantage under each specification",
        "Posterior means and 95% intervals of the change, T′ − T. For goals, published and stated are the same fit. "
        "For cards, the published T acts on another share of the rate, so compare its sign and not its size.",
        partial(draw_intervals, rows=rows, panels=panels),
        intervals_height(len(rows), 2.4),
        note=f"Source: {source_name(results.source)}.",
    )
