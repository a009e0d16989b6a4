"""Who played when. A *team* is one club in one season."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg, splu

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.terms.base import NONE, indicators, positions, seasons_in_order

MAX_TEAM_SEASONS = 50_000
MAX_ALWAYS_DIRECT, MAX_ITERATED_COLUMNS, MAX_ITERATIONS = 2500, 100, 150


@dataclass(frozen=True, eq=False)
class Teams:
    """In the order of their seasons, and then of their names."""

    seasons: tuple[str, ...]
    clubs: tuple[str, ...]
    season: Ints
    club: Ints

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        seasons = seasons_in_order(rows)
        club, clubs = pd.factorize(pd.concat([rows["home"], rows["away"]]), sort=True)
        teams = np.unique(np.tile(positions(seasons, rows["season"]), 2) * len(clubs) + club)
        return cls(seasons, tuple(clubs.tolist()), teams // len(clubs), teams % len(clubs))

    def joined_by(self, others: Sequence[tuple[str, str]]) -> Self:
        """With more teams, each a season and a club. New seasons follow the known ones, in the order given."""
        seasons = tuple(dict.fromkeys([*self.seasons, *(season for season, _ in others)]))
        clubs = tuple(sorted({*self.clubs, *(club for _, club in others)}))
        place = {club: index for index, club in enumerate(clubs)}
        known = self.season * len(clubs) + np.array([place[club] for club in self.clubs])[self.club]
        added = np.array([seasons.index(season) * len(clubs) + place[club] for season, club in others], int)
        teams = np.union1d(known, added)
        return replace(self, seasons=seasons, clubs=clubs, season=teams // len(clubs), club=teams % len(clubs))

    def __len__(self) -> int:
        return len(self.club)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.clubs[club] for club in self.club)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{name} {self.seasons[season]}" for name, season in zip(self.names, self.season, strict=True))

    @cached_property
    def _by_season_and_club(self) -> Ints:
        """With a last column of NONE, for clubs that were not seen."""
        table = np.full((len(self.seasons), len(self.clubs) + 1), NONE)
        table[self.season, self.club] = np.arange(len(self))
        return table

    @property
    def last_season(self) -> Ints:
        """For each team, the same club a season earlier; or NONE."""
        return np.asarray(np.where(self.season > 0, self._by_season_and_club[self.season - 1, self.club], NONE))

    def playing(self, rows: pd.DataFrame) -> tuple[Ints, Ints]:
        """The home and the away teams. A club not seen in that season is its latest self, or else NONE."""
        latest = np.maximum.accumulate(self._by_season_and_club, axis=0)
        season = positions(self.seasons, rows["season"], unseen=len(self.seasons) - 1)
        home, away = (latest[season, positions(self.clubs, rows[side])] for side in ("home", "away"))
        return home, away

    def schedule(self, rows: pd.DataFrame) -> sparse.csr_array:
        """A row per match, with 1 for the host and −1 for the visitor."""
        home, away = self.playing(rows)
        return indicators(home, len(self)) - indicators(away, len(self))

    def unlinked(self, rows: pd.DataFrame) -> list[tuple[str, str, str]]:
        """Each season in which some teams are not linked by any chain of matches, with two such teams."""
        schedule = self.schedule(rows)
        leaders = np.unique(connected_components(schedule.T @ schedule)[1], return_index=True)[1]
        by_season = {name: leaders[self.season[leaders] == index] for index, name in enumerate(self.seasons)}
        return [(name, self.names[one[0]], self.names[one[1]]) for name, one in by_season.items() if len(one) > 1]


def strengths_that_mimic(schedule: sparse.csr_array, columns: Floats) -> Floats:
    """For each per-match column, the team strengths whose differences come nearest to it, by least squares."""
    net = schedule.T @ columns
    if not net.any():
        return np.asarray(net)
    # Only differences are identified. One team of each linked group is pinned, and then each group is centred.
    meetings = schedule.T @ schedule
    group = connected_components(meetings)[1]
    pinned = np.bincount(np.unique(group, return_index=True)[1], minlength=len(group))
    strengths = solve_symmetric(meetings + sparse.diags_array(pinned.astype(float)), net)
    means = indicators(group, group.max() + 1).T @ strengths / np.bincount(group)[:, None]
    return np.asarray(strengths - means[group])


def solve_symmetric(matrix: sparse.sparray, target: Floats) -> Floats:
    """For a positive definite matrix.

    Where thousands of teams are well mixed, a factor fills in but conjugate gradients converge at once. Where they meet
    only their neighbours, it is the other way round. So a large matrix gets a short try of the latter.
    """
    columns = target.reshape(len(target), -1).T
    if len(target) > MAX_ALWAYS_DIRECT and len(columns) <= MAX_ITERATED_COLUMNS:
        by_rows, jacobi, solved = matrix.tocsr(), sparse.diags_array(1 / matrix.diagonal()), []
        for column in columns:
            solution, failed = cg(by_rows, column, rtol=1e-10, maxiter=MAX_ITERATIONS, M=jacobi)
            if failed:
                break
            solved.append(solution)
        else:
            return np.transpose(solved).reshape(target.shape)
    factor = splu(matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return np.asarray(factor.solve(target))
