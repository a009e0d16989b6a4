"""Read a team log, which has a row for each team in each match, by joining a match's two rows into one."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import OUTCOME_COLUMNS, SIDES
from soccer_ha.sources.files.aliases import MATCH_ID
from soccer_ha.sources.files.headers import ALIASES, simplified
from soccer_ha.sources.files.opponents import opponents_by_match_id, opponents_by_their_own_names
from soccer_ha.sources.files.remedies import NotResults, Remedy
from soccer_ha.sources.files.row_pairs import common_views, differences, pair_rows, unanswered
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import NEUTRAL, SITE, paired_stems, swap_sides
from soccer_ha.sources.one_input import Notice, SetAside
from soccer_ha.text import counted

FEW_PAIRS, MANY_ROWS, MAX_PARTS = 5, 3, 12


@dataclass(frozen=True)
class Joined:
    matches: pd.DataFrame
    """Each from the view of its first row, whose line it keeps."""
    sided: list[str]
    set_aside: list[SetAside]
    notices: list[Notice]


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

    views = common_views(rows, outcome, match_id)
    _refuse_parts_of_matches(sheet, views, rows[f"home_{outcome}"])
    agreeing, disagreeing = pair_rows(views, has_both_scores)
    if by_signs:
        same_sign = {a: b for a, b in disagreeing.items() if differences(views, a, b) == ["where it was played"]}
        rows = rows.assign(**{SITE: rows[SITE].mask(rows.index.isin(same_sign), NEUTRAL)})
        agreeing, disagreeing = agreeing | same_sign, {a: b for a, b in disagreeing.items() if a not in same_sign}
    warnings = [
        f"{sheet.where}, {sheet.unit} {first} and {sheet.unit} {second}: the two rows of {rows.at[first, 'home']} v "
        f"{rows.at[first, 'away']} disagree on {' and '.join(differences(views, first, second))}. The first was kept."
        for first, second in sorted(disagreeing.items())
    ]
    if len(disagreeing) >= max(FEW_PAIRS, len(agreeing)):
        raise SoccerhaError(
            f"{warnings[0].removesuffix(' The first was kept.')} Most matches have this problem. Each row must say "
            "where its own team played and what it scored. Name those columns with "
            "--column site=, goals_for= and goals_against=."
        )
    set_aside = [SetAside(_place(sheet, line), "disagrees with the other team's row") for line in disagreeing.values()]
    partners = agreeing | disagreeing
    matches, stems = _one_row_each(rows, partners, [*outcomes, *sided])

    alone = ~matches.index.isin(partners)
    # On neutral ground, two teams' own files must put the same side first.
    matches = swap_sides(
        matches, alone & (matches[SITE] == NEUTRAL) & ~views.loc[matches.index, "is_first"] & has_both_scores, stems
    )
    half = alone & matches[f"home_{outcome}"].notna() & matches[f"away_{outcome}"].isna() & (not has_both_scores)
    if half.all():
        raise NotResults(
            f"{sheet.where} gives each team's own score, but no row for its opponent. Add those rows, or name the "
            "opponent's score with --column goals_for=HEADER --column goals_against=HEADER."
        )
    set_aside += [SetAside(_place(sheet, line), "the other team's row is missing") for line in matches.index[half]]
    notices = [Notice(text, [line]) for text, line in zip(warnings, sorted(disagreeing), strict=True)]
    if len(lone := unanswered(views, partners).difference(matches.index[half])):
        text = (
            f"{_place(sheet, lone[0])}: the opponent has no row for this match. It is counted all the same, "
            f"so check its date and names. The file has {counted(len(lone), 'such row')}."
        )
        notices.append(Notice(text, lone))
    return Joined(matches[~half], stems, set_aside, notices)


def _refuse_parts_of_matches(sheet: Sheet, views: pd.DataFrame, scores: pd.Series) -> None:
    """A list of players or periods has the columns of a team log."""
    known = views[(views["date"] != "") | (views["id"] != "")]
    part_of = known.groupby(["team", "teams", "date", "id"]).ngroup()
    repeats = part_of.groupby(part_of).transform("size")
    if (repeats >= MANY_ROWS).sum() > len(views) / 2:
        cause = (
            f"{_place(sheet, repeats.idxmax())}: one team has {repeats.max()} rows for this match, as in a list of "
            "players or periods."
        )
        remedies = _rows_of_totals(sheet, part_of, scores[known.index].astype("float64"))
        raise NotResults(f"{cause} Keep one row per team per match, with its totals.", remedies, cause)


def _rows_of_totals(sheet: Sheet, part_of: pd.Series, scores: pd.Series) -> list[Remedy]:
    """A `--where` for a word, such as "all", that marks one row of each team's match: the one with its whole score."""
    highest = scores == scores.groupby(part_of).transform("max")
    for index, header in enumerate(sheet.headers):
        column = sheet.cells.loc[part_of.index, index]
        for value in column[part_of == 0].unique()[:MAX_PARTS]:
            marked = column == value
            is_one_each = marked.sum() == part_of[marked].nunique() == part_of.nunique()
            if value and "=" not in header and is_one_each and highest[marked].all():
                return [Remedy(where={header.strip(): value.strip()})]
    return []


def _place(sheet: Sheet, line: int) -> str:
    return f"{sheet.where}, {sheet.unit} {line}"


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
