"""`--quick`: a Laplace approximation for the linear terms, integrated over the scale parameters. No compiler."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import TEAM_EFFECTS
from soccer_ha.inference.posterior import Posterior, design_labels
from soccer_ha.inference.settings import derived_seed
from soccer_ha.inference.stan.tuned.coordinates import guess_noise, log_sigma_prior
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES, QUICK_LIKELIHOODS
from soccer_ha.model.model import HalfNormal, Model
from soccer_ha.model.terms import Term, linear_terms

DRAWS = 9600
POINTS_PER_SCALE = 6
PROFILE_OFFSETS = np.array([-5.5, -3.5, -2, -1, -0.4, 0, 0.4, 0.8, 1.2, 1.7, 2.3, 3.2])
MAX_NEWTON_STEPS = 100
SUM_TO_ZERO = 1e4
"""The precision that holds a random walk's sum at zero."""
SCALE_OF = {"attack": "sigma", "defence": "sigma", "season_home_effect": "home_sigma", "club_home_effect": "home_sigma"}


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The linear terms' posterior, given the scales."""

    mode: Floats
    precision: SuperLU
    log_evidence: float

    def deviations(self, rng: np.random.Generator, count: int) -> Floats:
        """With the axes element and draw. Without pivoting, the factors are L and D Lᵀ."""
        noise = np.sqrt(self.precision.U.diagonal())[:, None] * rng.standard_normal((len(self.mode), count))
        return np.asarray(self.precision.solve(self.precision.L @ noise))


class Laplace:
    def __init__(self, design: Design, model: Model) -> None:
        self.family = FAMILIES[model.likelihood]
        if self.family.terms is None:
            supported = ", ".join(QUICK_LIKELIHOODS)
            raise SoccerhaError(f"--quick covers {supported}, and not {model.likelihood}. Leave out --quick.")
        self.observation_terms, self.model = self.family.terms, model
        self.terms = linear_terms(design, model)
        # Here a team effect is what its covariates leave unexplained, which keeps the prior diagonal.
        self.team_covariates = design.team_covariates
        self.terms += [
            Term(f"{term.name}_slope", sparse.csr_array(term.columns @ self.team_covariates), 0, model.priors.slope_sd)
            for term in self.terms
            if term.name in TEAM_EFFECTS and model.covariates
        ]
        sizes = [term.columns.shape[1] for term in self.terms]
        self.position = {
            term.name: slice(end - size, end)
            for term, size, end in zip(self.terms, sizes, np.cumsum(sizes), strict=True)
        }
        columns = sparse.hstack([term.columns for term in self.terms], format="csr")
        self.columns = columns if model.has_level else columns[: len(design.home)] - columns[len(design.home) :]
        self.transposed = self.columns.T.tocsr()
        self.observe(design.home_value, design.away_value)
        self.prior_mean = (
            np.concatenate([np.broadcast_to(t.prior_mean, n) for t, n in zip(self.terms, sizes, strict=True)]) * 1.0
        )
        self.structure = sparse.block_diag([_structure(term) for term in self.terms], format="csr")
        self.scaled = [term.name for term in self.terms if term.prior_sd is None]
        priors = model.priors
        own = {
            "season_home_effect": HalfNormal(priors.season_step_scale),
            "club_home_effect": HalfNormal(priors.club_scale),
        }
        self.scale_priors = [own.get(name, priors.sigma) for name in self.scaled]
        self.start = [
            np.log(0.4 * min(prior.scale, priors.sigma.scale / 2 if model.has_level else np.inf))
            for prior in self.scale_priors
        ]
        if self.family.extra:
            self.scale_priors.append(HalfNormal(priors.noise_scale))
            self.start.append(np.log(guess_noise(design, model)[0]))
        self._last_mode = self.prior_mean.copy()
        if model.has_level:
            self._last_mode[self.position["intercept"]] = np.log(self.values.mean() + 0.01)

    def observe(self, home: Floats, away: Floats) -> None:
        """Put other results on the same schedule."""
        self.values = np.concatenate([home, away]) if self.model.has_level else home - away

    def given(self, log_scales: Floats) -> Gaussian:
        """Newton's method, from the last mode that was found."""
        scales = np.exp(log_scales)
        factor = np.ones(len(self.prior_mean))
        for name, scale in zip(self.scaled, scales, strict=False):
            factor[self.position[name]] = scale**-2
        prior = sparse.diags_array(factor) @ self.structure

        def evaluate(point: Floats) -> tuple[float, Floats, Floats]:
            with np.errstate(all="ignore"):
                density, slope, weight = self.observation_terms(self.values, self.columns @ point, scales[-1])
            pull = prior @ (point - self.prior_mean)
            return density.sum() - 0.5 * pull @ (point - self.prior_mean), self.transposed @ slope - pull, weight

        mode = self._last_mode
        value, gradient, weight = evaluate(mode)
        for _ in range(MAX_NEWTON_STEPS):
            hessian = self.transposed @ (self.columns * weight[:, None]).tocsr() + prior
            precision = splu(hessian.tocsc(), "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
            step = precision.solve(gradient)
            if gradient @ step < 1e-6:
                break
            while not (trial := evaluate(mode + step))[0] >= value - 1e-7 * abs(value):
                step /= 2
            mode, (value, gradient, weight) = mode + step, trial
        else:
            raise SoccerhaError("The quick approximation did not converge on these matches. Leave out --quick.")
        self._last_mode = mode
        scale_prior = sum(map(log_sigma_prior, scales, self.scale_priors)) + log_scales.sum()
        volume = 0.5 * (np.log(factor).sum() - np.log(precision.U.diagonal()).sum())
        return Gaussian(mode, precision, float(value + volume + scale_prior))

    def likeliest_scales(self) -> tuple[Floats, Floats]:
        """Each log scale's mode and sd, by parabolas along one axis at a time: they are nearly independent."""
        point, sd = np.array(self.start), np.full(len(self.start), 0.3)
        for _ in range(MAX_NEWTON_STEPS):
            moved = False
            for axis, direction in enumerate(np.eye(len(point))):
                below, here, above = (self.given(point + k * sd[axis] * direction).log_evidence for k in (-1, 0, 1))
                curvature = max((2 * here - below - above) / sd[axis] ** 2, 0.5)
                shift = np.clip((above - below) / (2 * sd[axis]) / curvature, -1, 1)
                point[axis], sd[axis] = point[axis] + shift, min(curvature**-0.5, 1)
                moved |= abs(shift) > 0.7 * sd[axis]
            if not moved:
                break
        return point, sd

    def scale_quantiles(self, centre: Floats, sd: Floats, axis: int, count: int) -> Floats:
        """Of one log scale, from its evidence with the others at their modes. It is skewed when the scale may be 0."""
        direction = np.eye(len(centre))[axis] * sd
        evidence = np.array([self.given(centre + offset * direction).log_evidence for offset in PROFILE_OFFSETS])
        grid = np.linspace(PROFILE_OFFSETS[0], PROFILE_OFFSETS[-1], 400)
        # The slope is interpolated, which is exact for a normal.
        middles, slopes = (PROFILE_OFFSETS[1:] + PROFILE_OFFSETS[:-1]) / 2, np.diff(evidence) / np.diff(PROFILE_OFFSETS)
        log_mass = np.cumsum(np.interp(grid, middles, slopes)) * (grid[1] - grid[0])
        mass = np.cumsum(np.exp(log_mass - log_mass.max()))
        return np.asarray(centre[axis] + sd[axis] * np.interp((np.arange(count) + 0.5) / count, mass / mass[-1], grid))

    def skew_shift(self, log_scales: Floats, rng: np.random.Generator) -> Floats:
        """Mean minus mode, to first order: from the third derivatives and each predictor's variance."""
        gaussian, noise = self.given(log_scales), np.exp(log_scales[-1])
        variance = np.mean((self.columns @ gaussian.deviations(rng, 300)) ** 2, axis=1)
        below, above = (
            self.observation_terms(self.values, self.columns @ gaussian.mode + h, noise)[2] for h in (-0.01, 0.01)
        )
        return np.asarray(gaussian.precision.solve(self.transposed @ (0.5 * (below - above) / 0.02 * variance)))


def _structure(term: Term) -> sparse.sparray:
    """The prior's precision; for a term with a scale parameter, when that is 1."""
    size = term.columns.shape[1]
    if term.name == "season_home_effect":
        steps = np.diff(np.eye(size), axis=0)
        return sparse.csr_array(steps.T @ steps + SUM_TO_ZERO)
    return sparse.diags_array(np.broadcast_to(1.0 if term.prior_sd is None else term.prior_sd, size) ** -2.0)


def quick_posterior(design: Design, model: Model, seed: int, identity: str = "", draws: int = DRAWS) -> Posterior:
    """A mixture of Gaussians, one for each of a few equally likely values of the scales."""
    laplace, rng = Laplace(design, model), np.random.default_rng(derived_seed(seed, identity))
    centre, sd = laplace.likeliest_scales()
    shift = laplace.skew_shift(centre, rng)
    # A Latin hypercube: each scale takes each of its evenly spaced quantiles once.
    count = POINTS_PER_SCALE * len(centre)
    points = np.column_stack(
        [rng.permutation(laplace.scale_quantiles(centre, sd, axis, count)) for axis in range(len(centre))]
    )
    order = rng.permutation(draws // (2 * count) * 2 * count).reshape(count, -1)
    linear, scales = np.empty((order.size, len(shift)), np.float32), np.empty((order.size, len(centre)))
    for point, rows in zip(points, order, strict=True):
        gaussian = laplace.given(point)
        deviations = gaussian.deviations(rng, len(rows) // 2).T
        linear[rows], scales[rows] = gaussian.mode + shift + np.vstack([deviations, -deviations]), np.exp(point)
    result: dict[str, Floats] = {name: linear[None, :, position] for name, position in laplace.position.items()}
    if slopes := {name: result.pop(f"{name}_slope") for name in TEAM_EFFECTS if f"{name}_slope" in result}:
        result |= {name: result[name] + slope @ laplace.team_covariates.T for name, slope in slopes.items()}
        result["strength_slope"] = np.concatenate(list(slopes.values()), axis=2)
    result |= {name: result[name].astype(float) for name in result if name not in TEAM_EFFECTS}
    names = np.array([*(SCALE_OF[name] for name in laplace.scaled), "noise"][: len(centre)])
    result |= {str(name): scales[None, :, :][:, :, names == name] for name in dict.fromkeys(names)}
    return Posterior(result, design_labels(design, model))
