"""Who the opponent is, in a log that leaves it out or calls it by another name."""

import pandas as pd

from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import AWAY, HOME, SITE


def opponents_by_match_id(sheet: Sheet, rows: pd.DataFrame, match_id: str) -> pd.Series:
    """An id that was given to two matches is told apart by their dates."""
    is_reused = rows["home"].groupby(rows[match_id], dropna=False).transform("size") > 2
    match = [rows[match_id], rows["date"].where(is_reused)]
    teams = rows["home"].groupby(match, dropna=False)
    problem = (
        f"the rows with this {match_id} do not hold two teams. Add the opponent's row, or name the opponents with "
        "--column opponent=HEADER."
    )
    sheet.reject("it has no one opponent", dict.fromkeys(rows.index[teams.transform("nunique") != 2], problem))
    first = teams.transform("first")
    second = rows["home"].mask(rows["home"] == first).groupby(match, dropna=False).transform("first")
    return second.where(rows["home"] == first, first)


def opponents_by_their_own_names(rows: pd.DataFrame, outcome: str) -> pd.Series:
    """A club may be "Wolves" as an opponent and "Wolverhampton Wanderers" as a team.

    A name that is only ever an opponent is the team, itself never an opponent, whose rows mirror most of its rows.
    """
    scored = rows.dropna(subset=["date", f"home_{outcome}", f"away_{outcome}"])
    own, other = scored[f"home_{outcome}"], scored[f"away_{outcome}"]
    strangers = pd.DataFrame({"name": scored["away"], "for": other, "against": own})
    strangers = strangers.assign(date=scored["date"], site=scored[SITE].replace({HOME: AWAY, AWAY: HOME}))
    teams = pd.DataFrame({"team": scored["home"], "for": own, "against": other})
    teams = teams.assign(date=scored["date"], site=scored[SITE])
    strangers, teams = strangers[~scored["away"].isin(rows["home"])], teams[~scored["home"].isin(rows["away"])]
    votes = strangers.merge(teams).value_counts(["name", "team"])
    appearances = strangers["name"].value_counts()
    names: dict[str, str] = {}
    for (name, team), count in votes.items():
        if count >= 2 and count > appearances[name] / 2 and name not in names and team not in names.values():
            names[name] = team
    renamed = rows["away"].replace(names)
    return renamed.mask(renamed == rows["home"], rows["away"])
