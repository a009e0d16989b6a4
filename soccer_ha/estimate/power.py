"""What change a schedule could detect, and how often a change as large appears where none is expected."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from soccer_ha.arrays import Floats
from soccer_ha.estimate.plan.league import LeaguePlan
from soccer_ha.estimate.plan.separability import confounded_with_strength
from soccer_ha.inference.refit import Scales, fit_with_likeliest_scales, refit
from soccer_ha.inference.settings import derived_seed
from soccer_ha.model.design import build_design, used_rows
from soccer_ha.model.terms.home import HomeAdvantage
from soccer_ha.summaries import Z_95, Summary

Z_POWER_80 = 0.84
PLACEBOS = 20
BATCH = 100
"""Simulations a task."""


@dataclass(frozen=True, eq=False)
class PowerTask:
    league: LeaguePlan
    change: float
    simulations: int
    seed: int
    batch: int = 0
    per_effect: float = 1
    """The units of `change`, and of the results, in one unit of the model's home effect."""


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


@dataclass(frozen=True)
class TrendPower:
    """For an event, or a split, that is judged against the trend."""

    what: str
    leagues: int
    observed_change: float
    observed_sd: float
    power: float
    detectable_change: float


def trend_power(what: str, leagues: int, observed: Summary, change: float) -> TrendPower:
    """The second stage is normal, and its sd does not depend on the effect's size, so nothing need be simulated."""
    power = float(ndtr(abs(change) / observed.sd - Z_95))
    return TrendPower(what, leagues, observed.mean, observed.sd, power, (Z_95 + Z_POWER_80) * observed.sd)


def batches(task: PowerTask) -> list[PowerTask]:
    starts = range(0, task.simulations, BATCH)
    return [replace(task, simulations=min(BATCH, task.simulations - start), batch=start) for start in starts]


def simulated_changes(task: PowerTask) -> Floats:
    """Each simulation's estimate and sd. Seasons are made from the fitted teams, and refitted with the scales held."""
    model, rng = task.league.model, np.random.default_rng(derived_seed(task.seed, task.league.name, task.batch))
    fitted = fit_with_likeliest_scales(build_design(task.league.matches, model), task.league.start)
    results = []
    for _ in range(task.simulations):
        change, error = np.multiply(task.per_effect, fitted.simulated(task.change / task.per_effect, rng).change())
        # The family's own results scatter as if the dispersion were 1.
        results.append((task.change + np.sqrt(model.dispersion) * (change - task.change), error))
    return np.array(results)


def league_power(task: PowerTask, simulated: Floats) -> LeaguePower:
    """Sum up a league's simulations, beside its observed change and its placebos."""
    model, (estimate, sd) = task.league.model, simulated.T
    fitted = fit_with_likeliest_scales(build_design(task.league.matches, model), task.league.start)
    observed, observed_sd = (task.per_effect * value for value in fitted.change())
    power = float(np.mean(np.sign(task.change) * estimate > Z_95 * sd))
    placebos = _placebos(task.league, fitted.scales, task.per_effect)
    counts = fitted.design.rows["period"].value_counts()
    return LeaguePower(
        task.league.name,
        matches_before=int(counts[model.periods[0]]),
        matches_after=int(counts[model.periods[1]]),
        observed_change=observed,
        observed_sd=observed_sd,
        power=power,
        power_se=float(np.sqrt((power * (1 - power) + 1 / task.simulations) / task.simulations)),
        detectable_change=_detectable(
            float(sd.mean()), task.per_effect * model.term(HomeAdvantage).prior_means_and_sds()[1]
        ),
        placebos=placebos,
        placebos_as_large=sum(abs(placebo.change) >= abs(task.change) for placebo in placebos),
        placebos_as_large_as_observed=sum(abs(placebo.change) >= abs(observed) for placebo in placebos),
    )


def _detectable(sd: float, prior_sds: Floats) -> float:
    """The prior leaves only a share of a true change in its estimate, which matters where data are few."""
    share = 1 - sd**2 / float(prior_sds @ prior_sds)
    return float(sd * (Z_95 + Z_POWER_80 * np.sqrt(share)) / share)


def _placebos(league: LeaguePlan, scales: Scales, per_effect: float) -> list[Placebo]:
    """Changes measured where none is expected: each sets a run of the earlier period's matches against its others.

    A run is as long as the real later period, or half of the earlier one if that is less.
    """
    earlier, later = league.model.periods
    used = used_rows(league.matches)
    before = used[used["period"] == earlier].sort_values("date", kind="stable")
    length = min(len(used) - len(before), len(before) // 2)
    if length < 1:
        return []
    placebos = []
    for start in np.unique(np.linspace(0, len(before) - length, PLACEBOS).astype(int)):
        position = np.arange(len(before))
        inside = (position >= start) & (position < start + length)
        rows = before.assign(period=np.where(inside, later, earlier))
        if not confounded_with_strength(rows, rows["period"], (earlier, later)):
            change, sd = refit(build_design(rows, league.model), scales).change()
            placebos.append(
                Placebo(before["date"].iloc[start].date().isoformat(), per_effect * change, per_effect * sd)
            )
    return placebos
