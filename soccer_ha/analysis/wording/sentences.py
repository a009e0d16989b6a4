"""Findings in plain words. No estimate is given without its interval."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from soccer_ha.analysis.answers import Answer, Change, LeagueAnswer, PooledValue, Slope
from soccer_ha.analysis.predictive_checks import width_needed
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import POST, PRE, WHOLE
from soccer_ha.render.table import with_interval
from soccer_ha.summaries import Summary
from soccer_ha.text import interval, signed

CLEAR, PROBABLE = 0.975, 0.95


@dataclass(frozen=True)
class Wording:
    """The braces are where "probably" goes."""

    less: str
    more: str
    unclear: str
    of_less: str
    of_more: str


OVER_TIME = Wording("{}fell", "{}rose", "showed no clear change", "of a decline", "of a rise")
BETWEEN_GROUPS = Wording(
    "is {}lower", "is {}higher", "is not clearly higher or lower", "that it is lower", "that it is higher"
)


def percent(share: float) -> str:
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def in_favour(summary: Summary, outcome: Outcome, unit: str, sign: int = 1, digits: int = 2) -> str:
    """Signed so that positive is more home advantage, whichever direction favours a side; or less, if `sign` is −1."""
    sign *= 1 if outcome.more_is_better else -1
    lower, upper = sorted((sign * summary.lower, sign * summary.upper))
    return f"{signed(sign * summary.mean, digits)} {unit} (95% interval {interval(lower, upper, digits)})"


def direction(p_decline: float, words: Wording = OVER_TIME) -> str:
    """Such as "probably fell". A direction is named only from a probability of 95%."""
    likelier = max(p_decline, 1 - p_decline)
    if likelier < PROBABLE:
        return words.unclear
    return (words.less if p_decline > 0.5 else words.more).format("probably " if likelier < CLEAR else "")


def describe_change(
    change: Summary, p_decline: float, outcome: Outcome, unit: str, when: str, words: Wording = OVER_TIME
) -> str:
    """The probability given is that of the direction named."""
    likelier, start = max(p_decline, 1 - p_decline), f"home advantage in {outcome.label} {direction(p_decline, words)}"
    if likelier < PROBABLE:
        return f"{start} {when}: {in_favour(change, outcome, unit)}."
    of, sign = (words.of_less, -1) if p_decline > 0.5 else (words.of_more, 1)
    return f"{start} {when}, by {in_favour(change, outcome, unit, sign)}; the probability {of} is {percent(likelier)}."


def _between(earlier: str, later: str) -> str:
    """Periods that are named by their dates read better as the day on which they meet."""
    dated = re.fullmatch(r"(?:from )?(\d{4}-\d\d-\d\d)(?: to .*)?", later)
    if dated and earlier in (
        f"before {dated[1]}",
        f"{earlier[:10]} to {date.fromisoformat(dated[1]) - timedelta(1)}",
    ):
        return f"from {dated[1]}"
    return "at the restart" if (earlier, later) == (PRE, POST) else f"between “{earlier}” and “{later}”"


def _compare(
    change: Summary, p_decline: float, outcome: Outcome, unit: str, earlier: str, later: str, overlap: bool
) -> str:
    if overlap:
        return describe_change(change, p_decline, outcome, unit, f"for “{later}” than for “{earlier}”", BETWEEN_GROUPS)
    return describe_change(change, p_decline, outcome, unit, _between(earlier, later))


def change_sentence(league: str, change: Change, answer: Answer) -> str:
    unit, periods = f"{answer.outcome.label} a match", (change.earlier, change.later)
    return f"{league}: " + _compare(
        change.per_match, change.p_decline, answer.outcome, unit, *periods, answer.periods_overlap
    )


def pooled_sentence(value: PooledValue, outcome: Outcome, scale: str = "log", overlap: bool = False) -> str:
    size, unit = (
        (value.per_match, f"{outcome.label} a match") if value.per_match else (value.mean, _unit(outcome, scale))
    )
    start = f"On average in these {len(value.shrunken)} leagues"
    if value.earlier is None or value.p_decline is None:
        return f"{start}, {_worth(size, outcome)}"
    return f"{start}, {_compare(size, value.p_decline, outcome, unit, value.earlier, value.period, overlap)}"


def _worth(per_match: Summary, outcome: Outcome) -> str:
    unit = f"{'' if outcome.more_is_better else 'fewer '}{outcome.label} a match"
    size = in_favour(per_match, outcome, unit)
    if per_match.lower <= 0 <= per_match.upper:
        return f"there is no clear difference between home and away: {size}."
    if (per_match.mean > 0) != outcome.more_is_better:
        unit = f"{'fewer' if outcome.more_is_better else 'more'} {outcome.label} a match"
        return f"playing at home, against away, is a disadvantage of {in_favour(per_match, outcome, unit, -1)}."
    return f"playing at home, against away, is worth {size}."


def _unit(outcome: Outcome, scale: str) -> str:
    return "on the log scale" if scale == "log" else f"{outcome.label} a match"


def slope_sentence(league: str, slope: Slope, answer: Answer) -> str:
    size = in_favour(slope.estimate, answer.outcome, _unit(answer.outcome, answer.scale), digits=3)
    what = (
        "no clear change in home advantage:"
        if slope.estimate.lower <= 0 <= slope.estimate.upper
        else "a change in home advantage of"
    )
    return f"{league}: each {slope.per:,.6g} more of {slope.covariate} goes with {what} {size}."


def league_sentences(league: LeagueAnswer, answer: Answer) -> list[str]:
    sentences = [change_sentence(league.league, change, answer) for change in league.changes]
    if not league.changes:
        sentences.append(f"{league.league}: {_worth(league.periods[0].worth.per_match, answer.outcome)}")
    if league.slopes:
        held = " and ".join(f"{slope.covariate} held at {slope.centre:,.5g}" for slope in league.slopes)
        sentences = [f"{sentence} This is with {held} throughout." for sentence in sentences]
    label, scale = answer.outcome.label, "on the log scale" if answer.scale == "log" else "as a margin"
    if len(league.seasons) > 1:
        (first, start), *_, (last, end) = league.seasons.items()
        ends = f"{with_interval(start)} in {first}, and {with_interval(end)} in {last}"
        sentences.append(f"{league.league}: each season alone, the home effect on {label}, {scale}, was {ends}.")
    if league.team_spread:
        sentences.append(
            f"{league.league}: teams' home effects on {label}, {scale}, differ with an sd of "
            f"{with_interval(league.team_spread)}."
        )
    return sentences + [slope_sentence(league.league, slope, answer) for slope in league.slopes]


def findings(answer: Answer) -> list[str]:
    pooled = [value for value in answer.pooled if value.earlier is not None or value.period == WHOLE]
    covariates = " and ".join(slope.covariate for slope in answer.leagues[0].slopes)
    held = f" This is with {covariates} held at each league's mean throughout." if covariates else ""
    return [
        *(pooled_sentence(value, answer.outcome, answer.scale, answer.periods_overlap) + held for value in pooled),
        *(sentence for league in answer.leagues for sentence in league_sentences(league, answer)),
    ]


def misfits(answer: Answer) -> list[str]:
    """Only where the misfit bears on the answer: the rest is in the table of checks."""
    sentences = []
    for league in answer.leagues:
        if (ratio := width_needed(league.checks)) is not None:
            is_chosen = league.dispersion == 1
            advice = "Leave out --likelihood to allow for that." if is_chosen else "Try --likelihood normal."
            sentences.append(
                f"{league.league}: the sides' difference scatters {ratio:.2f} times as widely as the "
                f"{league.likelihood} model says, so the intervals are too {'narrow' if ratio > 1 else 'wide'}. "
                f"{advice}"
            )
    return sentences
