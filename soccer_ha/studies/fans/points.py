"""What a season without fans does to the average team's points, draw by draw."""

from dataclasses import replace

import numpy as np
from scipy.special import chndtr, i0e

from soccer_ha.estimation.prediction import StoredFit
from soccer_ha.models.design import Floats
from soccer_ha.models.summaries import Summary, summarise
from soccer_ha.models.terms import predictors
from soccer_ha.models.worth import DRAW, WIN
from soccer_ha.studies.fans.fits import PERIODS


def expected_points(home: Floats, away: Floats) -> Floats:
    """The home side's and both sides', from the means of Poisson goals. Their difference is Skellam's distribution."""
    win = chndtr(2 * home, 2, 2 * away)
    level = i0e(2 * np.sqrt(home * away)) * np.exp(-((np.sqrt(home) - np.sqrt(away)) ** 2))
    return np.array([WIN * win + DRAW * level, WIN * (1 - level) + 2 * DRAW * level])


def average_changes(fit: StoredFit) -> tuple[Summary, Summary]:
    """In home and in total points, without fans less with them. The intervals leave out the luck of one season."""
    design, seasons = fit.design, []
    for name in PERIODS:
        period = np.full(len(design.home), design.periods.index(name))
        rates = np.exp(predictors(replace(design, period=period), fit.model, fit.parameters))
        seasons.append(expected_points(*rates).sum(axis=2) / design.n_teams)
    home, total = seasons[1] - seasons[0]
    return summarise(home), summarise(total)
