"""How long Stan samples, and what it tries when a fit misses a gate."""

from dataclasses import dataclass, replace

from soccer_ha.boundary import public
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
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


USUAL_RUN = Run(chains=4, warmup=250, draws=1000, adapt_delta=0.85, adapt_metric=True)


@dataclass(frozen=True)
class Sampling:
    """The sampler's options.

    Args:
        seed: The same seed gives the same draws.
        chains: Chains per fit; 4 by default.
        draws: Draws per chain, after warm-up.
        paper_settings: In `fit`, use the paper's chains and iterations, and flag a fit that misses a gate. Elsewhere it
            only asks for Stan, and the gates must be met.
    """

    seed: int = DEFAULT_SEED
    chains: int | None = None
    draws: int | None = None
    paper_settings: bool = False

    @public
    def __post_init__(self) -> None:
        if self.chains is not None and self.chains < 2:
            raise SoccerhaError("--chains must be at least 2, because R-hat compares chains.")
        if self.draws is not None and self.draws < 10:
            raise SoccerhaError("--draws must be at least 10.")
        if (self.chains or 4) * (self.draws or 1000) > MAX_TOTAL_DRAWS:
            raise SoccerhaError(f"--chains times --draws may be at most {MAX_TOTAL_DRAWS:,}, to bound memory.")

    @property
    def asks_for_stan(self) -> bool:
        return bool(self.chains or self.draws or self.paper_settings)

    def runs(self, usual: Run = USUAL_RUN) -> list[Run]:
        """The first run, then ever more careful ones."""
        first = replace(usual, chains=self.chains or usual.chains, draws=self.draws or usual.draws)
        draws = USUAL_RUN.draws * USUAL_RUN.chains // first.chains
        return [
            first,
            Run(first.chains, 500, max(first.draws, 2 * draws), adapt_delta=0.9, adapt_metric=True),
            Run(first.chains, 1500, max(first.draws, 6 * draws), adapt_delta=0.99, adapt_metric=True),
        ]


def derived_seed(*identity: object) -> int:
    """A seed that depends on what is computed, not on what else is or in which order."""
    return int(digest(identity)[:7], 16)
