"""An answer in sentences: those that lead, with the narrowest question first, and then each league's."""

from soccer_ha.estimate.answers import Answer, LeagueAnswer
from soccer_ha.estimate.leagues import comparable
from soccer_ha.estimate.report import group_findings as groups
from soccer_ha.estimate.report import period_findings as periods
from soccer_ha.estimate.report import trend_findings as trends
from soccer_ha.estimate.report.sentences import Finding, about_average, about_league

MAX_OPENING = 3


def leading_findings(answer: Answer) -> list[Finding]:
    first, question = answer.leagues[0], answer.question
    found = groups.club_findings(answer.club, answer) if answer.club else []
    for column in first.groups:
        if len(answer.leagues) == 1:
            found += groups.group_findings(first, column, answer)
        else:
            found.append(groups.verdict_over_leagues(answer, column))
    if periods.has_many_groups(answer):
        found.append(periods.pointer_to_groups(answer))
    if answer.pooled_slopes:
        pooled = [league.league for league in comparable(answer.leagues)]
        found += periods.slope_findings(about_average(pooled, answer), answer.pooled_slopes, answer)
    else:
        found += periods.slope_findings(about_league(first, answer), first.slopes, answer)
    if periods.compares_periods(answer) and not answer.club:
        found += _of_periods(answer)
    if question.trend and answer.trend:
        found.append(trends.trend_finding(answer.trend, answer))
    found += [trends.event_finding(effect, answer) for effect in trends.leading_effects(answer)]
    found += [Finding(sentence, sentence.partition(":")[0]) for sentence in answer.events.not_estimated]
    if len(first.seasons) > 1 and len(answer.leagues) == 1:
        found.append(periods.season_finding(first, answer))
    if not found or (question.by_season and not any(league.changes for league in answer.leagues)):
        found += _of_periods(answer)
    return found


def _of_periods(answer: Answer) -> list[Finding]:
    """Pooled where they can be."""
    by_league = (finding for league in answer.leagues for finding in periods.league_findings(league, answer))
    return (periods.pooled_findings(answer) or list(by_league))[:MAX_OPENING]


def period_title(answer: Answer) -> str:
    """What a figure of the periods shows."""
    if periods.has_many_groups(answer):
        return periods.pointer_to_groups(answer).title
    if periods.compares_periods(answer) or not any(league.changes for league in answer.leagues):
        return _of_periods(answer)[0].title
    return f"Home advantage in {answer.outcome.label} in each period, not allowing for the trend"


def opening_sentences(answer: Answer) -> list[str]:
    return [finding.sentence for finding in leading_findings(answer)[:MAX_OPENING]]


def findings(answer: Answer) -> list[str]:
    """Every sentence, with the leading ones first."""
    found = [*leading_findings(answer), *periods.pooled_findings(answer)]
    found += [trends.event_finding(effect, answer) for effect in answer.events.effects]
    found += [finding for league in answer.leagues for finding in _of_league(league, answer)]
    return list(dict.fromkeys(finding.sentence for finding in found))


def _of_league(league: LeagueAnswer, answer: Answer) -> list[Finding]:
    found = [] if answer.question.trend and not league.changes else periods.league_findings(league, answer)
    if league.trend:
        found.append(trends.trend_finding(league.trend, answer))
    if len(league.seasons) > 1:
        found.append(periods.season_finding(league, answer))
    found += [finding for column in league.groups for finding in groups.group_findings(league, column, answer)]
    return [*found, *periods.slope_findings(about_league(league, answer), league.slopes, answer)]
