"""Result probabilities for a user's own table of fixtures."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from soccer_ha.analysis.forecasts import FIXTURE_DRAWS, find_club, find_season, with_ratings
from soccer_ha.analysis.named_columns import covariate_values
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import name_key
from soccer_ha.model.terms.covariates import HomeSlopes, covariate_column
from soccer_ha.sources.files.values import YES

CHANCES = ["p_home", "p_draw", "p_away"]
ROWS_AT_ONCE = 500


def predict_fixtures(fits: Mapping[str, Fit], fixtures: pd.DataFrame) -> pd.DataFrame:
    """A copy of `fixtures` with the chances of the three results added. `fits` are by league."""
    table = fixtures.rename(columns=lambda name: str(name).strip().lower()).reset_index(drop=True)
    if not {"home", "away"} <= set(table) or table[["home", "away"]].isna().any(axis=None):
        raise SoccerhaError("The fixtures need the columns home and away, with a team in every row.")
    chances = np.empty((len(table), len(CHANCES)))
    for league, own in table.groupby(_leagues(fits, table)):
        fit = fits[league].thinned(FIXTURE_DRAWS)
        rows = _as_rows(fit, own)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            some = rows.iloc[start : start + ROWS_AT_ONCE]
            chances[some.index] = fit.result_chances(some).mean(axis=1).T
    return fixtures.assign(**dict(zip(CHANCES, chances.T, strict=True)))


def _leagues(fits: Mapping[str, Fit], table: pd.DataFrame) -> pd.Series:
    """As given; or else the league in which both clubs played most lately."""
    if len(fits) == 1:
        return pd.Series(next(iter(fits)), table.index)
    if "league" in table and table["league"].isin(fits).all():
        return table["league"]
    last_played = {}
    for league, fit in fits.items():
        days = fit.design.rows.melt("date", ["home", "away"]).groupby("value")["date"].max().fillna(pd.Timestamp.min)
        by_key = {name_key(club): day for club, day in days.items()}
        sides = [pd.to_datetime(table[side].astype("str").map(name_key).map(by_key)) for side in ("home", "away")]
        last_played[league] = pd.concat(sides, axis=1).min(axis=1, skipna=False)
    when = pd.DataFrame(last_played)
    unclear = when.eq(when.max(axis=1), axis=0).sum(axis=1) != 1
    if unclear.any():
        home, away = table.loc[unclear.idxmax(), ["home", "away"]]
        raise SoccerhaError(
            f"{home} v {away} is not of exactly one league. Check the names, or add a column league with one of: "
            f"{', '.join(fits)}."
        )
    return when.idxmax(axis=1)


def _as_rows(fit: Fit, table: pd.DataFrame) -> pd.DataFrame:
    """What the table does not say is taken from its date, and else from the fit's latest match."""
    rows = pd.DataFrame(index=table.index)
    for side in ("home", "away"):
        rows[side] = table[side].map({name: find_club(fit, str(name)) for name in table[side].unique()})
    rows["neutral"] = table["neutral"].astype("str").str.casefold().isin(YES | {"1.0"}) if "neutral" in table else False
    rows[["season", "period"]] = _season_and_period(fit, table)
    term = fit.model.find(HomeSlopes)
    for index, name in enumerate(term.covariates if term else ()):
        if name.lower() in table:
            rows[covariate_column(index)] = covariate_values(table, name.lower())
    return with_ratings(fit, rows)


def _season_and_period(fit: Fit, table: pd.DataFrame) -> pd.DataFrame:
    known = fit.design.rows.sort_values("date", kind="stable")
    place = np.full(len(table), len(known) - 1)
    if "date" in table and known["date"].notna().all():
        try:
            days = pd.to_datetime(table["date"], format="ISO8601").dt.tz_localize(None)
        except ValueError as error:
            raise SoccerhaError("The fixtures' dates must be dates, or text such as 2020-03-12.") from error
        place = np.maximum(np.searchsorted(known["date"].to_numpy(), days.to_numpy(), side="right") - 1, 0)
    found = known[["season", "period"]].iloc[place].set_axis(table.index)
    if "season" in table and "date" not in table:
        found["season"] = table["season"].map({name: find_season(fit, str(name)) for name in table["season"].unique()})
    if "period" in table and table["period"].isin(fit.model.periods).all():
        found["period"] = table["period"]
    return found
