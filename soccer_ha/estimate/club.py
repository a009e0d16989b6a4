"""`--team NAME`: one club's home advantage against the other clubs' in the same seasons, through all its leagues."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import AverageMatches, hosted_rows, one_match
from soccer_ha.estimate.group_answers import Club, ClubChange, ClubPeriod, Gap
from soccer_ha.estimate.plan.calendar_periods import compared_pairs
from soccer_ha.estimate.plan.club import CLUB_COLUMN
from soccer_ha.estimate.plan.periods import stretches
from soccer_ha.estimate.second_stage.information import Information, home_effects_of, surprises
from soccer_ha.forecast.points import counts_wins, expected_points, home_matches_per_season
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.team_names import name_key, only_club
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.summaries import probability_of_decline, summarise

DRAWS = 4000


@dataclass(frozen=True, eq=False)
class Spell:
    """A club's matches in one league."""

    fit: Fit
    name: str
    rows: pd.DataFrame
    """Those that it played at home or away."""
    stretches: pd.Series
    """Of every fitted match."""


def spell_of(fit: Fit) -> Spell | None:
    """None if no club was asked about, or if there is no league here to set it against."""
    rows = hosted_rows(fit)
    if CLUB_COLUMN not in rows or rows[CLUB_COLUMN].isna().all() or only_club(rows):
        return None
    own = rows[rows[CLUB_COLUMN].notna()]
    return Spell(fit, own[CLUB_COLUMN].iloc[0], own, stretches(fit.design.rows))


def club_answer(spells: Sequence[Spell]) -> Club:
    """Its periods are those in which it played: the question's, or an event's states."""
    played = pd.concat([spell.rows[["date"]].assign(part=spell.stretches) for spell in spells])
    parts = played.groupby("part", sort=False)["date"].median().sort_values(kind="stable").index.tolist()
    information = reduce(add, (_information(spell, parts) for spell in spells))
    fit, together = spells[0].fit, np.ones((len(parts), 1))
    unit = effect_unit(fit.design.rows, fit.family)
    gaps = dict(zip(parts, _draws(information, unit).T, strict=True))
    overall = _draws(Information(together.T @ information.score, together.T @ information.precision @ together), unit)
    changes = []
    for earlier, later in ((parts[first], parts[second]) for first, second in compared_pairs(parts)[0]):
        change = gaps[later] - gaps[earlier]
        worth = _gap(_worths(spells, [earlier], change), change)
        changes.append(ClubChange(earlier, later, worth, probability_of_decline(change, fit.outcome)))
    return Club(
        spells[0].name,
        [spell.fit.league for spell in spells],
        _period(spells, WHOLE, parts, overall[:, 0]),
        [_period(spells, part, [part], gaps[part]) for part in parts],
        changes,
    )


def _information(spell: Spell, parts: list[str]) -> Information:
    """The club's strength is free in each period too, so that a better team is not read as a better home."""
    rows = spell.fit.design.rows
    hosts, visits = ((rows[side].map(name_key) == name_key(spell.name)).to_numpy(float) for side in ("home", "away"))
    at_home = indicators(positions(parts, spell.stretches), len(parts), np.where(rows["neutral"], 0, hosts))
    stretch = rows.groupby(["season", spell.stretches]).ngroup().to_numpy()
    strength = indicators(stretch, stretch.max() + 1, hosts - visits)
    return surprises(spell.fit).about(at_home, strength, home_effects_of(rows, rows["season"], spell.stretches))


def _draws(information: Information, unit: float) -> Floats:
    """With the prior of a league's own home effect. The axes are draw and effect."""
    covariance = np.linalg.inv(information.precision + np.eye(len(information.score)) / unit**2)
    noise = np.random.default_rng(0).standard_normal((DRAWS // 2, len(covariance)))
    noise = np.sqrt(len(noise)) * np.linalg.qr(noise)[0]
    return np.asarray(covariance @ information.score + np.vstack([noise, -noise]) @ np.linalg.cholesky(covariance).T)


@dataclass(frozen=True, eq=False)
class Worths:
    """Draws for a club of average strength, with its league's home effect and with a gap added."""

    matches: int
    league: Floats
    own: Floats
    points: Floats | None
    """What the gap adds over a season's home matches."""


def _worths(spells: Sequence[Spell], parts: list[str], gap: Floats) -> Worths:
    """Averaged over its leagues, by its matches in each."""
    matches, margins, points = [], [], []
    for spell in spells:
        fit, rows = spell.fit, spell.rows[spell.stretches[spell.rows.index].isin(parts)]
        if rows.empty:
            continue
        league = one_match(fit, rows)
        home, away = league.predictors
        half = np.resize(gap, home.shape) / 2
        own = AverageMatches(fit, (home + half, away - half))
        matches.append(len(rows))
        margins.append([np.resize(one.margin, DRAWS) for one in (league, own)])
        if fit.outcome.name == "goals" and not counts_wins(fit):
            gain = expected_points(fit, own.result_chances - league.result_chances)[0]
            points.append(home_matches_per_season(fit) * np.resize(gain, DRAWS))
    of_league, of_club = np.average(margins, axis=0, weights=matches)
    has_points = len(points) == len(matches)
    return Worths(sum(matches), of_league, of_club, np.average(points, axis=0, weights=matches) if has_points else None)


def _gap(worths: Worths, gap: Floats) -> Gap:
    points = None if worths.points is None else summarise(worths.points)
    return Gap(summarise(gap), summarise(worths.own - worths.league), points)


def _period(spells: Sequence[Spell], name: str, parts: list[str], gap: Floats) -> ClubPeriod:
    worths = _worths(spells, parts, gap)
    return ClubPeriod(name, worths.matches, summarise(worths.own), summarise(worths.league), _gap(worths, gap))
