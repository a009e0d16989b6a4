"""Forecasts of many fixtures at once."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.fixture import MAX_GRID_CELLS, club_names, is_race, with_ratings
from soccer_ha.forecast.model import ROWS_AT_ONCE, forecast_fit, mean_chances
from soccer_ha.forecast.predict_report import FixtureList
from soccer_ha.forecast.schedule import NO_FIXTURES, current_season, next_round, open_fixtures, seasons_of
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.leagues import all_leagues, league_by_alias
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.outcomes import WINS
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import SIDES, VALUES
from soccer_ha.matches.team_names import clubs_of, name_key
from soccer_ha.model.terms.covariates import HomeSlopes, covariate_column
from soccer_ha.model.terms.rating import RATING_COLUMNS
from soccer_ha.progress import QUIET_SECONDS, progress, warn
from soccer_ha.python_names import PythonNames
from soccer_ha.sources.fixtures import read_fixtures
from soccer_ha.sources.named_columns import covariate_values
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import counted, slug

LIKELIEST = 3
SCORE_DRAWS = 100
MAX_MEAN_FOR_SCORES = 10


def with_chances(fits: Mapping[str, Fit], fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> pd.DataFrame:
    """A copy of `fixtures` with the chances of the three results added. `fits` are by league."""
    if len(fixtures) == 0:
        return fixtures.assign(**dict.fromkeys(CHANCES, np.nan))
    listed = forecast_list(fits, read_fixtures(fixtures), new_teams)
    for note in listed.notes:
        warn(PythonNames().reword(note))
    return fixtures.assign(**{name: listed.fixtures[name].reindex(range(len(fixtures))).to_numpy() for name in CHANCES})


def forecast_next_round(fits: Mapping[str, Fit]) -> FixtureList:
    """Forecast each league's next round. A league that lists no fixture gets a note, unless none lists any."""
    idle = [league for league, fit in fits.items() if open_fixtures(fit).empty]
    if len(idle) == len(fits):
        raise SoccerhaError(NO_FIXTURES)
    rounds = {league: next_round(fit) for league, fit in fits.items() if league not in idle}
    listed = _forecast(fits, rounds, [f"No fixture is listed for {', '.join(idle)}."] if idle else [])
    return replace(listed, fixtures=listed.fixtures.reset_index(drop=True))


def forecast_list(fits: Mapping[str, Fit], fixtures: pd.DataFrame, new_teams: Collection[str] = ()) -> FixtureList:
    """Forecast the fixtures that `read_fixtures` read. The table keeps their order and labels."""
    if fixtures.empty:
        raise SoccerhaError("The list of fixtures has a header but no fixture.")
    leagues, notes = _leagues(fits, fixtures, new_teams), []
    if others := sorted(fixtures["league"][leagues.isna()].unique()):
        if leagues.isna().all():
            raise SoccerhaError(
                f"The fixtures are of {', '.join(others)}, and the estimate is of {', '.join(fits)}. Name an estimate "
                "of their league; or, if it is the same one, give the fixtures its name."
            )
        notes.append(f"Not forecast, as the estimate has no such league: the fixtures of {', '.join(others)}.")
    rows = {league: _as_rows(fits[league], own, new_teams) for league, own in fixtures.groupby(leagues)}
    for league in rows:
        rows[league], on_covariates = _with_covariates(fits[league], rows[league], fixtures)
        notes += on_covariates
    if any(RATING_COLUMNS[0] in fits[league].matches for league in rows):
        notes.append(
            "Each team has its last rating in the estimate's data; a list's own ratings are not used. To forecast with "
            "newer ones, add the fixtures to the data as rows without a score, estimate again, and use --next."
        )
    if past := sum((own["date"] < fits[league].design.rows["date"].max()).sum() for league, own in rows.items()):
        notes.append(
            f"Later results were used for {counted(int(past), 'fixture')} dated before the last result. "
            "For what would have been forecast at the time, use `soccerha backtest`."
        )
    listed = _forecast(fits, rows, notes)
    return replace(listed, fixtures=listed.fixtures.sort_index())


def _forecast(fits: Mapping[str, Fit], rows: Mapping[str, pd.DataFrame], notes: list[str]) -> FixtureList:
    tables, evidence = [], {}
    parts = sum(math.ceil(len(own) / ROWS_AT_ONCE) for own in rows.values())
    with progress("Forecasting", parts, after=QUIET_SECONDS) as advance:
        for league, own in rows.items():
            forecast, evidence[league], on_model = forecast_fit(fits[league], own)
            notes = list(dict.fromkeys([*notes, *on_model]))
            rated = with_ratings(forecast, own).assign(period=WHOLE)
            for start in range(0, len(own), ROWS_AT_ONCE):
                tables.append(_table(forecast, rated.iloc[start : start + ROWS_AT_ONCE]))
                advance()
    return FixtureList(next(iter(fits.values())).outcome, pd.concat(tables), notes, evidence)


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
    if is_race(fit) or np.mean(fit.matches[VALUES]) > MAX_MEAN_FOR_SCORES:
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


def _leagues(fits: Mapping[str, Fit], fixtures: pd.DataFrame, new_teams: Collection[str]) -> pd.Series:
    """Each fixture's league, or null for one that the estimate lacks.

    Where no league is given, or only names that may be others for the estimate's, it is found from the clubs.
    """
    by_slug, registry = {slug(name): name for name in fits}, all_leagues(Workspace().leagues_file)
    are_registered = all(league_by_alias(name, registry) for name in fits)
    named, others = {}, []
    for name in fixtures["league"].dropna().unique():
        known = league_by_alias(name, registry)
        named[name] = name if name in fits else by_slug.get(slug(known.name if known else name))
        if known and are_registered and not named[name]:
            others.append(name)
    given = fixtures["league"].map(named).astype("str")
    unsaid = fixtures[fixtures["league"].isna() | (given.isna().all() & ~fixtures["league"].isin(others))]
    found = _leagues_of_clubs(fits, unsaid)
    for (league, _), own in unsaid.groupby([found, unsaid["league"]], dropna=False):
        _check_clubs_belong(fits[league], own, new_teams)
    return given.fillna(found)


def _check_clubs_belong(fit: Fit, fixtures: pd.DataFrame, new_teams: Collection[str]) -> None:
    """Refuse fixtures that do not name this league, if they have more strangers than its newcomers could be."""
    recent = clubs_of(fit.matches[fit.matches["season"].isin([*fit.design.teams.seasons[-2:], current_season(fit)])])
    known, clubs = set(map(name_key, (*recent, *new_teams))), clubs_of(fixtures)
    strangers = [club for club in clubs if name_key(club) not in known]
    may_be_new = 0 if fixtures["league"].notna().any() else 2
    if len(strangers) > max(may_be_new, min(len(clubs), len(recent)) / 2):
        raise SoccerhaError(
            f"These do not look like fixtures of {fit.league}: {len(strangers)} of their {len(clubs)} teams, such as "
            f"{strangers[0]}, have not played in it lately under those names. If they are new to it, add a column "
            f"league with the value {fit.league}."
        )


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
            f"It is not clear which league {home_club} v {away_club} belongs to. Check the names, or add a column "
            f"league with one of: {', '.join(fits)}."
        )
    return pd.Series(by_club.columns[is_latest.argmax(axis=1)], fixtures.index, "str")


def _as_rows(fit: Fit, fixtures: pd.DataFrame, new_teams: Collection[str]) -> pd.DataFrame:
    """The fixtures as rows for the model: with the data's names for the clubs, and a season."""
    names = club_names(fit, fixtures[list(SIDES)].to_numpy().ravel(), new_teams)
    rows = fixtures[["date", "neutral"]].assign(
        home=fixtures["home"].map(names), away=fixtures["away"].map(names), season=seasons_of(fit, fixtures["date"])
    )
    playing_itself = rows["home"][rows["home"] == rows["away"]]
    if len(playing_itself):
        raise SoccerhaError(f"A fixture has {playing_itself.iloc[0]} as both its home team and its away team.")
    return rows


def _with_covariates(fit: Fit, rows: pd.DataFrame, fixtures: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Add the covariates that `fixtures` give. A slope says nothing beyond the values that it was fitted to."""
    term, notes = fit.model.find(HomeSlopes), []
    for index, name in enumerate(term.covariates if term else ()):
        if name.lower() not in fixtures or fixtures[name.lower()].isna().all():
            continue
        column, values = covariate_column(index), covariate_values(fixtures, name.lower()).loc[rows.index]
        lowest, highest = fit.design.rows[column].agg(["min", "max"])
        rows = rows.assign(**{column: values.clip(lowest, highest)})
        if beyond := int(((values < lowest) | (values > highest)).sum()):
            notes.append(
                f"In {counted(beyond, 'fixture')}, {name} is outside the range that {fit.league} has had, "
                f"{lowest:,.10g} to {highest:,.10g}. It is taken as the nearer end of that range."
            )
    return rows, notes
