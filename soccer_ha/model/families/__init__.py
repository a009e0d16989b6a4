"""The likelihoods, each in a file of its own with its parameters, density, simulator and suitability."""

from soccer_ha.errors import SoccerhaError
from soccer_ha.model.families.base import Family
from soccer_ha.model.families.bivariate_poisson import BivariatePoisson
from soccer_ha.model.families.dixon_coles import DixonColes
from soccer_ha.model.families.gamma import Gamma
from soccer_ha.model.families.negative_binomial import NegativeBinomial
from soccer_ha.model.families.normal import NormalMargin
from soccer_ha.model.families.paired_comparisons import BradleyTerry, OrderedLogit
from soccer_ha.model.families.poisson import Poisson
from soccer_ha.model.families.shared_rate import SharedRate

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        Poisson(),
        BivariatePoisson(),
        DixonColes(),
        NegativeBinomial(),
        Gamma(),
        NormalMargin(),
        SharedRate(),
        BradleyTerry(),
        OrderedLogit(),
    )
}
OFFERED = {name: family for name, family in FAMILIES.items() if family.offered}


def family_named(name: str) -> Family:
    """The likelihood that a user typed."""
    wanted = name.strip().lower().replace("_", "-").replace(" ", "-")
    if wanted not in OFFERED:
        raise SoccerhaError(f"There is no likelihood {name!r}. Choose from: {', '.join(OFFERED)}.")
    return OFFERED[wanted]
