"""The seasons that a user asks a source for."""

import re
from collections.abc import Collection, Sequence

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.seasons import season_name, year_range

PAPER_SEASONS = 5


def wanted_seasons(labels: Sequence[str], league: League) -> list[str]:
    """The standard names of seasons, or of ranges such as `1993-94..2024-25`. By default, the paper's five."""
    if not labels:
        last = league.restart.year if league.restart else 2020
        before = last - PAPER_SEASONS
        return _between(season_name(before, before + 1), season_name(last - 1, last), league)
    seasons = []
    for label in labels:
        ends = [_season(part.strip(), league) for part in label.split("..", maxsplit=1)]
        if _years(ends[0]) > _years(ends[-1]):
            raise SoccerhaError(f"--season {label} runs backwards. Write it as {ends[-1]}..{ends[0]}.")
        seasons += _between(ends[0], ends[-1], league)
    return list(dict.fromkeys(seasons))


def absent_seasons(wanted: Sequence[str], held: Collection[str], league: League) -> list[str]:
    """Where seasons are of both kinds, a range names both, and one is not missed if the other covers its years."""
    covered = {year for season in wanted if season in held for year in _years(season)} if league.mixed_seasons else ()
    return [season for season in wanted if season not in held and not any(year in covered for year in _years(season))]


def _season(label: str, league: League) -> str:
    is_year = bool(re.fullmatch(r"(18|19|20)\d\d", label))
    season = label if is_year else year_range(label)
    if season is None or (is_year and league.spans_two_years(int(label) - 1) and not league.mixed_seasons):
        raise SoccerhaError(
            f"--season {label!r} does not name one season of {league.name}. Write it as 2019-2020, or a range as "
            "1993-94..2024-25."
        )
    # So that one --season serves several leagues, 2019-2020 means 2020 in a calendar-year league.
    return season if is_year or league.spans_two_years(int(season[:4])) else season[-4:]


def _years(season: str) -> tuple[int, int]:
    return int(season[:4]), int(season[-4:])


def _between(first: str, last: str, league: League) -> list[str]:
    ends = range(_years(first)[1], _years(last)[1] + 1)
    if league.calendar_year:
        return [season_name(year - 1 if league.spans_two_years(year - 1) else year, year) for year in ends]
    winters = [season_name(year - 1, year) for year in ends]
    both = sorted([*winters, *map(str, ends)], key=_years) if league.mixed_seasons else winters
    return [season for season in both if _years(first) <= _years(season) <= _years(last)]
