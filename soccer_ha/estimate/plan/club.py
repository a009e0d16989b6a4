"""Which club a question is about: the one that `--team` names, or the one that plays in every match."""

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import find_club, name_key

CLUB_COLUMN = "club"
"""In the rows: the name of the club asked about, in its own matches."""


def with_club(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The leagues in which the club plays, with its matches marked."""
    clubs = list(pd.unique(table[list(SIDES)].to_numpy().ravel()))
    found = find_club(name, clubs, f"The data has no team {name!r}.", f"Its teams include {', '.join(clubs[:5])}.")
    spellings = [club for club in clubs if name_key(club) == name_key(found)]
    own = table[table[list(SIDES)].isin(spellings).any(axis=1)]
    for season, leagues in own.groupby("season")["league"].unique().items():
        if len(leagues) > 1:
            raise SoccerhaError(
                f"{name} plays in both {leagues[0]} and {leagues[1]} in {season}, so it may be two clubs. "
                "Name the leagues to follow it through with --league."
            )
    marks = pd.Series(spellings[0], own.index, "str")
    return table[table["league"].isin(own["league"])].assign(**{CLUB_COLUMN: marks})


def only_club_note(club: str) -> str:
    return (
        f"these are the matches of {club} alone, so the answer is about that club: its home matches against its away "
        "matches, in which its opponents' home advantage has an equal part. To set it against its league, give the "
        "whole league's matches and --team."
    )
