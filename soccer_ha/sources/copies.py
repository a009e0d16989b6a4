"""Keep one row for each match that is listed twice, without losing the second game of a doubleheader."""

import re
from collections.abc import Collection

import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED
from soccer_ha.sources.one_input import INPUT
from soccer_ha.sources.same_results import RESULT, result_code, scores_of

PREFERENCE = {AWARDED: 0, PLAYED: 1, UNPLAYED: 2}
GAME_COLUMNS = re.compile(
    r"(game|match|fixture|event)(id|pk|no|nr|num|number)?|numberofgame|dh|doubleheader|daynight"
    r"|(game|match|start|kickoff|local)?time(et|utc|local)?|start(et)?|kickoff"
)
MIN_DOUBLEHEADERS, MIN_FIXTURES, REGULAR_SHARE = 3, 10, 0.9
MIN_UNDATED_COPIES, COPIED_SHARE = 10, 0.9


def marks_games(column: str) -> bool:
    """Whether a column can tell one game of a day from the next."""
    return bool(GAME_COLUMNS.fullmatch(re.sub(r"[\W_]", "", column)))


def _meetings(table: pd.DataFrame) -> pd.Series:
    """A number for each league, day and pair of teams. A match with no date has one of its own."""
    swapped = table["home"] > table["away"]
    pair = [table["home"].mask(swapped, table["away"]), table["away"].mask(swapped, table["home"])]
    numbers = table.groupby([table["league"], table["date"], *pair], sort=False).ngroup()
    return numbers.fillna(-1 - table.index.to_series()).astype(int)


def number_matches(table: pd.DataFrame, registered: Collection[str]) -> tuple[pd.Series, pd.Index]:
    """A number that only copies of one match share; and the second games that nothing but their score tells apart.

    The `registered` football leagues have no doubleheaders.
    """
    meeting = _meetings(table)
    rows = table[meeting.duplicated(keep=False) & ~table["league"].isin(registered)]
    day_in_input = [meeting[rows.index], rows[INPUT]]
    marks = [rows[name] for name in rows if marks_games(name)]
    game = rows.groupby([*day_in_input, *marks], dropna=False).ngroup()
    by_score = _second_scores(table, rows, game)
    game = rows.groupby([game, _winning_scores(rows).where(game.isin(game[by_score]))], dropna=False).ngroup()

    # Other inputs may list a day's games in another order, so between inputs a game is known by its score.
    several = game.groupby(day_in_input).transform("nunique").groupby(meeting).transform("max") > 1
    score = [day_in_input[0], _winning_scores(rows).fillna(-1)]
    repeat = game.groupby([*score, rows[INPUT]]).rank(method="dense")
    numbers = rows.groupby([*score, repeat]).ngroup()[several] + len(table)
    return numbers.reindex(table.index).fillna(meeting).astype(int), by_score


def _winning_scores(rows: pd.DataFrame) -> pd.Series:
    """A result that reads the same whichever side is named first."""
    home, away = scores_of(rows[RESULT])
    return rows[RESULT].mask(rows["home"] > rows["away"], result_code(away, home))


def _second_scores(table: pd.DataFrame, rows: pd.DataFrame, game: pd.Series) -> pd.Index:
    """Another score on the same day is another game, unless it is a rare extra in a round-robin: then it is a slip."""
    played = rows[rows["status"] == PLAYED].assign(game=game, score=_winning_scores(rows))
    distinct = played.drop_duplicates(["game", "score"])
    seconds = distinct[distinct.duplicated("game")]
    keys = ["league", "season", INPUT]
    rare = seconds[seconds.groupby(keys)["game"].transform("size") < MIN_DOUBLEHEADERS]
    if rare.empty:
        return seconds.index
    listings = table.groupby([*keys, *SIDES]).size()
    regular = (listings == listings.groupby(keys).transform("median")).groupby(keys).agg(["mean", "size"])
    round_robins = regular.index[(regular["mean"] >= REGULAR_SHARE) & (regular["size"] >= MIN_FIXTURES)]
    return seconds.index.drop(rare.index[pd.MultiIndex.from_frame(rare[keys]).isin(round_robins)])


def merge_copies(table: pd.DataFrame, match: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per `match`, and the dropped copies with the `kept` row's label and whether they `agree` or `conflict`.

    An awarded copy is kept before a played one, and that before a fixture; otherwise the first. Copies that agree
    fill in each other's gaps.
    """
    copies = table[match.duplicated(keep=False)].copy()
    if copies.empty:
        return table, copies.assign(kept=0, agree=False, conflict=False)
    copies = copies.loc[copies["status"].map(PREFERENCE).sort_values(kind="stable").index]
    kept = copies.index.to_series().groupby(match).transform("first")
    same = copies[["home", "status", RESULT]].fillna({RESULT: -1})
    agrees = pd.Series((same.to_numpy() == same.loc[kept].to_numpy()).all(axis=1), copies.index)
    merged = copies[agrees].groupby(kept[agrees]).first().copy()
    merged["neutral"] = copies.loc[agrees, "neutral"].groupby(kept[agrees]).any()
    dropped = copies.assign(kept=kept, agree=agrees, conflict=~agrees & ~_is_fixture(copies))[kept != copies.index]
    unique = pd.concat([table.drop(copies.index), merged.astype(table.dtypes)]).sort_index()
    return unique, dropped.sort_index()


def _is_fixture(table: pd.DataFrame) -> pd.Series:
    """An abandoned match is unplayed too, but has a score."""
    return (table["status"] == UNPLAYED) & table[RESULT].isna()


def superseded_fixtures(table: pd.DataFrame) -> pd.Index:
    """Fixtures that an older input lists under a date from which they were later moved."""
    keys = ["league", "season", *SIDES]
    pending = table.loc[_is_fixture(table), [*keys, INPUT]]
    if pending.empty or table[INPUT].nunique() == 1:
        return pending.index[:0]
    listed = table.groupby([*keys, INPUT]).size().groupby(keys).max()
    ranked = table.loc[table["status"].map(PREFERENCE).sort_values(kind="stable").index, keys]
    rank = ranked.groupby(keys).cumcount()[pending.index]
    most = listed.reindex(pd.MultiIndex.from_frame(pending[keys])).to_numpy()
    return pending.index[rank.to_numpy() >= most]


def undated_copies(table: pd.DataFrame) -> pd.Index:
    """With no dates, a repeated score proves nothing. Only a season that another input has nearly whole is a copy."""
    if table["date"].notna().all() or table[INPUT].nunique() == 1:
        return table.index[:0]
    rows = table[[INPUT, "league", "season", *SIDES, RESULT]].assign(undated=table["date"].isna()).dropna()
    # Dated seasons are numbered first, so that theirs are the rows that stay.
    rows["part"] = rows.groupby(["undated", INPUT, "league", "season"]).ngroup()
    rows["repeat"] = rows.groupby(["part", *SIDES, RESULT]).cumcount()
    pairs = rows[rows["undated"]].reset_index().merge(rows, on=[*SIDES, RESULT, "repeat"], suffixes=("", "_other"))
    pairs = pairs[(pairs["part"] > pairs["part_other"]) & (pairs[INPUT] != pairs[f"{INPUT}_other"])]
    shared = pairs.groupby(["part", "part_other"])["index"].transform("size")
    sizes = rows["part"].value_counts()
    smaller = pairs[["part", "part_other"]].apply(lambda parts: parts.map(sizes)).min(axis=1)
    return pd.Index(pairs.loc[(shared >= MIN_UNDATED_COPIES) & (shared >= COPIED_SHARE * smaller), "index"].unique())
