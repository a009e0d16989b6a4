"""What one league's fit says about home advantage: in each period, its changes, and by season and covariate."""

import numpy as np
import pandas as pd

from soccer_ha.estimate.answers import Change, LeagueAnswer, Period, Slope, Worth
from soccer_ha.estimate.average_match import AverageMatches, average_matches, hosted_rows, one_match
from soccer_ha.estimate.plan.calendar_periods import compared_pairs
from soccer_ha.estimate.plan.separability import confounded_with_strength
from soccer_ha.estimate.predictive_checks import predictive_checks
from soccer_ha.forecast.points import counts_wins, expected_points, home_matches_per_season
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import only_club
from soccer_ha.model.terms.covariates import HomeSlopes, covariate_column
from soccer_ha.model.terms.home import SeasonHomeEffect
from soccer_ha.model.terms.strength import LinkedStrength
from soccer_ha.summaries import Summary, probability_of_decline, summarise

SCENARIO_MATCHES = 200
"""Evenly spaced matches that stand for a league's mix of seasons and periods."""


def league_answer(fit: Fit) -> LeagueAnswer:
    rows, names = hosted_rows(fit), fit.model.periods
    at_home = average_matches(fit, rows, rows["period"], names)
    neutral = average_matches(fit, rows.assign(neutral=True), rows["period"], names)
    counts, effect = fit.design.rows["period"].value_counts(), at_home.effect
    periods = [
        Period(name, int(counts[name]), summarise(effect[:, index]), worth)
        for index, (name, worth) in enumerate(zip(names, _worths(fit, at_home, neutral), strict=True))
    ]
    steps, span = compared_pairs(names)
    return LeagueAnswer(
        fit.league,
        periods,
        [change_between(at_home, *pair) for pair in steps],
        change_between(at_home, *span) if span else None,
        season_effects(fit) if fit.model.find(SeasonHomeEffect) else {},
        _slopes(fit, rows),
        predictive_checks(fit),
        fit.family.name,
        fit.model.dispersion,
        "stan" if fit.run else "quick",
        {name: summarise(draws) for name, draws in fit.parameters.items()},
        _span(fit),
        only_club(fit.design.rows),
    )


def _span(fit: Fit) -> tuple[str, str]:
    dates, seasons = fit.design.rows["date"].dropna(), fit.design.teams.seasons
    return (str(dates.min().year), str(dates.max().year)) if len(dates) else (seasons[0], seasons[-1])


def _worths(fit: Fit, at_home: AverageMatches, neutral: AverageMatches) -> list[Worth]:
    by_field = {"per_match": at_home.margin}
    if fit.family.has_level:
        by_field |= {"neutral_count": neutral.means[0], "away_count": at_home.means[1]}
    if fit.outcome.name in ("goals", "points"):
        chances = at_home.result_chances
        gain = chances - neutral.result_chances
        by_field |= {"home_win": chances[0], "win_probability": gain[0]}
        if not counts_wins(fit):
            by_field["points_per_season"] = home_matches_per_season(fit) * expected_points(fit, gain)[0]
    return [
        Worth(**{name: summarise(draws[:, index]) for name, draws in by_field.items()})
        for index in range(len(fit.model.periods))
    ]


def change_between(average: AverageMatches, earlier: int, later: int) -> Change:
    fit, effect = average.fit, average.effect
    change = effect[:, later] - effect[:, earlier]
    per_match = average.means[0][:, earlier] * np.expm1(change) if fit.family.has_level else change
    names = fit.model.periods[earlier], fit.model.periods[later]
    return Change(*names, summarise(change), probability_of_decline(change, fit.outcome), summarise(per_match))


def season_effects(fit: Fit) -> dict[str, Summary]:
    """Without a season so young that its hosts might simply be its stronger teams."""
    rows = hosted_rows(fit)
    names = [name for name in fit.design.teams.seasons if name in set(rows["season"].unique())]
    effects = dict(zip(names, average_matches(fit, rows, rows["season"], names).effect.T, strict=True))
    if fit.model.term(LinkedStrength).hosting_sd is not None:
        for name in confounded_with_strength(fit.design.rows, fit.design.rows["season"], names):
            del effects[name]
    return {name: summarise(draws) for name, draws in effects.items()}


def _slopes(fit: Fit, rows: pd.DataFrame) -> list[Slope]:
    """Each covariate half a step above its mean, against half a step below."""
    term, slopes = fit.model.find(HomeSlopes), []
    mix = _evenly_spaced(rows)
    for index, name in enumerate(term.covariates if term else ()):
        values = fit.design.rows[covariate_column(index)]
        step = np.ptp(values) if values.nunique() == 2 else 10 ** np.round(np.log10(values.std(ddof=0)))
        low, high = (
            one_match(fit, mix.assign(**{values.name: values.mean() + half})) for half in (-step / 2, step / 2)
        )
        slope = summarise((high.effect - low.effect)[:, 0])
        count = float(np.mean([low.means[0], high.means[0]])) if fit.family.has_level else 1
        is_yes_or_no = set(values.unique()) == {0, 1}
        slopes.append(Slope(name, float(step), float(values.mean()), slope, slope.times(count), is_yes_or_no))
    return slopes


def _evenly_spaced(rows: pd.DataFrame) -> pd.DataFrame:
    ordered = rows.sort_values(["period", "season"], kind="stable")
    count = min(len(rows), SCENARIO_MATCHES)
    return ordered.iloc[((np.arange(count) + 0.5) * len(rows) / count).astype(int)]
