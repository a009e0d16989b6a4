"""Each team's record before each match, and the play-offs that were seeded by it. See docs/models.md."""

import numpy as np
import pandas as pd

from soccer_ha.model.terms.earlier_results import MEASURES, PLAY_OFF, RECORD_COLUMNS, SEEDED

AVERAGE_MATCHES = 3
"""A record is shrunk as if the team had also drawn so many."""
FORM_MATCHES = 5
FIRST_OUT = 0.15
"""A regular season is as long as that of the team at this quantile of the matches played."""
MIN_REGULAR_MATCHES, MIN_TIES = 4, 5
BY_RECORD = 0.8
"""Play-offs were seeded by record if the better record had more of the home matches in this share of their ties."""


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
    by_record = _follow_the_record(rows[is_play_off], (home["table"] - away["table"])[is_play_off])
    return pd.DataFrame(columns).assign(**{PLAY_OFF: is_play_off, SEEDED: is_play_off & by_record})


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


def _follow_the_record(play_offs: pd.DataFrame, gap: pd.Series) -> bool:
    """A tie is all the matches between two teams, and is judged by their records before its first."""
    hosted = play_offs[~play_offs["neutral"]].sort_values("date", kind="stable")
    in_order = hosted["home"] < hosted["away"]
    first, second = hosted["home"].where(in_order, hosted["away"]), hosted["away"].where(in_order, hosted["home"])
    side = 2 * in_order.astype(int) - 1
    ties = pd.DataFrame({"hosting": side, "gap": side * gap[hosted.index]}).groupby([hosted["season"], first, second])
    agreement = np.sign(ties["hosting"].sum() * ties["gap"].first())
    decided = agreement[agreement != 0]
    return len(decided) >= MIN_TIES and bool((decided > 0).mean() >= BY_RECORD)
