"""The model's linear terms as sparse matrices, for whatever NumPy computes: predictions, checks and `--quick`."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.design import Design, home_advantage_prior, level_periods, sides_of
from soccer_ha.model.families import FAMILIES, Pair
from soccer_ha.model.model import Model

Parameters = Mapping[str, Floats]
"""By variable, with the axes draw and element."""


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    columns: sparse.csr_array
    """A row for every home side, then one for every away side."""
    prior_mean: Floats | float = 0.0
    prior_sd: Floats | float | None = None
    """None where the sd is itself a parameter."""


def linear_terms(design: Design, model: Model) -> list[Term]:
    """Team effects come first, so that a factorisation eliminates them season by season."""
    sides, priors = sides_of(design, model), model.priors
    covariates = np.tile(design.covariate_matrix, (2, 1))
    period = _indicators(sides.period, len(design.periods))
    terms = [Term("attack", _indicators(sides.team, design.n_teams))]
    if model.has_defence:
        terms.append(Term("defence", _indicators(sides.opponent, design.n_teams)))
    if model.has_level:
        terms += [
            Term(
                "intercept", _indicators(sides.season, len(design.seasons)), priors.intercept.mean, priors.intercept.sd
            ),
            Term("period_level", period[:, level_periods(design, model)], 0, priors.period_level_sd),
            Term("level_slope", sparse.csr_array(covariates), 0, priors.slope_sd),
        ]
    terms += [
        Term(
            "home_advantage",
            _indicators(sides.period, len(design.periods), sides.at_home),
            *home_advantage_prior(design, model),
        ),
        Term("home_slope", sparse.csr_array(covariates * sides.at_home[:, None]), 0, priors.slope_sd),
    ]
    if model.by_season:
        terms.append(Term("season_home_effect", _indicators(sides.season, len(design.seasons), sides.at_home)))
    if model.by_team:
        quarter = np.concatenate([design.at_home, -design.at_home]) / 4
        hosts, visitors = (
            _indicators(np.tile(design.team_club[side], 2), len(design.clubs), quarter)
            for side in (design.home, design.away)
        )
        terms.append(Term("club_home_effect", hosts + visitors))
    return [term for term in terms if term.columns.shape[1]]


def _indicators(index: Ints, size: int, weight: Floats | None = None) -> sparse.csr_array:
    values = np.ones(len(index)) if weight is None else weight
    return sparse.csr_array((values, index, np.arange(len(index) + 1)), shape=(len(index), size))


def predictors(design: Design, model: Model, parameters: Parameters) -> Pair:
    """The home and away sides' linear predictors, with the axes draw and match."""
    terms = linear_terms(design, model)
    both = (sparse.hstack([term.columns for term in terms]) @ np.hstack([parameters[t.name] for t in terms]).T).T
    return both[:, : len(design.home)], both[:, len(design.home) :]


def family_parameter(model: Model, parameters: Parameters) -> Floats | None:
    name = FAMILIES[model.likelihood].extra
    return parameters[name] if name else None


def pointwise_log_likelihood(design: Design, model: Model, parameters: Parameters) -> Floats:
    """With the axes draw and match."""
    rest = (*predictors(design, model, parameters), family_parameter(model, parameters))
    return FAMILIES[model.likelihood].log_density(design.home_value, design.away_value, *rest)


def simulate_values(design: Design, model: Model, parameters: Parameters, rng: np.random.Generator) -> Pair:
    rest = (*predictors(design, model, parameters), family_parameter(model, parameters))
    return FAMILIES[model.likelihood].simulate(*rest, rng)
