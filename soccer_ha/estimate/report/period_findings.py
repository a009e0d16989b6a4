"""Sentences about periods, seasons and covariates."""

from collections.abc import Iterator

from soccer_ha.estimate.answers import Answer, Change, LeagueAnswer, PooledValue, Slope
from soccer_ha.estimate.plan.periods import by_events
from soccer_ha.estimate.report.sentences import (
    BETWEEN_GROUPS,
    OVER_TIME,
    Finding,
    Wording,
    about_average,
    about_league,
    between,
    change_finding,
    gain,
    in_favour,
    is_clear,
    shown,
    worth_finding,
    years,
)
from soccer_ha.matches.calendars import LIMITED
from soccer_ha.matches.periods import WHOLE
from soccer_ha.render.table import with_interval

MAX_GROUPS = 3
"""With more periods than this that overlap in time, some pair will differ by chance."""


def has_many_groups(answer: Answer) -> bool:
    return answer.periods_overlap and max(len(league.periods) for league in answer.leagues) > MAX_GROUPS


def compares_periods(answer: Answer) -> bool:
    """Whether its periods' changes are an answer. An event's are judged against the trend instead."""
    has_changes = any(league.changes for league in answer.leagues)
    return has_changes and not has_many_groups(answer) and not by_events(answer.question)


def pointer_to_groups(answer: Answer) -> Finding:
    column = answer.question.period_column
    return Finding(
        f"The values of {column} overlap in time, and among so many some pairs will differ by chance alone. To ask "
        f"whether they really differ, use --by {column} in place of --period-column.",
        f"Home advantage in {answer.outcome.label} for each {column}, each on its own and so with much noise",
    )


def pooled_changes(answer: Answer) -> list[tuple[PooledValue, Change]]:
    """With those about limited crowds last."""
    values = sorted(answer.pooled, key=lambda value: LIMITED in (value.earlier, value.period))
    return [
        (one, Change(one.earlier, one.period, one.mean, one.p_decline, one.per_match or one.mean, one.beyond_trend))
        for one in values
        if one.earlier is not None and one.p_decline is not None
    ]


def pooled_findings(answer: Answer) -> list[Finding]:
    if compares_periods(answer):
        pooled = pooled_changes(answer)
        return [_change(about_average(value.shrunken, answer), change, answer) for value, change in pooled]
    return [
        _held(worth_finding(about_average(one.shrunken, answer), one.per_match or one.mean, answer.outcome), answer)
        for one in answer.pooled
        if one.period == WHOLE
    ]


def league_findings(league: LeagueAnswer, answer: Answer) -> list[Finding]:
    if not league.changes:
        worth = league.periods[0].worth.per_match
        return [_held(worth_finding(about_league(league, answer), worth, answer.outcome), answer)]
    changes = sorted(league.all_changes, key=lambda change: LIMITED in (change.earlier, change.later))
    return (
        [_change(about_league(league, answer), change, answer) for change in changes]
        if compares_periods(answer)
        else []
    )


def comparison(earlier: str, later: str, answer: Answer) -> tuple[str, Wording]:
    """How two periods are named in a sentence, and its verbs."""
    if shown(earlier, answer) != earlier:
        return f"{shown(later, answer)} than {shown(earlier, answer)}", BETWEEN_GROUPS
    if answer.periods_overlap:
        return f"for “{later}” than for “{earlier}”", BETWEEN_GROUPS
    return between(earlier, later), OVER_TIME


def _change(start: str, change: Change, answer: Answer) -> Finding:
    earlier, later, outcome = shown(change.earlier, answer), shown(change.later, answer), answer.outcome
    when, words = comparison(change.earlier, change.later, answer)
    found = change_finding(start, change.per_match, change.p_decline, outcome, when, words)
    if beyond := change.beyond_trend:
        compared = f"{years(*beyond.later_years)} against {years(*beyond.earlier_years)}"
        when = f"beyond its long-run trend {between(earlier, later)} ({compared})"
        found = change_finding(start, beyond.per_match, beyond.p_decline, outcome, when)
    return _held(found, answer)


def _held(finding: Finding, answer: Answer) -> Finding:
    covariates = " and ".join(slope.covariate for slope in answer.leagues[0].slopes)
    if not covariates:
        return finding
    return Finding(f"{finding.sentence[:-1]}, with {covariates} held at the league's mean.", finding.title)


def slope_findings(start: str, slopes: list[Slope], answer: Answer) -> Iterator[Finding]:
    outcome = answer.outcome
    for slope in slopes:
        is_higher = gain(slope.per_match, outcome).mean > 0
        which = ("higher" if is_higher else "lower") if is_clear(slope.estimate) else "not clearly higher or lower"
        when = f"with each {slope.per:,.6g} more of {slope.covariate}"
        if slope.is_yes_or_no:
            when = f"with {slope.covariate} than without"
        claim = f"advantage in {outcome.label} is {which} {when}"
        sign, link = (1 if is_higher else -1, ", by") if is_clear(slope.estimate) else (1, ":")
        size = in_favour(slope.per_match, outcome, outcome.unit, sign, digits=3)
        yield Finding(f"{start}home {claim}{link} {size}.", f"Home {claim}")


def season_finding(league: LeagueAnswer, answer: Answer) -> Finding:
    (first, start), *_, (last, end) = league.seasons.items()
    scale = "on the log scale" if answer.scale == "log" else "as a margin"
    return Finding(
        f"{about_league(league, answer)}each season alone, the home effect on {answer.outcome.label}, {scale}, was "
        f"{with_interval(start)} in {first}, and {with_interval(end)} in {last}.",
        f"Home advantage in {answer.outcome.label}, season by season",
    )
