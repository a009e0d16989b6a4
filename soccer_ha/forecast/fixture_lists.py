"""Forecasts of many fixtures at once."""

import math
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.fixture import MAX_GRID_CELLS, club_names, is_race, with_ratings
from soccer_ha.forecast.model import ROWS_AT_ONCE, forecast_fit, mean_chances
from soccer_ha.forecast.predict_report import FixtureList
from soccer_ha.forecast.schedule import NO_FIXTURES, next_round, open_fixtures, seasons_of
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.leagues import all_leagues, league_by_alias
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.outcomes import WINS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.model.terms.covariates import HomeSlopes, covariate_column
from soccer_ha.progress import QUIET_SECONDS, progress, warn
from soccer_ha.sources.fixtures import read_fixtures
from soccer_ha.sources.named_columns import covariate_values
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import counted, slug

LIKELIEST = 3
SCORE_DRAWS = 100
MAX_MEAN_FOR_SCORES = 10


def with_chances(fits: Mapping[str, Fit], fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> pd.DataFrame:
    """A copy of `fixtures` with the chances of the three results added. `fits` are by league."""
    if fixtures.empty:
        return fixtures.assign(**dict.fromkeys(CHANCES, np.nan))
    listed = forecast_list(fits, read_fixtures(fixtures), new_teams)
    for note in listed.notes:
        warn(note)
    return fixtures.assign(**{name: listed.fixtures[name].reindex(range(len(fixtures))).to_numpy() for name in CHANCES})


def forecast_next_round(fits: Mapping[str, Fit]) -> FixtureList:
    """Forecast each league's next round. A league that lists no fixture gets a note, unless none lists any."""
    idle = [league for league, fit in fits.items() if open_fixtures(fit).empty]
    if len(idle) == len(fits):
        raise SoccerhaError(NO_FIXTURES)
    rounds = {league: next_round(fit) for league, fit in fits.items() if league not in idle}
    listed = _forecast(fits, rounds, [f"No fixture is listed for {', '.join(idle)}."] if idle else [])
    return FixtureList(listed.outcome, listed.fixtures.reset_index(drop=True), listed.notes)


def forecast_list(fits: Mapping[str, Fit], fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> FixtureList:
    """Forecast the fixtures that `read_fixtures` read. The table keeps their order and labels."""
    if fixtures.empty:
        raise SoccerhaError("The list of fixtures has a header but no fixture.")
    leagues, notes = _leagues(fits, fixtures), []
    if others := sorted(fixtures["league"][leagues.isna()].unique()):
        notes.append(f"Not forecast, as the estimate has no such league: the fixtures of {', '.join(others)}.")
    rows = {league: _as_rows(fits[league], own, new_teams) for league, own in fixtures.groupby(leagues)}
    if past := sum((own["date"] < fits[league].design.rows["date"].max()).sum() for league, own in rows.items()):
        notes.append(
            f"Later results were used for {counted(int(past), 'fixture')} dated before the last result. "
            "For what would have been forecast at the time, use `soccerha backtest`."
        )
    listed = _forecast(fits, rows, notes)
    return FixtureList(listed.outcome, listed.fixtures.sort_index(), listed.notes)


def _forecast(fits: Mapping[str, Fit], rows: Mapping[str, pd.DataFrame], notes: list[str]) -> FixtureList:
    tables = []
    parts = sum(math.ceil(len(own) / ROWS_AT_ONCE) for own in rows.values())
    with progress("Forecasting", parts, after=QUIET_SECONDS) as advance:
        for league, own in rows.items():
            forecast, on_newcomers = forecast_fit(fits[league], own)
            notes = [*notes, *on_newcomers]
            rated = with_ratings(forecast, own).assign(period=WHOLE)
            for start in range(0, len(own), ROWS_AT_ONCE):
                tables.append(_table(forecast, rated.iloc[start : start + ROWS_AT_ONCE]))
                advance()
    return FixtureList(next(iter(fits.values())).outcome, pd.concat(tables), notes)


def _table(fit: Fit, rows: pd.DataFrame) -> pd.DataFrame:
    table = rows.assign(league=fit.league)[["league", "date", "home", "away", "neutral"]]
    table[CHANCES] = mean_chances(fit, rows)
    if fit.outcome == WINS:
        return table
    home, away = (draws.mean(axis=0) for draws in fit.means(rows))
    table["expected_margin"] = home - away
    if not fit.family.has_level:
        return table
    table = table.assign(expected_home=home, expected_away=away)
    if is_race(fit) or np.mean(fit.matches[["home_value", "away_value"]]) > MAX_MEAN_FOR_SCORES:
        return table
    return table.assign(**_likeliest_scores(fit.thinned(SCORE_DRAWS), rows, np.array([home, away])))


def _likeliest_scores(fit: Fit, rows: pd.DataFrame, means: np.ndarray) -> dict[str, object]:
    """The columns `score_1`, `p_score_1` and so on. Scores are looked for from 0 to a little above the highest mean."""
    size = int(min(means.max(), 3 * MAX_MEAN_FOR_SCORES)) + LIKELIEST
    step = MAX_GRID_CELLS // (SCORE_DRAWS * size**2)
    grids = [
        fit.score_chances(rows.iloc[start : start + step], size).mean(axis=0) for start in range(0, len(rows), step)
    ]
    chances = np.concatenate(grids).reshape(len(rows), -1)
    columns: dict[str, object] = {}
    for rank, best in enumerate(np.argsort(-chances, axis=1)[:, :LIKELIEST].T, start=1):
        columns[f"score_{rank}"] = [f"{home}-{away}" for home, away in zip(*np.divmod(best, size), strict=True)]
        columns[f"p_score_{rank}"] = chances[np.arange(len(rows)), best]
    return columns


def _leagues(fits: Mapping[str, Fit], fixtures: pd.DataFrame) -> pd.Series:
    """Each fixture's league, or null for one that the estimate lacks.

    Where no league is given, or none that the estimate has, it is found from the clubs.
    """
    by_slug, registry = {slug(name): name for name in fits}, all_leagues(Workspace().leagues_file)
    named = {}
    for name in fixtures["league"].dropna().unique():
        known = league_by_alias(name, registry)
        named[name] = name if name in fits else by_slug.get(slug(known.name if known else name))
    given = fixtures["league"].map(named).astype("str")
    unsaid = fixtures["league"].isna() | given.isna().all()
    return given.fillna(_leagues_of_clubs(fits, fixtures[unsaid]))


def _leagues_of_clubs(fits: Mapping[str, Fit], fixtures: pd.DataFrame) -> pd.Series:
    """The league in which both clubs played most lately. A club that no league has goes with its opponent."""
    if len(fits) == 1 or fixtures.empty:
        return pd.Series(next(iter(fits)), fixtures.index, "str")
    last_played = {}
    for league, fit in fits.items():
        days = fit.matches.melt("date", list(SIDES)).groupby("value")["date"].max().fillna(pd.Timestamp(0))
        last_played[league] = {name_key(club): day.timestamp() for club, day in days.items()}
    by_club = pd.DataFrame(last_played).fillna(-np.inf)
    home, away = (by_club.reindex(fixtures[side].map(name_key)).to_numpy() for side in SIDES)
    both = np.fmin(home, away)
    is_latest = np.isfinite(both) & (both == both.max(axis=1, keepdims=True))
    unplaced = fixtures[is_latest.sum(axis=1) != 1]
    if len(unplaced):
        home_club, away_club = unplaced[list(SIDES)].iloc[0]
        raise SoccerhaError(
            f"{home_club} v {away_club} is not of exactly one league. Check the names, or add a column league with "
            f"one of: {', '.join(fits)}."
        )
    return pd.Series(by_club.columns[is_latest.argmax(axis=1)], fixtures.index, "str")


def _as_rows(fit: Fit, fixtures: pd.DataFrame, new_teams: Collection[str]) -> pd.DataFrame:
    """The fixtures as rows for the model: with the data's names for the clubs, a season, and the covariates."""
    names = club_names(fit, fixtures[list(SIDES)].to_numpy().ravel(), new_teams)
    rows = fixtures[["date", "neutral"]].assign(
        home=fixtures["home"].map(names), away=fixtures["away"].map(names), season=seasons_of(fit, fixtures["date"])
    )
    playing_itself = rows["home"][rows["home"] == rows["away"]]
    if len(playing_itself):
        raise SoccerhaError(f"A fixture has {playing_itself.iloc[0]} as both its home team and its away team.")
    term = fit.model.find(HomeSlopes)
    if term is None:
        return rows
    for index, name in enumerate(term.covariates):
        if name.lower() in fixtures and fixtures[name.lower()].notna().any():
            rows[covariate_column(index)] = covariate_values(fixtures, name.lower())
    return rows
