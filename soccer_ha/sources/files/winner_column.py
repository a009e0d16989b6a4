"""Give scores of 1 and 0 to a sheet that records only who won each match."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.sheet import Sheet

NAMES_THE_WINNER = re.compile(r"(match|game)?(winner|winningteam|won|wonby|result|outcome)|ftr|res")
HOME, AWAY, DRAW = {"h", "home", "home win", "1"}, {"a", "away", "away win", "2"}, {"d", "draw", "tie", "tied", "x"}
NO_RESULT = {"", "na", "n/a", "no result", "abandoned"}
ADDED = {"home_goals": "1 if the host won", "away_goals": "1 if the visitor won"}
MIN_SHARE, MAX_BLANK_SHARE = 0.5, 0.03


def with_scores_for_winners(sheet: Sheet, free: Mapping[int, str], home: int, away: int) -> Sheet | None:
    """With two columns added, in which a draw is 1–1; or None if none of the `free` columns says who won.

    A cell that names neither side is copied, so that its row is refused as having no score.
    """
    for index, header in free.items():
        if not NAMES_THE_WINNER.fullmatch(simplified(header)):
            continue
        cells, hosts, visitors = (sheet.cells[column].str.casefold() for column in (index, home, away))
        is_named = (cells != "") & ((cells == hosts) | (cells == visitors))
        won = (cells == hosts).where(is_named, cells.isin(HOME))
        lost = (cells == visitors).where(is_named, cells.isin(AWAY))
        level = cells.isin(DRAW) & ~won & ~lost
        if won.any() and lost.any() and (won | lost | level).sum() > MIN_SHARE * (cells != "").sum():
            _check_blanks(sheet, header, cells == "", level)
            others = sheet.cells[index].mask(cells.isin(NO_RESULT), "")
            scores = [others.mask(won | lost, "0").mask(own | level, "1") for own in (won, lost)]
            table = pd.concat([sheet.cells, *scores], axis=1, ignore_index=True)
            return replace(sheet, headers=[*sheet.headers, *ADDED.values()], cells=table)
    return None


def _check_blanks(sheet: Sheet, header: str, is_blank: pd.Series, is_level: pd.Series) -> None:
    """Blanks at either end are fixtures. Many among the results might be draws, if nothing else marks those."""
    among = is_blank & (~is_blank).cummax() & (~is_blank)[::-1].cummax()
    if among.mean() > MAX_BLANK_SHARE and not is_level.any():
        sheet.refuse(
            int(among.idxmax()),
            f"{header!r} is blank here and in {among.sum() - 1:,} more rows among the results. Write “draw” for a "
            "match that ended level, and “no result” for one that was not played.",
        )
