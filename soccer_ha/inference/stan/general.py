"""Any design as data for general.stan, with coordinates from the approximation. Stan counts from 1."""

from dataclasses import astuple, replace
from functools import partial
from typing import Any

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.inference.laplace.hyperparameters import Mode, find_mode
from soccer_ha.inference.stan.retries import Draws, StanProblem
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.latent import LatentForm, named_draws
from soccer_ha.model.priors import Beta, HalfNormal, InverseGamma, Normal
from soccer_ha.model.terms.base import NONE

PROGRAM = "general"
PRIOR_KINDS = {Normal: 1, HalfNormal: 2, InverseGamma: 3, Beta: 4}
PROBES = 400
UNKNOWN_SPREAD = 0.2


def general_problem(design: Design) -> StanProblem:
    mode = _rough_mode(design)
    form, generation = mode.posterior.form, _generations(mode.posterior.form.previous)
    is_effect = (form.scale != NONE) | (form.previous != NONE) | np.isin(np.arange(len(form.mean)), form.previous)
    effects = np.flatnonzero(is_effect)[np.argsort(generation[is_effect], kind="stable")]
    coefficients = np.flatnonzero(~is_effect)
    order = np.append(effects, coefficients)
    data = {
        **_likelihood_data(design, form, order),
        **_hyperprior_data(design),
        **_effect_data(form, effects, len(design.hyperparameters)),
        "n_generations": int(generation.max()) + 1,
        "generation_start": np.searchsorted(generation[effects], np.arange(generation.max() + 2)) + 1,
        "n_coefficients": len(coefficients),
        "coefficient_mean": form.mean[coefficients],
        "coefficient_sd": form.sd[coefficients],
        **_coordinates(design, mode, effects, coefficients),
    }
    return StanProblem(PROGRAM, data, partial(_variables, design, form, np.argsort(order)))


def _variables(design: Design, form: LatentForm, places: Ints, output: Draws) -> Draws:
    latent = np.concatenate([output["effect"], output["coefficient"]], axis=2)[:, :, places]
    return named_draws(design, form, latent, output["hyperparameter"])


def _rough_mode(design: Design) -> Mode:
    """Where a family's own likelihood has no clear mode, Poisson's is near enough for coordinates."""
    try:
        return find_mode(design)
    except np.linalg.LinAlgError:
        return find_mode(replace(design, model=replace(design.model, family=POISSON)))


def _generations(previous: Ints) -> Ints:
    generation = np.zeros(len(previous), int)
    for position in np.flatnonzero(previous != NONE):
        generation[position] = generation[previous[position]] + 1
    return generation


def _likelihood_data(design: Design, form: LatentForm, order: Ints) -> dict[str, Any]:
    family, columns, nothing = design.model.family, form.columns[:, order], (np.zeros(0), np.zeros(0))
    return {
        "n_matches": len(design.rows),
        "value": np.concatenate(design.values),
        "family": family.stan_number,
        "dispersion": design.model.dispersion,
        "n_entries": columns.nnz,
        "entry": columns.data,
        "entry_column": columns.indices + 1,
        "row_start": columns.indptr + 1,
        **{name: value for other in FAMILIES.values() for name, value in other.stan_data(nothing).items()},
        **family.stan_data(design.values),
    }


def _hyperprior_data(design: Design) -> dict[str, Any]:
    priors = [own.prior for own in design.hyperparameters]
    return {
        "n_hyperparameters": len(priors),
        "n_family_parameters": len(design.model.family.parameters),
        "prior_kind": [PRIOR_KINDS[type(prior)] for prior in priors],
        "prior_a": [astuple(prior)[0] for prior in priors],
        "prior_b": [astuple(prior)[-1] for prior in priors],
    }


def _effect_data(form: LatentForm, effects: Ints, n_hyperparameters: int) -> dict[str, Any]:
    place = np.zeros(len(form.mean), int)
    place[effects] = np.arange(len(effects))
    previous, scale, persistence = form.previous[effects], form.scale[effects], form.persistence[effects]
    return {
        "n_effects": len(effects),
        "effect_mean": form.mean[effects],
        "effect_sd": form.sd[effects],
        "scale_of": np.where(scale == NONE, n_hyperparameters, scale) + 1,
        "persistence_of": np.where(persistence == NONE, n_hyperparameters, persistence) + 1,
        "carries_whole": ((previous != NONE) & (persistence == NONE)).astype(float),
        "previous": np.where(previous == NONE, 0, place[previous]) + 1,
    }


def _coordinates(design: Design, mode: Mode, effects: Ints, coefficients: Ints) -> dict[str, Floats]:
    """Each effect given its previous one, and the coefficients given all else, are then close to standard normal."""
    form, mean, factor = mode.posterior.form, mode.gaussian.mean, mode.gaussian.factor
    kept, prior_sd = form.given(mode.posterior.hyperparameters(mode.unconstrained))
    own = factor.backward(np.random.default_rng(0).standard_normal((len(mean), PROBES)))
    before = np.where(form.previous[:, None] == NONE, 0, own[form.previous])
    slope = np.mean(own * before, axis=1) / np.maximum(np.mean(before**2, axis=1), 1e-300)
    information = np.maximum(1 / np.mean((own - slope[:, None] * before) ** 2, axis=1) - prior_sd**-2.0, 0)
    pull = (prior_sd**-2.0 + information) * mean - (form.mean + kept * mean[form.previous]) / prior_sd**2

    precision = factor.precision_columns(coefficients)
    covariance = np.linalg.inv(precision[coefficients])
    on_effects = -covariance @ precision[effects].T

    def given_effects(unconstrained: Floats) -> Floats:
        moved = mode.posterior.given(unconstrained, mode.anchor).mean
        return np.asarray(moved[coefficients] - on_effects @ moved[effects])

    centre, spread = given_effects(mode.unconstrained), np.sqrt(mode.covariance.diagonal())
    on_hyperparameters = [10 * (given_effects(mode.unconstrained + 0.1 * step) - centre) for step in np.diag(spread)]
    unknown = design.model.family.starting_point(design.values)[: len(design.hyperparameters) - len(spread)]
    on_hyperparameters += [np.zeros(len(centre))] * len(unknown)
    return {
        "hyperparameter_guess": np.append(mode.unconstrained, unknown),
        "hyperparameter_spread": np.append(spread, [UNKNOWN_SPREAD] * len(unknown)),
        "effect_information": information[effects],
        "effect_pull": pull[effects],
        "coefficient_guess": centre,
        "coefficient_slopes": np.column_stack([on_effects, *on_hyperparameters, np.linalg.cholesky(covariance)]),
    }
