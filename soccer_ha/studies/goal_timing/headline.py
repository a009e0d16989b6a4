"""Whether the first goal matters: by who scored it, or by its timing. The paper's model VI has only the second."""

import math
from collections.abc import Mapping

import pandas as pd

from soccer_ha.studies.goal_timing.analysis import Analysis, coefficients
from soccer_ha.studies.goal_timing.cox_fit import CoxFit
from soccer_ha.studies.goal_timing.cox_models import FIRST_TEAM, PROB_WIN, SEASON
from soccer_ha.studies.goal_timing.survival_curves import Z_95
from soccer_ha.summaries import Summary
from soccer_ha.text import interval, probability

LEVEL = 0.05
CLAIM = "that the first goal changes the home team's scoring rate"


def headline(analysis: Analysis, has_odds: bool) -> list[str]:
    """Two sentences, of which the first has the verdict."""
    records = analysis.records
    opening = f"In {records['match'].nunique():,} matches ({len(records):,} goal records), there is"
    strength, tests = _timing(analysis)
    ratio = hazard_ratio(analysis.fits["I"], {FIRST_TEAM: 1})
    scorer = f"having scored the first goal, rather than conceded it, multiplies the rate by {ratio} in model I"
    if term_p(analysis, "I", FIRST_TEAM) >= LEVEL:
        return [
            f"{opening} {strength} {CLAIM} {tests}.",
            f"There is no clear evidence that it matters who scored it: {scorer}.",
        ]
    if not _scorer_matters(analysis, has_odds):
        return [
            f"{opening} {strength} {CLAIM} by its timing {tests}.",
            f"A team that scored first went on at {ratio} times the rate of one that conceded, but without odds that "
            "cannot be told from its being the stronger team.",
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
    """How strong the evidence is, and the tests behind that. It is mixed if another test survives their number."""
    p = analysis.test("VI", "III").p
    main = f"(model VI against III, {p_text(p)})"
    if p < LEVEL:
        return "evidence", main
    tests = analysis.tests.set_index(["model", "against"]).drop([("VI", "III"), ("I", "V")])
    others = [*tests.loc[tests["frailty_variance"].isna(), "p"], *second_goal_p_values(analysis)]
    if min(others) >= LEVEL:
        return "no clear evidence", main
    strength = "mixed evidence" if min(others) * len(others) < LEVEL else "no clear evidence"
    return strength, f"{main}; the strongest of {len(others)} other tests of timing has {p_text(min(others))}"
