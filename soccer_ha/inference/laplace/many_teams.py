"""Solves, draws and the log determinant for a season of thousands of teams, without factorising its precision.

A Cholesky factor of such a season fills in, and costs the cube of the teams. The precision itself is sparse and well
conditioned, so Chebyshev polynomials of it give its inverse, inverse square root and logarithm, in time linear in the
matches. The few values that meet most others, such as the home advantage, are eliminated exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Chebyshev
from scipy import sparse
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.sparse.linalg import ArpackError, eigsh

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.laplace.season_blocks import Factor, Layout

MAX_DIRECT_SEASON = 800
"""Latent values in a season. With more, polynomials are the quicker."""
DENSE_ROW, MAX_EXACT = 400, 100
"""Values that meet more than 400 others are eliminated exactly, and those that span seasons; up to 100 of each."""
SOLVE_ERROR, SLOPE_ERROR, LOG_ERROR, DRAW_ERROR = 1e-6, 1e-4, 1e-4, 1e-3
"""What each polynomial may miss its function by."""
MAX_DEGREE = 1500
MAX_DIRECT_ENTRIES = 2e8
PROBES = 16
COLUMNS_AT_ONCE = 32
"""So many fit in a processor's cache."""


class IllConditionedError(np.linalg.LinAlgError):
    """No polynomial of a useful degree inverts the matrix."""


class SparseLayout(Layout):
    """Keeps the precision as a sparse matrix. An entry's place is its position in the whole square."""

    def places(self, row: Ints, column: Ints) -> Ints:
        return np.asarray(row.astype(np.int64) * len(self.block) + column)

    def factorise(self, places: Ints, values: Floats) -> Factor:
        """By polynomials; or directly after all, if they cannot be trusted and the blocks fit in memory."""
        size, spanning = len(self.block), self.members[-1]
        row, column = np.divmod(places, size)
        precision = sparse.csr_array((values, (row, column)), (size, size))
        neighbours = np.diff(precision.indptr)
        is_exact = neighbours > max(DENSE_ROW, np.sort(neighbours)[-MAX_EXACT:][0])
        if len(spanning) <= MAX_EXACT:
            is_exact[spanning] = True
        try:
            return PolynomialFactor(precision, is_exact)
        except IllConditionedError:
            if self.starts[-1] > MAX_DIRECT_ENTRIES:
                raise
            return super().factorise(super().places(row, column), values)


def layout_for(season: Ints) -> Layout:
    """`season` is that of each latent value."""
    layout = Layout(season)
    return SparseLayout(season) if layout.largest_season > MAX_DIRECT_SEASON else layout


class PolynomialFactor:
    """Stands in for a Cholesky factor. The values are of two kinds: the `few` that are exact, and the `many`."""

    def __init__(self, precision: sparse.csr_array, is_exact: Floats) -> None:
        self.precision, self.few, self.many = precision, np.flatnonzero(is_exact), np.flatnonzero(~is_exact)
        rows = precision[self.many]
        among_many, with_few = rows[:, self.many], rows[:, self.few].toarray()
        if not (among_many.diagonal() > 0).all():
            raise np.linalg.LinAlgError("The precision is not positive definite.")
        self.scale = among_many.diagonal()[:, None] ** -0.5
        self.scaled = _with_spectrum(sparse.csr_array(among_many * self.scale * self.scale.T))
        # The regression of the many on the few. In this form, the few's marginal precision has only its error squared.
        self.slopes = self._solve_many(with_few.astype(np.float32), SLOPE_ERROR)
        explained = with_few.T @ self.slopes
        explained = explained + explained.T - self.slopes.T @ (among_many @ self.slopes)
        self.root = cholesky(precision[self.few][:, self.few].toarray() - explained)

    def solve(self, target: Floats) -> Floats:
        columns = target.reshape(len(target), -1)
        result = np.empty(columns.shape)
        result[self.few] = cho_solve((self.root, False), columns[self.few] - self.slopes.T @ columns[self.many])
        result[self.many] = self._solve_many(columns[self.many], SOLVE_ERROR) - self.slopes @ result[self.few]
        return result.reshape(target.shape)

    def backward(self, target: Floats) -> Floats:
        columns = target.reshape(len(target), -1)
        result = np.empty(columns.shape)
        result[self.few] = solve_triangular(self.root, columns[self.few])
        inverse_root = self.scaled.coefficients(lambda x: x**-0.5, DRAW_ERROR)
        given_few = self.scaled.times(inverse_root, columns[self.many].astype(np.float32))
        result[self.many] = self.scale * given_few - self.slopes @ result[self.few]
        return result.reshape(target.shape)

    @cached_property
    def half_log_determinant(self) -> float:
        of_many = self.scaled.trace(self.scaled.coefficients(np.log, LOG_ERROR)) / 2 - np.log(self.scale).sum()
        return float(of_many + np.log(self.root.diagonal()).sum())

    def precision_columns(self, wanted: Ints) -> Floats:
        return np.asarray(self.precision[:, wanted].toarray())

    def _solve_many(self, columns: Floats, error: float) -> Floats:
        inverse = self.scaled.coefficients(np.reciprocal, error)
        return np.asarray(self.scale * self.scaled.times(inverse, (self.scale * columns).astype(columns.dtype)))


@dataclass(frozen=True, eq=False)
class _Polynomials:
    """Functions of a symmetric matrix whose eigenvalues lie within `radius` of `centre`."""

    doubled: sparse.csr_array
    """Twice the matrix whose eigenvalues have been moved onto −1 to 1, which is what the recurrence multiplies by."""
    centre: float
    radius: float

    def degree(self, error: float) -> int:
        """The functions used here are singular at 0, whose distance from the eigenvalues sets how fast terms fall."""
        return int(np.log(1 / error) / np.arccosh(self.centre / self.radius)) + 3

    def coefficients(self, function: Callable[[Floats], Floats], error: float) -> Floats:
        eigenvalues = [self.centre - self.radius, self.centre + self.radius]
        return np.asarray(Chebyshev.interpolate(function, self.degree(error), eigenvalues).coef)

    def times(self, coefficients: Floats, columns: Floats) -> Floats:
        """The polynomial of the matrix, times some columns, by Clenshaw's recurrence."""
        doubled, weights = self.doubled.astype(columns.dtype), coefficients.astype(columns.dtype)
        result = np.empty_like(columns)
        for first in range(0, columns.shape[1], COLUMNS_AT_ONCE):
            part = np.ascontiguousarray(columns[:, first : first + COLUMNS_AT_ONCE])
            previous, current = np.zeros_like(part), weights[-1] * part
            for weight in weights[-2:0:-1]:
                following = doubled @ current
                following -= previous
                following += weight * part
                previous, current = current, following
            result[:, first : first + COLUMNS_AT_ONCE] = doubled @ current / 2 - previous + weights[0] * part
        return result

    def trace(self, coefficients: Floats) -> float:
        """Exact for the first three terms, and by Hutchinson's estimator for the rest.

        Its probes are always the same, so that the evidence is smooth in the hyperparameters.
        """
        size = self.doubled.shape[0]
        first_traces = [size, self.doubled.trace() / 2, np.sum(self.doubled.data**2) / 2 - size]
        probes = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (size, PROBES))
        rest = self.times(np.append([0, 0, 0], coefficients[3:]), probes)
        return float(coefficients[:3] @ first_traces + np.sum(probes * rest, dtype=float) / PROBES)


def _with_spectrum(matrix: sparse.csr_array) -> _Polynomials:
    """Bound the eigenvalues by Lanczos's method, and prove the bounds by solving for a random vector.

    A polynomial is wild outside its bounds, so one eigenvalue that was missed leaves a large residual.
    """
    size = matrix.shape[0]
    probe = np.random.default_rng(0).standard_normal((size, 1))
    try:
        ends = eigsh(matrix, 2, which="BE", tol=0.05, v0=probe[:, 0], maxiter=MAX_DEGREE, return_eigenvectors=False)
    except ArpackError as error:
        raise IllConditionedError("The precision's eigenvalues could not be bounded.") from error
    lowest, highest = 0.8 * ends.min(), 1.05 * ends.max()
    while lowest > 0:
        centre, radius = (highest + lowest) / 2, (highest - lowest) / 2
        doubled = sparse.csr_array((matrix - centre * sparse.eye_array(size)) * (2 / radius))
        polynomials = _Polynomials(doubled, centre, radius)
        if polynomials.degree(SOLVE_ERROR) > MAX_DEGREE:
            break
        solved = polynomials.times(polynomials.coefficients(np.reciprocal, SOLVE_ERROR), probe)
        if np.linalg.norm(matrix @ solved - probe) < 10 * SOLVE_ERROR * np.linalg.norm(probe):
            return polynomials
        lowest, highest = lowest / 4, 1.05 * highest
    raise IllConditionedError("The precision is too ill-conditioned.")
