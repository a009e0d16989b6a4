"""The phrases that findings are made of. No estimate is given without its interval."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.fitted_league import FittedLeague
from soccer_ha.estimate.worth import Scoring
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.table import enough_digits
from soccer_ha.sources.named_columns import yes_no_words
from soccer_ha.summaries import Summary
from soccer_ha.text import interval, signed

CLEAR, PROBABLE = 0.975, 0.95


@dataclass(frozen=True, eq=False)
class Finding:
    """A sentence, with the rows that it quotes and the name of the figure that shows them."""

    sentence: str
    title: str
    """The same without its numbers, for that figure."""
    rows: Sequence[Estimate] = ()
    figure: str = ""
    leads: bool = False
    """Whether it is part of the short answer. The others are printed on request."""


@dataclass(frozen=True)
class Verbs:
    """How a direction is put. The braces are where "probably" goes."""

    less: str
    more: str
    unclear: str
    of_less: str
    of_more: str


OVER_TIME = Verbs("{}fell", "{}rose", "showed no clear change", "of a decline", "of a rise")
BETWEEN_GROUPS = Verbs(
    "is {}lower", "is {}higher", "is not clearly higher or lower", "that it is lower", "that it is higher"
)


def percent(share: float) -> str:
    if share > 0.99:
        return "over 99%"
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def amount(size: Summary, unit: str, digits: int = 2) -> str:
    """As in "0.25 goals a match (95% interval 0.10 to 0.40)"."""
    digits = enough_digits(size, digits)
    return f"{signed(size.mean, digits)} {unit} (95% interval {interval(size.lower, size.upper, digits)})"


def direction(p_decline: float, verbs: Verbs = OVER_TIME) -> str:
    """Such as "probably fell". A direction is named only from a probability of 95%."""
    likelier = max(p_decline, 1 - p_decline)
    if likelier < PROBABLE:
        return verbs.unclear
    return (verbs.less if p_decline > 0.5 else verbs.more).format("probably " if likelier < CLEAR else "")


def describe_change(
    gain: Summary, p_decline: float, outcome: Outcome, unit: str, when: str, verbs: Verbs = OVER_TIME
) -> str:
    """Say which way home advantage went, by how much and how surely. `gain` is positive for more of it."""
    likelier, start = max(p_decline, 1 - p_decline), f"home advantage in {outcome.label} {direction(p_decline, verbs)}"
    if likelier < PROBABLE:
        return f"{start} {when}: {amount(gain, unit)}."
    of, size = (verbs.of_less, gain.times(-1)) if p_decline > 0.5 else (verbs.of_more, gain)
    return f"{start} {when}, by {amount(size, unit)}; the probability {of} is {percent(likelier)}."


def change_finding(row: Estimate, answer: Answer, when: str, verbs: Verbs, figure: str) -> Finding:
    outcome = row.outcome
    sentence = about(row, answer) + describe_change(row.gain, row.p_decline, outcome, outcome.unit, when, verbs)
    return Finding(
        sentence, f"Home advantage in {outcome.label} {direction(row.p_decline, verbs)} {when}", [row], figure
    )


def beside_plain_margin(finding: Finding, gain: Summary, plain: tuple[float, float], unit: str) -> Finding:
    """Where a change in scoring took the plain margin clearly apart from the ratio, say both.

    `gain` is what the finding quotes, and `plain` holds the like changes in the plain margin and in the plain total.
    """
    (row,), (margin, total) = finding.rows, plain
    if not row.is_log_ratio or row.scoring is None or row.scoring.midpoint is None:
        return finding
    plain_gain = row.sign * margin
    from_scoring = Scoring(total).per_match(np.array(row.scoring.midpoint))
    if gain.lower <= plain_gain <= gain.upper or abs(from_scoring) < abs(plain_gain - gain.mean) / 2:
        return finding
    label, moved = row.outcome.label, "fell" if plain_gain < 0 else "rose"
    total_moved, subject = "fell" if total < 0 else "rose", f"advantage in {label}"
    sentence, title = (
        text.replace(subject, f"{subject}, as a ratio,", 1) for text in (finding.sentence, finding.title)
    )
    sentence = sentence.replace(unit, f"{unit} at a fixed total", 1).removesuffix(".")
    return replace(
        finding,
        sentence=f"{sentence}; but the two sides' total {total_moved}, and the plain margin in the home side's favour "
        f"{moved} by {abs(plain_gain):.2f} {unit}.",
        title=f"{title}; the plain margin {moved}",
    )


def comparison(change: Estimate, answer: Answer) -> tuple[str, Verbs]:
    """How a sentence names the two periods of a change, and its verbs."""
    earlier, later = change.earlier, change.period
    if shown(earlier, answer) != earlier:
        return f"{shown(later, answer)} than {shown(earlier, answer)}", BETWEEN_GROUPS
    if change.details["is_backwards"] and not periods_overlap(answer, change.league):
        return f"in “{later}” than in “{earlier}”", BETWEEN_GROUPS
    if periods_overlap(answer, change.league):
        return f"for “{later}” than for “{earlier}”", BETWEEN_GROUPS
    return between(earlier, later), OVER_TIME


def asked_changes(changes: Sequence[Estimate], answer: Answer) -> list[Estimate]:
    """With `--baseline`, only those against it. Those about limited crowds come last."""
    against_baseline = [change for change in changes if change.earlier == answer.question.baseline]
    return sorted(against_baseline or changes, key=lambda change: LIMITED in (change.earlier, change.period))


def largest_clear_first(changes: Sequence[Estimate]) -> list[Estimate]:
    """The others keep their order."""
    clear = [change for change in changes if change.is_clear]
    largest = max(clear, key=lambda change: abs(change.gain.mean), default=None)
    return sorted(changes, key=lambda change: change is not largest)


def periods_overlap(answer: Answer, league: str = AVERAGE) -> bool:
    """Whether the periods are groups of matches, and not stretches of time: in this league, or in any."""
    return any(one.periods_overlap for one in answer.fitted.values() if league in (one.name, AVERAGE))


def between(earlier: str, later: str) -> str:
    """Periods that are named by their dates read better as the day on which they meet."""
    if dated := re.fullmatch(r"(?:from )?(\d{4}-\d\d-\d\d)(?: to .*)?", later):
        day_before = date.fromisoformat(dated[1]) - timedelta(1)
        if earlier in (f"before {dated[1]}", f"{earlier[:10]} to {day_before}"):
            return f"from {dated[1]}"
    return f"between “{earlier}” and “{later}”"


def shown(period: str, answer: Answer) -> str:
    """A period's name for readers: the values of a yes-or-no column read as words."""
    if not answer.question.period_column:
        return period
    labels = pd.Series([name for league in answer.fitted.values() for name in league.periods])
    return yes_no_words(labels, answer.question.period_column).get(period, period)


def where_clause(answer: Answer) -> str:
    """What `--where` kept, if it was given."""
    parts = []
    for name, value in answer.question.where.items():
        values = value if isinstance(value, list | tuple | set) else [value]
        if not set(map(str, values)) <= answer.fitted.keys():  # the leagues are named already
            parts.append(f"{name} is {' or '.join(map(str, values))}")
    return f", where {' and '.join(parts)}" if parts else ""


def league_name(league: FittedLeague) -> str:
    """A file may only number its leagues, and a bare number would not read as one."""
    return league.only_club or (f"League {league.name}" if league.name.isdigit() else league.name)


def about(row: Estimate, answer: Answer) -> str:
    """How a sentence about this row starts: with its league, or with those that it averages."""
    names: Collection[str] = row.details["leagues"] if row.league == AVERAGE else [row.league]
    leagues = [league for league in answer.fitted.values() if league.name in names]
    clubs, where = {league.only_club for league in leagues}, where_clause(answer)
    if len(leagues) == 1:
        return f"{league_name(leagues[0])}{where}: "
    if None not in clubs:
        whose = clubs.pop() if len(clubs) == 1 else f"these {len(clubs)} clubs"
        return f"For {whose}, on average over {len(leagues)} leagues{where}, "
    if len(leagues) == len(answer.fitted):
        return f"On average in these {len(leagues)} leagues{where}, "
    return f"On average in the {len(leagues)} leagues in which it can be measured{where}, "


def years(first: object, last: object) -> str:
    return f"{first}" if first == last else f"{first} to {last}"


def on_its_scale(answer: Answer) -> str:
    return {"log": "on the log scale", "logit": "in log odds"}.get(answer.scale, f"in {answer.outcome.unit}")
