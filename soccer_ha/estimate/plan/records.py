"""Each team's record before each match, and the play-offs that were seeded by it. See docs/methods.md."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from soccer_ha.arrays import Floats, Ints
from soccer_ha.model.teams import Teams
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
    margin = (rows["home_value"] - rows["away_value"]).to_numpy()
    is_played = rows["date"].notna().to_numpy() & ~np.isnan(margin)
    played, margin = rows[is_played], margin[is_played]
    teams = Teams.of(played)
    team = np.array(teams.playing(played))
    before = _before_each_day(team, pd.factorize(played["date"], sort=True)[0], np.array([margin, -margin]))
    columns: dict[str, Floats] = {}
    for measure, names in zip(MEASURES, RECORD_COLUMNS, strict=True):
        columns |= zip(names, before[measure], strict=True)

    lengths = pd.Series(np.bincount(team.ravel())).groupby(teams.season).quantile(FIRST_OUT, interpolation="lower")
    regular = lengths.to_numpy()[teams.season[team[0]]]
    is_play_off = (before["matches"].min(axis=0) >= regular) & (regular >= MIN_REGULAR_MATCHES)
    gap = before["table"][0] - before["table"][1]
    seeded = _seeded_by_record(played[is_play_off], gap[is_play_off])
    flags = {PLAY_OFF: rows.index.isin(played.index[is_play_off]), SEEDED: rows.index.isin(seeded)}
    return pd.DataFrame(columns, played.index).reindex(rows.index).assign(**flags)


def _before_each_day(team: Ints, day: Ints, margin: Floats) -> dict[str, Floats]:
    """Each side's record before the match, with the axes side and match, which `team` and `margin` have too.

    Matches of the same day do not count, since their order is not known.
    """
    n_days = day.max() + 1
    # Every team's days of play are numbered, one team after another.
    team_days, today = np.unique(team * n_days + day, return_inverse=True)
    today, first = today.reshape(team.shape), np.searchsorted(team_days, team * n_days)

    def total(values: Floats, since: Ints) -> Floats:
        running = np.append(0, np.cumsum(np.bincount(today.ravel(), values.ravel())))
        return np.asarray(running[today] - running[np.maximum(since, first)])

    wins, matches = np.sign(margin), total(np.ones(team.shape), since=first)
    return {
        "matches": matches,
        "table": total(wins, since=first) / (matches + AVERAGE_MATCHES),
        "margin": total(margin, since=first),
        "form": total(wins, since=today - FORM_MATCHES),
        "last": total(wins, since=today - 1),
    }


def _seeded_by_record(play_offs: pd.DataFrame, gap: Floats) -> pd.Index:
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
        gap=side * gap,
    )
    by_tie = matches.sort_values("date", kind="stable").groupby(["season", "first", "second"], as_index=False)
    ties = by_tie.agg(hosting=("hosting", "sum"), gap=("gap", "first"))
    teams = ties.melt("season", ["first", "second"]).groupby("season")["value"].nunique()
    knock_outs = teams.index[ties.groupby("season").size() <= MAX_TIES_A_TEAM * teams]

    agreement = (ties["hosting"] * ties["gap"])[ties["season"].isin(knock_outs)]
    better, worse = int((agreement > 0).sum()), int((agreement < 0).sum())
    by_record = better >= BY_RECORD * (better + worse) and bdtr(worse, better + worse, 0.5) < BY_CHANCE
    return play_offs.index[play_offs["season"].isin(knock_outs) & by_record]
