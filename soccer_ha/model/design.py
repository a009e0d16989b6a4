"""A league's matches as arrays. A "team" is one team in one season."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.errors import SoccerhaError
from soccer_ha.model.model import Model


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
    covariates: Mapping[str, Floats] = field(default_factory=dict)
    """Each with mean 0 and sd 1."""
    free_levels: tuple[int, ...] = ()
    """The periods whose level the seasons' intercepts do not already absorb."""

    def subset(self, rows: Ints) -> "Design":
        per_match = ("period", "home", "away", "at_home", "home_value", "away_value")
        covariates = {name: values[rows] for name, values in self.covariates.items()}
        return replace(self, covariates=covariates, **{name: getattr(self, name)[rows] for name in per_match})

    @property
    def covariate_matrix(self) -> Floats:
        return np.array(list(self.covariates.values())).reshape(len(self.covariates), len(self.home)).T

    @property
    def clubs(self) -> tuple[str, ...]:
        """A club is a team through all its seasons."""
        return tuple(sorted(set(self.team_names)))

    @property
    def team_club(self) -> Ints:
        return np.asarray(pd.Index(self.clubs).get_indexer(self.team_names))

    @property
    def team_covariates(self) -> Floats:
        """Each team's mean at home, less its season's; 0 for a team that was never at home."""
        means = pd.DataFrame(self.covariate_matrix).groupby(self.home).mean().reindex(range(self.n_teams))
        return np.asarray((means - means.groupby(self.team_season).transform("mean")).fillna(0), float)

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


def build_design(matches: pd.DataFrame, periods: Sequence[str], covariates: Sequence[str] = ()) -> Design:
    """`matches` has `season, date, home, away, neutral, period, home_value, away_value`."""
    period = pd.Index(periods).get_indexer(matches["period"])
    at_home = 1.0 - matches["neutral"].to_numpy(float)
    for index, name in enumerate(periods):
        if not at_home[period == index].any():
            lack = "only neutral matches" if (period == index).any() else "no usable match"
            raise SoccerhaError(f"The period {name!r} has {lack}, so its home advantage cannot be estimated.")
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
        covariates={
            name: _standardised(matches[covariate_column(i)].to_numpy(float)) for i, name in enumerate(covariates)
        },
        free_levels=_free_levels(season[: len(matches)], period),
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


def covariate_column(index: int) -> str:
    """A user's own name for it might clash with another column, or not suit a file."""
    return f"covariate_{index + 1}"


def unlinked_groups(design: Design) -> list[tuple[str, str, str]]:
    """Each season in which some teams are not linked by any chain of matches, with two such teams."""
    group = np.arange(design.n_teams)
    while (group[design.home] != group[design.away]).any():
        lowest = np.minimum(group[design.home], group[design.away])
        for side in (design.home, design.away):
            np.minimum.at(group, side, lowest)
    leaders = np.unique(group)
    by_season = {name: leaders[design.team_season[leaders] == index] for index, name in enumerate(design.seasons)}
    return [(name, design.team_names[t[0]], design.team_names[t[1]]) for name, t in by_season.items() if len(t) > 1]


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / values.std())


def _free_levels(season: Ints, period: Ints) -> tuple[int, ...]:
    season, period = np.unique([season, period], axis=1)
    columns = np.eye(season.max() + 1)[season]
    kept = []
    for candidate in range(1, period.max() + 1):
        widened = np.column_stack([columns, period == candidate])
        if np.linalg.matrix_rank(widened) == widened.shape[1]:
            kept.append(candidate)
            columns = widened
    return tuple(kept)


def level_periods(design: Design, model: Model) -> list[int]:
    return list(design.free_levels) if model.period_level and model.has_level else []


def home_advantage_prior(design: Design, model: Model) -> tuple[Floats, Floats]:
    """The prior mean and sd in each period."""
    priors = model.priors.home_advantage
    shape = len(design.periods)
    return np.resize([float(p.mean) for p in priors], shape), np.resize([float(p.sd) for p in priors], shape)
