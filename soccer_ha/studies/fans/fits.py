"""The blog's model and the revised one, fitted to the same matches."""

import math
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

import pandas as pd

from soccer_ha.analysis.question import Question
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.netcdf import read_provenance
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import FitTask, run_stan_tasks
from soccer_ha.matches.periods import cut
from soccer_ha.model.model import InverseGamma, Model, Normal, Priors
from soccer_ha.store.artefacts import Provenance, digest, table_digest, write_bytes, write_table
from soccer_ha.store.workspace import Workspace
from soccer_ha.workflows.estimate import Estimated, estimate

PERIODS = WITH_FANS, WITHOUT_FANS = "with fans", "without fans"
BLOG_DRAWS = 2500
"""Per chain; four chains make the blog's 10,000."""

# The intercept is the difference of the blog's two N(0, 1) means, and the effect with fans is the sum of two more.
BLOG_MODEL = Model(
    "poisson",
    period_level=False,
    priors=Priors(
        intercept=Normal(0, math.sqrt(2)),
        home_advantage=(Normal(0, math.sqrt(2)), Normal(0, 1)),
        sigma=InverseGamma(1, 1),
    ),
)


def fit_blog(matches: pd.DataFrame, split: date, path: Path, sampling: Sampling, workers: int | None) -> None:
    """Store the posterior at `path`, unless it is there. `estimate` would refuse the Poisson density for fractions."""
    rows = matches[["season", "date", "home", "away", "status", "neutral"]].assign(
        home_value=matches["home_xg"].astype(float),
        away_value=matches["away_xg"].astype(float),
        period=cut(matches["date"], [split], list(PERIODS)),
    )
    sampling = replace(sampling, draws=sampling.draws or BLOG_DRAWS)
    details = {"league": matches["league"].iloc[0], "outcome": "xg", "more_is_better": True}
    inputs = {"matches": table_digest(rows), "model": digest(asdict(BLOG_MODEL))}
    provenance = Provenance(inputs, asdict(sampling) | details, details)
    if (stored := read_provenance(path)) and stored.fingerprint == provenance.fingerprint:
        return
    task = FitTask(rows, PERIODS, BLOG_MODEL, sampling, f"{details['league']} xg blog", provenance)
    for _, result in run_stan_tasks([task], workers):
        if isinstance(result, SoccerhaError):
            raise result
        write_bytes(path, result)


def fit_revised(
    matches: pd.DataFrame, split: date, folder: Path, sampling: Sampling, workers: int | None, workspace: Workspace
) -> Estimated:
    """Write the match table into `folder`, and run `estimate` on it."""
    table = folder / "matches.parquet"
    write_table(table, matches, Provenance())
    question = Question("xg", [split], period_names=PERIODS)
    return estimate(table, question, out=folder / "revised", sampling=sampling, workers=workers, workspace=workspace)
