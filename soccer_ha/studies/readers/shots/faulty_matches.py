"""The ways in which a match's shots can contradict each other or its score."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.studies.readers.event_lists import SCORE, cause_and_remedy
from soccer_ha.studies.readers.faults import Fault, match_title
from soccer_ha.studies.readers.shots.shot_rows import OWN_GOAL
from soccer_ha.studies.readers.shots.shot_table import goal_rows

MAX_FROM_OWN_HALF = 3


def goals_listed(rows: pd.DataFrame) -> pd.DataFrame:
    """The score that the goal rows make, by match."""
    goals = goal_rows(rows)
    sides = pd.DataFrame({"home_goals": goals["for_home"], "away_goals": ~goals["for_home"]})
    return sides.groupby(goals["match"]).sum().reindex(rows["match"].unique(), fill_value=0)


def match_faults(rows: pd.DataFrame, matches: pd.DataFrame, keep_incomplete: bool) -> Iterator[Fault]:
    places = rows.groupby("match")["where"].first()
    for row in rows[rows["problem"].notna()].drop_duplicates("match").itertuples():
        yield Fault(row.match, *cause_and_remedy(row.problem), row.where)
    yield from _split_matches(matches, places)
    yield from _changing_scores(rows)
    yield from _wrong_direction(rows[rows["result"] != OWN_GOAL])
    yield from _wrong_scores(rows, matches, places, keep_incomplete)


def _split_matches(matches: pd.DataFrame, places: pd.Series) -> Iterator[Fault]:
    """A name that is spelled in two ways splits a match, so that the other team seems to play twice."""
    sides = pd.concat([matches[["league", "date", *SIDES]].assign(team=matches[side]) for side in SIDES])
    key = ["league", "date", "team"]
    for (_, _, team), same_day in sides[sides.duplicated(key, keep=False)].groupby(key):
        for label in same_day.index:
            cause = f"{team} also plays in {match_title(same_day.drop(label).iloc[0])}"
            yield Fault(label, cause, "Correct it, or join two spellings with --rename OLD=NEW", places[label])


def _changing_scores(rows: pd.DataFrame) -> Iterator[Fault]:
    differs = rows[SCORE].ne(rows.groupby("match")[SCORE].transform("first")).any(axis=1)
    for row in rows[differs].drop_duplicates("match").itertuples():
        yield Fault(row.match, "its rows give different scores", "Give the final score in every row", row.where)


def _wrong_direction(shots: pd.DataFrame) -> Iterator[Fault]:
    """A side seldom shoots from its own half, so several such shots in one match are wrong coordinates."""
    far = shots[shots["x"] < 0.5]
    far = far.assign(shots=far.groupby(["match", "side"])["x"].transform("size"))
    remedy = "Make x run along the pitch, so that both sides always attack the goal at x = 1"
    for row in far[far["shots"] > MAX_FROM_OWN_HALF].drop_duplicates("match").itertuples():
        yield Fault(row.match, f"the {row.side} side has {row.shots:.0f} shots from its own half", remedy, row.where)


def _wrong_scores(
    rows: pd.DataFrame, matches: pd.DataFrame, places: pd.Series, keep_incomplete: bool
) -> Iterator[Fault]:
    scores = matches[SCORE].dropna().astype(int)
    listed = goals_listed(rows).loc[scores.index]
    too_many, too_few = (listed > scores).any(axis=1), (listed < scores).any(axis=1)
    for label in scores.index[too_many if keep_incomplete else too_many | too_few]:
        cause = "its goal rows make {}-{}, but the score is {}-{}".format(*listed.loc[label], *scores.loc[label])
        if too_many[label]:
            remedy = "Correct the score or the rows; an own goal's side is the one that conceded it"
        else:
            remedy = "Add every goal, own goals too, or use --keep-incomplete"
        yield Fault(label, cause, remedy, places[label])
