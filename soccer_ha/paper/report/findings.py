"""The paper's report in words: the findings, overall and for each league."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from soccer_ha.estimate.estimates import AVERAGE
from soccer_ha.estimate.report.exhibits import table_of
from soccer_ha.estimate.report.phrases import CLEAR, PROBABLE, amount, describe_change
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import GOALS, PAPER_OUTCOMES, Outcome
from soccer_ha.matches.periods import POST
from soccer_ha.paper.report.across_specs import Pooled
from soccer_ha.paper.report.opening import WholeRate, restart_sentence
from soccer_ha.paper.report.results import Results
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES
from soccer_ha.paper.simulation.study import POISSON_ESTIMATOR, REGRESSION, SUM_TO_ZERO, mean_absolute_bias
from soccer_ha.paper.specifications import REVISED, STATED
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary
from soccer_ha.text import counted, interval, listed

SOME_CROWDS = {
    "danish-superliga": "Denmark",
    "russian-premier-liga": "Russia",
    "swiss-super-league": "Switzerland",
    "norwegian-eliteserien": "Norway",
}
WHY_THEY_DIFFER = (
    "“Published” follows the authors' released code, to reproduce their numbers. For yellow cards that code has "
    "no covariance between the sides, uses the home team's effect for both, and applies one prior twice.",
    "“Stated” follows the paper's equations, with a true bivariate Poisson for cards.",
    "“Revised” is the one to quote. It removes repeated and awarded matches, corrects two restart dates, and lets both "
    "sides' rates move at the restart, so that a fall in both is not read as a change in home advantage.",
)


def setting(results: Results) -> str:
    leagues = [results.quoted.matches[GOALS][league] for league in results.quoted.fits(GOALS)]
    text = "Did playing at home matter less when football restarted without crowds, in the Covid-19 pandemic of 2020?"
    if not leagues:
        return text
    matches = pd.concat(leagues)
    return (
        f"{text} The data are {counted(len(matches), 'match', 'matches')} in {counted(len(leagues), 'league')}, "
        f"from {matches['date'].min().year} to {matches['date'].max().year}, of which "
        f"{(matches['period'] == POST).sum():,} came after the league's restart."
    )


def how_to_read(results: Results) -> Iterator[str]:
    spec = results.quoted.spec
    if not any(map(results.quoted.fits, PAPER_OUTCOMES.values())):
        return
    source = f"The leagues' results are from the {spec.name} specification"
    yield (
        f"{source}{'' if spec == REVISED else ', because the revised one, which is the one to quote, is not fitted'}. "
        "The paper fits each league alone, and does not pool them."
    )
    fitted = {league.slug for league in results.quoted.fits(GOALS)}
    if countries := [country for slug, country in SOME_CROWDS.items() if slug in fitted]:
        yield f"Not every ground was empty: after the restart, {listed(countries)} let some crowds in."
    yield (
        "Home advantage is T before the restart and T′ after it. It is on the log scale, where 0.10 is about 10% more "
        "goals. Fewer cards favour a side, so there a negative T is an advantage; it acts only on the cards that do "
        "not rise and fall with the other side's, so the percentage of all cards is smaller. P(decline) is the "
        f"probability that the advantage fell. A change is called clear from a probability of {CLEAR:.1%}, and "
        f"probable from {PROBABLE:.0%}."
    )


def findings(results: Results, by_specification: Mapping[str, Pooled], rates: Sequence[WholeRate]) -> Iterator[str]:
    spec = results.quoted.spec
    pooled, stated = by_specification[spec.name], by_specification.get(STATED.name, {})
    for outcome in PAPER_OUTCOMES.values():
        fits = results.quoted.fits(outcome)
        if outcome not in pooled:
            yield from (league_sentence(results, league, outcome) for league in fits)
            continue
        (change,) = pooled[outcome].select("change")
        sentence = restart_sentence(change, "on the log scale")
        rate = next((rate for rate in rates if rate.outcome == outcome), None)
        if rate:
            yield _typical_league(rate)
        if rate and outcome != GOALS:
            whole = amount(rate.change.summary.times(-change.sign), "on the log scale")
            sentence += f" That is T; on the whole rate of cards, which compares with goals, the fall is {whole}."
        as_stated = stated[outcome].find("change") if spec == REVISED and outcome in stated else None
        if as_stated and as_stated.details["leagues"] == change.details["leagues"]:
            fall = amount(as_stated.gain.times(-1), "on the log scale")
            sentence += f" The paper's own equations put the fall in T at {fall}."
        yield sentence
        fell = [league.name for league, fit in fits.items() if fit.contrast.p_decline >= CLEAR]
        rose = [league.name for league, fit in fits.items() if fit.contrast.p_decline <= 1 - CLEAR]
        spread = pooled[outcome].select("change_spread")[0].summary
        yield (
            f"Taken one at a time, the change in {outcome.label} is a clear fall in {_listed(fell)} and a clear rise "
            f"in {_listed(rose)}. Allowing for chance, the standard deviation of the change between leagues is "
            f"{spread.mean:.2f} (95% interval {interval(spread.lower, spread.upper, 2)})."
        )
    if results.simulation is not None:
        mean = mean_absolute_bias(results.simulation)
        yield (
            f"In simulated seasons, the Poisson model misses the true advantage by {mean[POISSON_ESTIMATOR]:.2f} goals "
            f"on average. Linear regression misses by {mean[REGRESSION]:.2f} as the paper coded it, and by "
            f"{mean[SUM_TO_ZERO]:.2f} with sum-to-zero coding."
        )


def _typical_league(rate: WholeRate) -> str:
    before, after = rate.estimates.select("home_advantage", league=AVERAGE)
    return (
        f"On average in these leagues, playing at home changed a side's {rate.outcome.label} by "
        f"{_edge(before.summary)} before the restart, and by {_edge(after.summary)} after it."
    )


def _edge(effect: Summary) -> str:
    mean, lower, upper = (
        f"{np.expm1(value):+z.0%}".replace("-", "−") for value in (effect.mean, effect.lower, effect.upper)
    )
    return f"{mean} (95% interval {lower} to {upper})"


def _listed(names: Sequence[str]) -> str:
    return f"{counted(len(names), 'league')} ({', '.join(names)})" if names else "no league"


def league_sentence(results: Results, league: League, outcome: Outcome) -> str:
    contrast = results.quoted.fits(outcome)[league].contrast
    gain = contrast.change.times(1 if outcome.more_is_better else -1)
    return f"{league.name}: " + describe_change(gain, contrast.p_decline, outcome, "on the log scale", "at the restart")


def league_table(results: Results, league: League) -> Table:
    truth = DEMO_LEAGUES.get(league)
    rows = (
        {
            "outcome": outcome.label,
            "specification": name,
            "before": fit.contrast.pre,
            "after": fit.contrast.post,
            "change": fit.contrast.change,
            "p_decline": fit.contrast.p_decline,
            "true_change": truth.change(outcome) if truth else None,
        }
        for outcome in PAPER_OUTCOMES.values()
        for name, spec in results.specs.items()
        if (fit := spec.fits(outcome).get(league))
    )
    caption = f"{league.name}, on the log scale, with 95% intervals."
    return table_of(league.slug, caption, rows, headings={"before": "Before (T)", "after": "After (T′)"})
