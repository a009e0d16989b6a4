"""`--team`, where a club or its whole league changes."""

from concurrent.futures import Executor

import numpy as np

from benchmarks.calibration import schedules as make
from benchmarks.calibration.cases import Row, default_fits, judged, run_trials
from soccer_ha.estimate.club import ClubMatches, club_estimates
from soccer_ha.estimate.estimates import Estimates
from soccer_ha.estimate.question import Question
from soccer_ha.summaries import Summary

SPLIT = "2002-01-01"
OF_CLUB, OF_LEAGUE = -0.3, -0.25


def club_changes(rng: np.random.Generator) -> list[tuple[Summary, float]]:
    """The league's home advantage falls at the split. That of club 0 falls further, though it grows stronger."""
    strengths = make.drifting_strengths(rng, 16, 4, 0.2)
    for later in strengths[2:]:
        later[0] += 0.2
    table = make.round_robins(rng, strengths)
    late, hosts = (table["date"] >= SPLIT).to_numpy(), (table["home"] == 0).to_numpy()
    table["edge"] += late * hosts * OF_CLUB / 2
    table = make.with_scores(table, rng.poisson(make.rates(table, 0.35 + late * OF_LEAGUE, level=1.2)))
    (fit,) = default_fits(make.as_match_table(table), Question(splits=[SPLIT]))[1]
    rows, found = fit.design.rows, []
    # A club is set against all the others, of which club 0 is one in 15.
    for club, truth in (("Team 0", OF_CLUB), ("Team 1", -OF_CLUB / 15)):
        own = ClubMatches(fit, club, rows[(rows["home"] == club) | (rows["away"] == club)], rows["period"])
        found.append((Estimates(club_estimates([own])).select("club_change")[0].summary, truth))
    return found


def rows(executor: Executor) -> list[Row]:
    changed, unchanged = zip(*run_trials(executor, "one club", club_changes), strict=True)
    return [judged("a change at one club", changed), judged("a league-wide change, asked of one club", unchanged)]
