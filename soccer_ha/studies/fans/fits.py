"""The blog's model and the revised one, fitted to the same matches."""

import math
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from soccer_ha.analysis.question import Question
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.settings import Sampling
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES
from soccer_ha.matches.periods import cut
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.model import Model
from soccer_ha.model.priors import InverseGamma, Normal
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage
from soccer_ha.model.terms.levels import SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects
from soccer_ha.store.artefacts import Provenance, write_table
from soccer_ha.store.workspace import Workspace
from soccer_ha.workflows.estimate import estimate
from soccer_ha.workflows.estimated import Estimated
from soccer_ha.workflows.stored_fits import fit_or_reuse

PERIODS = WITH_FANS, WITHOUT_FANS = "with fans", "without fans"
BLOG_DRAWS = 2500
"""Per chain; four chains make the blog's 10,000."""

# The intercept is the difference of the blog's two N(0, 1) means, and the effect with fans is the sum of two more.
BLOG_MODEL = Model(
    POISSON,
    (
        TeamEffects("attack-defence", InverseGamma(1, 1)),
        HomeAdvantage(PERIODS, (Normal(0, math.sqrt(2)), Normal(0, 1)), LIKE_AWAY),
        SeasonLevel(Normal(0, math.sqrt(2))),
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
    league = matches["league"].iloc[0]
    task = FitTask(league, KNOWN_OUTCOMES["xg"], rows, BLOG_MODEL, Engine.STAN, sampling, f"{league} xg blog")
    result = fit_or_reuse({task: path.name}, path.parent, workers)[task]
    if isinstance(result, SoccerhaError):
        raise result


def fit_revised(
    matches: pd.DataFrame, split: date, folder: Path, sampling: Sampling, workers: int | None, workspace: Workspace
) -> Estimated:
    """Write the match table into `folder`, and run `estimate` on it."""
    table = folder / "matches.parquet"
    write_table(table, matches, Provenance())
    question = Question("xg", [split], period_names=PERIODS)
    return estimate(
        table, question, out=folder / "revised", sampling=sampling, workers=workers, workspace=workspace, stan=True
    )
