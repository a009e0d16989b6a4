"""The latent values' posterior given the hyperparameters, from a quadratic that stands in for the log likelihood.

The quadratic is fitted at four points around each match's predictors, a posterior sd away, and not at the mode alone.
That makes its maximum the posterior's mean even where the likelihood is skewed.
"""

from dataclasses import dataclass, field

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.laplace.curvature import Curvature
from soccer_ha.inference.laplace.many_teams import layout_for
from soccer_ha.inference.laplace.season_blocks import Factor, Layout
from soccer_ha.model.design import Design
from soccer_ha.model.families.base import MARGINS, Pair, Parameters
from soccer_ha.model.latent import LatentForm, latent_form
from soccer_ha.model.terms.base import NONE

MAX_STEPS, MAX_HALVINGS = 50, 30
SETTLED = 0.05
"""A Newton step that moves no predictor further than this is not worth repeating."""
PROBES = 64


@dataclass(frozen=True, eq=False)
class Quadratic:
    height: float
    slope: Floats
    curvature: Floats
    """The matrix's entries."""
    places: Ints
    """Theirs in the layout, followed by those of the prior's entries."""


@dataclass(frozen=True, eq=False)
class Anchor:
    """Where the quadratic is fitted."""

    latent: Floats
    offsets: Floats
    """Of the points from each match's predictors, with the axes side, point and match."""
    quadratics: dict[tuple[float, ...], Quadratic] = field(default_factory=dict)
    """Those already worked out, by the family's parameters."""


@dataclass(frozen=True, eq=False)
class Gaussian:
    mean: Floats
    factor: Factor
    log_evidence: float
    """The hyperparameters' log posterior on the real line, up to a constant."""


@dataclass(frozen=True, eq=False)
class LatentPosterior:
    """The posterior of a design's latent values. `unconstrained` is the hyperparameters on the real line."""

    design: Design
    form: LatentForm
    layout: Layout
    curvature: Curvature
    prior_places: Ints

    def hyperparameters(self, unconstrained: Floats) -> Floats:
        """The last axis runs over them."""
        each = zip(self.design.hyperparameters, unconstrained.T, strict=True)
        return np.array([own.prior.value(at) for own, at in each]).T

    def family_parameters(self, unconstrained: Floats) -> Parameters:
        own = self.design.model.family.parameters
        last = unconstrained[len(unconstrained) - len(own) :]
        return {one.variable: float(one.prior.value(at)) for one, at in zip(own, last, strict=True)}

    def predictors(self, latent: Floats) -> Floats:
        """With the axes side and match, and then any further axis of `latent`."""
        return np.asarray(self.form.columns @ latent).reshape(2, -1, *latent.shape[1:])

    def first_anchor(self) -> Anchor:
        return Anchor(self.form.mean, np.zeros((2, 1, len(self.design.rows))))

    def given(self, unconstrained: Floats, anchor: Anchor) -> Gaussian:
        """One Newton step from the anchor."""
        quadratic, form = self._quadratic(self.family_parameters(unconstrained), anchor), self.form
        persistence, sd = form.given(self.hyperparameters(unconstrained))
        precision, linked = sd**-2.0, form.previous != NONE
        off_diagonal = -(persistence * precision)[linked]
        of_prior = [precision, -persistence[linked] * off_diagonal, off_diagonal, off_diagonal]
        factor = self.layout.factorise(quadratic.places, np.concatenate([quadratic.curvature, *of_prior]))

        innovation = anchor.latent - form.mean - persistence * anchor.latent[form.previous]
        scaled_innovation = precision * innovation
        slope = (
            quadratic.slope
            - scaled_innovation
            + np.bincount(form.previous[linked], (persistence * scaled_innovation)[linked], len(scaled_innovation))
        )
        step = factor.solve(slope)
        log_prior = sum(
            own.prior.log_density(at) for own, at in zip(self.design.hyperparameters, unconstrained, strict=True)
        )
        log_joint = quadratic.height - 0.5 * scaled_innovation @ innovation + 0.5 * slope @ step
        evidence = log_joint - np.log(sd).sum() - factor.half_log_determinant + log_prior
        return Gaussian(anchor.latent + step, factor, float(evidence))

    def settle(self, unconstrained: Floats, anchor: Anchor) -> tuple[Anchor, Gaussian]:
        """Newton's method, until the anchor is at the mean."""
        for _ in range(MAX_STEPS):
            gaussian = self.given(unconstrained, anchor)
            distance, step = self.distance(anchor, gaussian), gaussian.mean - anchor.latent
            if distance < SETTLED:
                return anchor, gaussian
            if distance > 10 * SETTLED:
                step = self._shortened(step, unconstrained, anchor)
            anchor = Anchor(anchor.latent + step, anchor.offsets)
        raise np.linalg.LinAlgError("Newton's method did not converge.")

    def distance(self, anchor: Anchor, gaussian: Gaussian) -> float:
        """The furthest that any predictor is from where the quadratic was fitted. A margin's is exact anywhere."""
        if self.design.model.family.observes == MARGINS:
            return 0.0
        return float(np.abs(self.form.columns @ (gaussian.mean - anchor.latent)).max())

    def anchor_at(self, gaussian: Gaussian) -> Anchor:
        """Its points have the covariance of each match's two predictors, judged from a few draws."""
        noise = np.random.default_rng(0).standard_normal((len(gaussian.mean), PROBES))
        home, away = self.predictors(gaussian.factor.backward(noise))
        home_sd = np.sqrt(np.mean(home**2, axis=1))
        with_home = np.mean(home * away, axis=1) / home_sd
        alone = np.sqrt(np.maximum(np.mean(away**2, axis=1) - with_home**2, 0))
        half = np.sqrt(2) * np.array([[home_sd, np.zeros_like(alone)], [with_home, alone]])
        return Anchor(gaussian.mean, np.concatenate([half, -half], axis=1))

    def log_density(self, latent: Floats, unconstrained: Floats, offsets: Floats) -> float:
        """The latent values' true log posterior, averaged over the points, up to a constant."""
        model, form = self.design.model, self.form
        with np.errstate(all="ignore"):
            fit = model.family.log_density(
                self.design.values, self._points(latent, offsets), self.family_parameters(unconstrained)
            )
        persistence, sd = form.given(self.hyperparameters(unconstrained))
        innovation = (latent - form.mean - persistence * latent[form.previous]) / sd
        return float(fit.mean(axis=0).sum() / model.dispersion - 0.5 * innovation @ innovation)

    def _shortened(self, step: Floats, unconstrained: Floats, anchor: Anchor) -> Floats:
        here = self.log_density(anchor.latent, unconstrained, anchor.offsets)
        for _ in range(MAX_HALVINGS):
            if self.log_density(anchor.latent + step, unconstrained, anchor.offsets) >= here:
                break
            step = step / 2
        return step

    def _points(self, latent: Floats, offsets: Floats) -> Pair:
        home, away = self.predictors(latent)[:, None] + offsets
        return home, away

    def _quadratic(self, parameters: Parameters, anchor: Anchor) -> Quadratic:
        key = tuple(parameters.values())
        if key not in anchor.quadratics:
            if len(anchor.quadratics) > 2:
                del anchor.quadratics[next(iter(anchor.quadratics))]
            anchor.quadratics[key] = self._fitted_quadratic(parameters, anchor)
        return anchor.quadratics[key]

    def _fitted_quadratic(self, parameters: Parameters, anchor: Anchor) -> Quadratic:
        model = self.design.model
        at = self.design.values, self._points(anchor.latent, anchor.offsets), parameters
        derivatives = model.family.derivatives(*at)
        weights, between_sides = np.mean(derivatives.curvature, axis=1), None
        # The points lie below the quadratic's own height, by half of this.
        height_correction = np.sum(weights * np.mean(anchor.offsets**2, axis=1))
        if derivatives.cross_curvature is not None:
            between_sides = derivatives.cross_curvature.mean(axis=0)
            height_correction += 2 * between_sides @ np.mean(anchor.offsets[0] * anchor.offsets[1], axis=0)
        entries, places = self.curvature.entries(weights, between_sides)
        return Quadratic(
            (model.family.log_density(*at).mean(axis=0).sum() + 0.5 * height_correction) / model.dispersion,
            self.form.columns.T @ np.mean(derivatives.slope, axis=1).ravel() / model.dispersion,
            entries / model.dispersion,
            np.append(places, self.prior_places),
        )


def latent_posterior(design: Design) -> LatentPosterior:
    form = latent_form(design)
    layout, every = layout_for(form.season), np.arange(len(form.mean))
    later = every[form.previous != NONE]
    earlier = form.previous[later]
    places = layout.places(
        np.concatenate([every, earlier, later, earlier]), np.concatenate([every, earlier, earlier, later])
    )
    return LatentPosterior(design, form, layout, Curvature(form, layout), places)
