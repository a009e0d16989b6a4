"""One JSON object as a row of cells, each headed by its path of keys."""

import re
from collections.abc import Iterator
from typing import Any

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.headers import ALIASES, simplified
from soccer_ha.sources.files.sheet import cell_text

MAX_DEPTH = 8
# The labels of a result in a list of them, with the one that counts first.
RESULT_LABELS = (r"(?:nach )?verl[äa]ngerung|after extra ?time|aet", r"endergebnis|final|full[ _-]?time|ft|current")
SCORE_KEYS = [{*ALIASES[f"{side}_goals"], *ALIASES[f"{side}_points"], side} for side in SIDES]
TEAM_KEYS = [set(ALIASES[side]) for side in SIDES]


def flattened(record: dict[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """A list is opened if it holds the two sides, or the result among part-time scores."""
    for key, value in record.items():
        items = value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else []
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from flattened(value, f"{prefix}{key} ", depth + 1)
        elif depth < MAX_DEPTH and (sides := _by_side(items, record)):
            yield from flattened(sides, prefix, depth + 1)
        elif score := _final_score(items):
            yield f"{prefix}score ft", score
        else:
            yield prefix + key, cell_text(value)


def _by_side(items: list[dict[str, Any]], record: dict[str, Any]) -> dict[str, Any]:
    """Two objects, each labelled "home" or "away", or with the name that the match gives that side."""
    if len(items) != 2:
        return {}
    sides = {}
    for side, keys in zip(SIDES, TEAM_KEYS, strict=True):
        names = [value for key, value in record.items() if simplified(key) in keys and isinstance(value, str)]
        for item in items:
            cells = dict(flattened(item, depth=MAX_DEPTH - 1))
            is_event = any(re.search("minute|player|scorer", key, re.IGNORECASE) for key in cells)
            if not is_event and any(text.casefold() == side or text in names for text in cells.values()):
                sides[side] = item
    return sides if len(sides) == 2 and sides["home"] is not sides["away"] else {}


def _final_score(items: list[dict[str, Any]]) -> str:
    for label in RESULT_LABELS:
        for item in items:
            if any(isinstance(value, str) and re.fullmatch(label, value, re.IGNORECASE) for value in item.values()):
                goals = [value for keys in SCORE_KEYS for key, value in item.items() if simplified(key) in keys]
                if len(goals) == 2 and all(isinstance(value, int) for value in goals):
                    return cell_text(goals)
    return ""
