"""What the paper's report opens with: the change at the restart, in goals and cards a match."""

from dataclasses import dataclass, replace
from functools import partial

from soccer_ha.estimate.average_match import period_matches
from soccer_ha.estimate.effects import period_estimates
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.leagues import pooled_estimates
from soccer_ha.estimate.report.exhibits import keys_for, table_of
from soccer_ha.estimate.report.phrases import describe_change, direction
from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.spec_outputs import data_label
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.page import Opening
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary

NOT_FANS_ALONE = (
    "A change at the restart is not the effect of fans alone: substitution rules, training and travel changed too."
)


@dataclass(frozen=True)
class WholeRate:
    """On the scale of `estimate`. With λ3 > 0, T acts only on the part of the rate that the sides do not share."""

    outcome: Outcome
    estimates: Estimates

    @property
    def change(self) -> Estimate:
        """The average of the leagues' changes, or the only league's."""
        return self.estimates.select("change")[0]

    @property
    def gains(self) -> dict[str, Summary]:
        """Each change in home advantage as a count a match, so that a fall is negative. The average is first."""
        changes = sorted(self.estimates.select("change"), key=lambda row: (row.league != AVERAGE, row.gain.mean))
        return {row.league: row.gain for row in changes}


def whole_rates(spec: SpecResults) -> list[WholeRate]:
    """The released card model gives both sides the host's effect, so it has no average side and is left out."""
    outcomes = [GOALS] if spec.spec.released_code else PAPER_OUTCOMES.values()
    return [_whole_rate(spec, outcome) for outcome in outcomes if spec.fits(outcome)]


def _whole_rate(spec: SpecResults, outcome: Outcome) -> WholeRate:
    fits = spec.fits(outcome)
    own = [
        replace(row, league=league.name)
        for league, fit in fits.items()
        for row in period_estimates(period_matches(fit.posterior))
    ]
    return WholeRate(outcome, Estimates([*pooled_estimates(Estimates(own), [league.name for league in fits]), *own]))


def opening(results: Results, rates: list[WholeRate]) -> Opening | None:
    return (
        Opening(
            [*(restart_sentence(rate.change, rate.outcome.unit) for rate in rates), NOT_FANS_ALONE],
            _chart(results, rates),
        )
        if rates
        else None
    )


def restart_sentence(change: Estimate, unit: str) -> str:
    start = f"{change.league}: "
    if change.league == AVERAGE:
        start = f"On average in these {len(change.details['leagues'])} leagues, "
    return start + describe_change(change.gain, change.p_decline, change.outcome, unit, "at the restart")


def _rows(rates: list[WholeRate]) -> list[str]:
    leagues = dict.fromkeys(league for rate in rates for league in rate.gains)
    return sorted(leagues, key=lambda league: league != AVERAGE)


def _chart(results: Results, rates: list[WholeRate]) -> Chart:
    panels = [
        Panel("", f"Change in {rate.outcome.label} a match\n← less home advantage", {"": rate.gains}) for rate in rates
    ]
    found = " and ".join(f"{direction(rate.change.p_decline)} in {rate.outcome.label}" for rate in rates)
    subject = "average home advantage" if any(rate.change.league == AVERAGE for rate in rates) else "home advantage"
    return Chart(
        "headline",
        f"At the restart, {subject} {found}",
        "The change in what playing at home is worth. Lines are 95% intervals.",
        partial(draw_intervals, rows=_rows(rates), panels=panels, bold=AVERAGE),
        intervals_height(len(_rows(rates)), 1),
        note=data_label(results, results.quoted, rates[0].outcome),
    )


def headline_table(results: Results, rates: list[WholeRate]) -> Table:
    headings = [f"{rate.outcome.label.capitalize()} a match" for rate in rates]
    keys = keys_for(headings)
    rows = [
        {"league": league}
        | {keys[heading]: rate.gains.get(league) for heading, rate in zip(headings, rates, strict=True)}
        for league in _rows(rates)
    ]
    caption = (
        f"The change in home advantage at the restart, under the {results.quoted.spec.name} specification, with 95% "
        "intervals. A fall is negative."
    )
    return table_of("headline", caption, rows, 2)
