"""`--team NAME`: one club's home advantage against the other clubs' in the same seasons, through all its leagues."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import AverageMatches, hosted_rows, one_match
from soccer_ha.estimate.estimates import AVERAGE, Estimate
from soccer_ha.estimate.plan.club import CLUB_COLUMN
from soccer_ha.estimate.plan.periods import compared_pairs, stretches
from soccer_ha.estimate.second_stage.exchangeable import Exchangeable, shrink_effects, shrink_to_convergence
from soccer_ha.estimate.second_stage.information import Information, Regression, fitted_matches, home_effects_of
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


def club_matches(fits: Iterable[Fit]) -> list[ClubMatches]:
    """Those of the club that was asked about, in each league that has other clubs to set it against."""
    found = []
    for fit in fits:
        rows = hosted_rows(fit)
        if CLUB_COLUMN in rows and rows[CLUB_COLUMN].notna().any() and not only_club(rows):
            own = rows[rows[CLUB_COLUMN].notna()]
            found.append(ClubMatches(fit, own[CLUB_COLUMN].iloc[0], own, stretches(fit.design.rows)))
    return found


def club_estimates(leagues: Sequence[ClubMatches]) -> list[Estimate]:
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
    for first, second in compared_pairs(periods)[0]:
        earlier, later = periods[first], periods[second]
        change = replace(
            club, quantity="club_change", effect=gaps[later] - gaps[earlier], period=later, earlier=earlier
        )
        rows += _with_its_worth(change, leagues, [earlier])
    return rows


def _regression(club: ClubMatches, periods: list[str]) -> Regression:
    """The club's strength is free in each period too, so that a better team is not read as a better home."""
    rows = club.fit.design.rows
    hosts, visits = ((rows[side].map(name_key) == name_key(club.name)).to_numpy(float) for side in ("home", "away"))
    at_home = indicators(positions(periods, club.stretches), len(periods), np.where(rows["neutral"], 0, hosts))
    stretch = rows.groupby(["season", club.stretches]).ngroup().to_numpy()
    strength = indicators(stretch, stretch.max() + 1, hosts - visits)
    over_time = home_effects_of(rows, rows["season"], club.stretches)
    return Regression(fitted_matches(club.fit), at_home, [strength, over_time])


def _with_its_worth(gap: Estimate, leagues: Sequence[ClubMatches], periods: list[str]) -> Iterator[Estimate]:
    """The gap, with what it comes to for a club of average strength in these periods. Leagues count by its matches."""
    n_draws = len(gap.effect)
    matches, effects, league_margins, club_margins, points = [], [], [], [], []
    for own in leagues:
        fit, rows = own.fit, own.rows[own.stretches[own.rows.index].isin(periods)]
        if rows.empty:
            continue
        home, away = (np.resize(draws, (len(draws), 1)) for draws in one_match(fit, rows).predictors)
        half = np.resize(gap.effect, home.shape) / 2
        league, club = AverageMatches(fit, (home, away)), AverageMatches(fit, (home + half, away - half))
        matches.append(len(rows))
        effects.append(np.resize(league.effect, n_draws))
        league_margins.append(np.resize(league.margin, n_draws))
        club_margins.append(np.resize(club.margin, n_draws))
        if fit.outcome.name == "goals" and not counts_wins(fit):
            gained = expected_points(fit, club.result_chances - league.result_chances)[0]
            points.append(home_matches_per_season(fit) * np.resize(gained, n_draws))

    def average(draws: list[Floats]) -> Floats:
        return np.asarray(np.average(draws, axis=0, weights=matches))

    def counted(draws: Floats) -> Floats | None:
        return draws if leagues[0].fit.family.has_level else None

    if not gap.earlier:
        gap = replace(gap, matches=sum(matches))
        of_league = average(effects)
        yield replace(gap, quantity="club_league", effect=of_league, counted=counted(average(league_margins)))
        yield replace(
            gap, quantity="club_home_advantage", effect=of_league + gap.effect, counted=counted(average(club_margins))
        )
    yield replace(gap, counted=counted(average(club_margins) - average(league_margins)))
    if len(points) == len(matches):
        yield replace(gap, quantity="club_points", effect=average(points), unit="points a season")
