"""Sentences about groups of matches and about one club. The verdict comes first, and names only after it."""

from soccer_ha.estimate.answers import Answer, LeagueAnswer
from soccer_ha.estimate.group_answers import Club, Gap, Groups
from soccer_ha.estimate.groups import FALSE_ALARMS
from soccer_ha.estimate.report.period_findings import comparison, has_many_groups
from soccer_ha.estimate.report.sentences import (
    PROBABLE,
    Finding,
    about_league,
    direction,
    gain,
    in_favour,
    is_clear,
    percent,
    shown,
)
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.table import enough_digits, with_interval
from soccer_ha.text import interval, listed


def verdict(league: LeagueAnswer, column: str, answer: Answer) -> Finding:
    groups, outcome = league.groups[column], answer.outcome
    spread, digits = groups.spread_per_match, enough_digits(groups.spread_per_match, 2)
    claim = f"advantage in {outcome.label} {'differs' if groups.differ else 'does not clearly differ'} by {column}"
    size = f"any true differences have an sd of at most {spread.upper:.{digits}f} {outcome.unit}"
    if groups.differ:
        ends = interval(spread.lower, spread.upper, digits)
        size = f"the true differences have an sd of {spread.mean:.{digits}f} {outcome.unit} (95% interval {ends})"
    return Finding(
        f"{about_league(league, answer)}home {claim}: among {len(groups.levels):,}, {size}.", f"Home {claim}"
    )


def group_findings(league: LeagueAnswer, column: str, answer: Answer) -> list[Finding]:
    groups, first = league.groups[column], verdict(league, column, answer)
    rest = [_who_stands_out(groups, answer.outcome)] if groups.differ else []
    if groups.within:
        differing = [f"“{shown(name, answer)}”" for name, part in groups.within.items() if part.differ]
        where = f"it differs by {column} in {listed(differing)}" if differing else "no period shows a clear difference"
        rest.append(f"Taken one at a time, {where}{', and not clearly in any other' if differing else ''}.")
    return [first, *(Finding(sentence, first.title) for sentence in rest)]


def _who_stands_out(groups: Groups, outcome: Outcome) -> str:
    standing_out = [level for level in groups.levels if level.singled_out]
    more = [level.level for level in standing_out if gain(level.difference, outcome).mean > 0]
    less = [level.level for level in standing_out if level.level not in more]
    parts = [
        f"{word} than the league's for {listed(names)}" for word, names in (("higher", more), ("lower", less)) if names
    ]
    found = f"it is {', and '.join(parts)}" if parts else "no single one stands out"
    return f"Allowing for the {len(groups.levels):,} that were compared, {found}."


def verdict_over_leagues(answer: Answer, column: str) -> Finding:
    """Among many leagues, one or two will seem to differ by chance."""
    count, label = len(answer.leagues), answer.outcome.label
    clear = [one.league for one in answer.leagues if one.groups[column].p_value < FALSE_ALARMS / count]
    claim = f"advantage in {label} clearly differs by {column} in {len(clear) or 'none'} of {count} leagues"
    names = f": {listed(clear)}" if clear else ""
    return Finding(f"Allowing for how many leagues were looked at, home {claim}{names}.", f"Home {claim}")


def club_findings(club: Club, answer: Answer) -> list[Finding]:
    """The changes first, if there are any."""
    outcome, findings = answer.outcome, []
    for change in () if has_many_groups(answer) else club.changes:
        when, words = comparison(change.earlier, change.later, answer)
        claim = f"{club.name}'s home advantage in {outcome.label} {direction(change.p_decline, words)} {when}"
        likelier, sign = max(change.p_decline, 1 - change.p_decline), -1 if change.p_decline > 0.5 else 1
        size = f": {_size(change.gap, outcome, 1)}"
        if likelier >= PROBABLE:
            size = f", by {_size(change.gap, outcome, sign)}; the probability of that is {percent(likelier)}"
        findings.append(Finding(f"Against its league's, {claim}{size}.", f"Against its league's, {claim}"))
    gap = club.overall.gap
    sign = 1 if gain(gap.effect, outcome).mean > 0 else -1
    which = ("larger" if sign > 0 else "smaller") if is_clear(gap.effect) else "not clearly larger or smaller"
    claim = f"{club.name}'s home advantage in {outcome.label} is {which} than its league's"
    size = f", by {_size(gap, outcome, sign)}" if is_clear(gap.effect) else f": {_size(gap, outcome, 1)}"
    findings.append(Finding(f"Over all {club.overall.matches:,} of its matches, {claim}{size}.", claim))
    if any(league.changes for league in answer.leagues) and not club.changes:
        only = shown(club.periods[0].period, answer)
        findings.append(Finding(f"All of them are in “{only}”, so it has no change to report.", claim))
    return findings


def _size(gap: Gap, outcome: Outcome, sign: int) -> str:
    size = in_favour(gap.per_match, outcome, outcome.unit, sign)
    if not gap.points_per_season:
        return size
    points = gap.points_per_season.times(sign)
    return f"{size}, or {with_interval(points, 1)} points a season"
