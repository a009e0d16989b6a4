"""Make several inputs agree: one name per league and team, and one row per match."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED
from soccer_ha.sources.one_input import INPUT

SCORE = ["home_goals", "away_goals"]
MIN_RESULTS_WITHOUT_NAMES = 30
MIN_VOTES, MIN_AGREEMENT = 5, 0.8
PREFERENCE = {AWARDED: 0, PLAYED: 1, UNPLAYED: 2}


def adopted_leagues(table: pd.DataFrame, guessed: pd.Series) -> dict[str, str]:
    """A league that is named after its file takes the name of one that has nearly all the same results.

    Only the dates that both cover count. If the teams' names differ too, there must be many results.
    """
    if not set(SCORE) <= set(table.columns) or not guessed.any():
        return {}
    scored = (
        table[["league", "date", *SIDES, *SCORE]]
        .dropna()
        .loc[lambda rows: guessed[rows.index].sort_values(kind="stable").index]
    )
    leagues = dict(list(scored.groupby("league", sort=False)))
    adopted: dict[str, str] = {}
    for name, other in combinations(leagues, 2):
        if (
            other not in adopted
            and guessed[leagues[other].index].all()
            and _same_results(leagues[name], leagues[other])
        ):
            adopted[other] = adopted.get(name, name)
    return adopted


def _same_results(known: pd.DataFrame, other: pd.DataFrame) -> bool:
    shared = other[other["date"].between(known["date"].min(), known["date"].max())]
    keys = ["date", *SCORE, *(SIDES if len(shared) < MIN_RESULTS_WITHOUT_NAMES else ())]
    found = (
        pd.concat([shared.value_counts(keys), known.value_counts(keys)], axis=1).fillna(0).min(axis=1).sum()
        if len(shared)
        else 0
    )
    return bool(found and found >= 0.9 * len(shared))


def aligned_dates(table: pd.DataFrame) -> pd.Series:
    """Time zones can put one match on neighbouring days in two inputs. The earlier input's date is used."""
    if not set(SCORE) <= set(table.columns) or table[INPUT].nunique() == 1:
        return table["date"]
    keys = ["league", *SIDES, *SCORE]
    scored = table[[*keys, "date", INPUT]].dropna().reset_index()
    pairs = pd.concat(
        scored.merge(
            scored.assign(date=scored["date"] + pd.Timedelta(days=days), earlier=scored["date"]),
            on=[*keys, "date"],
            suffixes=("", "_other"),
        )
        for days in (-1, 0, 1)
    )
    pairs = pairs[pairs[INPUT] > pairs[f"{INPUT}_other"]]
    pairs = pairs[~pairs["index"].isin(pairs.loc[pairs["earlier"] == pairs["date"], "index"])]
    return pairs.groupby("index")["earlier"].first().reindex(table.index).fillna(table["date"])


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
    dropped = copies.assign(kept=kept, conflict=~agrees & ~_is_fixture(copies))[kept != copies.index]
    unique = pd.concat([table.drop(copies.index), merged.astype(table.dtypes)]).sort_index()
    return unique, dropped.sort_index()


def _is_fixture(table: pd.DataFrame) -> pd.Series:
    """An abandoned match is unplayed too, but has a score."""
    return (table["status"] == UNPLAYED) & table.reindex(columns=SCORE).isna().all(axis=1)


def superseded_fixtures(table: pd.DataFrame) -> pd.Index:
    """Fixtures that an older input lists under a date from which they were later moved."""
    keys = ["league", "season", *SIDES]
    pending = table.loc[_is_fixture(table), [*keys, INPUT]]
    if pending.empty or table[INPUT].nunique() == 1:
        return pending.index[:0]
    listed = table.groupby([*keys, INPUT]).size().groupby(keys).max()
    ranked = table.loc[table["status"].map(PREFERENCE).sort_values(kind="stable").index]
    rank = ranked.groupby(keys).cumcount()[pending.index]
    meetings = listed.reindex(pd.MultiIndex.from_frame(pending[keys])).to_numpy()
    return pending.index[rank.to_numpy() >= meetings]
