"""Make several inputs agree: one name per league and team, and one row per match."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED

INPUT = "_input"
SCORE = ["home_goals", "away_goals"]
MIN_VOTES, MIN_AGREEMENT = 5, 0.8
PREFERENCE = {AWARDED: 0, PLAYED: 1, UNPLAYED: 2}


def adopted_leagues(table: pd.DataFrame, guessed: pd.Series) -> dict[str, str]:
    """A league that is named after its file takes the name of one with which it shares matches."""
    if not guessed.any() or table["league"].nunique() == 1:
        return {}
    order = guessed.sort_values(kind="stable").index
    ordered = table.loc[order]
    keys = ["date", *SIDES, *table.columns.intersection(SCORE)]
    first = ordered.groupby(keys, dropna=False, sort=False)["league"].transform("first")
    shared = guessed[order] & (first != ordered["league"])
    return dict(zip(ordered.loc[shared, "league"], first[shared], strict=True))


def pair_teams(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Where two inputs give the same matches other team names, use the earlier input's."""
    paired: dict[str, str] = {}
    if not set(SCORE) <= set(table.columns):
        return table, paired
    names = table[["date", *SIDES, *SCORE]].copy()
    for rows, other_rows in _overlapping(table):
        while renames := _paired_names(names.loc[rows], names.loc[other_rows]):
            names.loc[other_rows, list(SIDES)] = names.loc[other_rows, list(SIDES)].replace(renames)
            paired |= renames
    return table.assign(home=names["home"], away=names["away"]), paired


def _overlapping(table: pd.DataFrame) -> Iterator[tuple[pd.Index, pd.Index]]:
    groups = table.groupby(["league", INPUT])
    for league, spans in groups["date"].agg(["min", "max"]).groupby("league"):
        for first, second in combinations(spans.droplevel("league").itertuples(), 2):
            if first.min <= second.max and second.min <= first.max:
                yield tuple(table.index[groups.indices[league, span.Index]] for span in (first, second))


def _paired_names(known: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
    """Each match on the same date with the same score is a vote; one against the same opponent is decisive."""
    ours, theirs = _team_rows(known), _team_rows(other)
    unknown = theirs[~theirs["team"].isin(ours["team"]) & theirs["date"].isin(ours["date"])]
    pairs = unknown.merge(
        ours[~ours["team"].isin(theirs["team"])], on=["date", "side", *SCORE], suffixes=("", "_known")
    )
    pairs["votes"] = np.where(pairs["opponent"] == pairs["opponent_known"], MIN_VOTES, 1)
    tally = pairs.groupby(["team", "team_known"], as_index=False)["votes"].agg(["sum", "size"])
    agreed = tally["size"] >= MIN_AGREEMENT * tally["team"].map(unknown["team"].value_counts()).astype(float)
    tally = tally[agreed & (tally["sum"] >= MIN_VOTES)]
    tally = tally.drop_duplicates("team", keep=False).drop_duplicates("team_known", keep=False)
    return dict(zip(tally["team"], tally["team_known"], strict=True))


def _team_rows(matches: pd.DataFrame) -> pd.DataFrame:
    scored = matches.dropna(subset=SCORE)
    views = (("home", "away"), ("away", "home"))
    return pd.concat([scored.rename(columns={a: "team", b: "opponent"}).assign(side=a) for a, b in views])


def merge_copies(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per match, and the dropped copies with the `kept` row's label and whether they `conflict`.

    An awarded copy is kept before a played one, and that before a fixture; otherwise the first. Copies that agree
    fill in each other's gaps.
    """
    swapped = table["home"] > table["away"]
    pair = [table["home"].mask(swapped, table["away"]), table["away"].mask(swapped, table["home"])]
    match = table.groupby([table["league"], table["date"], *pair], sort=False).ngroup()
    copies = table[match.duplicated(keep=False)].copy()
    copies = copies.loc[copies["status"].map(PREFERENCE).sort_values(kind="stable").index]
    kept = copies.index.to_series().groupby(match).transform("first")
    compared = copies[["home", "status", *table.columns.intersection([*SCORE, "home_points", "away_points"])]]
    same = compared.astype("str").fillna("")
    agrees = pd.Series((same.to_numpy() == same.loc[kept].to_numpy()).all(axis=1), copies.index)
    merged = copies[agrees].groupby(kept[agrees]).first().copy()
    merged["neutral"] = copies.loc[agrees, "neutral"].groupby(kept[agrees]).any()
    dropped = copies.assign(kept=kept, conflict=~agrees & (copies["status"] != UNPLAYED))[kept != copies.index]
    unique = pd.concat([table.drop(copies.index), merged.astype(table.dtypes)]).sort_index()
    return unique, dropped.sort_index()


def superseded_fixtures(table: pd.DataFrame) -> pd.Index:
    """Fixtures that an older input lists under a date from which they were later moved."""
    keys = ["league", "season", *SIDES]
    pending = table.loc[table["status"] == UNPLAYED, [*keys, INPUT]]
    if pending.empty or table[INPUT].nunique() == 1:
        return pending.index[:0]
    listed = table.groupby([*keys, INPUT]).size().groupby(keys).max()
    ranked = table.loc[table["status"].map(PREFERENCE).sort_values(kind="stable").index]
    rank = ranked.groupby(keys).cumcount()[pending.index]
    meetings = listed.reindex(pd.MultiIndex.from_frame(pending[keys])).to_numpy()
    return pending.index[rank.to_numpy() >= meetings]
