"""Cholesky factors of a precision matrix, season by season, in time linear in the seasons.

Each season's block is tied only to the next season's and to a last block, of the values that span seasons.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtrs

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.terms.base import NONE


class Factor(Protocol):
    """What the approximation needs of a precision matrix."""

    @property
    def half_log_determinant(self) -> float: ...

    def solve(self, target: Floats) -> Floats: ...

    def backward(self, target: Floats) -> Floats:
        """Turn standard normal columns into deviations with the posterior's covariance."""

    def precision_columns(self, wanted: Ints) -> Floats:
        """The precision's columns for some values that span seasons."""


class Layout:
    """Where a symmetric matrix's entries go in one flat array.

    Each block has a panel: its own rows, by the columns of itself, the next season and the last block.
    """

    def __init__(self, season: Ints) -> None:
        self.block = np.unique(np.where(season == NONE, season.max() + 1, season), return_inverse=True)[1]
        self.members = [np.flatnonzero(self.block == block) for block in range(self.block.max() + 1)]
        self.sizes = np.array([len(members) for members in self.members])
        self.largest_season = self.sizes[:-1].max(initial=0)
        self.next_sizes = np.append(self.sizes[1:-1], [0, 0])[: len(self.sizes)]
        self.widths = np.append((self.sizes + self.next_sizes + self.sizes[-1])[:-1], self.sizes[-1])
        self.starts = np.append(0, np.cumsum(self.sizes * self.widths))
        self.place = np.empty(len(season), int)
        for members in self.members:
            self.place[members] = np.arange(len(members))
        # For each season, the members of the next one and of the last block.
        *seasons, last = self.members
        self.tied_to = [*(np.append(following, last) for following in seasons[1:]), last]

    def places(self, row: Ints, column: Ints) -> Ints:
        """An entry below the blocks' diagonal repeats one above it, and goes to a spare place at the end."""
        own, other = self.block[row], self.block[column]
        in_last = other == len(self.sizes) - 1
        offset = np.where(in_last, self.widths[own] - self.sizes[-1], np.where(other == own, 0, self.sizes[own]))
        inside = self.starts[own] + self.place[row] * self.widths[own] + offset + self.place[column]
        return np.asarray(np.where(other < own, self.starts[-1], inside))

    def factorise(self, places: Ints, values: Floats) -> Factor:
        """Of the matrix with these entries, which add up. Raises LinAlgError if it is not positive definite."""
        return _cholesky(self, np.bincount(places, values, self.starts[-1] + 1))

    def panel(self, packed: Floats, block: int) -> Floats:
        first, stop = self.starts[block : block + 2].tolist()
        return np.asarray(packed[first:stop].reshape(-1, self.widths[block]))


@dataclass(frozen=True, eq=False)
class BlockFactor:
    """An upper triangular U, with UᵀU the precision."""

    layout: Layout
    diagonal: list[Floats]
    beside: list[Floats]
    """For each season, U's columns of the next season and of the last block."""

    @property
    def half_log_determinant(self) -> float:
        return float(np.log(np.concatenate([block.diagonal() for block in self.diagonal])).sum())

    def solve(self, target: Floats) -> Floats:
        return self.backward(self.forward(target))

    def forward(self, target: Floats) -> Floats:
        """U⁻ᵀ target"""
        layout, result = self.layout, target.astype(float)
        for block, members in enumerate(layout.members):
            result[members] = solved = dtrtrs(self.diagonal[block], result[members], trans=1)[0]
            if block < len(self.beside):
                result[self.layout.tied_to[block]] -= self.beside[block].T @ solved
        return result

    def backward(self, target: Floats) -> Floats:
        """U⁻¹ target"""
        result = np.empty(target.shape)
        for block, members in reversed(list(enumerate(self.layout.members))):
            rest = target[members]
            if block < len(self.beside):
                rest = rest - self.beside[block] @ result[self.layout.tied_to[block]]
            result[members] = dtrtrs(self.diagonal[block], rest)[0]
        return result

    def precision_columns(self, wanted: Ints) -> Floats:
        members, size = self.layout.members, self.layout.sizes[-1]
        result = np.zeros((len(self.layout.block), len(wanted)))
        for block, upper in enumerate(self.diagonal):
            of_last = self.beside[block][:, -size:] if block < len(self.beside) else upper
            columns = of_last[:, self.layout.place[wanted]]
            result[members[block]] += upper.T @ columns
            if block < len(self.beside):
                result[self.layout.tied_to[block]] += self.beside[block].T @ columns
        return result


def _cholesky(layout: Layout, packed: Floats) -> BlockFactor:
    """`packed` is overwritten."""
    n_blocks, last = len(layout.sizes), layout.panel(packed, len(layout.sizes) - 1)
    diagonal, beside = [], []
    for block in range(n_blocks):
        panel, size, next_size = layout.panel(packed, block), layout.sizes[block], layout.next_sizes[block]
        upper, failed = dpotrf(panel[:, :size])
        if failed:
            raise np.linalg.LinAlgError("The precision is not positive definite.")
        diagonal.append(upper)
        if block < n_blocks - 1:
            beside.append(dtrtrs(upper, panel[:, size:], trans=1)[0])
            explained = beside[-1].T @ beside[-1]
            last -= explained[next_size:, next_size:]
            if next_size:
                following = layout.panel(packed, block + 1)
                following[:, :next_size] -= explained[:next_size, :next_size]
                following[:, -len(last) :] -= explained[:next_size, next_size:]
    return BlockFactor(layout, diagonal, beside)
