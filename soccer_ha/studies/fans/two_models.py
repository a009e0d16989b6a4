"""Fit the blog's model of xG and our revised one to the same matches.

The blog applies the Poisson density to xG, with one level for the season. The revised model is that of `estimate`:
a gamma likelihood, and a level for each period.
"""

import json
import math
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from soccer_ha.estimate.command import estimate
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.result import Estimated
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.netcdf import fit_bytes
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import task_provenance
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES
from soccer_ha.matches.periods import cut
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.model import Model
from soccer_ha.model.priors import InverseGamma, Normal
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage
from soccer_ha.model.terms.levels import SeasonLevel
from soccer_ha.model.terms.strength import TeamEffects
from soccer_ha.parallel import available_cores
from soccer_ha.store.workspace import Workspace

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


@dataclass(frozen=True, eq=False)
class Fitted:
    blog_task: FitTask
    blog: Fit
    revised: Estimated

    @property
    def fits(self) -> dict[str, Fit]:
        return {"blog": self.blog, "revised": next(iter(self.revised.fits.values()))}

    def files(self) -> dict[str, bytes]:
        """The posteriors, for `predict`, and the revised model's answer as `estimate` writes it."""
        stored = {f"revised/{name}": pair for name, pair in self.revised.files.items()}
        stored["blog.nc"] = self.blog_task, self.blog
        files = {name: fit_bytes(fit, task_provenance(task)) for name, (task, fit) in stored.items()}
        return files | {"revised/estimate.json": json.dumps(self.revised.answer.as_json(), indent=1).encode()}


def fit_both(
    matches: pd.DataFrame, split: date, sampling: Sampling, workers: int | None, workspace: Workspace
) -> Fitted:
    question = Question("xg", [split], period_names=PERIODS)
    revised = estimate(matches, question, sampling=sampling, workers=workers, workspace=workspace, stan=True)
    task = _blog_task(matches, split, sampling)
    return Fitted(task, infer(task, workers or available_cores()), revised)


def _blog_task(matches: pd.DataFrame, split: date, sampling: Sampling) -> FitTask:
    """`estimate` would refuse the Poisson density for fractions."""
    rows = matches[["season", "date", "home", "away", "status", "neutral"]].assign(
        home_value=matches["home_xg"].astype(float),
        away_value=matches["away_xg"].astype(float),
        period=cut(matches["date"], [split], list(PERIODS)),
    )
    sampling = replace(sampling, draws=sampling.draws or BLOG_DRAWS)
    league = matches["league"].iloc[0]
    return FitTask(league, KNOWN_OUTCOMES["xg"], rows, BLOG_MODEL, Engine.STAN, sampling, f"{league} xg blog")
