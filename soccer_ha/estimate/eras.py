"""The shape of a long history that is not a straight line, read from the trend's smooth curve. See docs/methods.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from soccer_ha.arrays import Floats, Ints
from soccer_ha.estimate.estimates import Estimate

MIN_YEARS, FALSE_ALARMS = 20, 0.05
MOST = (0.2, 0.8)
"""The shares of a rise or fall between which "most of it" came."""


def era_estimates(points: Sequence[Estimate], years: Ints, shape: Floats) -> Iterator[Estimate]:
    """The start, peak, low and end of the curve, and when most of its largest move came. None, if a line will do.

    `points` are the curve's rows in those `years`. `shape` has the axes draw and year: it is the curve without the
    jumps that leagues make in it by coming and going.
    """
    if len(years) < MIN_YEARS or not _is_clearly_bent(years, shape):
        return
    advantage = points[0].sign * shape
    peak, trough = advantage.mean(axis=0).argmax(), advantage.mean(axis=0).argmin()
    for name, index in (("start", 0), ("peak", peak), ("low", trough), ("now", -1)):
        yield replace(points[index], quantity="era", level=name, matches=None, record=None, details={})

    first, last = sorted((peak, trough))
    move = advantage[:, first : last + 1] - advantage[:, [first]]
    progress = move / move[:, [-1]]
    # A curve may cross a share more than once, so the years that it spent short of it are added up.
    began, ended = (years[first] + (progress[:, :-1] < share) @ np.diff(years[first : last + 1]) for share in MOST)
    details = {"is_fall": bool(peak < trough)}
    for name, draws in (("peak", years[advantage.argmax(axis=1)]), ("most from", began), ("most until", ended)):
        outcome, league = points[0].outcome, points[0].league
        yield Estimate("era_year", outcome, 1.0 * draws, unit="year", league=league, level=name, details=details)


def _is_clearly_bent(years: Ints, curve: Floats) -> bool:
    """Whether the simultaneous band of the curve's departure from its own straight line leaves out 0 anywhere."""
    line = np.column_stack([np.ones(len(years)), years - years.mean()])
    departure = curve - curve @ line @ np.linalg.pinv(line)
    mean, sd = departure.mean(axis=0), departure.std(axis=0)
    half_width = np.quantile(np.abs((departure - mean) / sd).max(axis=1), 1 - FALSE_ALARMS)
    return bool(np.abs(mean / sd).max() > half_width)
