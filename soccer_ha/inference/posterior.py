"""The one path from a design and a model to a checked posterior."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.diagnostics import Diagnostics, diagnose
from soccer_ha.inference.settings import Run, Sampling, derived_seed
from soccer_ha.inference.stan.tuned import program_name, stan_data
from soccer_ha.model.design import Design, level_periods
from soccer_ha.model.model import Model

Labels = Mapping[str, tuple[str, ...]]
UNSAMPLED = Diagnostics(draws=0, divergences=0, r_hat={}, ess={}, mean_error={})


@dataclass(frozen=True, eq=False)
class Posterior:
    draws: Mapping[str, Floats]
    """By variable, with the axes chain, draw and element."""
    labels: Labels
    """By dimension; `team` and `season_of_team` run along `team_season`."""
    diagnostics: Diagnostics = UNSAMPLED
    run: Run | None = None
    """None for the quick approximation, which has no chains to diagnose."""
    sample_stats: Mapping[str, Floats] = field(default_factory=dict)

    def pooled(self, variable: str) -> Floats:
        """All chains' draws together, with the axes draw and element."""
        values = self.draws[variable]
        return values.reshape(-1, values.shape[2])

    def thinned(self, count: int) -> dict[str, Floats]:
        """At most `count` evenly spaced draws of every variable."""
        pooled = {name: self.pooled(name) for name in self.draws}
        return {name: values[:: -(-len(values) // count)].astype(float) for name, values in pooled.items()}


def sample_posterior(design: Design, model: Model, sampling: Sampling, identity: str, cores: int = 1) -> Posterior:
    """Sample until the gates are met. Only with `paper_settings` is a fit returned that misses one.

    `identity` gives each fit its own random stream.
    """
    from soccer_ha.inference.stan.sampler import sample

    data = stan_data(design, model)
    for attempt, run in enumerate(sampling.runs(model)):
        output = sample(program_name(model), data, run, derived_seed(sampling.seed, identity, attempt), cores)
        draws = {name: values for name, values in output.items() if not name.endswith("__")}
        diagnostics = diagnose(draws, output["divergent__"], model)
        if not diagnostics.missed or sampling.paper_settings:
            stats = {name: values[:, :, 0] for name, values in output.items() if name not in draws}
            return Posterior(draws, design_labels(design, model), diagnostics, run, stats)
    raise SoccerhaError(
        f"{'; '.join(diagnostics.missed)}, even with {diagnostics.draws:,} careful draws. "
        "Nothing was stored; try more --draws."
    )


def design_labels(design: Design, model: Model) -> Labels:
    effects = ("attack", "defence") if model.has_defence else ("attack",)
    seasons = tuple(design.seasons[index] for index in design.team_season)
    return {
        "season": design.seasons,
        "period": design.periods,
        "level_period": tuple(design.periods[index] for index in level_periods(design, model)),
        "effect": effects,
        "effect_covariate": tuple(f"{effect} {name}" for effect in effects for name in model.covariates),
        "team_season": tuple(f"{team} {season}" for team, season in zip(design.team_names, seasons, strict=True)),
        "covariate": model.covariates,
        "club": design.clubs if model.by_team else (),
        "home_effect": ("season",) * model.by_season + ("club",) * model.by_team,
        "team": design.team_names,
        "season_of_team": seasons,
    }
