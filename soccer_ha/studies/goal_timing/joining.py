"""Find each goal's match among the results."""

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.duplicates import SCORE, pair_teams
from soccer_ha.sources.one_input import INPUT

KEY = ["date", *SIDES]
DAY = pd.Timedelta(days=1)


def covered_days(matches: pd.DataFrame) -> pd.Index:
    spans = matches.groupby(["league", "season"])["date"].agg(["min", "max"])
    return pd.Index([day for first, last in spans.to_numpy() for day in pd.date_range(first - DAY, last + DAY)])


def join_goals(goals: pd.DataFrame, matches: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The goals in order, with the label of their `match`; and the team names that were paired by results."""
    spellings = {name_key(name): name for name in pd.concat([matches[side] for side in SIDES]).unique()}
    goals = goals.assign(**{side: [spellings.get(name_key(name), name) for name in goals[side]] for side in SIDES})
    paired = _paired_names(goals, matches)
    goals = goals.assign(**{side: [paired.get(name, name) for name in goals[side]] for side in SIDES})

    labels = {tuple(key): label for label, *key in matches[KEY].itertuples()}
    found = []
    for where, date, home, away in goals[["where", *KEY]].itertuples(index=False):
        for name in (home, away):
            if name_key(name) not in spellings:
                raise SoccerhaError(
                    f"{where}: the results have no team {name!r}, and its dates and scores single out no other. "
                    f'Add --rename "{name}=NAME", with its name in the results.'
                )
        # Time zones can put one match on neighbouring days.
        keys = [(day, home, away) for day in (date, date - DAY, date + DAY) if (day, home, away) in labels]
        if not keys:
            raise SoccerhaError(
                f"{where}: the results have no match {home} v {away} within a day of {date:%Y-%m-%d}. "
                "Correct the date or the teams, or add the result."
            )
        found.append(labels[keys[0]])
    ordered = goals.assign(match=found, number=goals["home_after"] + goals["away_after"], row=range(len(goals)))
    return ordered.sort_values(["match", "minute", "number", "added", "row"]), paired


def _paired_names(goals: pd.DataFrame, matches: pd.DataFrame) -> dict[str, str]:
    sides = goals.assign(home_goals=goals["by_home"], away_goals=~goals["by_home"])
    scores = sides.groupby(KEY, as_index=False)[SCORE].sum()
    inputs = [table[[*KEY, *SCORE]].assign(league="", **{INPUT: i}) for i, table in enumerate((matches, scores))]
    return pair_teams(pd.concat(inputs, ignore_index=True))[1]
