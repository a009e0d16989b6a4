"""Results as league points or wins."""

import numpy as np

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import only_club

WIN, DRAW = 3, 1


def counts_wins(fit: Fit) -> bool:
    """High-scoring sports, and those without draws, do not share football's points for a win and a draw."""
    return not fit.family.has_level or fit.outcome.name == "points" or not fit.has_draws


def expected_points(fit: Fit, chances: Floats) -> Floats:
    """The home side's and the away side's points or wins, from the chances of the three results."""
    win, draw = (1, 0.5) if counts_wins(fit) else (WIN, DRAW)
    return np.asarray(win * chances[::2] + draw * chances[1])


def home_matches_per_season(fit: Fit) -> int:
    """The typical team's, in the fullest season; or the club's own, if these are one club's matches."""
    rows, teams = fit.design.rows, fit.design.teams
    hosted = np.bincount(teams.playing(rows)[0], ~rows["neutral"].to_numpy(bool), len(teams))
    if only_club(rows):
        return int(hosted.max())
    return max(1, *(round(np.median(hosted[teams.season == season])) for season in range(len(teams.seasons))))
