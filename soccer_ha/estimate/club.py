"""`--team NAME`: one club's home advantage against the other clubs' in the same seasons, through all its leagues."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import AverageMatches, hosted_rows, one_match
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.club import CLUB_COLUMN
from soccer_ha.estimate.plan.periods import contrasts, stretches
from soccer_ha.estimate.second_stage.exchangeable import Exchangeable, shrink_effects, shrink_to_convergence
from soccer_ha.estimate.second_stage.information import (
    FittedMatches,
    Information,
    Regression,
    fitted_matches,
    home_effects_of,
)
from soccer_ha.estimate.worth import added_to_league, combined, mean_scoring, record_of, scoring_of_difference
from soccer_ha.forecast.points import counts_wins, expected_points, home_matches_per_season
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import name_key, only_club
from soccer_ha.model.terms.base import indicators, positions

CLUB_PRIOR = Exchangeable(mean_sd=0, spread=1, is_spread_known=True)
"""As vague as that of a league's own home effect."""


@dataclass(frozen=True, eq=False)
class ClubMatches:
    """A club's matches in one league, at home and away."""

    fit: Fit
    name: str
    rows: pd.DataFrame
    stretches: pd.Series
    """Of every fitted match of the league."""

    @cached_property
    def fitted(self) -> FittedMatches:
        return fitted_matches(self.fit)

    @cached_property
    def hosts(self) -> pd.Series:
        """For every fitted match, whether the club was at home."""
        rows = self.fit.design.rows
        return (rows["home"].map(name_key) == name_key(self.name)) & ~rows["neutral"]


def club_matches(fits: Iterable[Fit]) -> list[ClubMatches]:
    """Those of the club that was asked about, in each league that has other clubs to set it against."""
    found = []
    for fit in fits:
        rows = hosted_rows(fit)
        if CLUB_COLUMN in rows and rows[CLUB_COLUMN].notna().any() and not only_club(rows):
            own = rows[rows[CLUB_COLUMN].notna()]
            found.append(ClubMatches(fit, own[CLUB_COLUMN].iloc[0], own, stretches(fit.design.rows)))
    return found


def club_estimates(leagues: Sequence[ClubMatches], baseline: str | None = None) -> list[Estimate]:
    """The club's difference from its league: over all its matches, in each period in which it played, and changes."""
    if not leagues:
        return []
    played = pd.concat([own.rows[["date"]].assign(period=own.stretches) for own in leagues])
    periods = played.groupby("period", sort=False)["date"].median().sort_values(kind="stable").index.tolist()
    regressions = [_regression(own, periods) for own in leagues]
    found = shrink_to_convergence(regressions, CLUB_PRIOR)
    gaps = dict(zip(periods, found.effects.values.T, strict=True))
    if_constant = Information(
        found.information.score.sum(keepdims=True), found.information.precision.sum(keepdims=True)
    )
    overall = shrink_effects(if_constant, CLUB_PRIOR, regressions[0].fitted.unit).values[:, 0]

    names = [own.fit.league for own in leagues]
    league = names[0] if len(names) == 1 else AVERAGE
    club = Estimate(
        "club", leagues[0].fit.outcome, overall, league=league, level=leagues[0].name, details={"leagues": names}
    )
    rows = list(_with_its_worth(club, leagues, periods))
    for period in periods:
        rows += _with_its_worth(replace(club, effect=gaps[period], period=period), leagues, [period])
    for contrast in contrasts(periods, baseline):
        earlier, later = contrast.earlier, contrast.later
        change = replace(
            club, quantity="club_change", effect=gaps[later] - gaps[earlier], period=later, earlier=earlier
        )
        change = replace(change, details={**club.details, **contrast.reasons})
        rows += _with_its_worth(change, leagues, [earlier, later], (gaps[earlier] + gaps[later]).mean() / 2)
    return rows


def _regression(club: ClubMatches, periods: list[str]) -> Regression:
    """The club's strength is free in each period too, so that a better team is not read as a better home."""
    rows = club.fit.design.rows
    hosts, visits = ((rows[side].map(name_key) == name_key(club.name)).to_numpy(float) for side in ("home", "away"))
    at_home = indicators(positions(periods, club.stretches), len(periods), club.hosts.to_numpy(float))
    stretch = rows.groupby(["season", club.stretches]).ngroup().to_numpy()
    strength = indicators(stretch, stretch.max() + 1, hosts - visits)
    over_time = home_effects_of(rows, rows["season"], club.stretches)
    return Regression(club.fitted, at_home, [strength, over_time])


def _with_its_worth(
    gap: Estimate, leagues: Sequence[ClubMatches], periods: list[str], halfway: float | None = None
) -> Iterator[Estimate]:
    """The gap, with what it comes to for a club of average strength in these periods. Leagues count by its matches.

    For a change, `halfway` is the gap halfway between the two periods'.
    """
    n_draws = len(gap.effect)
    start = np.zeros(n_draws) if halfway is None else halfway - gap.effect / 2
    matches, effects, scorings, means, records, points = [], [], [], [], [], []
    for own in leagues:
        fit, of_club = own.fit, own.rows[own.stretches[own.rows.index].isin(periods)]
        if of_club.empty:
            continue
        rows = hosted_rows(fit)
        league = one_match(fit, rows[own.stretches[rows.index].isin(periods) & rows["season"].isin(of_club["season"])])
        matches.append(len(of_club))
        effects.append(np.resize(league.effect, n_draws))
        scorings.append(league.scoring())
        at_home = own.hosts & own.stretches.isin(periods)
        means.append(own.fitted.means[:, at_home if at_home.any() else at_home.index.isin(of_club.index)])
        records.append(record_of(fit.design.rows[at_home]))
        if fit.outcome.name == "goals" and not counts_wins(fit):
            gained = _chances(league, start + gap.effect) - _chances(league, start)
            points.append(home_matches_per_season(fit) * expected_points(fit, gained)[0][:, 0])

    of_league, scoring = np.average(effects, axis=0, weights=matches), mean_scoring(scorings, matches)
    # The gap is turned into a count on the club's own home matches, where a reader would look for it.
    to_midpoint = gap.summary.mean if halfway is None else 2 * halfway
    gap = replace(gap, scoring=scoring_of_difference(scoring, np.hstack(means), to_midpoint))
    if halfway is None:
        gap = replace(gap, matches=sum(matches), record=combined(records))
        theirs = replace(gap, quantity="club_league", effect=of_league, scoring=scoring, record=None)
        added = added_to_league(gap.scoring, theirs.summary.mean, theirs.per_match.mean)
        yield theirs
        yield replace(gap, quantity="club_home_advantage", effect=of_league + gap.effect, scoring=added)
    yield gap
    if len(points) == len(matches):
        yield replace(
            gap, quantity="club_points", effect=np.average(points, axis=0, weights=matches), unit="points a season"
        )


def _chances(league: AverageMatches, gap: Floats) -> Floats:
    """Of the three results in the league's average match, with each draw of the gap added to its home effect."""
    home, away = (draws.mean() for draws in league.predictors)
    return AverageMatches(league.fit.at_mean, (home + gap[:, None] / 2, away - gap[:, None] / 2)).result_chances
