"""What is fitted: a likelihood, the terms of the log rates, and their priors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Likelihood = Literal[
    "poisson", "bivariate-poisson", "dixon-coles", "negative-binomial", "gamma", "normal", "shared-rate"
]
"""`shared-rate` is the released code's: independent Poisson counts, each with λ3 added to its mean."""

TeamEffects = Literal["attack-defence", "own", "host"]
"""Whose effects enter a side's rate: its attack and the opponent's defence; its own alone; or the home team's."""


@dataclass(frozen=True)
class Normal:
    mean: float
    sd: float


@dataclass(frozen=True)
class InverseGamma:
    shape: float
    scale: float


@dataclass(frozen=True)
class HalfNormal:
    scale: float


@dataclass(frozen=True)
class Priors:
    """The defaults are those of Section 3.1.3 of the paper, whose N(m, v) gives a variance."""

    intercept: Normal = Normal(0, 5)
    home_advantage: tuple[Normal, ...] = (Normal(0, 5),)
    """One per period, or one for all."""
    sigma: InverseGamma | HalfNormal = InverseGamma(1, 1)
    log_covariance_sd: float = 1.0
    period_level_sd: float = 1.0
    slope_sd: float = 0.5
    """Per standard deviation of a covariate. The rest are scales of half-normal priors, but for `rho_sd`."""
    season_step_scale: float = 0.05
    club_scale: float = 0.15
    noise_scale: float = 1.0
    rho_sd: float = 0.2


@dataclass(frozen=True)
class Model:
    likelihood: Likelihood = "poisson"
    team_effects: TeamEffects = "attack-defence"
    period_level: bool = False
    priors: Priors = Priors()
    by_season: bool = False
    by_team: bool = False
    covariates: tuple[str, ...] = ()

    @property
    def has_level(self) -> bool:
        """What both sides share cancels out of a margin."""
        return self.likelihood != "normal"

    @property
    def has_defence(self) -> bool:
        return self.team_effects == "attack-defence"

    @property
    def has_covariance(self) -> bool:
        return self.likelihood in ("bivariate-poisson", "shared-rate")


def model_from_record(record: Mapping[str, Any]) -> Model:
    """The inverse of `dataclasses.asdict`."""
    priors = dict(record["priors"])
    priors |= {
        "intercept": Normal(**priors["intercept"]),
        "home_advantage": tuple(Normal(**prior) for prior in priors["home_advantage"]),
        "sigma": (InverseGamma if "shape" in priors["sigma"] else HalfNormal)(**priors["sigma"]),
    }
    fields: dict[str, Any] = {**record, "priors": Priors(**priors), "covariates": tuple(record["covariates"])}
    return Model(**fields)
