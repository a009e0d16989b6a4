"""Warnings about what is odd in a sample of shots but may be true, such as a match with no shot after half-time."""

import difflib
from collections.abc import Iterator
from itertools import pairwise, permutations

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import SIMILARITY
from soccer_ha.studies.readers.faults import match_title
from soccer_ha.studies.readers.shots.shot_table import Shots
from soccer_ha.text import counted

MAX_NAMED = 10
EARLY_END = 45
NEARLY_WHOLE = 0.95
SHORT_BREAK = pd.Timedelta(days=30)


def oddities(sample: Shots) -> list[str]:
    matches, by_match = sample.matches, sample.shots.groupby("match")
    last = by_match["minute"].max().reindex(matches.index)
    doubts = {
        "with a goal that has no row, so xG is probably too low": matches["missing_goals"] > 0,
        f"with no shot after minute {EARLY_END}, so xG is probably too low": last <= EARLY_END,
        "in which a side has no shot, and so 0 xG": by_match["side"].nunique().reindex(matches.index).fillna(0) < 2,
        "with a row that repeats another, so xG may be too high": by_match["repeated"].sum().reindex(matches.index) > 0,
    }
    notes = [
        _listed(f"{reason} (kept)", [match_title(match) for _, match in matches[odd].iterrows()])
        for reason, odd in doubts.items()
        if odd.any()
    ]
    if absent := list(_absent_fixtures(matches)):
        notes.append(_listed("of a double round robin missing from the sample", absent))
    return [*notes, *_renamed_between_seasons(matches), *_split_leagues(matches)]


def _listed(reason: str, names: list[str]) -> str:
    rest = f"; and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return f"{counted(len(names), 'match', 'matches')} {reason}: {'; '.join(names[:MAX_NAMED])}{rest}."


def _absent_fixtures(matches: pd.DataFrame) -> Iterator[str]:
    """Only of seasons that are nearly whole: others are unfinished, or have another format."""
    for (_, season), rows in matches.groupby(["league", "season"]):
        teams, played = {*rows["home"], *rows["away"]}, set(zip(rows["home"], rows["away"], strict=True))
        if len(played) >= NEARLY_WHOLE * len(teams) * (len(teams) - 1):
            yield from (f"{home} v {away} in {season}" for home, away in sorted(set(permutations(teams, 2)) - played))


def _renamed_between_seasons(matches: pd.DataFrame) -> Iterator[str]:
    """A team that arrives as one of a similar name leaves."""
    for _, league in matches.groupby("league"):
        seasons = {name: {*rows["home"], *rows["away"]} for name, rows in league.groupby("season", sort=False)}
        for earlier, later in pairwise(seasons):
            left = sorted(seasons[earlier] - seasons[later])
            for new in sorted(seasons[later] - seasons[earlier]):
                near = difflib.get_close_matches(new, left, 1, SIMILARITY)
                if alike := near or [old for old in left if old in new or new in old]:
                    yield f"In {later}, {new!r} may be {alike[0]!r}. If so, add --rename '{new}={alike[0]}'."


def _split_leagues(matches: pd.DataFrame) -> Iterator[str]:
    """Files such as first.csv and second.csv each name a league."""
    sides = pd.concat([matches.assign(team=matches[side]) for side in SIDES], ignore_index=True).sort_values("date")
    last = sides.groupby("team")[["league", "date"]].shift()
    moved = sides[(sides["league"] != last["league"]) & (sides["date"] - last["date"] <= SHORT_BREAK)]
    if len(moved):
        match = moved.iloc[0]
        yield (
            f"{match['team']} plays in the leagues {last.at[match.name, 'league']!r} and {match['league']!r} within "
            f"a month, in {match['season']}. If they are one, name it with --league-name."
        )
