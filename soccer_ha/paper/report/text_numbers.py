"""The numbers in the paper's running text, recomputed. Those about all 17 leagues wait until all are fitted."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.arrows import DIRECTIONS, league_arrows
from soccer_ha.paper.report.results import LeagueFit, Results, SpecResults
from soccer_ha.paper.simulation.study import POISSON_ESTIMATOR, REGRESSION, mean_absolute_bias
from soccer_ha.render.comparison import Compared

Fits = Mapping[League, LeagueFit]
SECTION = {GOALS: "Section 6.1", YELLOW_CARDS: "Section 6.2"}


def text_numbers(results: Results, spec: SpecResults) -> Iterator[Compared]:
    def complete(*by_league: Mapping[League, object]) -> bool:
        return all(len(leagues) == len(results.leagues) for leagues in by_league)

    if results.simulation is not None:
        mean = mean_absolute_bias(results.simulation)
        reduction = 100 * (1 - mean[POISSON_ESTIMATOR] / mean[REGRESSION])
        yield Compared("Abstract", "Poisson against linear regression", "% less absolute bias", 85, reduction)
    if complete(spec.matches[GOALS]):
        yield from _data_numbers(spec)
    for outcome, printed in ((GOALS, {0.9: 7, 0.5: 11}), (YELLOW_CARDS, {0.9: 5, 0.5: 15})):
        if complete(fits := spec.fits(outcome)):
            for level, count in printed.items():
                ours = sum(fit.contrast.p_decline > level for fit in fits.values())
                yield Compared(
                    f"{SECTION[outcome]}.2", outcome.label, f"leagues with P(decline) > {level}", count, ours
                )
        if complete(spec.variants[outcome, False], spec.variants[outcome, True]):
            yield from _sensitivity(spec, outcome)
    if complete(spec.fits(GOALS), spec.fits(YELLOW_CARDS)):
        yield from _both_outcomes(spec)
    if complete(spec.fits(GOALS)):
        yield from _goals_per_match(spec.fits(GOALS))


def _data_numbers(spec: SpecResults) -> Iterator[Compared]:
    for period, printed in ((PRE, 92), (POST, 4)):
        goals, cards = (
            sum((matches["period"] == period).sum() for matches in spec.matches[outcome].values())
            for outcome in (GOALS, YELLOW_CARDS)
        )
        yield Compared("Section 5", f"{period}-restart matches", "lacking cards", printed, goals - cards)
    for outcome, lowest, highest in ((GOALS, -0.16, 0.07), (YELLOW_CARDS, 0.10, 0.22)):
        correlations = [rows["home_value"].corr(rows["away_value"]) for rows in spec.matches[outcome].values()]
        where = f"{SECTION[outcome]}.1"
        yield Compared(where, outcome.label, "lowest home-away correlation", lowest, min(correlations))
        yield Compared(where, outcome.label, "highest home-away correlation", highest, max(correlations))


def _sensitivity(spec: SpecResults, outcome: Outcome) -> Iterator[Compared]:
    where = f"{SECTION[outcome]}.2"
    without, with_covariance = spec.variants[outcome, False], spec.variants[outcome, True]
    pairs = [(without[league].contrast.p_decline, with_covariance[league].contrast.p_decline) for league in without]
    close = sum(abs(first - second) <= 0.1 for first, second in pairs)
    yield Compared(
        where, outcome.label, "leagues whose λ3 variants are within 0.10", 14 if outcome == GOALS else 9, close
    )
    if outcome == GOALS:
        lost = sum(first > 0.9 >= second for first, second in pairs)
        yield Compared(where, outcome.label, "leagues above 0.9 only with λ3 = 0", 1, lost)
        fits, variant, printed = with_covariance, "λ3 > 0", {"swedish-allsvenskan": 0.897}
    else:
        fits, variant = without, "λ3 = 0"
        printed = {
            "austrian-bundesliga": 0.979,
            "danish-superliga": 0.944,
            "english-premier-league": 0.075,
            "italy-serie-a": 0.073,
        }
    for league, fit in fits.items():
        if league.slug in printed:
            error = fit.posterior.diagnostics.mean_error["p_decline"][0]
            quantity = f"P(decline) with {variant}"
            yield Compared(where, league.name, quantity, printed[league.slug], fit.contrast.p_decline, error)


def _both_outcomes(spec: SpecResults) -> Iterator[Compared]:
    arrows = league_arrows(spec)
    for (declines, (name, _)), printed in zip(DIRECTIONS.items(), (11, 4, 0, 2), strict=True):
        yield Compared("Section 6.3", name, "leagues", printed, sum(arrow.declines == declines for arrow in arrows))
    goals, cards = spec.fits(GOALS), spec.fits(YELLOW_CARDS)
    likely = sum(min(goals[league].contrast.p_decline, cards[league].contrast.p_decline) > 0.8 for league in goals)
    yield Compared("Section 6.3", "P(decline) > 0.8 in both", "leagues", 4, likely)


def _goals_per_match(fits: Fits) -> Iterator[Compared]:
    """For average teams, at the leagues' mean intercept."""
    changes = [fit.contrast.change.mean for fit in fits.values()]
    yield Compared("Section 7", "goals", "median decline", 0.07, -float(np.median(changes)))
    home, away = np.mean([_average_teams(fit.posterior) for fit in fits.values()], axis=0)
    errors = np.array([fit.posterior.diagnostics.mean_error["home_advantage"] for fit in fits.values()])
    error = np.exp(home) * np.linalg.norm(errors, axis=0) / len(fits)
    goals = np.exp(home) - np.exp(away)
    for index, (period, printed) in enumerate((("before", 0.317), ("after", 0.243))):
        yield Compared("Section 7", f"{period} the restart", "goals per match", printed, goals[index], error[index])
    yield Compared("Section 7", "goals per match", "% decline", 23, 100 * (1 - goals[1] / goals[0]))


def _average_teams(fit: Fit) -> Floats:
    """The mean predictors of teams with effects of 0, over the seasons alike, with the axes side and period."""
    seasons = fit.design.teams.seasons
    rows = pd.MultiIndex.from_product([(PRE, POST), seasons], names=["period", "season"]).to_frame(index=False)
    predictors = np.array(fit.predictors(rows.assign(home="", away="", neutral=False)))
    return np.asarray(predictors.mean(axis=1).reshape(2, 2, len(seasons)).mean(axis=2))
