"""Give scores of 1 and 0 to a sheet that records only who won each match."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import NO, YES

NAMES_THE_WINNER = re.compile(r"(match|game)?(winner|winningteam|won|wonby|result|outcome)|ftr|res")
SAYS_IF_HOME_WON = re.compile(r"home(team)?(win|wins|won)")
HOME, AWAY, DRAW = {"h", "home", "home win", "1"}, {"a", "away", "away win", "2"}, {"d", "draw", "tie", "tied", "x"}
NO_RESULT = {"", "na", "n/a", "no result", "abandoned"}
ADDED = {"home_goals": "1 if the host won", "away_goals": "1 if the visitor won"}
MIN_SHARE = 0.5


def with_scores_for_winners(sheet: Sheet, free: Mapping[int, str], home: int, away: int) -> Sheet | None:
    """With two columns added, in which a draw is 1–1; or None if none of the `free` columns says who won.

    A cell that names neither side is copied, so that its row is refused as having no score.
    """
    for index, header in free.items():
        cells, hosts, visitors = (sheet.cells[column].str.casefold() for column in (index, home, away))
        if SAYS_IF_HOME_WON.fullmatch(simplified(header)):
            won, lost = cells.isin(YES), cells.isin(NO)
        elif NAMES_THE_WINNER.fullmatch(simplified(header)):
            is_named = (cells != "") & ((cells == hosts) | (cells == visitors))
            won = (cells == hosts).where(is_named, cells.isin(HOME))
            lost = (cells == visitors).where(is_named, cells.isin(AWAY))
        else:
            continue
        level = cells.isin(DRAW) & ~won & ~lost
        if won.any() and lost.any() and (won | lost | level).sum() > MIN_SHARE * (cells != "").sum():
            others = sheet.cells[index].mask(cells.isin(NO_RESULT), "")
            scores = [others.mask(won | lost, "0").mask(own | level, "1") for own in (won, lost)]
            table = pd.concat([sheet.cells, *scores], axis=1, ignore_index=True)
            return replace(sheet, headers=[*sheet.headers, *ADDED.values()], cells=table)
    return None
