"""What one league's fit itself says: home advantage in each period and season, and its changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from soccer_ha.estimate.average_match import AverageMatches, average_matches, hosted_rows, period_matches
from soccer_ha.estimate.estimates import Estimate
from soccer_ha.estimate.plan.periods import contrasts
from soccer_ha.estimate.plan.separability import confounded_with_strength
from soccer_ha.estimate.worth import around, mean_scoring, records_by
from soccer_ha.forecast.points import counts_wins, expected_points, home_matches_per_season
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.outcomes import SCORES, WINS
from soccer_ha.model.terms.home import SeasonContrasts, SeasonHomeEffect
from soccer_ha.model.terms.strength import LinkedStrength


def fit_estimates(fit: Fit, baseline: str | None = None) -> list[Estimate]:
    """Every estimate that is a prediction of the fit, and so needs no second stage."""
    at_home = period_matches(fit)
    parameters = [
        Estimate("parameter", fit.outcome, draws.ravel(), unit="its own", league=fit.league, level=name)
        for name, draws in fit.parameters.items()
    ]
    return [*period_estimates(at_home, baseline), *_worth(at_home), *season_estimates(fit), *parameters]


def period_estimates(at_home: AverageMatches, baseline: str | None = None) -> list[Estimate]:
    """The home advantage in each period, and then the changes between them, later minus earlier."""
    names = at_home.fit.model.periods
    periods = dict(zip(names, _home_advantages(at_home, "home_advantage", "period", names), strict=True))
    changes = []
    for contrast in contrasts(names, baseline):
        earlier, later = periods[contrast.earlier], periods[contrast.later]
        midpoint = (earlier.summary.mean + later.summary.mean) / 2
        change = replace(
            later,
            quantity="change",
            effect=later.effect - earlier.effect,
            scoring=around(mean_scoring([earlier.scoring, later.scoring]), midpoint),
            earlier=earlier.period,
            matches=(earlier.matches or 0) + (later.matches or 0),
            record=None,
            details=contrast.reasons,
        )
        changes.append(change)
    return [*periods.values(), *changes]


def _home_advantages(average: AverageMatches, quantity: str, label: str, names: Sequence[str]) -> Iterator[Estimate]:
    """A row for the average match of each period or each season, as `label` says."""
    fit, rows = average.fit, average.fit.design.rows
    matches, records = rows[label].value_counts(), records_by(rows, rows[label])
    for index, (name, effect) in enumerate(zip(names, average.effect.T, strict=True)):
        labels: dict[str, Any] = {"league": fit.league, label: name, "matches": int(matches[name])}
        yield Estimate(quantity, fit.outcome, effect, average.scoring(index), record=records[name], **labels)


def _worth(at_home: AverageMatches) -> Iterator[Estimate]:
    """What each period's home advantage comes to between two average teams: counts, wins and points."""
    fit, rows = at_home.fit, hosted_rows(at_home.fit)
    neutral = average_matches(fit, rows.assign(neutral=True), rows["period"], fit.model.periods)
    found = {}
    if fit.family.has_level:
        found["neutral_count"] = neutral.means[0], fit.outcome.unit
        found["away_count"] = at_home.means[1], fit.outcome.unit
    if fit.outcome.name in (*SCORES, WINS.name):
        chances = at_home.result_chances
        over_neutral = chances - neutral.result_chances
        found["home_win"] = chances[0], "probability"
        found["win_probability"] = over_neutral[0], "probability"
        if not counts_wins(fit):
            points = home_matches_per_season(fit) * expected_points(fit, over_neutral)[0]
            found["points_per_season"] = points, "points a season"
    for quantity, (draws, unit) in found.items():
        for period, own in zip(fit.model.periods, draws.T, strict=True):
            yield Estimate(quantity, fit.outcome, own, unit=unit, league=fit.league, period=period)


def season_estimates(fit: Fit) -> list[Estimate]:
    """Each season on its own, if that was asked. One so young that its hosts might be its stronger teams has none."""
    if not fit.model.find(SeasonHomeEffect) or fit.model.find(SeasonContrasts):
        return []
    rows = hosted_rows(fit)
    names = [name for name in fit.design.teams.seasons if name in set(rows["season"].unique())]
    seasons = average_matches(fit, rows, rows["season"], names)
    too_young = []
    if fit.model.term(LinkedStrength).hosting_sd is not None:
        too_young = confounded_with_strength(fit.design.rows, fit.design.rows["season"], names)
    return [row for row in _home_advantages(seasons, "season", "season", names) if row.season not in too_young]
