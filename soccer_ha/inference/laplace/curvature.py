"""The log likelihood's curvature in the latent values, XᵀWX, which is the dearest part of a Newton step.

Most columns of X are a team's, and nearly empty. A few, such as a home advantage's, are nearly full, and multiplying
those as a dense array is several times quicker.
"""

import numpy as np
from scipy import sparse

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.laplace.season_blocks import Layout
from soccer_ha.model.latent import LatentForm
from soccer_ha.model.terms.base import NONE

FULL_SHARE = 0.1
"""Of its rows that a column must fill to count as full."""


class Curvature:
    """X, divided into its full columns and its thin ones."""

    def __init__(self, form: LatentForm, layout: Layout) -> None:
        n_rows, n_columns = form.columns.shape
        is_full = (np.bincount(form.columns.indices, minlength=n_columns) > FULL_SHARE * n_rows) & (form.season == NONE)
        full, self.thin = np.flatnonzero(is_full), np.flatnonzero(~is_full)
        self.layout = layout
        self.full_columns, self.thin_columns = form.columns[:, full].toarray(), form.columns[:, self.thin]
        self.thin_transposed = self.thin_columns.T.tocsr()
        self.places_with_full = np.concatenate(
            [
                layout.places(full[:, None], full).ravel(),
                layout.places(self.thin[:, None], full).ravel(),
                layout.places(full, self.thin[:, None]).ravel(),
            ]
        )

    def entries(self, weights: Floats, between_sides: Floats | None) -> tuple[Floats, Ints]:
        """Those of XᵀWX, and their places in the layout.

        W has `weights` on its diagonal, with the axes side and match. `between_sides` ties each match's two sides.
        """
        thin, full = self.thin_columns, self.full_columns
        scaled = thin.data * np.repeat(weights.ravel(), np.diff(thin.indptr))
        weighted_thin = sparse.csr_array((scaled, thin.indices, thin.indptr), thin.shape)
        weighted_full = weights.reshape(-1, 1) * full
        if between_sides is not None:
            n_matches = len(between_sides)
            tied = sparse.diags_array([between_sides, between_sides], offsets=[n_matches, -n_matches])
            weighted_thin, weighted_full = weighted_thin + tied @ thin, weighted_full + tied @ full

        among_thin = self.thin_transposed @ weighted_thin
        row, column = np.repeat(self.thin, np.diff(among_thin.indptr)), self.thin[among_thin.indices]
        thin_with_full = (self.thin_transposed @ weighted_full).ravel()
        values = np.concatenate([among_thin.data, (full.T @ weighted_full).ravel(), thin_with_full, thin_with_full])
        return values, np.append(self.layout.places(row, column), self.places_with_full)
