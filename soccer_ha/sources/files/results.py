"""Work out each match's score, and whether it was played, awarded or not played."""

import re

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED, outcome_stems
from soccer_ha.sources.files import values
from soccer_ha.sources.files.aliases import TEAM_LOG, TOTALS, sides_of
from soccer_ha.sources.files.bad_rows import line_list
from soccer_ha.sources.files.headers import gist, simplified
from soccer_ha.sources.files.layout import GOALS, Layout
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import TEXT, Sheet
from soccer_ha.sources.one_input import Notice

NOTE_COLUMNS = re.compile(
    r"notes?|comments?|remarks?|notas?|observ\w+|obs|bemerkung\w*|anmerkung\w*|remarques?|opmerking\w*"
    r"|decision|outcome|resulttype|unnamed\d+"
)
AWARDED_COLUMNS = re.compile(r"(?:is|was)?(?:awarded|forfeit(?:ed|info)?|walkover|wo)")
FINISHED_COLUMNS = re.compile(r"(?:is|statustype|status)?(?:finished|completed)|isresult")
CANCELLED_COLUMNS = re.compile(r"(?:is|status)?(?:cancell?ed|abandoned)")
HOME_TOTALS, AWAY_TOTALS = sides_of(TOTALS)
LEAGUE_POINTS_FOR_A_WIN = 3


def with_score(
    sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame
) -> tuple[pd.DataFrame, list[Notice]]:
    """Add the goals from a score in one column, such as 2-1."""
    standard = layout.standard
    if "score" not in standard or standard.keys() >= GOALS:
        return table, []
    written = _without_kick_off_times(cells[standard["score"]])
    scores = sheet.parse(written, values.parse_own_score if layout.shape is TEAM_LOG else values.parse_score).tolist()
    first, second = np.array([[score.home for score in scores], [score.away for score in scores]], float)
    # Between its teams, a score is in their order.
    if sheet.unit != "record" and standard.get("away", 0) < standard["score"] < standard.get("home", 0):
        first, second = second, first
    table = table.assign(home_goals=pd.array(first, "Int64"), away_goals=pd.array(second, "Int64"))
    if any(awarded := [score.awarded for score in scores]):
        table["status"] = _stated_status(table).mask(awarded, AWARDED)
    return table, _remark_notices(sheet, written[[bool(score.remark) for score in scores]])


def with_marked_status(sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Add to the status what the notes say, and columns such as `awarded`, `finished` and `cancelled`."""
    for name, index in layout.extra.items():
        key = gist(sheet.headers[index]) or simplified(name)
        if NOTE_COLUMNS.fullmatch(key) and name in table:  # one with neither a header nor a value was dropped
            noted = sheet.parse(cells[index], values.status_in_note, "str")
            status = _stated_status(table).fillna(noted).mask(noted == AWARDED, AWARDED)
        elif AWARDED_COLUMNS.fullmatch(key):
            status = _stated_status(table).mask(sheet.parse(cells[index], _is_marked, "bool"), AWARDED)
        elif FINISHED_COLUMNS.fullmatch(key):
            stated = _stated_status(table)
            status = stated.mask(_among(sheet, cells[index], values.NO) & stated.isna(), UNPLAYED)
        elif CANCELLED_COLUMNS.fullmatch(key):
            status = _stated_status(table).mask(_among(sheet, cells[index], values.YES), UNPLAYED)
        else:
            continue
        table = table.assign(status=status)
    return table


def _stated_status(table: pd.DataFrame) -> pd.Series:
    """Null where the file has said nothing so far."""
    return table["status"] if "status" in table else pd.Series(None, table.index, "str")


def _remark_notices(sheet: Sheet, scores: pd.Series) -> list[Notice]:
    if scores.empty:
        return []
    text = (
        f"{sheet.where}, {line_list(sheet.unit, sorted(scores.index))}: a remark follows the score, as in "
        f"{scores.iloc[0][:60]!r}. The score counts as it stands, so clear it if the match was not completed."
    )
    return [Notice(text, scores.index)]


def _is_marked(cell: str) -> bool:
    """By a yes, or by the side that forfeited."""
    return values.tidy(cell).casefold() not in values.NO | values.MISSING


def _among(sheet: Sheet, column: pd.Series, words: frozenset[str]) -> pd.Series:
    return sheet.parse(column, lambda cell: values.tidy(cell).casefold() in words, "bool")


def _without_kick_off_times(scores: pd.Series) -> pd.Series:
    """A fixture list shows 15:00 where the score will be. Only among high scores with colons is 21:15 a score."""
    clock = scores.str.fullmatch(values.CLOCK_TIME.pattern)
    if not clock.any():
        return scores
    high_scoring = scores[~clock].str.fullmatch(r"\s*\d{2,3} ?: ?\d{2,3}\s*").any()
    return scores.mask(clock & (scores.str.contains(r":0") | (not high_scoring)), "")


def with_total_first(table: pd.DataFrame) -> pd.DataFrame:
    """Where each goal is worth several points of a total, the total is the result and the goals only a part of it."""
    if not GOALS.issubset(table.columns):
        return table
    by_key = {simplified(name): name for name in table.columns.tolist()}
    pairs = zip(HOME_TOTALS, AWAY_TOTALS, strict=True)
    for names in ([by_key[home], by_key[away]] for home, away in pairs if home in by_key and away in by_key):
        if _are_totals_of_goals(table, names):
            return _as_points(table, names)
    return table


def _are_totals_of_goals(table: pd.DataFrame, names: list[str]) -> bool:
    """Whether this pair of columns counts each goal as two points or more, and is not the points for a league table."""
    if not all(pd.api.types.is_numeric_dtype(table[name]) for name in names):
        return False
    totals = table[names].to_numpy(float, na_value=np.nan)
    goals = table[["home_goals", "away_goals"]].to_numpy(float, na_value=np.nan)
    are_whole = not (totals % 1 > 0).any()
    are_same_matches = (~np.isnan(totals + goals)).sum() > (~np.isnan(goals)).sum() / 2  # not of two sports
    cover_the_goals = not (totals < 2 * goals).any()
    exceed_league_points = (totals > LEAGUE_POINTS_FOR_A_WIN).any()
    return bool(are_whole and are_same_matches and cover_the_goals and exceed_league_points)


def _as_points(table: pd.DataFrame, totals: list[str]) -> pd.DataFrame:
    parts = {f"{side}_{part}": f"{side}_part_{part}" for side in SIDES for part in ("goals", "points")}
    renamed = table.rename(columns=parts | dict(zip(totals, ("home_points", "away_points"), strict=True)))
    return renamed.astype({"home_points": "Int64", "away_points": "Int64"})


def fixture(table: pd.DataFrame, line: int) -> str:
    return f"{table.at[line, 'home']} v {table.at[line, 'away']}"


def with_status(sheet: Sheet, table: pd.DataFrame) -> pd.DataFrame:
    """A match without a score is unplayed, unless it was awarded."""
    named = [name for name in ("goals", "points") if f"home_{name}" in table and f"away_{name}" in table]
    are_two_sports = len(named) == 2 and not (table["home_goals"].notna() & table["home_points"].notna()).any()
    deciding = named if are_two_sports else named[:1] or outcome_stems(table)
    if not deciding:
        raise NotResults(
            f"{sheet.where} has no scores. Name them with --column score=HEADER, or home_goals and away_goals."
        )
    awarded = called_off = np.zeros(len(table), bool)
    if "status" in table:
        awarded, called_off = (table["status"].array == status for status in (AWARDED, UNPLAYED))
    home, away = (np.any([pd.notna(table[f"{side}_{name}"].array) for name in deciding], axis=0) for side in SIDES)
    halves = table.index[(home != away) & ~called_off]
    sheet.reject(
        "it has one side's score only",
        {line: f"{fixture(table, line)} has one side's score only. Complete it." for line in halves},
    )
    played = home & away & ~called_off
    statuses = pd.array([UNPLAYED, PLAYED, AWARDED], TEXT)
    return table.assign(status=statuses.take(np.select([awarded, played], [2, 1], default=0)))
