"""Which matches a list of goals does not cover, and which it contradicts."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.studies.readers.event_lists import SCORE, cause_and_remedy
from soccer_ha.studies.readers.faults import Fault


def uncovered(matches: pd.DataFrame, goals: pd.DataFrame) -> pd.Series:
    """A season with no listed goal, or its weeks before the first or after the last, if they had goals.

    Their goalless matches count too. To keep those alone would mimic an effect of the first goal.
    """
    seasons = [matches["league"], matches["season"]]
    listed = matches["date"].where(matches.index.isin(goals["match"])).groupby(seasons)
    first, last = listed.transform("min"), listed.transform("max")
    scored = matches[SCORE].sum(axis=1) > 0
    outside = pd.Series(False, matches.index)
    for stretch in (first.isna(), matches["date"] < first, matches["date"] > last):
        outside |= stretch & (stretch & scored).groupby(seasons).transform("any").astype(bool)
    return outside


def match_faults(matches: pd.DataFrame, goals: pd.DataFrame) -> Iterator[Fault]:
    for row in goals[goals["problem"].notna()].itertuples():
        yield Fault(row.match, *cause_and_remedy(row.problem), row.where)
    for label in matches.index[matches[SCORE].isna().any(axis=1)]:
        yield Fault(label, "the score is missing", "Add it")

    scores, places = matches[SCORE].dropna().astype(int), goals.groupby("match")["where"].first()
    sides = pd.DataFrame({"home_goals": goals["by_home"], "away_goals": ~goals["by_home"]})
    listed, in_normal_time = (
        counted.groupby(goals["match"]).sum().reindex(scores.index, fill_value=0)
        for counted in (sides, sides[~goals["extra_time"]])
    )
    for label in scores.index[(listed != scores).any(axis=1) & (in_normal_time != scores).any(axis=1)]:
        cause = "the listed goals make {}-{}, but the score is {}-{}".format(*listed.loc[label], *scores.loc[label])
        yield Fault(label, cause, "List each goal once, for the team it counts for", places.get(label, ""))

    running = sides.groupby(goals["match"]).cumsum().set_axis(["home_after", "away_after"], axis=1)
    for row in goals[(running - goals[running.columns]).abs().gt(0).any(axis=1)].itertuples():
        yield Fault(row.match, "the running score contradicts the goals' minutes and teams", "Correct it", row.where)
