"""Find the two rows of each match in a team log."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files.sites import AWAY, HOME, NEUTRAL, SITE

OTHER_SITE = {HOME: AWAY, AWAY: HOME, NEUTRAL: NEUTRAL}
REVERSED = (r"(\d+)-(\d+)", r"\2-\1")


def common_views(rows: pd.DataFrame, outcome: str, match_id: str | None) -> pd.DataFrame:
    """Each row as its match's alphabetically first team sees it, so that two rows that agree are equal."""
    team, opponent = (rows[side].map({name: name_key(name) for name in rows[side].unique()}) for side in SIDES)
    own, other = (rows[f"{side}_{outcome}"].astype("Int64").fillna(-1).astype("str") for side in SIDES)
    is_first = team < opponent
    # Some files number their rows, not their matches.
    ids_are_shared = match_id is not None and rows[match_id].duplicated().mean() > 0.25
    context = rows.reindex(columns=["league", "season", "date", match_id if ids_are_shared else ""]).astype("str")
    return (
        context.set_axis(["league", "season", "date", "id"], axis=1)
        .fillna("")
        .assign(
            team=team,
            opponent=opponent,
            is_first=is_first,
            teams=(team + "\n" + opponent).where(is_first, opponent + "\n" + team),
            site=rows[SITE].where(is_first, rows[SITE].map(OTHER_SITE)),
            score=(own + "-" + other).where(is_first, other + "-" + own).mask((own == "-1") | (other == "-1"), ""),
        )
    )


def pair_rows(views: pd.DataFrame, has_both_scores: bool) -> tuple[dict[int, int], dict[int, int]]:
    """The later line of each match by its earlier line, where they agree and where they do not."""
    match = ["league", "season", "teams"]
    agreeing = _pair_by(views, [*match, "id", "date", "site", "score"])
    dated, numbered = ((views[name] != "").any() for name in ("date", "id"))
    looser = []
    if numbered:
        looser.append(["teams", "id"])
    if dated:
        looser += [["teams", "id", "date", "score"], ["teams", "id", "date"]]
    if _is_two_sided(views, agreeing) and not numbered:
        looser.append([*match, "site", "score"] if dated and has_both_scores else [*match, "site"])
    disagreeing: dict[int, int] = {}
    for key in looser:
        paired = agreeing | disagreeing
        disagreeing |= _pair_by(views.drop([*paired, *paired.values()]), key)
    paired = agreeing | disagreeing
    disagreeing |= _pair_misnamed(views.drop([*paired, *paired.values()]))
    # One team's row may lack the score, or call the season by another name.
    harmless = {first: second for first, second in disagreeing.items() if not differences(views, first, second)}
    return agreeing | harmless, {first: second for first, second in disagreeing.items() if first not in harmless}


def _is_two_sided(views: pd.DataFrame, pairs: dict[int, int]) -> bool:
    return 2 * len(pairs) > len(views) / 2


def _pair_misnamed(views: pd.DataFrame) -> dict[int, int]:
    """Rows that give one team the same day, site and score, but spell the other team differently."""
    views = views[(views["date"] != "") & (views["score"] != "")]
    other_way = views.assign(
        site=views["site"].map(OTHER_SITE), score=views["score"].str.replace(*REVERSED, regex=True)
    )
    own, opposite = views.where(views["is_first"], other_way, axis=0), other_way.where(views["is_first"], views, axis=0)
    lines = {(row.team, row.date, row.site, row.score): row.Index for row in own.itertuples()}
    pairs: dict[int, int] = {}
    used: set[int] = set()
    for row in opposite.itertuples():
        line = lines.get((row.opponent, row.date, row.site, row.score))
        if line is not None and used.isdisjoint((line, row.Index)):
            pairs[min(line, row.Index)] = max(line, row.Index)
            used |= {line, row.Index}
    return pairs


def unanswered(views: pd.DataFrame, pairs: dict[int, int]) -> pd.Index:
    """In a log that has both rows of most matches, the lone results whose opponent is logged that season."""
    if not _is_two_sided(views, pairs):
        return views.index[:0]
    season = views["league"] + "\n" + views["season"] + "\n"
    logged = (season + views["opponent"]).isin(season + views["team"]) & (views["score"] != "")
    return views.index[logged].difference([*pairs, *pairs.values()])


def _pair_by(views: pd.DataFrame, key: Sequence[str]) -> dict[int, int]:
    """Rows that share a key are paired in their order, as the two games of a doubleheader are."""
    lines: dict[tuple[str, ...], dict[bool, list[int]]] = defaultdict(lambda: {True: [], False: []})
    for line, is_first, *values in views[["is_first", *key]].itertuples():
        lines[tuple(values)][is_first].append(line)
    pairs = (pair for sides in lines.values() for pair in zip(sides[True], sides[False], strict=False))
    return {min(pair): max(pair) for pair in pairs}


def differences(views: pd.DataFrame, first: int, second: int) -> list[str]:
    subjects = {"teams": "a team's name", "date": "the date", "site": "where it was played", "score": "the score"}
    told = {name: {views.at[first, name], views.at[second, name]} - {""} for name in subjects}
    return [subject for name, subject in subjects.items() if len(told[name]) > 1]
