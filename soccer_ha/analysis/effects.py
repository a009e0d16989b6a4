"""What home advantage is worth in counts, results and points."""

import math
from dataclasses import dataclass, replace

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.design import Design
from soccer_ha.model.families import FAMILIES, Family
from soccer_ha.model.model import Model
from soccer_ha.model.terms import Parameters, family_parameter, predictors
from soccer_ha.summaries import Summary, summarise

WIN, DRAW = 3, 1
MATCHES_FOR_LEVEL = 400
MAX_GRID_CELLS = 10_000_000


@dataclass(frozen=True)
class Worth:
    """Between two average teams, against the same match at a neutral ground."""

    per_match: Summary
    """The home side's extra count."""
    neutral_count: Summary | None
    """The count that the home effect multiplies. None for a margin."""
    home_win: Summary | None = None
    win_probability: Summary | None = None
    """The rise in the home side's chance of winning."""
    points_per_season: Summary | None = None
    """Over a team's home matches."""


def result_family(model: Model) -> Family:
    """The family that scores follow. Expected goals are taken as the means of Poisson goals."""
    return FAMILIES["poisson" if model.likelihood == "gamma" else model.likelihood]


def score_probabilities(model: Model, first: Floats, second: Floats, extra: Floats | None) -> Floats:
    """The mean over one pair of predictors per draw, with the axes home count and away count.

    High counts use fewer draws, to bound memory. Where even one draw is too much, the result is empty.
    """
    highest = np.exp(np.quantile([first, second], 0.99))
    if extra is not None and model.has_covariance:
        highest += np.exp(extra).max()
    size = int(10 + 2 * highest + 5 * np.sqrt(highest))
    if size**2 > MAX_GRID_CELLS:
        return np.zeros((0, 0))
    counts, kept = np.arange(float(size)), slice(None, None, math.ceil(len(first) * size**2 / MAX_GRID_CELLS))
    rest = (first[kept, None, None], second[kept, None, None], None if extra is None else extra[kept, :, None])
    mass = np.exp(result_family(model).log_density(counts[:, None], counts, *rest))
    mass /= np.maximum(mass.sum(axis=(1, 2), keepdims=True), 1e-300)
    return np.asarray(mass.mean(axis=0))


def result_probabilities(model: Model, first: Floats, second: Floats, extra: Floats | None) -> Floats:
    """Whether the home side has more, the same or fewer, with the axes result and draw."""
    return FAMILIES[model.likelihood].results(first, second, None if extra is None else extra[:, 0])


def counts_wins(model: Model, outcome: Outcome) -> bool:
    """High-scoring sports do not share football's points for a win and a draw."""
    return not model.has_level or outcome.name == "points"


def expected_points(model: Model, results: Floats, outcome: Outcome) -> Floats:
    """The home side's and the away side's points or wins, from the chances of the three results."""
    win, draw = (1, 0.5) if counts_wins(model, outcome) else (WIN, DRAW)
    return np.asarray(win * results[::2] + draw * results[1])


def neutral_level(design: Design, model: Model, parameters: Parameters, period: int) -> Floats:
    """Per draw, the log of a side's mean rate if the period's matches were at neutral grounds; 0 for a margin."""
    if not model.has_level:
        return np.zeros(len(parameters["home_advantage"]))
    rows = np.random.default_rng(0).permutation(np.flatnonzero(design.period == period))[:MATCHES_FOR_LEVEL]
    neutral = replace(design.subset(rows), at_home=np.zeros(len(rows)))
    return np.asarray(np.log(np.mean(np.exp(predictors(neutral, model, parameters)), axis=(0, 2))))


def extra_count(model: Model, level: Floats, advantage: Floats) -> Floats:
    return np.asarray(np.exp(level) * np.expm1(advantage)) if model.has_level else advantage


def period_worth(
    design: Design, model: Model, parameters: Parameters, outcome: Outcome, period: int, level: Floats
) -> Worth:
    advantage = parameters["home_advantage"][:, period]
    counts = summarise(extra_count(model, level, advantage)), summarise(np.exp(level)) if model.has_level else None
    if outcome.name not in ("goals", "points"):
        return Worth(*counts)
    extra = family_parameter(model, parameters)
    at_home = result_probabilities(model, level + advantage, level, extra)
    gain = at_home - result_probabilities(model, level, level, extra)
    chances = summarise(at_home[0]), summarise(gain[0])
    if counts_wins(model, outcome):
        return Worth(*counts, *chances)
    return Worth(
        *counts, *chances, summarise(home_matches_per_season(design) * expected_points(model, gain, outcome)[0])
    )


def home_matches_per_season(design: Design) -> int:
    """The typical team's, in the fullest season."""
    hosted = np.bincount(design.home, design.at_home, design.n_teams)
    return max(1, *(round(np.median(hosted[design.team_season == season])) for season in range(len(design.seasons))))
