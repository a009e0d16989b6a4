"""The one result of every analysis: labelled posterior draws.

Tables, JSON, sentences and figures are all views of these rows, so the sign and the unit are applied here and nowhere
else. docs/reference.md lists the quantities.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.worth import Record, Scoring
from soccer_ha.inference.datasets import Group
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.summaries import Summary, in_percent, probability_of_decline, summarise

AVERAGE = "Average of the leagues"
"""The `league` of a row that is about several leagues together."""
LABELS = ("league", "period", "earlier", "season", "event", "state", "column", "level")
PER_MATCH, MODEL = SCALES = "per_match", "model"


@dataclass(frozen=True, eq=False)
class Estimate:
    """The draws of one quantity, with the labels that tell it from the others of its kind."""

    quantity: str
    outcome: Outcome
    effect: Floats
    """On the model's scale and with its sign: a log ratio of the home side's count to the away side's, or a margin."""
    scoring: Scoring | None = None
    """What turns the effect into a count a match. None where it is one already."""
    counts: Floats | None = None
    """Only for an average over leagues, which is the mean of their counts a match and so has no one total."""
    unit: str | None = None
    """Given only for a quantity that is not a home effect, such as a chance of winning. It is shown as it is."""
    league: str = AVERAGE
    period: str = ""
    earlier: str = ""
    """For a change, the period that `period` is compared with."""
    season: str = ""
    event: str = ""
    state: str = ""
    column: str = ""
    level: str = ""
    matches: int | None = None
    record: Record | None = None
    """The plain record of the matches that it is about."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """What a reader needs beside the draws, such as the leagues in an average or the verdict of a test."""

    @property
    def is_margin(self) -> bool:
        """Whether the effect needs no conversion to be a count a match."""
        return self.scoring is None

    @property
    def is_log_ratio(self) -> bool:
        return self.scoring is not None and self.scoring.draw_band is None

    @cached_property
    def summary(self) -> Summary:
        """On the model's scale, with the model's sign."""
        return summarise(self.effect)

    @cached_property
    def per_match(self) -> Summary:
        """As a count a match, with the model's sign."""
        return summarise(self._as_counts()) if self.scoring else self.summary

    def _as_counts(self) -> Floats:
        if self.counts is not None:
            return self.counts
        return self.scoring.per_match(self.effect) if self.scoring else self.effect

    @property
    def sign(self) -> int:
        """What makes more home advantage positive. Fewer cards favour a side, but an sd has no direction."""
        has_direction = self.unit is None and not self.quantity.endswith("_spread")
        return -1 if has_direction and not self.outcome.more_is_better else 1

    @property
    def gain(self) -> Summary:
        """As a count a match, and positive for more home advantage. Sentences and `tidy` quote this."""
        return self.per_match.times(self.sign)

    @property
    def percent_gain(self) -> Summary:
        """A log ratio as the percentage by which the home side's count is better. Other effects are as `gain`."""
        return in_percent(self.summary).times(self.sign) if self.is_log_ratio else self.gain

    @property
    def plain_percent_gain(self) -> float | None:
        """`percent_gain` as the plain record has it, with no allowance for who played whom."""
        if self.record is None:
            return None
        if not self.is_log_ratio:
            return self.sign * self.record.margin * self.outcome.margin_scale
        return self.sign * 100 * self.record.margin / self.record.away_mean if self.record.away_mean else None

    @cached_property
    def p_decline(self) -> float:
        """The probability that it stands for less home advantage."""
        return probability_of_decline(self.effect if self.counts is None else self.counts, self.outcome)

    @property
    def is_clear(self) -> bool:
        """Whether its 95% interval leaves out 0."""
        quoted = self.summary if self.counts is None else self.per_match
        return not quoted.lower <= 0 <= quoted.upper

    def draws(self, scale: str = PER_MATCH) -> Floats:
        """Positive for more home advantage, on either scale."""
        return self.sign * (self._as_counts() if scale == PER_MATCH else self.effect)

    def unit_on(self, scale: str) -> str:
        if self.unit:
            return self.unit
        unit = self.outcome.unit
        if scale == MODEL and self.scoring:
            unit = "log ratio" if self.is_log_ratio else "log odds"
        return f"{unit} {self.details['rate']}" if "rate" in self.details else unit


class Estimates:
    """Every estimate of one answer, in the order in which they were found."""

    def __init__(self, rows: Iterable[Estimate] = ()) -> None:
        self._by_quantity: dict[str, list[Estimate]] = {}
        for row in rows:
            self._by_quantity.setdefault(row.quantity, []).append(row)

    def __iter__(self) -> Iterator[Estimate]:
        return (row for rows in self._by_quantity.values() for row in rows)

    def select(self, quantity: str, **labels: str) -> list[Estimate]:
        """The rows of a quantity that have these labels."""
        rows = self._by_quantity.get(quantity, [])
        return [row for row in rows if all(getattr(row, name) == value for name, value in labels.items())]

    def find(self, quantity: str, **labels: str) -> Estimate | None:
        """The first such row, if there is one."""
        return next(iter(self.select(quantity, **labels)), None)

    def first_alike(self, quantity: str, column: str) -> list[Estimate]:
        """A column's first row, and those whose labels differ from its own only in their level."""
        first = self.find(quantity, column=column)
        labels = {name: getattr(first, name) for name in LABELS if name != "level"} if first else {"column": column}
        return self.select(quantity, **labels)

    def beside(self, row: Estimate, quantity: str) -> Estimate | None:
        """The row of another quantity that has the same labels as this one, if there is one."""
        return self._by_labels.get((quantity, _labels_of(row)))

    def summary_beside(self, row: Estimate, quantity: str) -> Summary | None:
        other = self.beside(row, quantity)
        return other.summary if other else None

    @cached_property
    def _by_labels(self) -> dict[tuple[str, tuple[str, ...]], Estimate]:
        return {(row.quantity, _labels_of(row)): row for row in self}

    def tidy(self, prob: float = 0.95, scale: str = PER_MATCH) -> pd.DataFrame:
        """A row for each estimate, with the same columns for every question. A fall in home advantage is negative."""
        _check_scale(scale)
        if not isinstance(prob, float) or not 0 < prob < 1:
            raise SoccerhaError(f"prob is the share that an interval holds, such as 0.9; not {prob!r}.")
        labels = {name: [getattr(row, name) or None for row in self] for name in ("quantity", *LABELS)}
        table = pd.DataFrame(labels, dtype="str")
        table["matches"] = pd.array([row.matches for row in self], "Int64")
        table["unit"] = [row.unit_on(scale) for row in self]
        return table.join(pd.DataFrame([asdict(summarise(row.draws(scale), prob)) for row in self]))

    def draws(self, quantity: str, scale: str = PER_MATCH) -> pd.DataFrame:
        """A row for each draw, and a column for each of the quantity's rows in `tidy`, under its labels."""
        _check_scale(scale)
        if not isinstance(quantity, str) or quantity not in self._by_quantity:
            raise SoccerhaError(f"This estimate has no quantity {quantity!r}. It has: {', '.join(self._by_quantity)}.")
        rows = self.select(quantity)
        labels = pd.DataFrame({name: [getattr(row, name) for row in rows] for name in LABELS})
        labels = labels.loc[:, (labels != "").any()]
        columns = pd.MultiIndex.from_frame(labels) if labels.shape[1] > 1 else pd.Index(labels["league"])
        # Stan may draw more for one league than for another, and then the shorter columns end in NaN.
        draws = pd.DataFrame({index: pd.Series(row.draws(scale)) for index, row in enumerate(rows)})
        return draws.set_axis(columns, axis=1).rename_axis("draw")

    def as_group(self) -> Group:
        """For ArviZ and netCDF: a variable for each quantity, as in `draws`, in one chain.

        A group has one number of draws, so where Stan made more than the second stage they are thinned evenly.
        """
        count = min(len(row.effect) for row in self)
        group: Group = {"chain": (("chain",), np.arange(1)), "draw": (("draw",), np.arange(count))}
        for quantity, rows in self._by_quantity.items():
            dimension = f"{quantity}_row"
            labels = [", ".join(filter(None, _labels_of(row))) for row in rows]
            draws = [row.draws()[np.arange(count) * len(row.effect) // count] for row in rows]
            group[dimension] = (dimension,), np.array(labels, object)
            group[quantity] = ("chain", "draw", dimension), np.array(draws, np.float32).T[None]
        return group


def _labels_of(row: Estimate) -> tuple[str, ...]:
    return tuple(getattr(row, name) for name in LABELS)


def _check_scale(scale: str) -> None:
    if scale not in SCALES:
        raise SoccerhaError(f"scale is {PER_MATCH!r} or {MODEL!r}, not {scale!r}.")
