"""Guess from its cells how a sheet with unknown headers could be read. Guesses are proposed, never applied."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.progress import printable
from soccer_ha.sources.files import aliases
from soccer_ha.sources.files.aliases import TEAM_LOG, WIDE, Shape
from soccer_ha.sources.files.contents import Contents, Pair
from soccer_ha.sources.files.dates import parse_dates
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import Remedy
from soccer_ha.sources.files.sites import SITE_ROLES, tells_sites
from soccer_ha.text import listed

WIDE_ROLES = ("home", "away", "home_goals", "away_goals")
LOG_ROLES = ("team", "opponent", "goals_for", "goals_against")
HIGH_SCORE = 20
MAX_HEADER_LENGTH = 40


def guess_readings(
    contents: Contents, shape: Shape, found: Mapping[str, int], lacking: Sequence[str], options: ReadOptions
) -> tuple[list[Remedy], str]:
    """A remedy for each way to fill the `lacking` roles, and a sentence on what the columns seem to hold.

    Cells show which columns hold teams and scores. They cannot show which of the two teams was at home, nor whose
    score is whose. So unless the headers do, each order is a reading of its own.
    """
    known_teams = [found[side] for side in SIDES if side in found]
    date = contents.dates[0] if "date" in lacking else None
    fixed = {} if date is None else {"date": date}
    readings: list[dict[str, int]] = [{}]
    other_scores: list[Pair] = []
    if set(lacking) - {"date"}:
        teams = contents.team_pair(known_teams)
        site = next((index for index in contents.free if tells_sites(contents.columns.sample(index))), None)
        is_log = shape is TEAM_LOG or (site is not None and not known_teams)
        if is_log and SITE_ROLES.isdisjoint(found):
            if site is None:
                return [], ""
            fixed["site"] = site
        day = found.get("date", date)
        if (
            teams is None
            or shape not in (WIDE, TEAM_LOG)
            or (not is_log and _lists_matches_twice(contents, teams, day))
        ):
            return [], ""
        orders = [order for order in (teams, teams[::-1]) if _agrees(order, found)]
        roles = LOG_ROLES if is_log else WIDE_ROLES
        readings = [dict(zip(roles, order, strict=False)) for order in orders]
        if not set(lacking).isdisjoint((*WIDE_ROLES[2:], *LOG_ROLES[2:])):
            pairs = contents.score_pairs(teams, day)
            if contents.results:
                fixed["score"] = contents.results[0]
            elif pairs:
                readings, other_scores = _with_scores(contents, orders, pairs[0], roles), pairs[1:]
            else:
                return [], ""
    date_format = None if options.date_format else _date_format(contents, found.get("date", date))
    remedies = [
        Remedy(
            {role: _name(contents, index) for role, index in (fixed | reading).items() if index not in found.values()},
            date_format,
        )
        for reading in readings
    ]
    if not other_scores:
        return remedies, ""
    others = [" and ".join(repr(contents.headers[index][:40]) for index in pair) for pair in other_scores]
    return remedies, f" Check the score below, since it could also be in {listed(others, 3)}."


def _agrees(order: Sequence[int], found: Mapping[str, int]) -> bool:
    return all(found.get(side, index) == index for side, index in zip(SIDES, order, strict=True))


def _lists_matches_twice(contents: Contents, teams: Pair, date: int | None) -> bool:
    """Once for each team, so that neither column is the home side's."""
    if date is None:
        return False
    rows = list(zip(*(contents.cells[index] for index in (date, *teams)), strict=True))
    mirrored = {(day, second, first) for day, first, second in rows}
    return sum(row in mirrored for row in rows) > len(rows) / 2


def _with_scores(
    contents: Contents, orders: Sequence[Sequence[int]], scores: Pair, roles: Sequence[str]
) -> list[dict[str, int]]:
    if roles == WIDE_ROLES and _are_points(contents, scores):
        roles = (*roles[:2], "home_points", "away_points")
    return [
        dict(zip(roles, (*teams, *own), strict=True))
        for teams, own in product(orders, (scores, (scores[1], scores[0])))
        if contents.tied(teams, scores) in (None, own)
    ]


def _are_points(contents: Contents, scores: Pair) -> bool:
    header = simplified(contents.headers[scores[0]])
    cells = [float(cell) for cell in contents.columns.sample(scores[0]) if cell.isdecimal()]
    is_high = sum(cells) > HIGH_SCORE * len(cells)
    return header in aliases.TWIN_WORDS["points"].split() or (is_high and "goal" not in header)


def _date_format(contents: Contents, date: int | None) -> str | None:
    """None if the dates speak for themselves, and otherwise the order of their parts that puts them closest."""
    if date is None:
        return None
    spans = {}
    sheet = contents.columns.sheet
    for date_format in (None, "day-first", "month-first", "year-first"):
        with suppress(SoccerhaError):
            days = parse_dates(sheet, sheet.cells[date], date_format)
            if date_format is None:
                return None
            spans[date_format] = days.max() - days.min()
    return min(spans, key=spans.__getitem__, default=None)


def _name(contents: Contents, index: int) -> str:
    """What `--column` can call a column: its header if that is plain and its own, or else its position."""
    header = contents.headers[index].strip()
    is_own = [other.strip() for other in contents.headers].count(header) == 1
    is_plain = simplified(header) and len(header) <= MAX_HEADER_LENGTH and " ".join(printable(header).split()) == header
    return header if is_own and is_plain else str(index + 1)
