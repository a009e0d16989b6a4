"""A design as the engines see it: one vector of latent values with a normal prior, and one matrix to the predictors."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.design import Design
from soccer_ha.model.terms.base import NONE, PriorStructure


@dataclass(frozen=True, eq=False)
class LatentForm:
    """Every term's `PriorStructure`, end to end. Positions count through all the latent values or hyperparameters."""

    columns: sparse.csr_array
    basis: sparse.csr_array
    mean: Floats
    sd: Floats
    scale: Ints
    previous: Ints
    persistence: Ints
    season: Ints
    measures_home: Ints
    """The positions of the values that measure the home effect."""

    def given(self, hyperparameters: Floats) -> tuple[Floats, Floats]:
        """The share of its previous value that each value keeps, and its prior sd."""
        persistence = np.append(hyperparameters, 0)[self.persistence]
        kept = np.where(self.persistence == NONE, self.previous != NONE, persistence)
        return kept, self.sd * np.append(hyperparameters, 1)[self.scale] * np.sqrt(1 - persistence**2)


def latent_form(design: Design) -> LatentForm:
    terms, n_matches = design.model.terms, len(design.rows)
    by_variable = design.columns(design.rows)
    columns = [
        by_variable[name] if name in by_variable else sparse.csr_array((2 * n_matches, len(variable.labels)))
        for name, variable in design.variables.items()
    ]
    at_home = [by_variable[variable.name] for term in terms if term.measures_home for variable in term.variables()]
    by_side = sparse.hstack(at_home, format="csr").toarray()
    home_columns = by_side[:n_matches] - by_side[n_matches:]
    for term in terms:
        home_columns = term.exogenous_part(design.rows, home_columns)
    priors = [term.prior_structure(design.rows, home_columns) for term in terms]
    sizes = [prior.size for prior in priors]
    first_value = np.repeat(np.cumsum([0, *sizes[:-1]]), sizes)
    first_hyperparameter = np.repeat(np.cumsum([0, *(len(term.hyperparameters()) for term in terms[:-1])]), sizes)

    def joined(name: str) -> Floats:
        return np.concatenate([np.broadcast_to(getattr(prior, name), prior.size) for prior in priors])

    def counted_from(first: Ints, name: str) -> Ints:
        own = joined(name)
        return np.where(own == NONE, NONE, first + own)

    basis = sparse.block_diag([_basis(prior) for prior in priors], format="csr")
    return LatentForm(
        columns=sparse.hstack(columns, format="csr") @ basis,
        basis=basis,
        mean=joined("mean").astype(float),
        sd=joined("sd").astype(float),
        scale=counted_from(first_hyperparameter, "scale"),
        previous=counted_from(first_value, "previous"),
        persistence=counted_from(first_hyperparameter, "persistence"),
        season=joined("season"),
        measures_home=np.flatnonzero(np.repeat([term.measures_home for term in terms], sizes)),
    )


def _basis(prior: PriorStructure) -> sparse.sparray:
    return sparse.eye_array(prior.size, format="coo") if prior.basis is None else prior.basis


def named_draws(design: Design, form: LatentForm, latent: Floats, hyperparameters: Floats) -> dict[str, Floats]:
    """The model's variables, from draws with the axes chain, draw and position."""
    coefficients = form.basis.astype(latent.dtype) @ latent.reshape(-1, latent.shape[2]).T
    draws, start = {}, 0
    for name, variable in design.variables.items():
        values = coefficients[start : start + len(variable.labels)].T
        start += len(variable.labels)
        if variable.labels:
            draws[name] = values.reshape(*latent.shape[:2], -1)
    names = np.array([own.variable for own in design.hyperparameters])
    return draws | {str(name): hyperparameters[:, :, names == name] for name in dict.fromkeys(names)}
