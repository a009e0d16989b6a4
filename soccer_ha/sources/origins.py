"""Say which file and line a match came from, so that a message can point the user to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.sources.files.bad_rows import line_list
from soccer_ha.sources.one_input import INPUT, PLACE, Reading


@dataclass(frozen=True, eq=False)
class Origins:
    openings: pd.Series
    """For each input, such as `results.csv, line `."""
    row_labels: dict[int, pd.Index]
    """For each DataFrame whose rows were read by position."""

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Origins":
        labels = {index: one.row_labels for index, one in enumerate(readings) if one.row_labels is not None}
        openings = [f"{one.where}, {'row' if index in labels else one.unit} " for index, one in enumerate(readings)]
        return cls(pd.Series(openings, dtype="str"), labels)

    def of_row(self, row: pd.Series) -> str:
        labels = self.row_labels.get(row[INPUT])
        return f"{self.openings[row[INPUT]]}{row[PLACE] if labels is None else labels[row[PLACE]]}"

    def lines(self, number: int, places: pd.Series) -> str:
        """Several places in one input, such as `lines 4 to 9`."""
        return line_list(self.openings[number].split()[-1], sorted(places))

    def describe(self, rows: pd.DataFrame) -> pd.Series:
        """Such as `results.csv, line 557`, for rows that have the working columns."""
        places = rows[PLACE].astype("str").to_numpy(object, copy=True)  # pandas 3.0.0 cannot put a list into text
        for index, labels in self.row_labels.items():
            own = (rows[INPUT] == index).to_numpy()
            places[own] = [str(label) for label in labels[rows.loc[own, PLACE].astype(int)]]
        return self.openings.take(rows[INPUT]).set_axis(rows.index) + pd.Series(places, rows.index, "str")
