"""Check from who wins that home and away were read the right way round, and give the user an example to check."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import PLAYED
from soccer_ha.sources.one_input import INPUT, PLACE, Notice
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.same_results import RESULT, result_codes, scores_of

MIN_DECIDED = 10
CLEAR_IN_A_LEAGUE, CLEAR_IN_A_PART = 1.96, 3.0
"""In standard deviations of the difference in wins. A league has many parts, so more is asked of each."""


def _wins(table: pd.DataFrame, results: pd.Series) -> pd.DataFrame:
    """For each match that was played at a side's own ground, whether `home` or `away` won it."""
    home, away = scores_of(results[(table["status"] == PLAYED) & ~table["neutral"]])
    return pd.DataFrame({"home": home > away, "away": away > home})


def wins_of_each_side(matches: pd.DataFrame) -> tuple[int, int]:
    home, away = _wins(matches, result_codes(matches)).sum()
    return int(home), int(away)


def example_sentences(table: pd.DataFrame, origins: Origins) -> str:
    """One match as it was understood, and the hosts' share of the wins."""
    wins = _wins(table, table[RESULT])
    decided = wins.index[wins.any(axis=1)]
    if decided.empty:
        return ""
    match = table.loc[decided[0], ["date", "home", "away", RESULT, INPUT, PLACE]]
    home, away = scores_of(int(match[RESULT]))
    day = "" if pd.isna(match["date"]) else f" on {match['date']:%Y-%m-%d}"
    return (
        f"For example, {match['home']} hosted {match['away']}{day} and {'won' if home > away else 'lost'} "
        f"{home}–{away} ({origins.of_row(match)}). Hosts won {wins['home'].sum() / len(decided):.0%} of the "
        f"{len(decided):,} matches that had a winner."
    )


def side_notices(table: pd.DataFrame, origins: Origins) -> Iterator[Notice]:
    """Judged per league, and then per input and per season, so that one misread part among many is found."""
    wins = _wins(table, table[RESULT])
    hosted = table.loc[wins.index, ["league", "season", INPUT, PLACE]]
    told: set[str] = set()
    for keys in (["league"], ["league", INPUT], ["league", "season"]):
        groups = hosted.groupby(keys).ngroup()
        totals = wins.groupby(groups).sum()
        decided = totals.sum(axis=1)
        is_unbeaten = totals.min(axis=1) == 0
        clear = CLEAR_IN_A_LEAGUE if keys == ["league"] else CLEAR_IN_A_PART
        is_reversed = totals["away"] - totals["home"] > clear * np.sqrt(decided)
        leagues = set()
        for group, total in totals[(decided >= MIN_DECIDED) & (is_unbeaten | is_reversed)].iterrows():
            rows = hosted[groups == group]
            first = rows.iloc[0]
            if first["league"] not in told:
                subject = f"{first['league']} {first['season']}" if "season" in keys else first["league"]
                start = f"Check the sides in {subject}, from {origins.of_row(first)} on"
                yield Notice(f"{start}: {_doubt(total)}", rows.index, is_about_sides=True)
                leagues.add(first["league"])
        told |= leagues


def _doubt(wins: pd.Series) -> str:
    if wins.min() == 0:
        return (
            f"the {wins.idxmax()} side wins {wins.max():,} matches and never loses. The columns may hold the winner "
            "and the loser, not the home and the away side."
        )
    return (
        f"the away side wins {wins['away']:,} matches and the home side only {wins['home']:,}, which is rare. Home "
        "and away may be exchanged in the file, unless weaker teams host, as in some cups."
    )
