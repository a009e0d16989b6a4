"""Where the paper's fits are sampled or judged otherwise than any other."""

from dataclasses import replace

from soccer_ha.inference.diagnostics import Gate, Gates
from soccer_ha.inference.settings import Run, Sampling
from soccer_ha.matches.outcomes import YELLOW_CARDS, Outcome
from soccer_ha.paper.specifications import Specification

WEAKLY_IDENTIFIED = dict.fromkeys(("intercept", "log_covariance", "sigma"), Gate(r_hat=1.02, ess=200))


def gates_of(spec: Specification, outcome: Outcome, covariance: bool) -> Gates:
    """The data hardly tells the released card model's λ3 from its intercepts."""
    return WEAKLY_IDENTIFIED if spec.released_code and outcome == YELLOW_CARDS and covariance else {}


def paper_run(sampling: Sampling, covariance: bool) -> Run:
    """Three chains of 7,000 iterations with 2,000 of warm-up, or of 20,000 with 10,000 when λ3 > 0."""
    warmup, draws = (10_000, 10_000) if covariance else (2000, 5000)
    run = Run(3, warmup, draws, adapt_delta=0.95, adapt_metric=True)
    return replace(run, chains=sampling.chains or run.chains, draws=sampling.draws or run.draws)
