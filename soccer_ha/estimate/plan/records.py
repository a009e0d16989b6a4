"""Each team's record before each match, and the play-offs that were seeded by it. See docs/methods.md."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from soccer_ha.model.terms.earlier_results import MEASURES, PLAY_OFF, RECORD_COLUMNS, SEEDED

AVERAGE_MATCHES = 3
"""A record is shrunk as if the team had also drawn so many."""
FORM_MATCHES = 5
FIRST_OUT = 0.15
"""A regular season is as long as that of the team at this quantile of the matches played."""
MIN_REGULAR_MATCHES = 4
MAX_TIES_A_TEAM = 1.5
"""A knock-out has about one, and a second stage of groups has more."""
BY_RECORD, BY_CHANCE = 0.8, 0.01
"""Play-offs were seeded by record if the better record had more of the home matches in this share of their ties,
which tossing a coin would give no more often than this."""


def record_columns(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns that `EarlierResults` reads, from one league's dated results in the outcome that is asked about."""
    played = rows.dropna(subset=["date", "home_value", "away_value"])
    margin = played["home_value"] - played["away_value"]
    sides = pd.concat(
        [
            played[["season", "date"]].assign(team=played["home"], margin=margin),
            played[["season", "date"]].assign(team=played["away"], margin=-margin),
        ]
    )
    before = _before_each_day(sides)
    home, away = (
        played.join(before, on=["season", side, "date"])[before.columns].reindex(rows.index)
        for side in ("home", "away")
    )
    columns = {}
    for measure, (of_home, of_away) in zip(MEASURES, RECORD_COLUMNS, strict=True):
        columns[of_home], columns[of_away] = home[measure], away[measure]

    lengths = sides.groupby(["season", "team"]).size().groupby("season").quantile(FIRST_OUT, interpolation="lower")
    regular = rows["season"].map(lengths).astype(float)
    is_play_off = (np.minimum(home["matches"], away["matches"]) >= regular) & (regular >= MIN_REGULAR_MATCHES)
    seeded = _seeded_by_record(rows.assign(gap=home["table"] - away["table"])[is_play_off])
    return pd.DataFrame(columns).assign(**{PLAY_OFF: is_play_off, SEEDED: rows.index.isin(seeded)})


def _before_each_day(sides: pd.DataFrame) -> pd.DataFrame:
    """By season, team and date. Matches of the same day do not count, since their order is not known."""
    results = sides.assign(wins=np.sign(sides["margin"]), matches=1)
    days = results.groupby(["season", "team", "date"])[["wins", "margin", "matches"]].sum()
    before = days.groupby(["season", "team"]).cumsum() - days
    wins = before["wins"].groupby(["season", "team"])
    return before.assign(
        table=before["wins"] / (before["matches"] + AVERAGE_MATCHES),
        form=before["wins"] - wins.shift(FORM_MATCHES, fill_value=0),
        last=before["wins"] - wins.shift(1, fill_value=0),
    )


def _seeded_by_record(play_offs: pd.DataFrame) -> pd.Index:
    """The matches of knock-outs, if over all seasons their hosting followed the `gap` in records; or else none.

    A tie is all the matches between two teams, and is judged by their records before its first.
    """
    if play_offs.empty:
        return play_offs.index
    home, away = play_offs["home"], play_offs["away"]
    side = np.where(home < away, 1, -1)
    matches = play_offs.assign(
        first=home.where(side > 0, away),
        second=away.where(side > 0, home),
        hosting=side * ~play_offs["neutral"].to_numpy(bool),
        gap=side * play_offs["gap"],
    )
    by_tie = matches.sort_values("date", kind="stable").groupby(["season", "first", "second"], as_index=False)
    ties = by_tie.agg(hosting=("hosting", "sum"), gap=("gap", "first"))
    teams = ties.melt("season", ["first", "second"]).groupby("season")["value"].nunique()
    knock_outs = teams.index[ties.groupby("season").size() <= MAX_TIES_A_TEAM * teams]

    agreement = (ties["hosting"] * ties["gap"])[ties["season"].isin(knock_outs)]
    better, worse = int((agreement > 0).sum()), int((agreement < 0).sum())
    by_record = better >= BY_RECORD * (better + worse) and bdtr(worse, better + worse, 0.5) < BY_CHANCE
    return play_offs.index[play_offs["season"].isin(knock_outs) & by_record]
