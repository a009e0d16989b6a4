"""Fit a design again and again with its scales held, which costs a few Newton steps each time.

This is how forecasts and power use the Laplace approximation, without knowing its parts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.laplace.gaussian import Anchor, Gaussian, LatentPosterior, latent_posterior
from soccer_ha.inference.laplace.hyperparameters import NEAR, Start, find_mode
from soccer_ha.inference.likelihood_choice import ROUGHLY
from soccer_ha.model.design import Design
from soccer_ha.model.latent import named_draws
from soccer_ha.model.priors import Hyperparameter

Scales: TypeAlias = Mapping[Hyperparameter, float]
"""The hyperparameters, each as its unconstrained value."""

REAL_LINE = np.linspace(-15, 15, 3000)


@dataclass(frozen=True, eq=False)
class Refit:
    """The normal posterior of a design's effects, given its scales."""

    _posterior: LatentPosterior
    _unconstrained: Floats
    _gaussian: Gaussian
    _anchor: Anchor | None = None

    @property
    def design(self) -> Design:
        return self._posterior.design

    @property
    def scales(self) -> Scales:
        return dict(zip(self.design.hyperparameters, self._unconstrained, strict=True))

    def draws(self, count: int, seed: int) -> dict[str, Floats]:
        """Draws for a `Fit`, as one chain. They come in antithetic pairs, so their mean is exact."""
        posterior, mean = self._posterior, self._gaussian.mean
        noise = np.random.default_rng(seed).standard_normal((len(mean), count // 2))
        deviations = self._gaussian.factor.backward(noise).T
        latent = np.vstack([mean + deviations, mean - deviations], dtype=np.float32)
        hyperparameters = np.tile(posterior.hyperparameters(self._unconstrained), (len(latent), 1))
        named = named_draws(self.design, posterior.form, latent[None], hyperparameters[None])
        return {name: values.astype(float) for name, values in named.items()}

    def change(self) -> tuple[float, float]:
        """The mean and sd of the later period's home effect less the earlier's, in a model of two periods."""
        contrast = np.zeros(len(self._gaussian.mean))
        contrast[self._posterior.form.measures_home] = -1, 1
        variance = contrast @ self._gaussian.factor.solve(contrast)
        return float(contrast @ self._gaussian.mean), float(np.sqrt(variance))

    def simulated(self, change: float, rng: np.random.Generator) -> "Refit":
        """The fit to new results of the same matches, made from one posterior draw with this change put in."""
        posterior, mean = self._posterior, self._gaussian.mean
        earlier, later = posterior.form.measures_home
        truth = mean + self._gaussian.factor.backward(rng.standard_normal(len(mean)))
        truth[later] = truth[earlier] + change
        home, away = posterior.predictors(truth)
        values = self.design.model.family.simulate((home, away), posterior.family_parameters(self._unconstrained), rng)
        again = replace(posterior, design=self.design.with_values(values))
        anchor, gaussian = again.settle(self._unconstrained, Anchor(truth, self._offsets))
        return Refit(again, self._unconstrained, gaussian, anchor)

    def predictors(self) -> tuple[Floats, Floats]:
        """The fitted matches' linear predictors, by side and match; and their covariances, by match, side and side."""
        covariances = np.einsum("ipm,jpm->mij", self._offsets, self._offsets) / self._offsets.shape[1]
        return self._posterior.predictors(self._gaussian.mean), covariances

    @cached_property
    def _offsets(self) -> Floats:
        return (self._anchor or self._posterior.anchor_at(self._gaussian)).offsets


def refit(design: Design, scales: Scales) -> Refit:
    """Fit the design with these scales. Raises LinAlgError if Newton's method does not converge."""
    posterior = latent_posterior(design)
    unconstrained = np.array([scales[hyperparameter] for hyperparameter in design.hyperparameters])
    return Refit(posterior, unconstrained, posterior.settle(unconstrained, posterior.first_anchor())[1])


def fit_with_likeliest_scales(design: Design, start: Start | None = None, roughly: bool = False) -> Refit:
    """Search for the scales' posterior mode, and fit the design there. Raises LinAlgError if there is no clear mode."""
    mode = find_mode(design, start, ROUGHLY if roughly else NEAR)
    return Refit(mode.posterior, mode.unconstrained, mode.gaussian, mode.anchor)


def scales_of(fit: Fit, design: Design) -> Scales:
    """A fit's posterior means, as scales for another design. One that the fit lacks is typical of its prior."""
    scales = {}
    for wanted in design.hyperparameters:
        labels = [known.label for known in fit.design.hyperparameters if known.variable == wanted.variable]
        if wanted.label in labels:
            mean = fit.stacked(wanted.variable)[:, labels.index(wanted.label)].mean()
            scales[wanted] = float(np.interp(mean, wanted.prior.value(REAL_LINE), REAL_LINE))
        else:
            scales[wanted] = wanted.prior.typical
    return scales
