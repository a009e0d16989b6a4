"""The sentences, tables and figures of `--by COLUMN`. The verdict comes first, and names only after it."""

from dataclasses import replace

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.groups import FALSE_ALARMS
from soccer_ha.estimate.question import TEAM
from soccer_ha.estimate.report.exhibits import (
    MAX_LEAGUE_PANELS,
    MAX_ROWS,
    data_note,
    interval_chart,
    table_of,
    yes_or_no,
)
from soccer_ha.estimate.report.phrases import Finding, about, on_its_scale, shown
from soccer_ha.estimate.worth import combined
from soccer_ha.matches.periods import WHOLE
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table, enough_digits
from soccer_ha.text import counted, interval, listed, slug

MAX_LEVELS = 24


def _figure_names(answer: Answer) -> dict[str, str]:
    """By column."""
    columns = dict.fromkeys(spread.column for spread in answer.estimates.select("group_spread"))
    names = {column: "teams" if column == TEAM else f"by-{slug(column)}" for column in columns}
    if len(set(names.values())) < len(names):
        return {column: f"by-{number}" for number, column in enumerate(columns, start=1)}
    return names


def _levels(spread: Estimate, answer: Answer) -> list[Estimate]:
    """The levels that this is the spread of, with the most home advantage first."""
    levels = answer.estimates.select("group", league=spread.league, column=spread.column, period=spread.period)
    return sorted(levels, key=lambda level: -level.gain.mean)


def findings(answer: Answer) -> list[Finding]:
    found = []
    if len(answer.fitted) > 1:
        found += [_verdict_over_leagues(column, answer) for column in _figure_names(answer)]
    for spread in answer.estimates.select("group_spread", period=""):
        verdict = _verdict(spread, answer)
        found.append(verdict)
        if spread.details["differ"]:
            found.append(replace(verdict, sentence=_who_stands_out(_levels(spread, answer))))
        if sentence := _within_periods(spread, answer):
            found.append(replace(verdict, sentence=sentence))
    return found


def _verdict(spread: Estimate, answer: Answer) -> Finding:
    outcome, sd, digits = spread.outcome, spread.per_match, enough_digits(spread.per_match, 2)
    if spread.details["differ"]:
        claim = f"advantage in {outcome.label} differs by {spread.column}"
        ends = interval(sd.lower, sd.upper, digits)
        size = (
            f"the true differences have a standard deviation of {sd.mean:.{digits}f} {outcome.unit} (95% interval "
            f"{ends})"
        )
    else:
        claim = f"advantage in {outcome.label} does not clearly differ by {spread.column}"
        size = f"any true differences have a standard deviation of at most {sd.upper:.{digits}f} {outcome.unit}"
        if not _is_measured(spread):
            size = "the matches are too few to rule out even large differences"
    sentence = f"{about(spread, answer)}home {claim}: among the {spread.details['levels']:,} compared, {size}."
    figure = f"{_figure_names(answer)[spread.column]}-{list(answer.fitted).index(spread.league) + 1}"
    return Finding(sentence, f"Home {claim}", [spread], figure, leads=spread.league == answer.subject)


def _is_measured(spread: Estimate) -> bool:
    """Otherwise its posterior is little but its prior, which is no finding."""
    return bool(spread.details["differ"] or spread.details["has_limit"])


def _who_stands_out(levels: list[Estimate]) -> str:
    standing_out = sorted((level for level in levels if level.details["singled_out"]), key=lambda level: level.level)
    parts = []
    if higher := [level.level for level in standing_out if level.gain.mean > 0]:
        parts.append(f"higher than the league's for {listed(higher)}")
    if lower := [level.level for level in standing_out if level.gain.mean < 0]:
        parts.append(f"lower than the league's for {listed(lower)}")
    found = f"it is {', and '.join(parts)}" if parts else "no single one stands out"
    return f"Allowing for the {len(levels):,} that were compared, {found}."


def _parts(spread: Estimate, answer: Answer) -> list[Estimate]:
    """The same spread within each period."""
    spreads = answer.estimates.select("group_spread", league=spread.league, column=spread.column)
    return [part for part in spreads if part.period]


def _within_periods(spread: Estimate, answer: Answer) -> str | None:
    parts = _parts(spread, answer)
    if not parts:
        return None
    if differing := [f"“{shown(part.period, answer)}”" for part in parts if part.details["differ"]]:
        return (
            f"Period by period, it differs by {spread.column} in {listed(differing)}, and not clearly in any "
            "other period."
        )
    return "Taken on its own, no period shows a clear difference."


def _verdict_over_leagues(column: str, answer: Answer) -> Finding:
    """Among many leagues, one or two will seem to differ by chance."""
    spreads = answer.estimates.select("group_spread", column=column, period="")
    clear = [spread.league for spread in spreads if spread.details["p_value"] < FALSE_ALARMS / len(spreads)]
    where = f"in {len(clear) or 'none'} of {counted(len(spreads), 'league')}"
    if len(spreads) < len(answer.fitted):
        where += " in which it can be measured"
    claim = f"advantage in {answer.outcome.label} clearly differs by {column} {where}"
    names = f": {listed(clear)}" if clear else ""
    sentence = f"Allowing for how many leagues were looked at, home {claim}{names}."
    return Finding(sentence, f"Home {claim}", spreads, _figure_names(answer)[column], leads=True)


def tables(answer: Answer) -> list[Table]:
    verdicts, levels, unit = [], [], answer.outcome.unit
    for spread in answer.estimates.select("group_spread"):
        period = shown(spread.period or WHOLE, answer) if _parts(spread, answer) else None
        start = {"league": spread.league, "by": spread.column, "period": period}
        differ = yes_or_no(spread.details["differ"])
        verdicts.append(
            {
                **start,
                "levels": spread.details["levels"],
                "differ": differ,
                "spread": spread.per_match if _is_measured(spread) else None,
            }
        )
        levels += [
            {
                **start,
                "level": level.level,
                "matches": level.matches,
                "difference": level.gain,
                "best_rank": level.details["best_rank"],
                "worst_rank": level.details["worst_rank"],
                "stands_out": yes_or_no(level.details["singled_out"]),
                "record": level.record,
            }
            for level in _levels(spread, answer)
        ]
    of_verdicts = (
        "Whether the groups (“levels”) differ. “Spread” is the standard deviation of their true home "
        f"advantages, in {unit}, with its 95% interval."
    )
    of_levels = (
        f"Each level's home advantage less its league's, partially pooled, in {unit}, with 95% intervals and ranges of "
        "rank. Read no order into levels that do not stand out."
    )
    return [
        table_of("verdicts", of_verdicts, verdicts, 2),
        table_of("groups", of_levels, levels, 2),
        _teams_table(answer),
    ]


def _teams_table(answer: Answer) -> Table:
    rows = [
        {
            "league": club.league,
            "team": club.level,
            "home_effect": answer.estimates.summary_beside(club, "group_home_advantage"),
        }
        for spread in answer.estimates.select("group_spread", column=TEAM, period="")
        for club in _levels(spread, answer)
    ]
    caption = f"The home effect by team, partially pooled, {on_its_scale(answer)}, with 95% intervals."
    if answer.estimates.select("change"):
        caption += " Every team is given the league's mix of periods."
    return table_of("teams", caption, rows)


def charts(answer: Answer) -> list[Chart]:
    """With several leagues, each column's spreads come first."""
    columns, found = _figure_names(answer), []
    if len(answer.fitted) > 1:
        measured = {
            spread.column for spread in answer.estimates.select("group_spread", period="") if _is_measured(spread)
        }
        found += [_spreads_chart(column, answer) for column in columns if column in measured]
    for column in columns:
        spreads = answer.estimates.select("group_spread", column=column, period="")
        found += [_levels_chart(spread, answer) for spread in spreads[:MAX_LEAGUE_PANELS]]
    return found


def _levels_chart(spread: Estimate, answer: Answer) -> Chart:
    """Those with the most matches are shown, since the most extreme would pass for a finding."""
    levels, verdict = _levels(spread, answer), _verdict(spread, answer)
    kept = sorted(levels, key=lambda level: (not level.details["singled_out"], -(level.matches or 0)))[:MAX_LEVELS]
    rows = {f"{level.level} ({level.matches:,})": level for level in levels if level in kept}
    plain = {}
    # A club's or a ground's plain margin is mostly the club's strength, and would only mislead.
    if spread.column not in (TEAM, "venue") and (whole := combined(level.record for level in levels)):
        plain[""] = {
            name: row.sign * (row.record.margin - whole.margin) * row.outcome.margin_scale
            for name, row in rows.items()
            if row.record
        }
    axis = direction_label(f"Difference from the league's mean (dashed), in {answer.outcome.unit}", more_is_better=True)
    note = data_note(answer, [spread.league])
    if len(kept) < len(levels):
        note += f" Shown are the {len(kept)} of {len(levels):,} with the most matches, or that stand out."
    caption = f"Home advantage by {spread.column}, partially pooled, with the number of matches in brackets."
    return interval_chart(
        verdict.figure,
        verdict.title,
        caption,
        note,
        [Panel("", axis, {"": {name: row.gain for name, row in rows.items()}}, plain)],
    )


def _spreads_chart(column: str, answer: Answer) -> Chart:
    verdict = _verdict_over_leagues(column, answer)
    widest = sorted(filter(_is_measured, verdict.rows), key=lambda spread: -spread.per_match.mean)[:MAX_ROWS]
    axis = f"The sd of true home advantages by {column}, in {answer.outcome.unit}"
    panel = Panel("", axis, {"": {spread.league: spread.per_match for spread in widest}})
    caption = (
        "A standard deviation is never below 0, so an interval above 0 does not show a difference. The "
        "sentences say where there is one."
    )
    return interval_chart(verdict.figure, verdict.title, caption, data_note(answer), [panel])
