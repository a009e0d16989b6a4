"""What matches come to in terms that anyone can check: their plain record, and a home effect as "goals a match"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import SupportsFloat

import numpy as np
import pandas as pd
from scipy.special import expit

from soccer_ha.arrays import Floats
from soccer_ha.matches.schema import VALUES


@dataclass(frozen=True)
class Record:
    """Plain counts and means of the matches at home grounds. A side "wins" where it has more, of cards too."""

    home_wins: int
    draws: int
    away_wins: int
    home_mean: float
    away_mean: float

    @property
    def matches(self) -> int:
        return self.home_wins + self.draws + self.away_wins

    @property
    def margin(self) -> float:
        return self.home_mean - self.away_mean

    @property
    def total(self) -> float:
        return self.home_mean + self.away_mean


def record_of(rows: pd.DataFrame) -> Record | None:
    """None if none of the matches had a host."""
    return records_by(rows, pd.Series("", rows.index)).get("")


def records_by(rows: pd.DataFrame, labels: pd.Series) -> dict[str, Record]:
    """The record of the matches with each label."""
    hosted = rows.loc[~rows["neutral"], VALUES]
    margin = hosted["home_value"] - hosted["away_value"]
    groups = hosted.assign(won=margin > 0, level=margin == 0, lost=margin < 0).groupby(labels[hosted.index])
    table = groups[["won", "level", "lost"]].sum().join(groups[VALUES].mean())
    return {label: Record(*values) for label, *values in table.itertuples()}


def combined(records: Iterable[Record | None]) -> Record | None:
    """The record of all these matches together."""
    known = [record for record in records if record]
    if not known:
        return None
    matches = [record.matches for record in known]
    return Record(
        sum(record.home_wins for record in known),
        sum(record.draws for record in known),
        sum(record.away_wins for record in known),
        fmean([record.home_mean for record in known], matches),
        fmean([record.away_mean for record in known], matches),
    )


@dataclass(frozen=True)
class Scoring:
    """The fixed total at which a log ratio of the two sides' counts is turned into their margin, a match.

    For wins, the effect is in log odds and the "margin" is how far the home side's win chance is above 50%.
    """

    total: float
    midpoint: float | None = None
    """For a difference between two home effects, the point halfway between them. None for a home effect itself."""
    league: tuple[float, float] = (0, 0)
    """For a club's whole home effect: its league's effect and margin, to which the club's difference is added."""
    draw_band: float | None = None
    """Only for wins: that of the ordered logit, or 0 without draws."""

    def per_match(self, effect: Floats) -> Floats:
        """The margin that a home effect gives; or, for a difference, how much the margin differs."""
        if self.midpoint is None:
            return self._margin(effect)
        league_effect, league_margin = self.league
        half = (effect - league_effect) / 2
        return league_margin + self._margin(self.midpoint + half) - self._margin(self.midpoint - half)

    def _margin(self, effect: Floats) -> Floats:
        """Two counts whose log ratio is T, and whose sum is N, differ by N tanh(T / 2)."""
        if self.draw_band is None:
            return np.asarray(self.total * np.tanh(effect / 2))
        win, loss = expit(effect - self.draw_band), expit(-effect - self.draw_band)
        return np.asarray(self.total * (win - loss))


def around(scoring: Scoring | None, midpoint: SupportsFloat) -> Scoring | None:
    """The same total, for a difference between two home effects. A margin needs no `Scoring`, and gets none."""
    return replace(scoring, midpoint=float(midpoint)) if scoring else None


def mean_scoring(scorings: Sequence[Scoring | None], weights: Sequence[float] | None = None) -> Scoring | None:
    """The average of some leagues' or periods'."""
    known = [scoring for scoring in scorings if scoring]
    if not known:
        return None

    def mean(values: list[float | None]) -> float | None:
        return None if None in values else fmean([value or 0 for value in values], weights)

    midpoint, draw_band = mean([one.midpoint for one in known]), mean([one.draw_band for one in known])
    return Scoring(fmean([one.total for one in known], weights), midpoint, draw_band=draw_band)


def scoring_of_difference(league: Scoring | None, means: Floats, difference: float) -> Scoring | None:
    """For some matches' difference from their league. `means` are the two sides' expected values in them without it."""
    if league is None:
        return None
    home, away = means.mean(axis=1)
    total = float(home + away) if league.draw_band is None else league.total
    return Scoring(total, float(np.log(home / away) + difference / 2), draw_band=league.draw_band)


def added_to_league(scoring: Scoring | None, league_effect: float, league_margin: float) -> Scoring | None:
    return replace(scoring, league=(league_effect, league_margin)) if scoring else None
