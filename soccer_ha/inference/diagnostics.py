"""The checks that a fit must pass before it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.model.model import Model

MAX_DIVERGENT_SHARE = 0.001
TEAM_EFFECTS = ("attack", "defence")


@dataclass(frozen=True)
class Gate:
    r_hat: float = 1.01
    ess: float = 400


CHANGE_GATE = Gate(ess=4000)
WEAKLY_IDENTIFIED_GATE = Gate(r_hat=1.02, ess=200)
WEAKLY_IDENTIFIED = ("intercept", "log_covariance", "sigma")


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


def diagnose(draws: Mapping[str, Floats], divergent: Floats, model: Model) -> Diagnostics:
    from soccer_ha.inference.arviz_bridge import bulk_ess, mean_error, r_hat

    change = np.diff(draws["home_advantage"], axis=2)
    variables = {**draws, "change": change}
    r_hats = {name: r_hat(values).tolist() for name, values in variables.items() if name not in TEAM_EFFECTS}
    ess = {name: bulk_ess(values).tolist() for name, values in variables.items()}
    reported = {"home_advantage": draws["home_advantage"], "change": change, "p_decline": (change < 0) * 1.0}
    return Diagnostics(
        draws=divergent.size,
        divergences=int(divergent.sum()),
        r_hat=r_hats,
        ess=ess,
        mean_error={name: mean_error(values).tolist() for name, values in reported.items()},
        missed=missed_gates(r_hats, ess, float(divergent.mean()), model),
    )


def missed_gates(
    r_hat: Mapping[str, list[float]], ess: Mapping[str, list[float]], divergent_share: float, model: Model
) -> tuple[str, ...]:
    """Written so that a diagnostic that is not a number fails."""
    missed = []
    for name in (name for name, values in r_hat.items() if values):
        gate, worst_r_hat, worst_ess = _gate(name, model), np.max(r_hat[name]), np.min(ess[name])
        if not worst_r_hat <= gate.r_hat:
            missed.append(f"R-hat of {name} is {worst_r_hat:.3f}, above {gate.r_hat}")
        if not worst_ess >= gate.ess:
            missed.append(f"ESS of {name} is {worst_ess:.0f}, below {gate.ess:.0f}")
    if divergent_share > MAX_DIVERGENT_SHARE:
        missed.append(f"{divergent_share:.2%} of draws diverged, above {MAX_DIVERGENT_SHARE:.1%}")
    return tuple(missed)


def _gate(variable: str, model: Model) -> Gate:
    if variable == "change":
        return CHANGE_GATE
    released_cards = model.likelihood == "shared-rate" and not model.has_defence
    return WEAKLY_IDENTIFIED_GATE if released_cards and variable in WEAKLY_IDENTIFIED else Gate()
