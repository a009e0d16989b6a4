"""The measures of home advantage, and the factors that may explain it, for each match or team of a league.

The names are the paper's. HA_SEASON is the share of a team's points that it won at home, and HA_GAME the home margin
beyond what the teams' strengths predict. RBIAS is the same for fouls, ATT how full the ground was, and DIST how far
the visitors travelled.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.matches.factors import ATT, DIST, NEEDS, RBIAS, beyond_expected, factor_values
from soccer_ha.matches.schema import PLAYED, known_outcomes
from soccer_ha.studies.factors.paper_leagues import StudyLeague
from soccer_ha.text import counted

HA_SEASON, HA_GAME = "HA_SEASON", "HA_GAME"
FACTORS = (RBIAS, ATT, DIST)
MIN_KNOWN = 20
MIN_SHARE_KEPT = 0.1
POINTS_FOR_WIN_AND_DRAW = {"goals": (3, 1), "points": (2, 0)}


@dataclass(frozen=True, eq=False)
class Metrics:
    league: str
    score: str
    """`goals` or `points`."""
    games: pd.DataFrame
    """`season, date, home`, HA_GAME and the factors, for each match with a home side."""
    teams: pd.DataFrame
    """`season, team`, HA_SEASON, and the mean HA_GAME of its home matches."""
    factors: tuple[str, ...]
    """Those of its regression."""
    notes: tuple[str, ...]
    factors_from: str = ""
    """The first season whose factors count."""

    def values(self, metric: str) -> pd.DataFrame:
        """The rows in which it is known."""
        return (self.teams if metric == HA_SEASON else self.games).dropna(subset=metric)


def score_of(table: pd.DataFrame) -> str | None:
    known = known_outcomes(table[table["status"] == PLAYED])
    return next((score for score in POINTS_FOR_WIN_AND_DRAW if score in known), None)


def league_metrics(name: str, table: pd.DataFrame, score: str) -> Metrics:
    """A neutral match informs the teams' season means, and has no home advantage of its own."""
    margin = (table[f"home_{score}"] - table[f"away_{score}"]).astype("float64")
    faults = {
        "not played, or awarded": table["status"] != PLAYED,
        f"with {score} unknown": margin.isna(),
        "at a neutral ground": table["neutral"],
    }
    reason = np.select(list(faults.values()), list(faults), "")
    used = reason == ""
    columns = {HA_GAME: beyond_expected(table, margin)} | {factor: factor_values(table, factor) for factor in FACTORS}
    games = table[["season", "date", "home"]].assign(**columns)[used]
    teams = _team_seasons(table[used], margin[used], games[HA_GAME], score)
    notes = [f"Matches {why}: {count:,} left out." for why, count in Counter(reason[~used]).items()]
    if undefined := teams[HA_SEASON].isna().sum():
        notes.append(f"Team-seasons with no points, or no home or no away match: {undefined:,} left out of HA_SEASON.")
    unusable = {factor: why for factor in FACTORS if (why := _unusable(games[factor], factor))}
    notes += [f"{factor} is left out: {why}." for factor, why in unusable.items()]
    factors, scarce = _known_together(games, [factor for factor in FACTORS if factor not in unusable])
    notes += scarce
    return Metrics(name, score, games.assign(**dict.fromkeys(unusable, np.nan)), teams, factors, tuple(notes))


def published_metrics(league: StudyLeague, recorded: pd.DataFrame, score: str) -> Metrics:
    """An unknown crowd is 0, the Final Four is dropped whole, and some leagues' factors start late."""
    table = recorded[~recorded["neutral"]].assign(attendance=recorded["attendance"].fillna(0))
    metrics = league_metrics(league.code, table, score)
    games = metrics.games.copy()
    early = games["season"] < league.factors_from
    games.loc[early, list(FACTORS)] = np.nan
    games[DIST] /= games[DIST].median()
    counts = {
        "Matches of the Final Four: {:,} left out.": len(recorded) - len(table),
        f"Matches before {league.factors_from}: {{:,}} left out of the factors.": early.sum(),
    }
    notes = tuple(note.format(count) for note, count in counts.items() if count)
    return replace(metrics, games=games, notes=notes + metrics.notes, factors_from=league.factors_from)


def _team_seasons(table: pd.DataFrame, margin: pd.Series, advantage: pd.Series, score: str) -> pd.DataFrame:
    """The paper's equation (1): each team's share of its season's points that it won at home."""
    win, draw = POINTS_FOR_WIN_AND_DRAW[score]
    hosts, visitors = ([table["season"], table[side].rename("team")] for side in ("home", "away"))

    def points(own_margin: pd.Series) -> pd.Series:
        return pd.Series(np.select([own_margin > 0, own_margin == 0], [win, draw], 0), own_margin.index)

    at_home, away = points(margin).groupby(hosts).sum(), points(-margin).groupby(visitors).sum()
    return pd.DataFrame({HA_SEASON: at_home / (at_home + away), HA_GAME: advantage.groupby(hosts).mean()}).reset_index()


def _unusable(values: pd.Series, factor: str) -> str | None:
    if values.isna().all():
        return f"it needs {NEEDS[factor]}"
    if values.count() < MIN_KNOWN:
        return f"it is known in {counted(values.count(), 'match', 'matches')}, and needs {MIN_KNOWN}"
    return "it is the same in every match" if np.ptp(values.dropna()) < 1e-9 else None


def _known_together(games: pd.DataFrame, usable: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """The regression needs complete matches, so a scarce factor gives way before it costs the others nearly all."""
    factors, notes = list(usable), []
    while len(factors) > 1:
        known, complete = games[factors].count(), len(games[factors].dropna())
        if complete >= max(MIN_KNOWN, MIN_SHARE_KEPT * known.max()):
            break
        factors.remove(scarcest := known.idxmin())
        notes.append(
            f"{scarcest} is left out of the regression: it is known together with {' and '.join(factors)} "
            f"in {complete:,} of {len(games):,} matches."
        )
    return tuple(factors), notes
