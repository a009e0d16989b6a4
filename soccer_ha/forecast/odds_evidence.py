"""The odds of past matches as further evidence of strength. Only forecasts use them.

The model has one strength a season, while the market follows form, injuries and transfers. So each club's strength is
moved by how far the market has lately rated it above or below the model. The constants were tuned on the big five
leagues from 2015-16 to 2020-21.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_expit, xlogy

from soccer_ha.arrays import Floats
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.odds import available_odds, market_chances
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import clubs_of
from soccer_ha.matches.winners import results_of
from soccer_ha.model.terms.base import indicators, positions
from soccer_ha.model.terms.exposure import EXPOSURE

LOG_ODDS = "market_log_odds"
"""The column of the market's log odds of a home win against an away win."""
DECAY, SEASON_DECAY = 0.6, 0.1
"""The share of its weight that a match keeps with each later match of its clubs, and with each new season."""
CLUB_PRIOR, HOME_PRIOR = 0.2, 10.0
"""The weights, in fresh matches, on the model being right about a club and about home advantage."""
STRETCH = 1.08
"""Bookmakers put more of their margin on the outsider, so scaled odds understate a favourite."""
RESULT_SHARE = 0.08
"""The weight of how a match went, which its odds could not know."""
MAX_DISAGREEMENT = 2.0
"""In log odds. It bounds the harm of a typing error."""
MIN_GAIN = 2.0
"""In log likelihood: by how much the odds must have beaten the base rate."""
NEGLIGIBLE, STEP = 1e-4, 0.05


def odds_column(table: pd.DataFrame) -> dict[str, pd.Series]:
    """From closing odds where there are any: they know the most, and a match is learned from only once it is over."""
    if not available_odds(table):
        return {}
    chances = market_chances(table, closing=True)
    return {LOG_ODDS: np.log(chances["p_home"] / chances["p_away"])}


def with_past_odds(fit: Fit) -> Fit | None:
    """The fit, moved towards the odds of its latest results. None if it has no recent odds that tell who wins."""
    if LOG_ODDS not in fit.matches:
        return None
    teams, rows = fit.design.teams, fit.design.rows.reset_index(drop=True)
    rows = rows.assign(order=positions(teams.seasons, rows["season"]), result=results_of(fit.matches))
    last = rows["order"].max()
    rows = rows[rows["order"] >= last - 1].sort_values(["order", "date"], kind="stable")
    recent = rows.assign(weight=DECAY ** _later_matches(rows)).dropna(subset=LOG_ODDS)
    if not _tell_who_wins(recent):
        return None
    recent = recent[recent["weight"] * SEASON_DECAY ** (last - recent["order"]) > NEGLIGIBLE]
    if recent.empty:
        return None

    shortfalls, club_shifts, home_shifts = _shortfalls(fit.at_mean, recent), np.zeros(len(teams)), []
    for season in range(last, len(teams.seasons)):
        weights = recent["weight"] * SEASON_DECAY ** (season - recent["order"])
        by_club, at_home = _shifts(recent, shortfalls, weights.to_numpy())
        club_shifts = np.where(teams.season == season, by_club.reindex(teams.names, fill_value=0), club_shifts)
        home_shifts.append(at_home)
    draws = {**fit.draws, "home_advantage": fit.draws["home_advantage"] + home_shifts[0]}
    if "defence" in draws:
        draws |= {"attack": draws["attack"] + club_shifts / 2, "defence": draws["defence"] - club_shifts / 2}
    else:
        draws["attack"] = draws["attack"] + club_shifts
    return replace(fit, draws=draws)


def _later_matches(rows: pd.DataFrame) -> Floats:
    """For rows in order of time: how many matches each one's clubs have played since, on average."""
    clubs = pd.Series(rows[list(SIDES)].to_numpy().ravel())
    return np.asarray(clubs.groupby(clubs).cumcount(ascending=False).to_numpy().reshape(-1, 2).mean(axis=1))


def _tell_who_wins(rows: pd.DataFrame) -> bool:
    """Placeholders, and odds in the wrong columns or rows, do no better than the hosts' share of wins."""
    decided = rows[rows["result"] != 0]
    counts = np.array([(decided["result"] > 0).sum(), (decided["result"] < 0).sum()])
    of_base_rate = xlogy(counts, counts / max(len(decided), 1)).sum()
    return bool(log_expit(decided["result"] * decided[LOG_ODDS]).sum() > of_base_rate + MIN_GAIN)


def _shortfalls(fit: Fit, rows: pd.DataFrame) -> Floats:
    """How much more the home side's predictor should have led the away side's, by each match's odds and its result."""
    home, away = fit.predictors(rows.drop(columns=EXPOSURE, errors="ignore"))

    def log_odds_and_margin(lead: float) -> Floats:
        predictors = home + lead / 2, away - lead / 2
        win, _, loss = np.maximum(fit.family.result_chances(predictors, fit.parameters), 1e-12)
        return np.vstack([np.log(win / loss), np.subtract(*fit.family.means(predictors, fit.parameters))])

    log_odds, margin = modelled = log_odds_and_margin(0)
    per_lead = np.maximum((log_odds_and_margin(STEP) - modelled) / STEP, 0.01)
    by_odds = np.clip(STRETCH * rows[LOG_ODDS] - log_odds, -MAX_DISAGREEMENT, MAX_DISAGREEMENT) / per_lead[0]
    by_result = ((rows["home_value"] - rows["away_value"]) / rows.get(EXPOSURE, 1) - margin) / per_lead[1]
    return np.asarray((1 - RESULT_SHARE) * by_odds + RESULT_SHARE * by_result)


def _shifts(rows: pd.DataFrame, shortfalls: Floats, weights: Floats) -> tuple[pd.Series, float]:
    """A ridge regression of the shortfalls on who played, and on whether the ground was a home."""
    from scipy.sparse.linalg import spsolve

    clubs = clubs_of(rows)
    hosts, visitors = (indicators(positions(clubs, rows[side]), len(clubs)) for side in SIDES)
    at_home = sparse.csr_array((~rows[["neutral"]].astype(bool)).to_numpy(float))
    columns = sparse.hstack([hosts - visitors, at_home], format="csr")
    weighted = columns.T @ sparse.diags_array(weights)
    prior = sparse.diags_array(np.append(np.full(len(clubs), CLUB_PRIOR), HOME_PRIOR))
    shifts = spsolve((weighted @ columns + prior).tocsc(), weighted @ shortfalls)
    return pd.Series(shifts[:-1], clubs), float(shifts[-1])
