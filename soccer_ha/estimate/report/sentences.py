"""The phrases that findings are made of. No estimate is given without its interval."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from soccer_ha.estimate.answers import Answer, LeagueAnswer, PooledValue
from soccer_ha.estimate.predictive_checks import width_needed
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.render.table import enough_digits
from soccer_ha.sources.named_columns import yes_no_words
from soccer_ha.summaries import Summary
from soccer_ha.text import interval, signed

CLEAR, PROBABLE = 0.975, 0.95


@dataclass(frozen=True)
class Finding:
    sentence: str
    title: str
    """The same without its numbers, for a figure."""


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
    digits = enough_digits(summary, digits)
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


def change_finding(
    start: str, change: Summary, p_decline: float, outcome: Outcome, when: str, words: Wording = OVER_TIME
) -> Finding:
    """`change` is a count a match."""
    title = f"Home advantage in {outcome.label} {direction(p_decline, words)} {when}"
    return Finding(start + describe_change(change, p_decline, outcome, outcome.unit, when, words), title)


def between(earlier: str, later: str) -> str:
    """Periods that are named by their dates read better as the day on which they meet."""
    dated = re.fullmatch(r"(?:from )?(\d{4}-\d\d-\d\d)(?: to .*)?", later)
    if dated and earlier in (
        f"before {dated[1]}",
        f"{earlier[:10]} to {date.fromisoformat(dated[1]) - timedelta(1)}",
    ):
        return f"from {dated[1]}"
    return "at the restart" if (earlier, later) == (PRE, POST) else f"between “{earlier}” and “{later}”"


def shown(period: str, answer: Answer) -> str:
    """The values of a yes-or-no column read as words."""
    if not answer.question.period_column:
        return period
    labels = pd.Series([one.period for league in answer.leagues for one in league.periods])
    return yes_no_words(labels, answer.question.period_column).get(period, period)


def chosen_rows(answer: Answer) -> str:
    """What `--where` kept, if it was given."""
    parts = []
    for name, value in answer.question.where.items():
        values = value if isinstance(value, list | tuple | set) else [value]
        parts.append(f"{name} is {' or '.join(map(str, values))}")
    return f", where {' and '.join(parts)}" if parts else ""


def about_league(league: LeagueAnswer, answer: Answer) -> str:
    """How a sentence about it starts."""
    return f"{league.only_club or league.league}{chosen_rows(answer)}: "


def about_average(names: Collection[str], answer: Answer) -> str:
    """How a sentence about the average of these leagues starts."""
    leagues = [league for league in answer.leagues if league.league in names]
    clubs, where = {league.only_club for league in leagues}, chosen_rows(answer)
    if len(leagues) == 1:
        return about_league(leagues[0], answer)
    if None not in clubs:
        whose = clubs.pop() if len(clubs) == 1 else f"these {len(clubs)} clubs"
        return f"For {whose}, on average over {len(leagues)} leagues{where}, "
    if len(leagues) == len(answer.leagues):
        return f"On average in these {len(leagues)} leagues{where}, "
    return f"On average in the {len(leagues)} leagues in which it can be measured{where}, "


def years(first: object, last: object) -> str:
    return f"{first}" if first == last else f"{first} to {last}"


def pooled_sentence(value: PooledValue, outcome: Outcome) -> str:
    """Of a change in the paper's report."""
    size, unit = (value.per_match, outcome.unit) if value.per_match else (value.mean, "on the log scale")
    change = describe_change(size, value.p_decline or 0, outcome, unit, between(value.earlier or "", value.period))
    return f"On average in these {len(value.shrunken)} leagues, {change}"


def is_clear(summary: Summary) -> bool:
    return not summary.lower <= 0 <= summary.upper


def worth_finding(start: str, per_match: Summary, outcome: Outcome) -> Finding:
    unit = f"{'' if outcome.more_is_better else 'fewer '}{outcome.unit}"
    if not is_clear(per_match):
        said, title = (
            f"there is no clear difference between home and away: {in_favour(per_match, outcome, unit)}",
            "no clear",
        )
    elif (per_match.mean > 0) == outcome.more_is_better:
        said, title = f"playing at home, against away, is worth {in_favour(per_match, outcome, unit)}", "a clear"
    else:
        size = in_favour(per_match, outcome, f"{'fewer' if outcome.more_is_better else 'more'} {outcome.unit}", -1)
        return Finding(
            f"{start}playing at home, against away, is a disadvantage of {size}.",
            f"Playing at home is a disadvantage in {outcome.label}",
        )
    return Finding(f"{start}{said}.", f"There is {title} home advantage in {outcome.label}")


def gain(summary: Summary, outcome: Outcome) -> Summary:
    """Signed so that positive is more home advantage."""
    return summary.times(1 if outcome.more_is_better else -1)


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
