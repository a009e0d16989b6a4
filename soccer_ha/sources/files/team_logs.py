"""One row per team per match, joined into one row per match."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import OUTCOME_COLUMNS, SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files.aliases import MATCH_ID
from soccer_ha.sources.files.headers import ALIASES, NotResults, simplified
from soccer_ha.sources.files.opponents import opponents_by_match_id, opponents_by_their_own_names
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import AWAY, HOME, NEUTRAL, SITE, paired_stems
from soccer_ha.sources.one_input import SetAside

FEW_PAIRS = 5
OTHER_SITE = {HOME: AWAY, AWAY: HOME, NEUTRAL: NEUTRAL}


@dataclass(frozen=True)
class Joined:
    matches: pd.DataFrame
    """Each from the view of its first row, whose line it keeps."""
    sided: list[str]
    set_aside: list[SetAside]
    warnings: list[str]


def join_rows(sheet: Sheet, rows: pd.DataFrame, sided: Collection[str], by_signs: bool) -> Joined:
    """`by_signs` says that the sites came from "@" and "vs.", where two rows with one sign mean neutral ground."""
    outcome = "goals" if "home_goals" in rows else "points"
    has_both_scores = f"away_{outcome}" in rows
    outcomes = list(dict.fromkeys(name[5:] for name in OUTCOME_COLUMNS if name in rows))
    absent = {name: kind for name, kind in OUTCOME_COLUMNS.items() if name[5:] in outcomes and name not in rows}
    rows = rows.assign(**{name: pd.Series(None, rows.index, kind) for name, kind in absent.items()})
    match_id = next((name for name in rows.columns if simplified(name) in MATCH_ID.split()), None)
    if rows["away"].isna().all() and match_id:
        rows = rows.assign(away=opponents_by_match_id(sheet, rows, match_id))
    elif has_both_scores:
        rows = rows.assign(away=opponents_by_their_own_names(rows, outcome))

    views = _common_views(rows, outcome, match_id)
    agreeing, disagreeing = _pairs(views, has_both_scores)
    if by_signs:
        same_sign = {a: b for a, b in disagreeing.items() if _differences(views, a, b) == ["where it was played"]}
        rows = rows.assign(**{SITE: rows[SITE].mask(rows.index.isin(same_sign), NEUTRAL)})
        agreeing, disagreeing = agreeing | same_sign, {a: b for a, b in disagreeing.items() if a not in same_sign}
    warnings = [
        f"{sheet.where}, {sheet.unit} {first} and {sheet.unit} {second}: the two rows of {rows.at[first, 'home']} v "
        f"{rows.at[first, 'away']} disagree on {' and '.join(_differences(views, first, second))}. The first was kept."
        for first, second in sorted(disagreeing.items())
    ]
    if len(disagreeing) >= max(FEW_PAIRS, len(agreeing)):
        raise SoccerhaError(
            f"{warnings[0].removesuffix(' The first was kept.')} So do most matches' rows. Each row must give its "
            "own team's site and score; name them with --column site=, goals_for= and goals_against=."
        )
    set_aside = [SetAside(_place(sheet, line), "disagrees with the other team's row") for line in disagreeing.values()]
    partners = agreeing | disagreeing
    matches, stems = _one_row_each(rows, partners, [*outcomes, *sided])

    alone = ~matches.index.isin(partners)
    half = alone & matches[f"home_{outcome}"].notna() & matches[f"away_{outcome}"].isna() & (not has_both_scores)
    if half.all():
        raise NotResults(
            f"{sheet.where} gives each team's own score, but no row for its opponent. Add those rows, or name the "
            "opponent's score with --column goals_for=HEADER --column goals_against=HEADER."
        )
    set_aside += [SetAside(_place(sheet, line), "the other team's row is missing") for line in matches.index[half]]
    return Joined(matches[~half], stems, set_aside, warnings)


def _place(sheet: Sheet, line: int) -> str:
    return f"{sheet.where}, {sheet.unit} {line}"


def _common_views(rows: pd.DataFrame, outcome: str, match_id: str | None) -> pd.DataFrame:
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
            is_first=is_first,
            teams=(team + "\n" + opponent).where(is_first, opponent + "\n" + team),
            site=rows[SITE].where(is_first, rows[SITE].map(OTHER_SITE)),
            score=(own + "-" + other).where(is_first, other + "-" + own).mask((own == "-1") | (other == "-1"), ""),
        )
    )


def _pairs(views: pd.DataFrame, has_both_scores: bool) -> tuple[dict[int, int], dict[int, int]]:
    """The later line of each match by its earlier line, where they agree and where they do not."""
    match = ["league", "season", "teams"]
    agreeing = _pair_by(views, [*match, "id", "date", "site", "score"])
    two_sided = len(agreeing) * 2 > len(views) / 2
    dated, numbered = ((views[name] != "").any() for name in ("date", "id"))
    looser = []
    if numbered:
        looser.append(["teams", "id"])
    if dated:
        looser += [["teams", "id", "date", "score"], ["teams", "id", "date"]]
    if two_sided and not numbered:
        looser.append([*match, "site", "score"] if dated and has_both_scores else [*match, "site"])
    disagreeing: dict[int, int] = {}
    for key in looser:
        paired = agreeing | disagreeing
        disagreeing |= _pair_by(views.drop([*paired, *paired.values()]), key)
    # One team's row may lack the score, or call the season by another name.
    harmless = {first: second for first, second in disagreeing.items() if not _differences(views, first, second)}
    return agreeing | harmless, {first: second for first, second in disagreeing.items() if first not in harmless}


def _pair_by(views: pd.DataFrame, key: Sequence[str]) -> dict[int, int]:
    """Rows that share a key are paired in their order, as the two games of a doubleheader are."""
    lines: dict[tuple[str, ...], dict[bool, list[int]]] = defaultdict(lambda: {True: [], False: []})
    for line, is_first, *values in views[["is_first", *key]].itertuples():
        lines[tuple(values)][is_first].append(line)
    pairs = (pair for sides in lines.values() for pair in zip(sides[True], sides[False], strict=False))
    return {min(pair): max(pair) for pair in pairs}


def _differences(views: pd.DataFrame, first: int, second: int) -> list[str]:
    subjects = {"date": "the date", "site": "where it was played", "score": "the score"}
    told = {name: {views.at[first, name], views.at[second, name]} - {""} for name in subjects}
    return [subject for name, subject in subjects.items() if len(told[name]) > 1]


def _one_row_each(rows: pd.DataFrame, partners: dict[int, int], sided: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """A column on which the two rows of some match differ is each team's own, and becomes a pair."""
    first = rows.drop(list(partners.values()))
    second = rows.reindex(first.index.map(partners)).set_axis(first.index)
    other_side = {f"{side}_{stem}": f"{other}_{stem}" for stem in sided for side, other in (SIDES, SIDES[::-1])}
    joined, stems = {}, list(sided)
    for name, column in first.items():
        differs = (column.notna() & second[name].notna() & (column != second[name])).any()
        if name in other_side:
            joined[name] = column.fillna(second[other_side[name]])
        elif name in ALIASES or name == SITE or not differs:
            joined[name] = column.fillna(second[name])
        elif not name.startswith("unnamed"):
            stem = name.removeprefix("team_")
            while f"home_{stem}" in ALIASES or f"home_{stem}" in {*rows.columns, *joined}:
                stem = f"team_{stem}"
            joined |= {f"home_{stem}": column, f"away_{stem}": second[name]}
            stems.append(stem)
    return pd.DataFrame(joined), [stem for stem in paired_stems(joined) if stem in stems]
