"""The sentences, tables and figures of `--event`, and the dates that were used."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.exhibits import data_note, table_of, yes_or_no
from soccer_ha.estimate.report.phrases import CLEAR, Finding, Verbs, change_finding, on_its_scale
from soccer_ha.matches.calendars import AFTER, CLOSED, COVID, LIMITED
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.render.timeline import draw_event_study
from soccer_ha.text import listed, slug

WARNING_P = 0.05
AGAINST_TREND = Verbs(
    "was {}below its trend", "was {}above its trend", "was not clearly off its trend", "of that", "of that"
)
RECOVERED = Verbs(
    "rose again with the crowds, but {}stayed below",
    "came back with the crowds, to {}above",
    "came back with the crowds, and was no longer clearly off",
    "of that",
    "of that",
)
WHEN = {CLOSED: "behind closed doors", LIMITED: "with limited crowds", AFTER: "once crowds were back"}


def overall_effects(answer: Answer) -> list[Estimate]:
    return answer.estimates.select("event", league=answer.subject)


def leading_effects(answer: Answer) -> list[Estimate]:
    """Limited crowds are a mixed state, and are left to the table where there is more to say."""
    effects = overall_effects(answer)
    return [effect for effect in effects if (effect.event, effect.state) != (COVID, LIMITED)] or effects


def against_trend(effect: Estimate, answer: Answer) -> tuple[str, Verbs]:
    """What follows the verb, and the verb. It has come back only if it clearly fell, and then clearly rose."""
    fell = any(one.state == CLOSED and one.p_decline >= CLEAR for one in overall_effects(answer))
    if fell and (effect.details["p_recovered"] or 0) >= CLEAR:
        return "its trend", RECOVERED
    when = WHEN[effect.state] if effect.event == COVID else f"with {State(effect.event, effect.state).noun}"
    return when, AGAINST_TREND


def _checks(answer: Answer) -> dict[str, float | None]:
    """By event, the p-value of the seasons before it; None if there are too few."""
    return {row.event: row.details["p_earlier"] for row in answer.estimates.select("event_study")}


def had_left_its_trend(event: str, answer: Answer) -> bool:
    p_value = _checks(answer).get(event)
    return p_value is not None and p_value < WARNING_P


def findings(answer: Answer) -> list[Finding]:
    found = []
    for effect in overall_effects(answer):
        finding = change_finding(effect, answer, *against_trend(effect, answer), "trend")
        if had_left_its_trend(effect.event, answer):
            caution = "; but it had left its trend in the seasons before, so this may not be the event's doing."
            title = f"{finding.title}, but had left it before"
            finding = replace(finding, sentence=finding.sentence[:-1] + caution, title=title)
        found.append(replace(finding, leads=effect in leading_effects(answer)))
    return found


def check_lines(answer: Answer) -> list[str]:
    """For each event, whether the seasons before it kept to the trend."""
    lines = []
    for event, p_value in _checks(answer).items():
        if p_value is None:
            said = "there are too few seasons before it to check that they kept to the trend"
        elif had_left_its_trend(event, answer):
            said = f"the seasons before it had already left the trend ({_p(p_value)}), so doubt its effect"
        else:
            said = f"the seasons before it show no clear departure from the trend ({_p(p_value)})"
        lines.append(f"Check of {event}: {said}.")
    return lines


def _p(value: float) -> str:
    if value < 0.01:
        return "p < 0.01"
    return "p > 0.99" if value > 0.99 else f"p = {value:.2f}"


def controls_lines(answer: Answer) -> list[str]:
    controls = {one.event: one.details["controls"] for one in overall_effects(answer) if one.details["controls"]}
    return [f"Controls for {event}: {listed(leagues)}." for event, leagues in controls.items()]


def dates_lines(answer: Answer) -> list[str]:
    """The calendar that was used, in a line for each league."""
    spells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in answer.dates:
        days = f"{one.first} to {one.last}" if one.last else f"from {one.first}"
        spells[one.league][one.state].append(days if one.confirmed else f"{days} (unconfirmed)")
    return [
        f"{league}: " + "; ".join(f"{state} {', '.join(days)}" for state, days in states.items())
        for league, states in spells.items()
    ]


def tables(answer: Answer) -> list[Table]:
    scale, effects = on_its_scale(answer), []
    for effect in overall_effects(answer):
        leagues = effect.details["leagues"]
        effects.append(
            _cells(effect) | {"league": AVERAGE if len(leagues) > 1 else leagues[0], "p_decline": effect.p_decline}
        )
        if len(leagues) > 1:
            own = answer.estimates.select("event", event=effect.event, state=effect.state)
            effects += [_cells(row) for row in sorted(own, key=lambda row: row.summary.mean) if row is not effect]
    seasons = (
        {"event": row.event, "season": int(row.season), "effect": row.summary}
        for row in answer.estimates.select("event_study")
    )
    dates = (
        {
            "league": one.league,
            "state": one.state,
            "first": one.first,
            "last": one.last or "",
            "confirmed": yes_or_no(one.confirmed),
        }
        for one in answer.dates
    )
    caption = (
        f"Each event's effect beyond the trend, {scale}, with 95% intervals. Each league's is drawn towards "
        "the others'."
    )
    return [
        table_of("events", caption, effects),
        table_of("event-study", f"The effect by season from the event's first, {scale}.", seasons),
        table_of("dates", "The dates that were used.", dates),
    ]


def _cells(row: Estimate) -> dict[str, object]:
    labels = {"event": row.event, "state": row.state, "league": row.league, "matches": row.matches}
    return {**labels, "effect": row.summary, "per_match": row.per_match, "record": row.record}


def charts(answer: Answer) -> list[Chart]:
    return [_event_study_chart(event, number, answer) for number, event in enumerate(_checks(answer), start=1)]


def _event_study_chart(event: str, number: int, answer: Answer) -> Chart:
    noun, label = "the pandemic" if event == COVID else State(event, event).noun, answer.outcome.label
    if _checks(answer)[event] is None:
        title = f"There are too few seasons before {noun} to check that home advantage kept to its trend"
    elif had_left_its_trend(event, answer):
        title = f"In the seasons before {noun}, home advantage in {label} had already left its trend"
    else:
        title = f"In the seasons before {noun}, home advantage in {label} showed no clear departure from its trend"
    effects = {int(row.season): row.percent_gain for row in answer.estimates.select("event_study", event=event)}
    unit = f"% of the home side's {label}" if answer.scale == "log" else answer.outcome.unit
    suits_a_file_name = slug(event) == event and not event.isdigit()
    return Chart(
        f"event-study-{event if suits_a_file_name else number}",
        title,
        "Home advantage less its trend, by season from the event's first. The earlier seasons should be near 0.",
        partial(draw_event_study, effects=effects, axis=f"Home advantage beyond its trend,\nin {unit}"),
        height=3.6,
        note=f"{data_note(answer)} Lines are 95% intervals.",
    )
