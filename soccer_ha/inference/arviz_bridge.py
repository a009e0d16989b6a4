"""The only module that imports ArviZ, whose versions 0.23 and 1.x differ. Arrays have the axes chain, draw, element."""

import warnings

import numpy as np

from soccer_ha.models.design import Floats

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # 0.23 announces its successor on import
    import arviz


def r_hat(draws: Floats) -> Floats:
    return np.array([float(arviz.rhat(element)) for element in np.moveaxis(draws, 2, 0)])


def bulk_ess(draws: Floats) -> Floats:
    return np.array([float(arviz.ess(element, method="bulk")) for element in np.moveaxis(draws, 2, 0)])


def mean_error(draws: Floats) -> Floats:
    """The Monte Carlo standard error of each mean."""
    return np.array([np.asarray(arviz.mcse(element, method="mean")).item() for element in np.moveaxis(draws, 2, 0)])
