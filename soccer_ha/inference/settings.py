"""How long to sample, and what to try when a fit misses a gate."""

from dataclasses import dataclass, replace

from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.stan.tuned import program_name
from soccer_ha.model.model import Model
from soccer_ha.store.artefacts import digest

MAX_TOTAL_DRAWS = 200_000


@dataclass(frozen=True)
class Run:
    chains: int
    warmup: int
    draws: int
    """Per chain, after warm-up."""
    adapt_delta: float = 0.8
    adapt_metric: bool = False
    """The programs standardise their own coordinates, so warm-up often needs to tune the step size alone."""


@dataclass(frozen=True)
class Sampling:
    seed: int = DEFAULT_SEED
    chains: int | None = None
    draws: int | None = None
    """Per chain, after warm-up."""
    paper_settings: bool = False

    def __post_init__(self) -> None:
        if self.chains is not None and self.chains < 2:
            raise SoccerhaError("--chains must be at least 2, because R-hat compares chains.")
        if self.draws is not None and self.draws < 10:
            raise SoccerhaError("--draws must be at least 10.")
        if (self.chains or 4) * (self.draws or 1000) > MAX_TOTAL_DRAWS:
            raise SoccerhaError(f"--chains times --draws may be at most {MAX_TOTAL_DRAWS:,}, to bound memory.")

    def runs(self, model: Model) -> list[Run]:
        """The first run, then ever more careful ones."""
        usual = _paper_run(model) if self.paper_settings else _usual_run(model)
        first = replace(usual, chains=self.chains or usual.chains, draws=self.draws or usual.draws)
        if self.paper_settings:
            return [first]
        draws = usual.draws * usual.chains // first.chains
        return [
            first,
            Run(first.chains, 500, max(first.draws, 2 * draws), adapt_delta=0.9, adapt_metric=True),
            Run(first.chains, 1500, max(first.draws, 6 * draws), adapt_delta=0.99, adapt_metric=True),
        ]


def _usual_run(model: Model) -> Run:
    if program_name(model) != "poisson_totals":
        return Run(chains=4, warmup=250, draws=1000, adapt_delta=0.85, adapt_metric=True)
    return Run(chains=4, warmup=75, draws=1000, adapt_delta=0.65)


def _paper_run(model: Model) -> Run:
    """Three chains of 7,000 iterations with 2,000 of warm-up, or of 20,000 with 10,000 when λ3 > 0."""
    warmup, draws = (10_000, 10_000) if model.has_covariance else (2000, 5000)
    return Run(3, warmup, draws, adapt_delta=0.95, adapt_metric=True)


def derived_seed(*identity: object) -> int:
    """A seed that depends on what is computed, not on what else is or in which order."""
    return int(digest(identity)[:7], 16)
