"""A league's matches as arrays. A "team" is one team in one season."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccer_ha.errors import SoccerhaError
from soccer_ha.models.model import Model

# NumPy's stubs misjudge some dtypes (a weighted bincount, say), so these aliases inform the reader alone.
Floats = NDArray[Any]
Ints = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Design:
    seasons: tuple[str, ...]
    periods: tuple[str, ...]
    team_names: tuple[str, ...]
    team_season: Ints
    """Per team, ascending. The remaining arrays are per match."""
    period: Ints
    home: Ints
    away: Ints
    at_home: Floats
    """1, or 0 at a neutral ground."""
    home_value: Floats
    away_value: Floats

    @property
    def season(self) -> Ints:
        return self.team_season[self.home]

    @property
    def n_teams(self) -> int:
        return len(self.team_names)


@dataclass(frozen=True, eq=False)
class Sides:
    """Two rows per match: every home side, then every away side."""

    season: Ints
    period: Ints
    team: Ints
    """The team whose `attack` enters this rate."""
    opponent: Ints
    at_home: Floats
    value: Floats


def build_design(matches: pd.DataFrame, periods: Sequence[str]) -> Design:
    """`matches` has `season, date, home, away, neutral, period, home_value, away_value`."""
    period = pd.Index(periods).get_indexer(matches["period"])
    at_home = 1.0 - matches["neutral"].to_numpy(float)
    for index, name in enumerate(periods):
        if not at_home[period == index].any():
            raise SoccerhaError(f"The period {name!r} has no usable match at a home ground.")
    seasons = matches.groupby("season")["date"].min().sort_values(kind="stable").index
    season = np.tile(seasons.get_indexer(matches["season"]), 2)
    name_index, names = pd.factorize(pd.concat([matches["home"], matches["away"]]), sort=True)
    teams, team = np.unique(season * len(names) + name_index, return_inverse=True)
    return Design(
        seasons=tuple(seasons),
        periods=tuple(periods),
        team_names=tuple(names[teams % len(names)]),
        team_season=teams // len(names),
        period=period,
        home=team[: len(matches)],
        away=team[len(matches) :],
        at_home=at_home,
        home_value=matches["home_value"].to_numpy(float),
        away_value=matches["away_value"].to_numpy(float),
    )


def sides_of(design: Design, model: Model) -> Sides:
    return Sides(
        season=np.tile(design.season, 2),
        period=np.tile(design.period, 2),
        team=np.concatenate([design.home, design.home if model.team_effects == "host" else design.away]),
        opponent=np.concatenate([design.away, design.home]),
        at_home=np.concatenate([design.at_home, np.zeros_like(design.at_home)]),
        value=np.concatenate([design.home_value, design.away_value]),
    )


def level_periods(design: Design, model: Model) -> list[int]:
    """The periods that get a level: all but the first, less those that the seasons' intercepts already absorb."""
    if not model.period_level:
        return []
    season, period = np.unique([design.season, design.period], axis=1)
    columns = np.eye(len(design.seasons))[season]
    kept = []
    for candidate in range(1, len(design.periods)):
        widened = np.column_stack([columns, period == candidate])
        if np.linalg.matrix_rank(widened) == widened.shape[1]:
            kept.append(candidate)
            columns = widened
    return kept


def home_advantage_prior(design: Design, model: Model) -> tuple[Floats, Floats]:
    """The prior mean and sd in each period."""
    priors = model.priors.home_advantage
    shape = len(design.periods)
    return np.resize([float(p.mean) for p in priors], shape), np.resize([float(p.sd) for p in priors], shape)
