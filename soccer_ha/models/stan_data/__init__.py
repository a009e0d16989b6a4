"""Which Stan program fits a model, and the data that it takes."""

from soccer_ha.models.design import Design, sides_of
from soccer_ha.models.model import Model
from soccer_ha.models.stan_data.common import StanData
from soccer_ha.models.stan_data.per_match import per_match_data
from soccer_ha.models.stan_data.poisson_totals import totals_data
from soccer_ha.models.stan_data.shared_rate import shared_rate_data

BUILDERS = {"poisson_totals": totals_data, "shared_rate": shared_rate_data, "per_match": per_match_data}


def program_name(model: Model) -> str:
    if model.likelihood == "shared-rate":
        return "shared_rate"
    totals_suffice = not (model.by_season or model.by_team or model.covariates)
    return "poisson_totals" if totals_suffice and model.likelihood.endswith("poisson") else "per_match"


def stan_data(design: Design, model: Model) -> StanData:
    return BUILDERS[program_name(model)](design, model, sides_of(design, model))
