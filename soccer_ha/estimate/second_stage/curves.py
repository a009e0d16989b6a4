"""The second stage: one Gaussian model of every league's cells.

    cell = level + slope × decades + random walk + season wobble + steps + the first stage's error

Each part is the sum of one that all leagues share and one that is the league's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, solve_triangular

from soccer_ha.arrays import Floats, Ints
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.scales import equally_likely_scales

LEVEL_SD, SLOPE_SD, STEP_SD = 1.0, 0.5, 1.0
SCALES = {
    "shared walk": 0.015,
    "shared wobble": 0.02,
    "league slope": 0.03,
    "league walk": 0.015,
    "league wobble": 0.03,
    "league step": 0.05,
}
"""Of the half-normal priors. Like the sds above, they are in units: see `effect_unit`."""
POINTS, PAIRS_A_POINT = 50, 40


@dataclass(frozen=True, eq=False)
class Parts:
    """The coefficients in order: level, slope, a move into each later year, each year's wobble, and each step."""

    years: Ints
    steps: pd.Index

    @cached_property
    def smooth(self) -> Floats:
        """A row per year, for the first coefficients."""
        decades = (self.years - self.years.mean()) / 10
        return np.column_stack([np.ones(len(decades)), decades, np.tri(len(decades))[:, 1:]])

    def columns(self, cells: Cells, steps: pd.DataFrame) -> Floats:
        in_year = cells.table["year"].to_numpy()[:, None] == self.years
        return np.column_stack([in_year @ self.smooth, in_year, steps.reindex(columns=self.steps, fill_value=False)])

    def prior_sds(self, slope: float, walk: float, wobble: float, step: float) -> Floats:
        moves = walk * np.sqrt(np.diff(self.years))
        return np.concatenate([[LEVEL_SD, slope], moves, [wobble] * len(self.years), [step] * len(self.steps)])


@dataclass(frozen=True, eq=False)
class Smoothed:
    """Posterior draws."""

    leagues: Sequence[Cells]
    parts: Parts
    shared: Floats
    """With the axes draw and coefficient."""
    whole: Floats
    """Shared plus own, with the axes league, draw and coefficient."""
    usual_steps: Floats
    """By league, the steps of its plainest cell. A step that always applies cannot be told from the level."""

    @property
    def curves(self) -> Floats:
        """Without wobble, or any steps but the usual ones. The axes are league, draw and year."""
        first_step = self.whole.shape[2] - len(self.parts.steps)
        usual = self.whole[:, :, first_step:] @ self.usual_steps[:, :, None]
        return np.asarray(self.whole[:, :, : self.parts.smooth.shape[1]] @ self.parts.smooth.T + usual)

    def position(self, step: object) -> int:
        return int(self.parts.steps.get_loc(step)) - len(self.parts.steps)


@dataclass(frozen=True, eq=False)
class _Given:
    """The posterior, given the scales."""

    shared_sd: Floats
    own_sd: Floats
    solved: Floats
    """Each league's columns, times the inverse of its cells' covariance given the shared parts."""
    factor: Floats
    target: Floats
    log_evidence: float


@dataclass(frozen=True, eq=False)
class _Data:
    """In units, with the first axis for leagues. A league with fewer cells is filled up with empty ones."""

    parts: Parts
    columns: Floats
    values: Floats
    covariance: Floats

    def given(self, scales: Floats) -> _Given:
        shared_walk, shared_wobble, *own = scales
        shared_sd = self.parts.prior_sds(SLOPE_SD, shared_walk, shared_wobble, STEP_SD)
        own_sd = self.parts.prior_sds(*own)
        covariance = self.covariance + self.columns * own_sd**2 @ self.columns.mT
        inverse = np.linalg.inv(covariance)
        solved, size = inverse @ self.columns, len(own_sd)
        precision = self.columns.reshape(-1, size).T @ solved.reshape(-1, size)
        factor = np.linalg.cholesky(np.eye(size) + precision * np.outer(shared_sd, shared_sd))
        target = shared_sd * (self.values.ravel() @ solved.reshape(-1, size))
        explained = solve_triangular(factor, target, lower=True, check_finite=False)
        misfit = np.sum(self.values[:, None] @ inverse @ self.values[:, :, None]) - explained @ explained
        log_determinant = np.linalg.slogdet(covariance)[1].sum() + 2 * np.log(factor.diagonal()).sum()
        return _Given(shared_sd, own_sd, solved, factor, target, -0.5 * float(misfit + log_determinant))

    def log_evidence(self, scales: Floats) -> float:
        return self.given(scales).log_evidence

    def draws(self, scales: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Of the shared coefficients, and of each league's whole ones. They come in mirrored pairs."""
        given, (n_leagues, n_cells, size) = self.given(scales), self.columns.shape

        def noise(*shape: int) -> Floats:
            half = rng.standard_normal((*shape, PAIRS_A_POINT))
            return np.concatenate([half, -half], axis=-1).mT

        deviations = solve_triangular(given.factor.T, noise(size).T).T
        shared = given.shared_sd * (cho_solve((given.factor, True), given.target) + deviations)
        # A league's own parts are drawn from their prior, and then moved by how far made-up cells miss the real ones.
        guess = shared + given.own_sd * noise(n_leagues, size)
        made_up = guess @ self.columns.mT + noise(n_leagues, n_cells) @ np.linalg.cholesky(self.covariance).mT
        return shared, guess + given.own_sd**2 * ((self.values[:, None] - made_up) @ given.solved)


def smooth(leagues: Sequence[Cells], steps: Sequence[pd.DataFrame]) -> Smoothed:
    """`steps` has, for each league, a column for each step that says which cells it applies to."""
    years = np.unique(np.concatenate([cells.table["year"] for cells in leagues]))
    parts = Parts(
        years, pd.Index(list(dict.fromkeys(name for own in steps for name in own)), object, tupleize_cols=False)
    )
    unit, longest = float(np.median([cells.unit for cells in leagues])), max(len(cells.table) for cells in leagues)
    columns = np.zeros((len(leagues), longest, 2 * len(years) + 1 + len(parts.steps)))
    values, covariance = np.zeros((len(leagues), longest)), np.tile(np.eye(longest), (len(leagues), 1, 1))
    usual = np.zeros((len(leagues), len(parts.steps)))
    for index, (cells, own) in enumerate(zip(leagues, steps, strict=True)):
        plainest = np.lexsort((cells.table["time"], own.sum(axis=1)))[0]
        usual[index] = own.reindex(columns=parts.steps, fill_value=False).iloc[plainest]
        count = len(cells.table)
        columns[index, :count] = parts.columns(cells, own)
        values[index, :count] = cells.table["effect"] / unit
        covariance[index, :count, :count] = cells.covariance / unit**2
    data, rng = _Data(parts, columns, values, covariance), np.random.default_rng(0)
    points = equally_likely_scales(data.log_evidence, np.array(list(SCALES.values())), POINTS, rng)
    shared, whole = zip(*(data.draws(scales, rng) for scales in points), strict=True)
    return Smoothed(leagues, parts, unit * np.concatenate(shared), unit * np.concatenate(whole, axis=1), usual)
