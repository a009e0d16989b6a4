"""What change a schedule could detect, and how often a change as large appears where none is expected."""

from dataclasses import dataclass

import numpy as np

from soccer_ha.analysis.planning import Prepared
from soccer_ha.arrays import Floats
from soccer_ha.inference.laplace import Laplace
from soccer_ha.inference.settings import derived_seed
from soccer_ha.model.design import build_design, home_advantage_prior
from soccer_ha.model.terms import simulate_values

Z_95, Z_POWER_80 = 1.96, 0.84
PLACEBOS = 20


@dataclass(frozen=True, eq=False)
class PowerTask:
    league: Prepared
    change: float
    simulations: int
    seed: int


@dataclass(frozen=True)
class Placebo:
    date: str
    change: float
    sd: float


@dataclass(frozen=True)
class LeaguePower:
    league: str
    matches_before: int
    matches_after: int
    observed_change: float
    observed_sd: float
    power: float
    """The share of simulations whose 95% interval excludes 0 on the right side."""
    power_se: float
    detectable_change: float
    """With 80% power."""
    placebos: list[Placebo]
    placebos_as_large: int
    """As the change that was asked about, in either direction."""
    placebos_as_large_as_observed: int


def league_power(task: PowerTask) -> LeaguePower:
    """Seasons are simulated from the fitted teams and refitted quickly, with the scales held at their estimates."""
    design, model = task.league.design, task.league.model
    rng = np.random.default_rng(derived_seed(task.seed, task.league.name))
    laplace = Laplace(design, model)
    scales = laplace.likeliest_scales()[0]
    observed, observed_sd = _change(laplace, scales)
    fitted = laplace.given(scales)
    results = []
    for _ in range(task.simulations):
        truth = (fitted.mode[:, None] + fitted.deviations(rng, 1)).T
        parameters = {name: truth[:, position] for name, position in laplace.position.items()}
        parameters["home_advantage"][:, 1] = parameters["home_advantage"][:, 0] + task.change
        home, away = simulate_values(design, model, parameters | {"noise": np.exp(scales[-1:, None])}, rng)
        laplace.observe(home[0], away[0])
        results.append(_change(laplace, scales))
    estimate, sd = np.transpose(results)
    power = float(np.mean(np.sign(task.change) * estimate > Z_95 * sd))
    placebos = _placebos(task.league, scales)
    return LeaguePower(
        task.league.name,
        matches_before=int((design.period == 0).sum()),
        matches_after=int(design.period.sum()),
        observed_change=observed,
        observed_sd=observed_sd,
        power=power,
        power_se=float(np.sqrt((power * (1 - power) + 1 / task.simulations) / task.simulations)),
        detectable_change=_detectable(float(sd.mean()), home_advantage_prior(design, model)[1]),
        placebos=placebos,
        placebos_as_large=sum(abs(placebo.change) >= abs(task.change) for placebo in placebos),
        placebos_as_large_as_observed=sum(abs(placebo.change) >= abs(observed) for placebo in placebos),
    )


def _detectable(sd: float, prior_sds: Floats) -> float:
    """The prior leaves only a share of a true change in its estimate, which matters where data are few."""
    share = 1 - sd**2 / float(prior_sds @ prior_sds)
    return float(sd * (Z_95 + Z_POWER_80 * np.sqrt(share)) / share)


def _change(laplace: Laplace, scales: Floats) -> tuple[float, float]:
    gaussian = laplace.given(scales)
    contrast = np.zeros(len(gaussian.mode))
    contrast[laplace.position["home_advantage"]] = -1, 1
    return float(contrast @ gaussian.mode), float(np.sqrt(contrast @ gaussian.precision.solve(contrast)))


def _placebos(league: Prepared, scales: Floats) -> list[Placebo]:
    """Within the earlier period, each placebo sets a run of matches against all the others.

    A run is as long as the real later period, or half of the earlier one if that is less.
    """
    earlier, later = league.design.periods
    used = league.matches[league.matches["used"]]
    before = used[used["period"] == earlier].sort_values("date", kind="stable")
    length = min(len(used) - len(before), len(before) // 2)
    if length < 1:
        return []
    placebos = []
    for start in np.unique(np.linspace(0, len(before) - length, PLACEBOS).astype(int)):
        inside = (np.arange(len(before)) - start) // length == 0
        if all((~before["neutral"][rows]).any() for rows in (inside, ~inside)):
            design = build_design(before.assign(period=np.where(inside, later, earlier)), (earlier, later))
            day = before["date"].iloc[start].date().isoformat()
            placebos.append(Placebo(day, *_change(Laplace(design, league.model), scales)))
    return placebos
