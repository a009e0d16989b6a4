"""Add up each team's points, goals and xG, to set its rank against its rank by xG, and its goals against its xG."""

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.points import DRAW, WIN
from soccer_ha.matches.schema import SIDES

TEAM = ["league", "team"]
TEAM_SEASON = ["league", "season", "team"]
TOTALS = ["points", "goals_for", "goals_against", "shots_for", "shots_against", "xg_for", "xg_against"]
RATIOS = ["offensive_ratio", "defensive_ratio"]
LONGEST_BREAK = pd.Timedelta(days=330)
FAR = 7
"""The paper's large gap between the two ranks."""
LEAST_SHARE_PLAYED = 0.7


def team_matches(matches: pd.DataFrame) -> pd.DataFrame:
    """A row for each team in each match, in the team's order of play.

    `week` counts its matches in a season, and a `spell` ends when it leaves the league.
    """
    parts = [
        matches[["league", "season", "date"]].assign(
            team=matches[own],
            **{f"{name}_for": matches[f"{own}_{name}"].astype(float) for name in ("goals", "shots", "xg")},
            **{f"{name}_against": matches[f"{other}_{name}"].astype(float) for name in ("goals", "shots", "xg")},
        )
        for own, other in (SIDES, SIDES[::-1])
    ]
    rows = pd.concat(parts).sort_values([*TEAM, "date"], ignore_index=True)
    margin = rows["goals_for"] - rows["goals_against"]
    opening = rows.groupby(["league", "season"])["date"].transform("min")
    season_number = opening.groupby(rows["league"]).rank(method="dense")
    is_same_team = rows.duplicated(TEAM)
    was_absent = (season_number.diff() > 1) | (rows["date"].diff() > LONGEST_BREAK)
    starts_spell = ~is_same_team | was_absent
    return rows.assign(
        points=np.select([margin > 0, margin == 0], [WIN, DRAW], 0),
        goal_difference=margin,
        xg_difference=rows["xg_for"] - rows["xg_against"],
        week=rows.groupby(TEAM_SEASON).cumcount() + 1,
        spell=starts_spell.cumsum(),
    )


def halfway(season: pd.DataFrame) -> int:
    """Of one league's season: a round against every other team, or half of a longer schedule."""
    return int(max(season["team"].nunique() - 1, season["week"].max() // 2))


def is_comparable(season: pd.DataFrame, week: int) -> bool:
    """Whether every team has played about `week` matches. In a cup, or a file of one club's matches, most have not."""
    return bool(season.groupby("team").size().min() >= LEAST_SHARE_PLAYED * week)


def ranking(season: pd.DataFrame, week: int) -> pd.DataFrame:
    """After each team's first `week` matches. `gap` is positive for a team that the table ranks below its xG."""
    if not 1 <= week <= season["week"].max():
        raise SoccerhaError(f"--week must be from 1 to {season['week'].max()} in {season['season'].iloc[0]}.")
    teams = season[season["week"] <= week].groupby(TEAM_SEASON, as_index=False)
    table = teams[[*TOTALS, "goal_difference", "xg_difference"]].sum().assign(matches=teams.size()["size"])
    table = table.sort_values(["points", "goal_difference", "goals_for"], ascending=False, ignore_index=True)
    rank, xg_rank = table.index + 1, table["xg_difference"].rank(ascending=False, method="first").astype(int)
    return _with_ratios(table.assign(week=week, rank=rank, xg_rank=xg_rank, gap=rank - xg_rank))


def halfway_rankings(rows: pd.DataFrame) -> pd.DataFrame:
    """Of every season that got that far."""
    seasons = [season for _, season in rows.groupby(["league", "season"]) if season["week"].max() >= halfway(season)]
    seasons = [season for season in seasons if is_comparable(season, halfway(season))]
    return pd.concat([ranking(season, halfway(season)) for season in seasons] or [pd.DataFrame()], ignore_index=True)


def long_term_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    """Of the teams that played in every season of their league."""
    seasons = rows.groupby(TEAM)["season"].transform("nunique")
    teams = rows[seasons == rows.groupby("league")["season"].transform("nunique")].groupby(TEAM, as_index=False)
    table = _with_ratios(teams[TOTALS].sum().assign(matches=teams.size()["size"]))
    return table.sort_values("offensive_ratio", ascending=False, ignore_index=True)


def short_term_ratios(rows: pd.DataFrame, length: int) -> pd.DataFrame:
    """Over matches 1 to `length` of a season, and so on. A shorter run at its end is not used."""
    runs = rows.assign(first_week=(rows["week"] - 1) // length * length + 1).groupby(
        [*TEAM_SEASON, "first_week"], as_index=False
    )
    return _with_ratios(runs[TOTALS].sum()[runs.size()["size"] == length])


def ratio_spread(rows: pd.DataFrame, long_term: pd.DataFrame, lengths: tuple[int, ...] = (5, 10)) -> pd.DataFrame:
    """Quartiles of the short-term ratios, and the shares beyond the most extreme long-term ones."""
    records = []
    for length in lengths:
        runs = short_term_ratios(rows, length)
        for name in RATIOS:
            values, lowest, highest = runs[name].dropna(), long_term[name].min(), long_term[name].max()
            if len(values) and pd.notna(lowest):
                quartiles = dict(zip(("q1", "q2", "q3"), np.quantile(values, [0.25, 0.5, 0.75]), strict=True))
                beyond = {"below": (values < lowest).mean(), "above": (values > highest).mean()}
                head = {"ratio": name.removesuffix("_ratio"), "matches": length, "runs": len(values)}
                records.append(head | quartiles | {"lowest": lowest, "highest": highest} | beyond)
    return pd.DataFrame(records)


def _with_ratios(table: pd.DataFrame) -> pd.DataFrame:
    expected = table[["xg_for", "xg_against"]].replace(0, np.nan)
    return table.assign(
        offensive_ratio=table["goals_for"] / expected["xg_for"],
        defensive_ratio=table["goals_against"] / expected["xg_against"],
    )
