"""The checks that Stan's draws must pass before they are used."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats

MAX_DIVERGENT_SHARE = 0.001


@dataclass(frozen=True)
class Gate:
    r_hat: float = 1.01
    ess: float = 400


CHANGE_GATE = Gate(ess=4000)
Gates = Mapping[str, Gate]
"""By variable, for those that do not have the usual gate."""


@dataclass(frozen=True)
class Diagnostics:
    """Each mapping has one number per element of a variable. `change` is between successive periods."""

    draws: int
    divergences: int
    r_hat: Mapping[str, list[float]]
    ess: Mapping[str, list[float]]
    mean_error: Mapping[str, list[float]]
    """The Monte Carlo error of `home_advantage`, `change` and the probability `p_decline`."""
    missed: tuple[str, ...] = ()

    @property
    def diverged_too_often(self) -> bool:
        return self.divergences > MAX_DIVERGENT_SHARE * self.draws


UNSAMPLED = Diagnostics(draws=0, divergences=0, r_hat={}, ess={}, mean_error={})


def r_hat(draws: Floats) -> Floats:
    """The rank-normalised split R-hat of each element, from the axes chain, draw and element."""
    return _per_element("rhat", draws, method="rank")


def bulk_ess(draws: Floats) -> Floats:
    """The bulk effective sample size of each element."""
    return _per_element("ess", draws, method="bulk")


def mean_error(draws: Floats) -> Floats:
    """The Monte Carlo standard error of each element's mean."""
    return _per_element("mcse", draws, method="mean")


def _per_element(diagnostic: str, draws: Floats, method: str) -> Floats:
    from arviz_stats.base import array_stats  # slow to import, and the approximation needs no diagnostics

    return np.asarray(getattr(array_stats, diagnostic)(draws, chain_axis=0, draw_axis=1, method=method))


def diagnose(draws: Mapping[str, Floats], divergent: Floats, gates: Gates) -> Diagnostics:
    """Check every variable of `draws` against its gate, and the changes in home advantage against theirs."""
    reported = {}
    if "home_advantage" in draws:
        change = np.diff(draws["home_advantage"], axis=2)
        draws = {**draws, "change": change}
        reported = {"home_advantage": draws["home_advantage"], "change": change, "p_decline": (change < 0) * 1.0}
    r_hats = {name: r_hat(values).tolist() for name, values in draws.items()}
    ess = {name: bulk_ess(values).tolist() for name, values in draws.items()}
    return Diagnostics(
        draws=divergent.size,
        divergences=int(divergent.sum()),
        r_hat=r_hats,
        ess=ess,
        mean_error={name: mean_error(values).tolist() for name, values in reported.items()},
        missed=missed_gates(r_hats, ess, float(divergent.mean()), gates),
    )


def missed_gates(
    r_hat: Mapping[str, list[float]], ess: Mapping[str, list[float]], divergent_share: float, gates: Gates
) -> tuple[str, ...]:
    """Written so that a diagnostic that is not a number fails."""
    missed = []
    for name in (name for name, values in r_hat.items() if values):
        gate = gates.get(name, CHANGE_GATE if name == "change" else Gate())
        worst_r_hat, worst_ess = np.max(r_hat[name]), np.min(ess[name])
        if not worst_r_hat <= gate.r_hat:
            missed.append(f"R-hat of {name} is {worst_r_hat:.3f}, above {gate.r_hat}")
        if not worst_ess >= gate.ess:
            missed.append(f"ESS of {name} is {worst_ess:.0f}, below {gate.ess:.0f}")
    if divergent_share > MAX_DIVERGENT_SHARE:
        missed.append(f"{divergent_share:.2%} of draws diverged, above {MAX_DIVERGENT_SHARE:.1%}")
    return tuple(missed)
