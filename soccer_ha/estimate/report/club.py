"""The sentences, table and figure of `--team`."""

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.report.exhibits import data_note, interval_chart, table_of
from soccer_ha.estimate.report.overview import has_many_groups
from soccer_ha.estimate.report.phrases import (
    PROBABLE,
    Finding,
    amount,
    asked_changes,
    comparison,
    direction,
    largest_clear_first,
    percent,
    shown,
)
from soccer_ha.matches.periods import WHOLE
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table, with_interval

MAX_CHANGES = 3


def _quoted_changes(answer: Answer) -> list[Estimate]:
    return [] if has_many_groups(answer) else asked_changes(answer.estimates.select("club_change"), answer)


def findings(answer: Answer) -> list[Finding]:
    """The changes first, if there are any."""
    if not answer.estimates.select("club"):
        return []
    overall, *periods = answer.estimates.select("club")
    found = [_change_finding(change, answer) for change in largest_clear_first(_quoted_changes(answer))[:MAX_CHANGES]]
    found.append(_overall_finding(overall, answer))
    if answer.estimates.select("change") and len(periods) == 1:
        sentence = f"All of them are in “{shown(periods[0].period, answer)}”, so it has no change to report."
        found.append(Finding(sentence, found[-1].title, periods, "club", leads=True))
    return found


def _change_finding(change: Estimate, answer: Answer) -> Finding:
    when, verbs = comparison(change, answer)
    moved, likelier = direction(change.p_decline, verbs), max(change.p_decline, 1 - change.p_decline)
    claim = f"Compared with its league, {change.level}'s home advantage in {answer.outcome.label} {moved} {when}"
    if likelier < PROBABLE:
        size = f": {_size(change, answer)}"
    else:
        is_fall = change.p_decline > 0.5
        size = f", by {_size(change, answer, is_fall)}; the probability of that is {percent(likelier)}"
    return Finding(f"{claim}{size}.", claim, [change], "club", leads=True)


def _overall_finding(gap: Estimate, answer: Answer) -> Finding:
    if not gap.is_clear:
        which, size = "not clearly larger or smaller", f": {_size(gap, answer)}"
    elif gap.gain.mean > 0:
        which, size = "larger", f", by {_size(gap, answer)}"
    else:
        which, size = "smaller", f", by {_size(gap, answer, is_fall=True)}"
    claim = f"{gap.level}'s home advantage in {answer.outcome.label} is {which} than its league's"
    return Finding(f"Over all {gap.matches:,} of its matches, {claim}{size}.", claim, [gap], "club", leads=True)


def _size(gap: Estimate, answer: Answer, is_fall: bool = False) -> str:
    sign, points = -1 if is_fall else 1, answer.estimates.summary_beside(gap, "club_points")
    size = amount(gap.gain.times(sign), answer.outcome.unit)
    return f"{size}, or {with_interval(points.times(sign), 1)} points a season" if points else size


def tables(answer: Answer) -> list[Table]:
    estimates = answer.estimates
    if not estimates.select("club"):
        return []

    def cells(period: str, gap: Estimate) -> dict[str, object]:
        own, league = estimates.beside(gap, "club_home_advantage"), estimates.beside(gap, "club_league")
        return {
            "period": period,
            "matches": gap.matches,
            "club": own.gain if own else None,
            "league": league.gain if league else None,
            "difference": gap.gain,
            "points_a_season": estimates.summary_beside(gap, "club_points"),
            "record": gap.record,
        }

    (overall, *periods), changes = estimates.select("club"), _quoted_changes(answer)
    rows = [cells(shown(gap.period, answer), gap) for gap in periods] if len(periods) > 1 else []
    rows.append(cells(WHOLE, overall))
    for change in changes:
        rows.append(
            cells(
                "change" if len(changes) == 1 else f"{shown(change.earlier, answer)} → {shown(change.period, answer)}",
                change,
            )
        )
    caption = f"The home advantage of {overall.level} and of its league, in {answer.outcome.unit}, with 95% intervals."
    caption += " Matches are the club's, home and away."
    return [table_of("club", caption, rows, 2)]


def charts(answer: Answer) -> list[Chart]:
    overall = answer.estimates.find("club")
    if overall is None:
        return []
    series = {
        name: {shown(row.period, answer): row.gain for row in answer.estimates.select(quantity) if row.period}
        for name, quantity in ((overall.level, "club_home_advantage"), ("Its league", "club_league"))
    }
    axis = direction_label(f"What playing at home is worth, in {answer.outcome.unit}", more_is_better=True)
    note = f"{data_note(answer)[:-1]}, {overall.matches:,} of them the club's."
    caption = "The club beside its league in the same seasons."
    return [interval_chart("club", findings(answer)[0].title, caption, note, [Panel("", axis, series)])]
