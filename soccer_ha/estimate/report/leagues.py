"""The sentences, tables and figures of comparisons between leagues."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.plan.league_columns import LEAGUE
from soccer_ha.estimate.report.covariates import line_points, step_words
from soccer_ha.estimate.report.exhibits import MAX_ROWS, data_note, interval_chart, table_of
from soccer_ha.estimate.report.phrases import Finding, amount, comparison, where_clause
from soccer_ha.estimate.worth import mean_scoring
from soccer_ha.render.intervals import Panel, draw_lines
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table
from soccer_ha.sources.files.values import NO, YES
from soccer_ha.text import counted, listed, signed

MAX_NAMED = 6
YEARS_APART = 5
"""Leagues whose data's middle years are further apart than this may differ only because times changed."""


def _comparisons(answer: Answer) -> list[list[Estimate]]:
    """The levels of each column that was asked about, and that could be compared."""
    found = [answer.estimates.first_alike("league_level", column) for column in answer.league_columns]
    return [_on_one_total(levels) for levels in found if levels]


def _on_one_total(levels: list[Estimate]) -> list[Estimate]:
    """Leagues are compared as ratios. If their scoring makes their margins tell another story, it is held equal."""
    common = mean_scoring([level.scoring for level in levels])
    held = [replace(one, scoring=common, details={**one.details, "is_held": True}) for one in levels]
    own, equal = (np.array([level.gain.mean for level in rows]) for rows in (levels, held))
    gaps = np.abs(own - own.mean() - (equal - equal.mean()))
    is_reversed = levels[0].details["differ"] and own[equal.argmax()] < own[equal.argmin()]
    is_far = (gaps > np.maximum(np.ptp(equal) / 4, [level.gain.sd for level in levels])).any()
    return held if is_reversed or is_far else levels


def _is_held(level: Estimate) -> bool:
    return "is_held" in level.details


def _beside(levels: Sequence[Estimate], quantity: str, answer: Answer) -> Estimate | None:
    return answer.estimates.beside(replace(levels[0], level=""), quantity)


def _what(row: Estimate, answer: Answer) -> str:
    """What is compared, in words."""
    advantage = f"home advantage in {row.outcome.label}{' (as a ratio)' if _is_held(row) else ''}"
    match row.details["of"]:
        case "event_alone":
            return f"the change in {advantage} with {State(row.event, row.state).noun}"
        case "trend":
            return f"the trend of {advantage}"
        case "change" | "change_beyond_trend" as quantity:
            change = answer.estimates.select("change", earlier=row.earlier, period=row.period)[0]
            beyond = " beyond the trend" if quantity != "change" else ""
            return f"the change in {advantage}{beyond} {comparison(change, answer)[0].replace(' than ', ' against ')}"
    return advantage


def _unit(row: Estimate) -> str:
    return row.unit_on("per_match") + (" at the same total" if _is_held(row) else "")


def _where(level: Estimate) -> str:
    """As in "in Serie A", "for women" or "for tier 2"."""
    if level.column == LEAGUE:
        return f"in {level.level}"
    is_a_word = level.level[:3].isalpha() and len(level.level) > 2 and level.level.casefold() not in YES | NO
    return f"for {level.level}" if is_a_word else f"for {level.column} {level.level}"


def _named(level: Estimate) -> str:
    return f"{signed(level.gain.mean, 2)} {_where(level)}"


def _extremes(levels: Sequence[Estimate]) -> str:
    lowest, *_, highest = sorted(levels, key=lambda level: level.gain.mean)
    if len(levels) == 2:
        return f"{_named(highest)} and {_named(lowest)}"
    return f"from {_named(lowest)} to {_named(highest)}"


def with_its_leagues(finding: Finding, answer: Answer) -> Finding:
    """An average never stands alone where its leagues clearly differ."""
    average = finding.rows[0] if finding.rows else None
    kinds = ("home_advantage", "change", "change_beyond_trend", "trend", "event")
    if average is None or average.league != AVERAGE or average.quantity not in kinds:
        return finding
    labels = {name: getattr(average, name) for name in ("period", "earlier", "event", "state")}
    levels = answer.estimates.select("league_level", column=LEAGUE, **labels)
    levels = [level for level in levels if level.details["of"].removesuffix("_alone") == average.quantity]
    if not levels or not levels[0].details["differ"]:
        return finding
    if LEAGUE in answer.league_columns and levels == answer.estimates.first_alike("league_level", LEAGUE):
        return finding  # that has a sentence of its own
    per = f" {levels[0].details['rate']}" if "rate" in levels[0].details else ""
    if _different_years(levels, answer):
        per += ", though over different years"
    how = " as ratios, and in their scoring" if _is_held(_on_one_total(levels)[0]) else ""
    run = "are" if len(levels) == 2 else "run"
    added = f"The leagues clearly differ{how}: their own estimates {run} {_extremes(levels)}{per}."
    return replace(finding, sentence=f"{finding.sentence} {added}")


def findings(answer: Answer) -> list[Finding]:
    found = []
    for number, levels in enumerate(_comparisons(answer), start=1):
        first, what = levels[0], _what(levels[0], answer)
        if slope := _beside(levels, "league_slope", answer):
            claim, size = _slope_words(slope, _unit(first))
        elif difference := _beside(levels, "league_difference", answer):
            claim, size = _difference_words(difference, levels)
        else:
            claim, size = _verdict_words(levels, answer)
        quoted = [
            row for name in ("slope", "difference", "spread") if (row := _beside(levels, f"league_{name}", answer))
        ]
        leagues = [league for level in levels for league in level.details["leagues"]]
        sentence = f"Across {counted(len(leagues), 'league')}{where_clause(answer)}, {what} {claim}{size}."
        if _is_held(first):
            own = answer.estimates.first_alike("league_level", first.column)
            sentence += (
                f" They differ in how much they score, and at each one's own level of scoring it is {_extremes(own)}."
            )
        if first.details["of"] != "home_advantage":
            sentence += " A fall is negative."
        if first.details["only_these"] and first.column != LEAGUE:
            sentence += f" That is about {listed(leagues, MAX_NAMED)} alone, and need not hold for others like them."
        title = f"{what[0].upper()}{what[1:]} {claim}"
        if caution := _different_years(levels, answer):
            sentence, title = sentence + caution, f"{title}, though over different years"
        found.append(Finding(sentence, title, [*quoted, *levels], f"across-leagues-{number}", leads=True))
    return found


def _which_way(row: Estimate, versus: str, unit: str) -> tuple[str, str]:
    """A "lower change" could be read as a smaller fall, so a change is said to be more negative."""
    up, down = ("higher", "lower") if row.details["of"] == "home_advantage" else ("more positive", "more negative")
    if not row.details["differ"]:
        return f"is not clearly {up} or {down} {versus}", f": {amount(row.gain, unit)}"
    size = row.gain if row.gain.mean > 0 else row.gain.times(-1)
    return f"is {up if row.gain.mean > 0 else down} {versus}", f", by {amount(size, unit)}"


def _slope_words(slope: Estimate, unit: str) -> tuple[str, str]:
    step, its_range = step_words(slope)
    claim, size = _which_way(slope, step, unit)
    return claim, size + its_range


def _difference_words(difference: Estimate, levels: Sequence[Estimate]) -> tuple[str, str]:
    claim, size = _which_way(difference, f"{_where(levels[1])} than {_where(levels[0])}", _unit(levels[0]))
    return claim, f"{size}; it is {_extremes(levels)}"


def _verdict_words(levels: Sequence[Estimate], answer: Answer) -> tuple[str, str]:
    first = levels[0]
    by = "between leagues" if first.column == LEAGUE else f"by {first.column}"
    if not first.details["differ"]:
        size = f": the estimates run {_extremes(levels)}, in {_unit(first)}, which chance could explain"
        return f"does not clearly differ {by}", size
    size = f": the estimates run {_extremes(levels)}, in {_unit(first)}"
    if not _is_held(first) and (spread := _beside(levels, "league_spread", answer)):
        size += f". The true values have a standard deviation of {amount(spread.per_match, _unit(spread))}"
    if first.column == LEAGUE:
        size += _standing_out(levels)
    return f"differs {by}", size


def _standing_out(levels: Sequence[Estimate]) -> str:
    mean = fmean(level.gain.mean for level in levels)
    chosen = sorted((one for one in levels if one.details["stands_out"]), key=lambda one: -abs(one.gain.mean - mean))
    parts = []
    if higher := [level.level for level in chosen if level.gain.mean > mean]:
        parts.append(f"above their average in {listed(higher, MAX_NAMED)}")
    if lower := [level.level for level in chosen if level.gain.mean < mean]:
        parts.append(f"below their average in {listed(lower, MAX_NAMED)}")
    return f". It is clearly {', and '.join(parts)}" if parts else ". No single league stands out"


def _different_years(levels: Sequence[Estimate], answer: Answer) -> str:
    spans = [[answer.fitted[league].span for league in level.details["leagues"]] for level in levels]
    if levels[0].details["of"] not in ("home_advantage", "trend"):
        return ""
    if not all(end[:4].isdigit() for own in spans for span in own for end in span):
        return ""
    middles = [fmean(int(end[:4]) for span in own for end in span) for own in spans]
    if max(middles) - min(middles) <= YEARS_APART:
        return ""
    every = [span for own in spans for span in own]
    first, last = max(span[0][:4] for span in every), min(span[1][:4] for span in every)
    shared = (
        f"all have {first} to {last}, so compare those years with --since and --until"
        if first < last
        else "they share none"
    )
    return f" Their data covers different years, and home advantage changes with time; {shared}."


def tables(answer: Answer) -> list[Table]:
    rows = [
        {
            "by": level.column,
            "level": level.level,
            "value": f"{level.details['value']:,.6g}" if "value" in level.details else None,
            "leagues": len(level.details["leagues"]),
            "matches": level.matches,
            "estimate": level.gain,
        }
        for levels in _comparisons(answer)
        for level in sorted(levels, key=lambda level: -level.details.get("value", level.gain.mean))
    ]
    if not rows:
        return []
    first = _comparisons(answer)[0][0]
    what = _what(first, answer)
    return [table_of("across-leagues", f"{what[0].upper()}{what[1:]}, in {_unit(first)}, with 95% intervals.", rows, 2)]


def charts(answer: Answer) -> list[Chart]:
    found = []
    for finding, levels in zip(findings(answer), _comparisons(answer), strict=True):
        first, note = levels[0], data_note(answer, [name for level in levels for name in level.details["leagues"]])
        axis = f"{'Home advantage' if first.details['of'] == 'home_advantage' else 'Change'}, in {_unit(first)}"
        if _beside(levels, "league_slope", answer):
            points = {"": line_points(levels, answer.estimates.select("league_line", column=first.column))}
            draw = partial(draw_lines, panels=points, x_axis=first.column, y_axis=axis, point="A league")
            caption = "Each league's own estimate, and the line. That is an association, and need not be a cause."
            found.append(Chart(finding.figure, finding.title, caption, draw, 4.0, note=note))
            continue
        in_order = sorted(levels, key=lambda level: -level.gain.mean)
        if len(in_order) > MAX_ROWS:
            in_order = in_order[: MAX_ROWS // 2] + in_order[-MAX_ROWS // 2 :]
            note += f" The {MAX_ROWS // 2} highest and lowest are shown."
        plain = {}
        if first.details["of"] == "home_advantage" and not _is_held(first):
            scale = first.sign * first.outcome.margin_scale
            plain[""] = {level.level: scale * level.record.margin for level in in_order if level.record}
        panel = Panel("", direction_label(axis, True), {"": {level.level: level.gain for level in in_order}}, plain)
        caption = "Each league's own estimate." if first.column == LEAGUE else "The mean of the leagues of each kind."
        found.append(interval_chart(finding.figure, finding.title, caption, note, [panel]))
    return found
