"""The results in plain sentences."""

import math
from collections.abc import Iterator

from soccer_ha.studies.goal_timing.analysis import FRAILTY_TEST, Analysis
from soccer_ha.studies.goal_timing.cox_models import (
    EARLY,
    EARLY_MODEL,
    FIRST_TEAM,
    FIRST_TIME,
    GOAL,
    LOG_SINCE,
    OPENING_MINUTES,
    PROB_WIN,
)
from soccer_ha.studies.goal_timing.headline import (
    LEVEL,
    hazard_ratio,
    headline,
    log_ratio,
    p_text,
    second_goal_p_values,
    term_p,
)
from soccer_ha.studies.readers.goals.goal_rows import FULL_TIME
from soccer_ha.summaries import Summary

EARLY_GOAL, LATE_GOAL, AFTER = 10, 80, 30
OWN_CHANCES = "Without odds, the chances of winning are from soccerha's own model, fitted on earlier matches only."


def main_effects(analysis: Analysis) -> dict[str, Summary]:
    """On the log of the home team's scoring rate."""
    chosen = analysis.fits["VI"]
    return {
        "Scoring the first goal, against conceding it": log_ratio(analysis.fits["I"], {FIRST_TEAM: 1}),
        f"Just after a goal in minute {EARLY_GOAL}": log_ratio(chosen, {GOAL: 1, FIRST_TIME: EARLY_GOAL}),
        f"Just after a goal in minute {LATE_GOAL}": log_ratio(chosen, {GOAL: 1, FIRST_TIME: LATE_GOAL}),
        f"Further change in {AFTER} minutes": log_ratio(chosen, {LOG_SINCE: math.log(AFTER)}),
    }


def findings(analysis: Analysis, has_odds: bool) -> Iterator[str]:
    """The first three open the report."""
    chosen, frailty = analysis.fits["VI"], analysis.test(*FRAILTY_TEST)
    yield from headline(analysis, has_odds)
    if not has_odds:
        yield OWN_CHANCES
    yield _immediate_effect(analysis)
    yield (
        f"In the {AFTER} minutes after the goal, the rate is multiplied by a further "
        f"{hazard_ratio(chosen, {LOG_SINCE: math.log(AFTER)})}."
    )
    if early := analysis.fits.get(EARLY_MODEL):
        yield (
            f"Within a match's first {OPENING_MINUTES} minutes, a goal multiplies the rate by a further "
            f"{hazard_ratio(early, {EARLY: 1})}."
        )
    yield f"Ten more percentage points of win probability multiply it by {hazard_ratio(chosen, {PROB_WIN: 0.1})}."
    yield (
        f"There is {'evidence' if frailty.p < LEVEL else 'no clear evidence'} of a hidden match effect that both "
        f"goals share (frailty variance {frailty.frailty_variance:.3f} in model III, {p_text(frailty.p)})."
    )
    yield _second_goals_alone(analysis)


def _immediate_effect(analysis: Analysis) -> str:
    """Where the line crosses 1 means something only if it has a clear slope."""
    early, late = (hazard_ratio(analysis.fits["VI"], {GOAL: 1, FIRST_TIME: at}) for at in (EARLY_GOAL, LATE_GOAL))
    opening = "At first, and averaged over who scored it," if term_p(analysis, "I", FIRST_TEAM) < LEVEL else "At first,"
    sentence = (
        f"{opening} a goal in minute {EARLY_GOAL} multiplies the rate by {early}, and one in minute {LATE_GOAL} "
        f"by {late}"
    )
    if term_p(analysis, "VI", FIRST_TIME) < LEVEL and 1 <= analysis.neutral_minute <= FULL_TIME:
        return f"{sentence}; the estimate passes 1 in minute {analysis.neutral_minute:.0f}."
    return f"{sentence}."


def _second_goals_alone(analysis: Analysis) -> str:
    least = min(second_goal_p_values(analysis))
    verdict = "a term" if least < LEVEL else "no term"
    return (
        f"In the second-goal records alone, {verdict} for the first goal's timing is significant at 5% "
        f"(the smallest has {p_text(least)})."
    )
