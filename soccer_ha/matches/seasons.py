"""Name seasons, and find them where a file does not."""

import re
import statistics
from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.matches.leagues import League

Days = NDArray[np.int64]

MIN_GAP, LONG_GAP, MIN_SEASON, MAX_SEASON = 14, 40, 120, 400
REGULAR_MATCHES = 4
FIRST_ROUNDS = 21
REPEATED_SHARE = 0.45


def season_name(first_year: int, last_year: int) -> str:
    return str(first_year) if first_year == last_year else f"{first_year}-{last_year}"


def year_range(label: str) -> str | None:
    """`2019/20`, `19-20`, `20192020` and the like, as `2019-2020`."""
    found = re.fullmatch(r"(\d{4}|\d\d) ?[-/–_] ?(\d{4}|\d\d)", label) or re.fullmatch(
        r"((?:18|19|20)\d\d)(\d{4})", label
    )
    if found and len(found[1] + found[2]) == len(label) and int(found[1]) + 1 != int(found[2]):
        return None  # a date or a number
    if not found or (int(found[1]) + 1) % 100 != int(found[2]) % 100:
        return None
    first = int(found[1]) + (0 if len(found[1]) == 4 else 2000 if int(found[1]) < 60 else 1900)
    return season_name(first, first + 1)


def standard_labels(spans: pd.DataFrame, may_be_a_tournament: bool = False) -> dict[str, str]:
    """One league's season labels in one spelling, given each label's `min` and `max` date.

    `2021` can be a calendar year, a first year, a last year or 2020-21, so the matches' dates decide.
    """
    summer = (
        (spans["min"].dt.month >= 6) & (spans["max"].dt.month <= 7) & (spans["max"].dt.year == spans["min"].dt.year)
    )
    are_years = spans.index.str.fullmatch(r"\d{4}").all()
    if may_be_a_tournament and are_years and summer.all() and spans["min"].dt.year.is_unique:
        return {label: str(first.year) for label, first in spans["min"].items()}  # Euro 2012 is not 2011-2012
    labels, years = {}, {}
    votes: list[int] = []
    for label, first, last in spans.itertuples():
        number = int(found[1]) if (found := re.fullmatch(r"(\d{3,4})(?:\.0|[-/–]\1)?", label)) else 0
        if last.year - 1 <= number <= first.year + 1 and last.year - first.year <= 1:
            years[label] = number
            offset = (last.year > number) - (first.year < number)
            votes += [offset] if offset or first.month <= 6 < last.month else []
        else:
            short = (year for year in (first.year, first.year - 1) if number == year % 100 * 100 + (year + 1) % 100)
            labels[label] = next((season_name(year, year + 1) for year in short), year_range(label) or label)
    usual = statistics.mode(votes) if votes else 0
    return labels | {label: season_name(*sorted((year, year + usual))) for label, year in years.items()}


def seasons_from_start(dates: pd.Series, month_day: str) -> pd.Series:
    month, day = map(int, month_day.split("-"))
    year = dates.dt.year - (dates.dt.month * 100 + dates.dt.day < month * 100 + day)
    return year.map({first: season_name(first, first + ((month, day) != (1, 1))) for first in year.unique()})


@dataclass(frozen=True, eq=False)
class _Schedule:
    days: Days
    home: Days
    away: Days

    def window(self, first: int, stop: int) -> slice:
        return slice(*np.searchsorted(self.days, [first, stop]))

    def matches_per_team(self, first: int, stop: int) -> Days:
        rows = self.window(first, stop)
        return np.bincount(np.concatenate([self.home[rows], self.away[rows]]), minlength=self.n_teams)

    def fixtures(self, first: int, stop: int) -> Days:
        rows = self.window(first, stop)
        return self.home[rows] * self.n_teams + self.away[rows]

    @cached_property
    def n_teams(self) -> int:
        return int(max(self.home.max(), self.away.max())) + 1


def infer_seasons(matches: pd.DataFrame, league: League | None = None) -> pd.Series:
    """Label one league's matches. Gaps alone cannot, since the pause of 2020 was longer than that summer's break.

    So a long gap, the longest first, ends a season only if a new team arrives after it. A span that is then still too
    long for one season is cut at a gap after which most teams are new, as in a cup, or old fixtures are played again.
    """
    ordered = matches.sort_values("date", kind="stable")
    days = ordered["date"].to_numpy("datetime64[D]").astype(np.int64)
    teams = pd.factorize(pd.concat([ordered["home"], ordered["away"]]))[0]
    season = np.searchsorted(_openings(_Schedule(days, teams[: len(days)], teams[len(days) :])), days, "right") - 1
    labels = _labels(ordered["date"].groupby(season).agg(["min", "max"]), league)
    return pd.Series(np.array(labels)[season], ordered.index, "str")


def _openings(schedule: _Schedule) -> list[int]:
    """Each season's first day."""
    days = np.unique(schedule.days)
    gaps = sorted(zip(np.diff(days).tolist(), days[1:].tolist(), strict=True), key=lambda gap: -gap[0])
    openings = [int(days[0])]
    for length, day in gaps:
        if length < MIN_GAP:
            break
        cuts = openings[1:] if length >= LONG_GAP else openings
        if all(abs(day - cut) > MIN_SEASON for cut in cuts) and _new_teams_arrive(schedule, day, length):
            openings.insert(bisect(openings, day), day)
    index = 0
    while index < len(openings):
        span = days[(days >= openings[index]) & (days < [*openings, np.inf][index + 1])]
        if span[-1] - span[0] <= MAX_SEASON:
            index += 1
            continue
        inside = [gap for gap in gaps if span[0] < gap[1] <= span[-1]]
        breaks = (day for length, day in inside if length >= 2 * MIN_GAP and _fixtures_repeat(schedule, day, length))
        first_rounds = (day for length, day in inside if length >= 2 * MIN_GAP and _most_teams_are_new(schedule, day))
        openings.insert(index + 1, next(chain(first_rounds, breaks), inside[0][1]))
    return openings


def _new_teams_arrive(schedule: _Schedule, day: int, gap: int) -> bool:
    coming, earlier = schedule.matches_per_team(day, day + 90), schedule.matches_per_team(day - gap - 270, day)
    recent = schedule.matches_per_team(day - gap - 90, day)
    # Without `at_once`, the next season's promoted teams would count as arriving after the pause of 2020.
    at_once = schedule.matches_per_team(day, day + FIRST_ROUNDS) > 0
    arrivals = at_once & (coming >= REGULAR_MATCHES) & (earlier < REGULAR_MATCHES)
    if gap >= LONG_GAP and day + 90 > schedule.days[-1]:  # the new season has only just begun
        arrivals |= at_once & (earlier == 0)
    return bool(arrivals.any() and np.median(recent[recent > 0]) >= REGULAR_MATCHES)


def _most_teams_are_new(schedule: _Schedule, day: int) -> bool:
    """As in a cup's first round: more teams enter than played in the three months before the gap."""
    entering = schedule.matches_per_team(day, day + FIRST_ROUNDS) > 0
    last_day = int(schedule.days[schedule.days < day][-1])
    recent = schedule.matches_per_team(last_day - 90, day) > 0
    return bool((entering & ~recent).sum() > recent.sum())


def _fixtures_repeat(schedule: _Schedule, day: int, gap: int) -> bool:
    """After a pause the remaining fixtures are played; after a season's end, the old ones again."""
    teams = np.count_nonzero(schedule.matches_per_team(day, day + 90))
    most_of_a_season = int(0.75 * teams * (teams - 1)) + 1
    earlier = schedule.fixtures(day - gap - 270, day)[-most_of_a_season:]
    coming = schedule.fixtures(day, day + 2 * FIRST_ROUNDS)
    among_old_teams = np.isin(np.divmod(coming, schedule.n_teams), np.divmod(earlier, schedule.n_teams)).all(axis=0)
    return bool(np.isin(coming, earlier).sum() >= REPEATED_SHARE * among_old_teams.sum())


def _labels(spans: pd.DataFrame, league: League | None) -> list[str]:
    first, last = spans["min"].dt.year, spans["max"].dt.year
    autumn = spans["min"].dt.month >= 7
    if league is None:
        is_winter = pd.Series(((first == last) & ~autumn).mean() <= 0.5, spans.index)
    else:
        is_winter = (first - ~autumn).map(league.spans_two_years)
    is_part = is_winter & (first == last)  # of a season, within one year
    first, last = first - (is_part & ~autumn), last + (is_part & autumn)
    names = pd.Series(map(season_name, first, last))
    repeat = names.groupby(names).cumcount()
    return [f"{name} ({number + 1})" if number else name for name, number in zip(names, repeat, strict=True)]
