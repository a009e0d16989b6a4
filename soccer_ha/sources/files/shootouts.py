"""Take out of a score what a shoot-out added to it, and keep its winner in a column of its own."""

import re

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.winners import SHOOTOUT_WINNER
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.layout import Layout
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import NO, YES, tidy

MANY_MATCHES, A_HABIT = 20, 3
# "Penalties" alone may be those taken or conceded in play.
KICKS = re.compile(r"shootout|score.*pen|pen.*score")
KICKS_IF_MARKED = re.compile(r"pen(?:s|alt\w+)?(?:home|away)?$")
TELLS_THE_ENDING = re.compile(
    r"^(?:ot|so|end|ending|unnamed\d+)$|overtime|shootout|period|duration|decid|decision|settled|outcome|result|status"
    r"|finish|note|comment|remark|type$"
)
SHOOT_OUT = re.compile(r"shoot[- _]?out|\bpens?\b|(?:on|after) penalties|^ap$")
DECIDER = re.compile(r"(?:^|[/ (])(?:so[wl]?|s/o|gws|n\.? ?p\.?)\)?$")


def without_shootouts(sheet: Sheet, layout: Layout, cells: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    outcome = next((name for name in ("goals", "points") if f"home_{name}" in table and f"away_{name}" in table), None)
    if outcome is None:
        return table
    names = [f"{side}_{outcome}" for side in SIDES]
    home, away = (table[name] for name in names)
    # Unnamed columns may be many and blank, and then the table does not have them.
    telling = {name: index for name, index in layout.extra.items() if name in table or not name.startswith("unnamed")}
    telling |= {"status": layout.standard["status"]} if "status" in layout.standard else {}
    telling = {name: index for name, index in telling.items() if TELLS_THE_ENDING.search(simplified(name))}
    if not telling and not any(KICKS.search(simplified(name)) for name in layout.extra):
        return table
    shootout, decider = _endings(sheet, cells.loc[table.index, list(telling.values())], list(telling))
    lead = (home - away).astype("float64")
    if kicks := _kicks(table, shootout | decider):
        lead = lead.mask(lead == 0, (kicks[0] - kicks[1]).astype("float64"))
        included = ((home != away) & (home >= kicks[0]) & (away >= kicks[1])).fillna(False)
        home, away = home.mask(included, home - kicks[0]), away.mask(included, away - kicks[1])
    if (shootout | decider).any():
        margin = (home - away).abs()
        decided = (shootout | decider) & (margin == 1).fillna(False)
        if _winners_get_a_goal(margin, shootout | decider, in_hockeys_words=decider.any()):
            level = home.where((home < away).fillna(False), away)
            home, away = home.mask(decided, level), away.mask(decided, level)
    table = table.assign(**dict(zip(names, (home, away), strict=True)))
    winner = np.sign(lead).map({1: "home", -1: "away"}).where((home == away).fillna(False)).astype("str")
    return table.assign(**{SHOOTOUT_WINNER: winner}) if winner.notna().any() else table


def kicks_in_the_score(sheet: Sheet, layout: Layout, cells: pd.DataFrame) -> pd.Index:
    """The lines whose goals cannot be known: schochastics' `gh` and `ga` include the kicks where `full_time` is P."""
    standard = layout.standard
    if "score" not in standard or "home_goals" not in standard or sheet.headers[standard["home_goals"]] != "gh":
        return cells.index[:0]
    return cells.index[cells[standard["score"]] == "P"]


def _winners_get_a_goal(margin: pd.Series, marked: pd.Series, in_hockeys_words: bool) -> bool:
    """As in ice hockey. In football a second leg may end 1-0 and go to penalties, but most shoot-outs follow draws."""
    by_one = margin[marked].dropna() == 1
    never_level = len(margin) >= MANY_MATCHES and not (margin == 0).any()
    return bool(by_one.sum() > 0.75 * len(by_one)) and (in_hockeys_words or never_level or len(by_one) >= A_HABIT)


def _endings(sheet: Sheet, cells: pd.DataFrame, names: list[str]) -> tuple[pd.Series, pd.Series]:
    """The rows that speak of a shoot-out, and those that do so in ice hockey's words."""
    shootout, decider = pd.Series(False, cells.index), pd.Series(False, cells.index)
    for name, index in zip(names, cells.columns, strict=True):
        words = sheet.parse(cells[index], lambda cell: tidy(cell).casefold(), "str")
        distinct = set(words.unique()) - {""}
        if simplified(name) in ("so", "shootout", "isshootout") and distinct <= YES | NO:
            shootout |= words.isin(YES)
        shootout |= words.isin(set(filter(SHOOT_OUT.search, distinct)))
        decider |= words.isin(set(filter(DECIDER.search, distinct)))
    return shootout, decider


def _kicks(table: pd.DataFrame, marked: pd.Series) -> list[pd.Series]:
    """Each side's kicks, where the file has columns for them."""
    for name in (name for name in table.columns if "home" in name and name.replace("home", "away") in table):
        pair = [table[name], table[name.replace("home", "away")]]
        if all(pd.api.types.is_numeric_dtype(column) and not (column % 1 > 0).any() for column in pair):
            if KICKS.search(simplified(name)):
                return [column.astype("Int64") for column in pair]
            if KICKS_IF_MARKED.search(simplified(name)):
                return [column.where(marked).astype("Int64") for column in pair]
    return []
