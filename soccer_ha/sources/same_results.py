"""Find the same result in two places, even under other team names or a day apart."""

from typing import TypeVar

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import SIDES

RESULT = "_result"
"""A working column: one number for both sides' goals, or else their points. Null where there is no score."""
SCORE_BASE = 10**6
DAY_SHIFTS = (0, -1, 1)
"""Time zones can put one match on neighbouring days."""
MIN_VOTES, MIN_AGREEMENT = 5, 0.8

Codes = TypeVar("Codes", int, pd.Series)


def result_codes(table: pd.DataFrame) -> pd.Series:
    """The column `RESULT`, by which scores are compared and grouped."""
    scores = table.reindex(columns=["home_goals", "away_goals", "home_points", "away_points"]).astype(float)
    goals, points = (result_code(scores[f"home_{unit}"], scores[f"away_{unit}"]) for unit in ("goals", "points"))
    return goals.fillna(points)


def result_code(home: pd.Series, away: pd.Series) -> pd.Series:
    return home * SCORE_BASE + away


def scores_of(result: Codes) -> tuple[Codes, Codes]:
    """The home and the away score that a `RESULT`, or a column of them, stands for."""
    return result // SCORE_BASE, result % SCORE_BASE


def equal_results(rows: pd.DataFrame, sources: pd.Series) -> pd.DataFrame:
    """Pairs of rows from two sources that have the same teams and score, at most a day apart.

    Columns: `row` and its `source`, `earlier_row` and its lower `earlier_source`, and the `shift` in days between them.
    """
    scored = rows[["date", *SIDES, RESULT]].dropna()
    listed = pd.DataFrame(
        {
            "result": scored.groupby([*SIDES, RESULT], sort=False).ngroup(),
            "day": scored["date"].to_numpy("datetime64[D]").astype(np.int64),
            "source": sources[scored.index],
            "row": scored.index,
        }
    )
    earlier = listed.rename(columns={"source": "earlier_source", "row": "earlier_row"})
    pairs = pd.concat(
        [listed.merge(earlier.assign(day=earlier["day"] + shift, shift=shift)) for shift in DAY_SHIFTS],
        ignore_index=True,
    )
    return pairs[pairs["source"] > pairs["earlier_source"]].drop(columns=["result", "day"])


def names_by_results(known: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
    """Teams that only `other` has, each with the team of `known` that has its results."""
    renames: dict[str, str] = {}
    while found := _elected_names(known, other):
        other = other.assign(**{side: other[side].replace(found) for side in SIDES})
        renames |= found
    return renames


def _elected_names(known: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
    """Each match with the same score within a day is a vote; one on the day against the same opponent is decisive."""
    ours, theirs = _team_rows(known), _team_rows(other)
    shifted = pd.concat(ours.assign(date=ours["date"] + pd.Timedelta(days=shift), shift=shift) for shift in DAY_SHIFTS)
    unknown = theirs[~theirs["team"].isin(ours["team"].unique()) & theirs["date"].isin(shifted["date"])]
    candidates = shifted[~shifted["team"].isin(theirs["team"].unique())]
    pairs = unknown.reset_index().merge(candidates, on=["date", "side", RESULT], suffixes=("", "_known"))
    pairs = pairs.drop_duplicates(["index", "team", "team_known"])
    pairs["votes"] = np.where((pairs["opponent"] == pairs["opponent_known"]) & (pairs["shift"] == 0), MIN_VOTES, 1)
    tally = pairs.groupby(["team", "team_known"], as_index=False)["votes"].agg(["sum", "size"])
    agreed = tally["size"] >= MIN_AGREEMENT * tally["team"].map(unknown["team"].value_counts()).astype(float)
    tally = tally[agreed & (tally["sum"] >= MIN_VOTES)]
    tally = tally.drop_duplicates("team", keep=False).drop_duplicates("team_known", keep=False)
    return dict(zip(tally["team"], tally["team_known"], strict=True))


def _team_rows(matches: pd.DataFrame) -> pd.DataFrame:
    scored = matches[["date", *SIDES, RESULT]].dropna().rename_axis(None)
    views = (("home", "away"), ("away", "home"))
    return pd.concat([scored.rename(columns={a: "team", b: "opponent"}).assign(side=a) for a, b in views])
