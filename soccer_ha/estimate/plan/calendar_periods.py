"""Periods that a calendar makes. The user did not choose them, so one that is empty or tiny must not stop the run."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.separability import confounded_with_strength
from soccer_ha.matches import calendars
from soccer_ha.matches.calendars import AFTER, CLOSED, LIMITED, NO_EVENT
from soccer_ha.matches.leagues import League
from soccer_ha.matches.periods import RESTART_PERIODS
from soccer_ha.model.design import used_rows

MIN_MATCHES = 10
TOO_SHORT = "in a period too short to estimate"


def restart_periods(
    rows: pd.DataFrame, name: str, league: League | None, own_names: Sequence[str]
) -> tuple[pd.Series, list[str]]:
    """Before the restrictions, behind closed doors, with limited crowds, and on any other day since they began."""
    crowds = calendars.crowd_spells(league)
    if not crowds:
        raise SoccerhaError(f"No restart date is known for {name}. Give --split a date, or add it in leagues.toml.")
    before, closed, later = (*own_names, *RESTART_PERIODS[len(own_names) :])[:3]
    names = {NO_EVENT: before, CLOSED: closed, LIMITED: LIMITED, AFTER: later}
    if len(set(names.values())) < len(names) or len(own_names) > len(RESTART_PERIODS):
        raise SoccerhaError(
            "With --split restart, give up to three different --period-name: for before, closed doors and later."
        )
    period = calendars.states_on(rows["date"], calendars.with_return(crowds)).map(names).mask(rows["date"].isna())
    kept = _long_enough(rows, period, list(names.values()))
    if len(kept) < 2:
        spells = "; ".join(f"{spell.state} {spell}" for spell in crowds)
        raise SoccerhaError(
            f"--split restart has nothing to compare: all but a few of its matches are in the period {kept[0]!r}. "
            f"Its dates are: {spells}. Add matches of another period, or leave out --split."
        )
    return period, kept


def state_periods(rows: pd.DataFrame, states: pd.Series) -> tuple[pd.Series, list[str]]:
    """The states of the question's events, in the order in which they began."""
    began = used_rows(rows)["date"].groupby(states).min().sort_values(kind="stable")
    return states, _long_enough(rows, states, list(began.index))


def compared_pairs(names: Sequence[str]) -> tuple[list[tuple[int, int]], tuple[int, int] | None]:
    """The positions of each period and the next; and of the first and the last, if there are others between them.

    Limited crowds came and went at different stages, so they are set against the first period and not in the chain.
    """
    chain = [index for index, name in enumerate(names) if name != LIMITED or index == 0]
    steps = [*pairwise(chain), *((0, index) for index in range(len(names)) if index not in chain)]
    return steps, (0, chain[-1]) if len(chain) > 2 else None


def _long_enough(rows: pd.DataFrame, period: pd.Series, names: list[str]) -> list[str]:
    """The largest always stays: if the schedule cannot estimate even that, the refusal says why."""
    used = used_rows(rows)
    hosted = period[used.index][~used["neutral"]].value_counts()
    kept = [name for name in names if name == hosted.idxmax() or hosted.get(name, 0) >= MIN_MATCHES]
    confounded = confounded_with_strength(used, period[used.index], kept)
    return kept if hosted.idxmax() in confounded else [name for name in kept if name not in confounded]
