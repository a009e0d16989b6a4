"""Kulenović and Demšar's three factors of a match: referee bias, how full the ground is, and the visitors' journey."""

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import PLAYED, known_outcomes

RBIAS, ATT, DIST = "RBIAS", "ATT", "DIST"
NEEDS = {
    RBIAS: "home_fouls and away_fouls, or home_fouls_drawn and away_fouls_drawn",
    ATT: "attendance",
    DIST: "the ground's latitude and longitude, or the visitors' distance",
}
MEANINGS = {
    RBIAS: "the fouls given to the home side beyond those expected",
    ATT: "the crowd as a share of the ground's largest",
    DIST: "the visitors' journey as a multiple of the league's median",
}
LIMITS = {"latitude": (-90, 90), "longitude": (-180, 360), "distance": (0, np.inf)}
OTHER_HEADERS = {"latitude": ("lat",), "longitude": ("lon", "lng", "long"), "distance": ("distance_km",)}
EARTH_RADIUS_KM = 6371


def factor_values(table: pd.DataFrame, name: str) -> pd.Series:
    """One value per match, worked out league by league. Null where the columns do not allow it."""
    measure = {RBIAS: referee_bias, ATT: fullness, DIST: relative_distance}[name]
    return pd.concat([measure(league) for _, league in table.groupby("league")]).reindex(table.index)


def beyond_expected(league: pd.DataFrame, difference: pd.Series) -> pd.Series:
    """Equations (2) and (3): a home-minus-away difference, less the gap between the teams' season means of it."""
    observed = difference.astype("float64").where(league["status"] == PLAYED).to_numpy()
    teams = [np.tile(league["season"], 2), np.concatenate([league["home"], league["away"]])]
    means = pd.Series(np.concatenate([observed, -observed])).groupby(teams).transform("mean").to_numpy()
    return pd.Series(observed - (means[: len(league)] - means[len(league) :]), league.index)


def referee_bias(league: pd.DataFrame) -> pd.Series:
    """In a match without a count of fouls drawn, a side draws those that its opponent commits."""
    known, difference = known_outcomes(league), pd.Series(np.nan, league.index)
    if "fouls-drawn" in known:
        difference = (league["home_fouls_drawn"] - league["away_fouls_drawn"]).astype("float64")
    if "fouls" in known:
        difference = difference.fillna((league["away_fouls"] - league["home_fouls"]).astype("float64"))
    return beyond_expected(league, difference)


def fullness(league: pd.DataFrame) -> pd.Series:
    """Equation (5). A blank venue is the host's commonest that season, or else a ground of the host's own."""
    crowd = league["attendance"].astype("float64")
    hosted = league[~league["neutral"]]
    usual = hosted.groupby(["season", "home"])["venue"].transform(lambda venues: venues.mode().get(0))
    ground = league["venue"].fillna(usual.astype("str")).fillna(hosted["home"])
    return (crowd / crowd.groupby(ground).transform("max")).mask(crowd == 0, 0.0)


def relative_distance(league: pd.DataFrame) -> pd.Series:
    """Equation (6). Where most journeys are 0 there is no median to divide by."""
    distance = _numbers(league, "distance")
    if distance.isna().all():
        distance = journeys_km(league)
    if distance.isna().all() or distance.median() == 0:
        return pd.Series(np.nan, league.index)
    return distance / distance.median()


def journeys_km(league: pd.DataFrame) -> pd.Series:
    """By great circle, from the ground where the visitors most often host that season."""
    place = ["latitude", "longitude"]
    grounds = league[["season", "home", "venue"]].assign(**{name: _numbers(league, name) for name in place})
    hosted = grounds[~league["neutral"]].groupby(list(grounds), dropna=False).size().reset_index(name="matches")
    usual = hosted.sort_values("matches", ascending=False, kind="stable").drop_duplicates(["season", "home"])
    origins = usual.set_index(["season", "home"]).reindex(pd.MultiIndex.from_frame(league[["season", "away"]]))
    (north, east), (to_north, to_east) = (np.radians(ends[place].to_numpy()).T for ends in (origins, grounds))
    haversine = np.sin((to_north - north) / 2) ** 2
    haversine += np.cos(north) * np.cos(to_north) * np.sin((to_east - east) / 2) ** 2
    return pd.Series(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))), league.index)


def _numbers(league: pd.DataFrame, quantity: str) -> pd.Series:
    present = (name for name in (quantity, *OTHER_HEADERS[quantity]) if name in league and league[name].notna().any())
    if (column := next(present, None)) is None:
        return pd.Series(np.nan, league.index)
    low, high = LIMITS[quantity]
    values = pd.to_numeric(league[column], errors="coerce").astype("float64")
    for match in league[league[column].notna() & ~values.between(low, high)].head(1).to_dict("records"):
        wanted = "of 0 or more" if high == np.inf else f"from {low} to {high}"
        raise SoccerhaError(
            f"{match['league']}, {match['home']} v {match['away']} on {match['date']:%Y-%m-%d}: the {quantity} "
            f"{str(match[column])[:40]!r} is not a number {wanted}. Correct it, or use --ignore-column."
        )
    return values
