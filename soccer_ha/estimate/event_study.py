"""An event's effect season by season, with the seasons before it as a check."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from soccer_ha.estimate.events import event_steps
from soccer_ha.estimate.plan.events import Event
from soccer_ha.estimate.second_stage.cells import Cells
from soccer_ha.estimate.second_stage.curves import smooth
from soccer_ha.estimate.trend_answers import EventStudy
from soccer_ha.matches.calendars import COVID
from soccer_ha.summaries import summarise

EARLIER, LATER, BASELINE = 3, 4, 3
"""Seasons: those checked before the event, those shown after its first, and those that must be left for the trend."""


def event_study(leagues: Sequence[Cells], event: Event, events: Sequence[Event], with_periods: bool) -> EventStudy:
    """The second stage again, with a step for each season counted from the event in place of the event's own."""
    firsts = {cells: cells.table.loc[cells.begun[event.name], "year"].min() for cells in leagues}
    if event.name == COVID:
        # It came everywhere at once, though some leagues did not play on until the next season.
        firsts = dict.fromkeys(leagues, pd.Series(firsts.values()).min())
    counted = [_seasons_from(cells, event, firsts[cells]) for cells in leagues]
    earliest = int(max(-EARLIER, min(pd.concat(counted).min() + BASELINE, 0)))
    others = [other for other in events if other is not event]
    steps = []
    for cells, own in zip(leagues, counted, strict=True):
        shown = {int(number): own == number for number in own.dropna().unique() if number >= earliest}
        steps.append(pd.concat([pd.DataFrame(shown, own.index), event_steps(cells, others, with_periods)], axis=1))
    smoothed, draws = smooth(leagues, steps), {}
    for number in range(earliest, LATER + 1):
        if having := [index for index, own in enumerate(steps) if number in own]:
            draws[number] = smoothed.whole[having, :, smoothed.position(number)].mean(axis=0)
    earlier = np.array([values for number, values in draws.items() if number < 0])
    p_earlier = None
    if len(earlier):
        mean = earlier.mean(axis=1)
        p_earlier = float(chdtrc(len(mean), mean @ np.linalg.solve(np.atleast_2d(np.cov(earlier)), mean)))
    return EventStudy(event.name, {number: summarise(values) for number, values in draws.items()}, p_earlier)


def _seasons_from(cells: Cells, event: Event, first: float) -> pd.Series:
    """Null for a control. Where an event began within a season, the part before it is −1."""
    year, begun = cells.table["year"], cells.begun[event.name]
    if not begun.any():
        return pd.Series(np.nan, year.index)
    return (year - first).clip(upper=LATER).where(begun, year - year[~begun].max() - 1).astype(float)
