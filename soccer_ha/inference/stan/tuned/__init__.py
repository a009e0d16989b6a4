"""Which Stan program fits a model, and the data that it takes."""

from soccer_ha.inference.stan.tuned.common import StanData
from soccer_ha.inference.stan.tuned.per_match import per_match_data
from soccer_ha.inference.stan.tuned.poisson_totals import totals_data
from soccer_ha.inference.stan.tuned.shared_rate import shared_rate_data
from soccer_ha.model.design import Design, sides_of
from soccer_ha.model.model import Model

BUILDERS = {"poisson_totals": totals_data, "shared_rate": shared_rate_data, "per_match": per_match_data}


def program_name(model: Model) -> str:
    if model.likelihood == "shared-rate":
        return "shared_rate"
    totals_suffice = not (model.by_season or model.by_team or model.covariates)
    return "poisson_totals" if totals_suffice and model.likelihood.endswith("poisson") else "per_match"


def stan_data(design: Design, model: Model) -> StanData:
    return BUILDERS[program_name(model)](design, model, sides_of(design, model))
