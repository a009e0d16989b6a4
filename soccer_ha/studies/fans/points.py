"""What a season without fans does to the average team's points, draw by draw."""

from soccer_ha.analysis.points import expected_points
from soccer_ha.inference.fit import Fit
from soccer_ha.studies.fans.fits import PERIODS
from soccer_ha.summaries import Summary, summarise


def average_changes(fit: Fit) -> tuple[Summary, Summary]:
    """In home and in total points, without fans less with them. The intervals leave out the luck of one season."""
    chances = [fit.result_chances(fit.design.rows.assign(period=name)) for name in PERIODS]
    seasons = [expected_points(fit, season).sum(axis=2) / len(fit.design.teams) for season in chances]
    home, away = seasons[1] - seasons[0]
    return summarise(home), summarise(home + away)
