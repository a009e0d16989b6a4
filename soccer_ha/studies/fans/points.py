"""What a season without fans does to the average team's points, draw by draw."""

from dataclasses import replace

import numpy as np

from soccer_ha.analysis.effects import expected_points
from soccer_ha.analysis.forecasts import StoredFit
from soccer_ha.model.result_chances import of_poisson_counts
from soccer_ha.model.terms import predictors
from soccer_ha.studies.fans.fits import PERIODS
from soccer_ha.summaries import Summary, summarise


def average_changes(fit: StoredFit) -> tuple[Summary, Summary]:
    """In home and in total points, without fans less with them. The intervals leave out the luck of one season."""
    design, seasons = fit.design, []
    for name in PERIODS:
        period = np.full(len(design.home), design.periods.index(name))
        results = of_poisson_counts(*predictors(replace(design, period=period), fit.model, fit.parameters))
        seasons.append(expected_points(fit.model, results, fit.outcome).sum(axis=2) / design.n_teams)
    home, away = seasons[1] - seasons[0]
    return summarise(home), summarise(home + away)
