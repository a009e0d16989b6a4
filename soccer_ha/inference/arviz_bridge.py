"""The only module that imports ArviZ, whose versions 0.23 and 1.x differ."""

import tempfile
import warnings
from typing import Any
from unittest.mock import patch

import numpy as np
import xarray

from soccer_ha.arrays import Floats

# On import, 0.23 announces its successor and notes the date in the user's cache. That fails in a read-only home, and
# when two workers do it at once, so the note goes to a private folder.
with (
    warnings.catch_warnings(action="ignore", category=FutureWarning),
    tempfile.TemporaryDirectory() as _folder,
    patch("platformdirs.user_cache_dir", return_value=_folder),
):
    import arviz


def for_arviz(groups: dict[str, xarray.Dataset]) -> Any:
    """InferenceData for ArviZ 0.23, and a DataTree for 1.x."""
    return arviz.InferenceData(**groups) if arviz.__version__.startswith("0.") else xarray.DataTree.from_dict(groups)


def leave_one_out(log_likelihood: Floats) -> tuple[Floats, Floats]:
    """PSIS-LOO from the axes draw and match: each match's expected log density, and its Pareto k."""
    values = xarray.DataArray(log_likelihood[None], dims=("chain", "draw", "match"))
    tree = for_arviz(
        {
            "posterior": values.isel(match=0).to_dataset(name="any"),
            "log_likelihood": values.to_dataset(name="match_result"),
        }
    )
    with warnings.catch_warnings(action="ignore"):  # the caller reports high Pareto k
        result = arviz.loo(tree, pointwise=True, reff=1.0)
    return np.asarray(result.elpd_i if hasattr(result, "elpd_i") else result.loo_i), np.asarray(result.pareto_k)
