"""Two corrections to Poisson goals, which give too few draws and too few wins for favourites."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.laplace.hyperparameters import Peak
from soccer_ha.model.families.dixon_coles import DixonColes
from soccer_ha.model.terms.exposure import EXPOSURE

PRIOR_MEANS, PRIOR_SDS = np.array([1.0, 0.0]), np.array([0.1, 0.1])
"""Of the stretch and of ρ: no correction, unless the results call for one."""


@dataclass(frozen=True)
class ResultShape:
    stretch: float
    """Differences in quality are multiplied by it."""
    rho: float
    """Dixon and Coles's."""

    def applied(self, fit: Fit) -> Fit:
        attack, defence = fit.draws["attack"], fit.draws["defence"]
        gain = (self.stretch - 1) * (attack - defence) / 2
        rho = np.full((*attack.shape[:2], 1), self.rho)
        return replace(
            fit,
            design=replace(fit.design, model=replace(fit.model, family=DixonColes())),
            draws={**fit.draws, "attack": attack + gain, "defence": defence - gain, "rho": rho},
        )


def learn_shape(peak: Peak, results: pd.DataFrame) -> ResultShape:
    """The likeliest, when each win, draw or loss is predicted from all the other matches."""
    from scipy.optimize import minimize

    home, away = _left_out_predictors(peak)
    edge = (home - away) / 2
    edge -= edge.mean()
    result = (1 - np.sign(results["home_value"] - results["away_value"])).to_numpy(int)

    def cost(shape: Floats) -> float:
        gain = (shape[0] - 1) * edge
        chances = DixonColes().result_chances((home + gain, away - gain), {"rho": shape[1]})
        surprise = -np.log(np.maximum(np.choose(result, chances), 1e-9)).sum()
        return float(surprise + 0.5 * np.sum(((shape - PRIOR_MEANS) / PRIOR_SDS) ** 2))

    return ResultShape(*minimize(cost, PRIOR_MEANS, method="L-BFGS-B", tol=1e-6).x.tolist())


def _left_out_predictors(peak: Peak) -> Floats:
    """With the axes side and match: one Newton step from the fit, away from the match's own result."""
    design, offsets = peak.posterior.design, peak.anchor.offsets
    fitted = peak.posterior.predictors(peak.gaussian.mean)
    rates = np.exp(fitted)
    covariance = np.einsum("ipm,jpm->mij", offsets, offsets) / offsets.shape[1]
    pull = covariance @ (np.array(design.values) - rates).T[:, :, None]
    step = np.linalg.solve(np.eye(2) - covariance * rates.T[:, None, :], pull)[:, :, 0].T
    return np.asarray(fitted - step - np.log(np.asarray(design.rows.get(EXPOSURE, 1.0))))
