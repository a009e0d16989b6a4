"""Find each goal's match among the results, though the two files may differ in team names, days and sides."""

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.one_input import SetAside
from soccer_ha.sources.same_results import RESULT, names_by_results, result_codes
from soccer_ha.studies.readers.event_lists import SCORE

KEY = ["date", *SIDES]
DAY = pd.Timedelta(days=1)


def season_days(matches: pd.DataFrame) -> pd.Index:
    spans = matches.groupby(["league", "season"])["date"].agg(["min", "max"]).dropna()
    return pd.Index([day for first, last in spans.to_numpy() for day in pd.date_range(first - DAY, last + DAY)])


def with_names_of_results(goals: pd.DataFrame, matches: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Also the names that differ, and were paired by dates and scores."""
    spellings = {name_key(name): name for name in pd.concat([matches[side] for side in SIDES]).unique()}
    goals = goals.assign(**{side: [spellings.get(name_key(name), name) for name in goals[side]] for side in SIDES})
    sides = goals.assign(home_goals=goals["by_home"], away_goals=~goals["by_home"])
    scores = sides.groupby(KEY, as_index=False)[SCORE].sum()
    paired = names_by_results(*(table.assign(**{RESULT: result_codes(table)}) for table in (matches, scores)))
    return goals.assign(**{side: [paired.get(name, name) for name in goals[side]] for side in SIDES}), paired


def with_matches(goals: pd.DataFrame, matches: pd.DataFrame) -> tuple[pd.DataFrame, list[SetAside]]:
    """The goals in order, with the label of their `match`; and those that have none.

    Time zones can put one match on neighbouring days, and at a neutral ground either team may be named first.
    """
    labels = {(date, frozenset(teams)): label for label, date, *teams in matches[KEY].itertuples()}
    known = {*matches["home"], *matches["away"]}
    found, strays = {}, []
    for row, where, date, home, away in goals[["where", *KEY]].itertuples():
        keys = [(day, frozenset((home, away))) for day in (date, date - DAY, date + DAY)]
        if candidates := [labels[key] for key in keys if key in labels]:
            found[row] = candidates[0]
        elif unknown := [name for name in (home, away) if name not in known]:
            reason = f'the results have no team {unknown[0]!r}; if it has another name there, add --rename "OLD=NEW"'
            strays.append(SetAside(where, reason))
        else:
            strays.append(SetAside(where, f"the results have no {home} v {away} within a day of {date:%Y-%m-%d}"))
    goals = goals.loc[list(found)].assign(match=pd.Series(found, dtype=int))
    turned = goals["home"] != goals["match"].map(matches["home"])
    goals = goals.assign(
        by_home=goals["by_home"] != turned,
        home_after=goals["home_after"].mask(turned, goals["away_after"]),
        away_after=goals["away_after"].mask(turned, goals["home_after"]),
        number=goals["home_after"] + goals["away_after"],
        row=range(len(goals)),
    )
    return goals.drop(columns=list(SIDES)).sort_values(
        ["match", "minute", "extra_time", "number", "added", "row"]
    ), strays
