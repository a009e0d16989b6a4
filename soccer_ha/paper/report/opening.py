"""What the paper's report opens with: the change at the restart, in goals and cards a match."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from soccer_ha.estimate.answers import Change, PooledValue
from soccer_ha.estimate.average_match import period_matches
from soccer_ha.estimate.effects import change_between
from soccer_ha.estimate.leagues import pooled_value
from soccer_ha.estimate.report.overview import AVERAGE
from soccer_ha.estimate.report.sentences import describe_change, direction, gain, pooled_sentence
from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.results import Results, SpecResults
from soccer_ha.paper.report.spec_outputs import data_label
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.page import Opening
from soccer_ha.render.style import Chart
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary, summarise

NOT_FANS_ALONE = (
    "A change at the restart is not the effect of fans alone: substitution rules, training and travel changed too."
)


@dataclass(frozen=True)
class WholeRate:
    """On the scale of `estimate`. With λ3 > 0, T acts only on the part of the rate that the sides do not share."""

    outcome: Outcome
    before: list[Summary]
    after: list[Summary]
    changes: Mapping[str, Change]
    """By league."""
    pooled: PooledValue | None

    @property
    def gains(self) -> dict[str, Summary]:
        """Each change in home advantage as a count a match, so that a fall is negative. The average is first."""
        leagues = {name: gain(change.per_match, self.outcome) for name, change in self.changes.items()}
        average = {AVERAGE: gain(self.pooled.per_match, self.outcome)} if self.pooled and self.pooled.per_match else {}
        return average | dict(sorted(leagues.items(), key=lambda item: item[1].mean))

    @property
    def p_decline(self) -> float:
        if self.pooled and self.pooled.p_decline is not None:
            return self.pooled.p_decline
        return next(iter(self.changes.values())).p_decline


def whole_rates(spec: SpecResults) -> list[WholeRate]:
    """The released card model gives both sides the host's effect, so it has no average side and is left out."""
    outcomes = [GOALS] if spec.spec.released_code else PAPER_OUTCOMES.values()
    return [_whole_rate(spec, outcome) for outcome in outcomes if spec.fits(outcome)]


def _whole_rate(spec: SpecResults, outcome: Outcome) -> WholeRate:
    averages = {league.name: period_matches(fit.posterior) for league, fit in spec.fits(outcome).items()}
    changes = {name: change_between(average, 0, 1) for name, average in averages.items()}
    before, after = ([summarise(average.effect[:, index]) for average in averages.values()] for index in (0, 1))
    pooled = None
    if len(changes) > 1:
        at_home = sum(float(average.means[0][:, 0].mean()) for average in averages.values()) / len(averages)
        pooled = pooled_value(POST, PRE, {name: one.estimate for name, one in changes.items()}, outcome, count=at_home)
    return WholeRate(outcome, before, after, changes, pooled)


def opening(results: Results, rates: list[WholeRate]) -> Opening | None:
    return Opening([*map(_sentence, rates), NOT_FANS_ALONE], _chart(results, rates)) if rates else None


def _sentence(rate: WholeRate) -> str:
    if rate.pooled:
        return pooled_sentence(rate.pooled, rate.outcome)
    ((league, change),) = rate.changes.items()
    unit = f"{rate.outcome.label} a match"
    return f"{league}: {describe_change(change.per_match, change.p_decline, rate.outcome, unit, 'at the restart')}"


def _rows(rates: list[WholeRate]) -> list[str]:
    leagues = dict.fromkeys(league for rate in rates for league in rate.gains)
    return sorted(leagues, key=lambda league: league != AVERAGE)


def _chart(results: Results, rates: list[WholeRate]) -> Chart:
    panels = [
        Panel("", f"Change in {rate.outcome.label} a match\n← less home advantage", {"": rate.gains}) for rate in rates
    ]
    found = " and ".join(f"{direction(rate.p_decline)} in {rate.outcome.label}" for rate in rates)
    subject = "average home advantage" if any(rate.pooled for rate in rates) else "home advantage"
    return Chart(
        "headline",
        f"At the restart, {subject} {found}",
        "The change in what playing at home is worth. Lines are 95% intervals.",
        partial(draw_intervals, rows=_rows(rates), panels=panels, bold=AVERAGE),
        intervals_height(len(_rows(rates)), 1),
        note=data_label(results, results.quoted, rates[0].outcome),
    )


def headline_table(results: Results, rates: list[WholeRate]) -> Table:
    rows: list[dict[str, Cell]] = [
        {"League": league} | {f"{rate.outcome.label.capitalize()} a match": rate.gains.get(league) for rate in rates}
        for league in _rows(rates)
    ]
    caption = (
        f"The change in home advantage at the restart, under the {results.quoted.spec.name} specification, with 95% "
        "intervals. A fall is negative."
    )
    return summary_table("headline", caption, rows, 1, digits=2)
