"""The sentences that say whether the first goal changes the home team's scoring rate, and by how much.

It can matter by its timing, which model VI tests, or by who scored it, which only model I does.
"""

import math
from collections.abc import Iterator, Mapping

import pandas as pd

from soccer_ha.studies.goal_timing.analysis import FRAILTY_TEST, Analysis, coefficients
from soccer_ha.studies.goal_timing.cox_fit import CoxFit
from soccer_ha.studies.goal_timing.cox_models import (
    EARLY,
    EARLY_MODEL,
    FIRST_TEAM,
    FIRST_TIME,
    GOAL,
    LOG_SINCE,
    OPENING_MINUTES,
    PROB_WIN,
    SEASON,
)
from soccer_ha.studies.goal_timing.survival_curves import Z_95
from soccer_ha.studies.readers.goals.goal_rows import FULL_TIME
from soccer_ha.summaries import Summary
from soccer_ha.text import interval, probability

EARLY_GOAL, LATE_GOAL, AFTER = 10, 80, 30
OWN_CHANCES = "Without odds, the chances of winning are from soccerha's own model, fitted on earlier matches only."
LEVEL = 0.05
CLAIM = "that the first goal changes the home team's scoring rate"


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
        f"Over the {AFTER} minutes after the first goal, the home team's scoring rate is multiplied by a further "
        f"{hazard_ratio(chosen, {LOG_SINCE: math.log(AFTER)})}."
    )
    if early := analysis.fits.get(EARLY_MODEL):
        yield (
            f"From an early first goal until minute {OPENING_MINUTES}, the rate is multiplied by a further "
            f"{hazard_ratio(early, {EARLY: 1})}."
        )
    yield (
        "A home team whose chance of winning is ten percentage points higher before kick-off scores at "
        f"{hazard_ratio(chosen, {PROB_WIN: 0.1})} times the rate."
    )
    yield (
        f"There is {'evidence' if frailty.p < LEVEL else 'no clear evidence'} that home teams score faster in some "
        "matches than in others, beyond what the season and their chance of winning explain "
        f"(frailty variance {frailty.frailty_variance:.3f} in model III, {p_text(frailty.p)})."
    )
    yield _second_goals_alone(analysis)


def _immediate_effect(analysis: Analysis) -> str:
    """Where the line crosses 1 means something only if it has a clear slope."""
    early, late = (hazard_ratio(analysis.fits["VI"], {GOAL: 1, FIRST_TIME: at}) for at in (EARLY_GOAL, LATE_GOAL))
    averaged = ", averaged over who scored it" if term_p(analysis, "I", FIRST_TEAM) < LEVEL else ""
    sentence = (
        f"Just after a first goal in minute {EARLY_GOAL}{averaged}, the home team scores at {early} times its rate at "
        f"0–0, and after one in minute {LATE_GOAL} at {late} times"
    )
    if term_p(analysis, "VI", FIRST_TIME) < LEVEL and 1 <= analysis.neutral_minute <= FULL_TIME:
        return f"{sentence}; the estimated effect changes direction in minute {analysis.neutral_minute:.0f}."
    return f"{sentence}."


def _second_goals_alone(analysis: Analysis) -> str:
    p_values = second_goal_p_values(analysis)
    how_many = "at least one" if min(p_values) < LEVEL else "none"
    return (
        f"Using only the waits for a second goal, {how_many} of {len(p_values)} tests of the first goal's timing is "
        f"significant at 5% (the strongest has {p_text(min(p_values))})."
    )


def headline(analysis: Analysis, has_odds: bool) -> list[str]:
    """Two sentences, of which the first has the verdict."""
    opening = f"In {analysis.records['match'].nunique():,} matches, there is"
    strength, tests = _timing(analysis)
    ratio = hazard_ratio(analysis.fits["I"], {FIRST_TEAM: 1})
    scorer = f"having scored the first goal, rather than conceded it, multiplies that rate by {ratio}"
    if term_p(analysis, "I", FIRST_TEAM) >= LEVEL:
        return [
            f"{opening} {strength} {CLAIM} {tests}.",
            f"There is no clear evidence that it matters who scored it: {scorer}.",
        ]
    if not _scorer_matters(analysis, has_odds):
        return [
            f"{opening} {strength} {CLAIM} by its timing {tests}.",
            f"A home team that scored first went on to score at {ratio} times the rate of one that conceded first. "
            "Without betting odds, that may only show that it was the stronger team.",
        ]
    return [f"{opening} evidence {CLAIM}: {scorer}.", f"There is {strength} that its timing matters {tests}."]


def short_headline(analysis: Analysis, has_odds: bool) -> str:
    """The same verdict, as a figure's title."""
    if _scorer_matters(analysis, has_odds):
        pace = "faster" if analysis.fits["I"].coef[FIRST_TEAM] > 0 else "more slowly"
        return f"Home teams score {pace} after scoring the first goal than after conceding it"
    return f"There is {_timing(analysis)[0]} that the first goal's timing changes the home team's scoring rate"


def log_ratio(fit: CoxFit, amounts: Mapping[str, float]) -> Summary:
    """The log of the hazard ratio of raising these terms together."""
    weights = pd.Series(amounts).reindex(fit.coef.index, fill_value=0).to_numpy()
    coef, se = float(weights @ fit.coef), math.sqrt(weights @ fit.covariance @ weights)
    return Summary(coef, se, coef - Z_95 * se, coef + Z_95 * se)


def hazard_ratio(fit: CoxFit, amounts: Mapping[str, float]) -> str:
    effect = log_ratio(fit, amounts)
    return f"{math.exp(effect.mean):.2f} (95% interval {interval(math.exp(effect.lower), math.exp(effect.upper), 2)})"


def term_p(analysis: Analysis, model: str, term: str) -> float:
    return float(coefficients(analysis.fits).set_index(["model", "term"]).at[(model, term), "p"])


def second_goal_p_values(analysis: Analysis) -> list[float]:
    """Of the terms for the first goal's timing, in the second-goal records alone."""
    table = coefficients(analysis.second_goal_fits)
    return list(table.loc[~table["term"].str.startswith((PROB_WIN, SEASON)), "p"])


def p_text(p: float) -> str:
    shown = probability(p)
    return f"p {shown[0]} {shown[1:]}" if shown[0] in "<>" else f"p = {shown}"


def _scorer_matters(analysis: Analysis, has_odds: bool) -> bool:
    """Strength that ProbWin misses makes a team score both goals, so without odds only a fall counts."""
    return term_p(analysis, "I", FIRST_TEAM) < LEVEL and (has_odds or analysis.fits["I"].coef[FIRST_TEAM] < 0)


def _timing(analysis: Analysis) -> tuple[str, str]:
    """How strong the evidence is that the first goal's timing matters, and the tests behind that.

    It is mixed if the main test fails, and another passes even after Bonferroni's correction.
    """
    p = analysis.test("VI", "III").p
    main = f"({p_text(p)}, comparing models VI and III)"
    if p < LEVEL:
        return "evidence", main
    tests = analysis.tests.set_index(["model", "against"]).drop([("VI", "III"), ("I", "V")])
    others = [*tests.loc[tests["frailty_variance"].isna(), "p"], *second_goal_p_values(analysis)]
    if min(others) >= LEVEL:
        return "no clear evidence", main
    bonferroni_p = min(others) * len(others)
    strength = "mixed evidence" if bonferroni_p < LEVEL else "no clear evidence"
    return strength, f"{main}; the strongest of {len(others)} other tests of timing has {p_text(min(others))}"
