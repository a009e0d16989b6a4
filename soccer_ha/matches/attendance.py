"""Tell an empty ground from a crowd that nobody recorded: many sources write 0 for both."""

from collections.abc import Sequence

import pandas as pd

from soccer_ha.matches.calendars import CLOSED, USUAL_CLOSURE, Spell, crowd_spells, states_on
from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import PLAYED

WHOLE_SEASON, MIN_MATCHES = 0.9, 5


def unrecorded_crowds(matches: pd.DataFrame, leagues: Sequence[League]) -> pd.Series:
    """True for each attendance of 0, outside a closure, in a season where nearly all such matches have 0."""
    zero = (matches["attendance"] == 0).fillna(False).astype(bool)
    if not zero.any():
        return zero
    by_name = {league.name: league for league in leagues}
    closed = matches["date"].isna() & matches["season"].str.contains("2020")
    for name, dates in matches["date"].groupby(matches["league"]):
        closed[dates.index[states_on(dates, _closures(by_name.get(name))) == CLOSED]] = True
    telling = ~closed & matches["attendance"].notna() & (matches["status"] == PLAYED)
    seasons = [matches["league"], matches["season"]]
    known, zeros = (rows.groupby(seasons).transform("sum") for rows in (telling, telling & zero))
    return zero & ~closed & (zeros >= MIN_MATCHES) & (zeros >= WHOLE_SEASON * known)


def _closures(league: League | None) -> list[Spell]:
    known = crowd_spells(league)
    spells = [Spell(CLOSED, *USUAL_CLOSURE)] if known is None else [one for one in known if one.state == CLOSED]
    if league and league.restart:
        spells.append(Spell(CLOSED, league.restart, league.closed_until))
    return spells
